"""The Lab. A `Question` has setups, what to vary and what to measure; `answering` turns one into a `Study`."""
