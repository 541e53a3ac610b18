"""The games. Each has its controls, its rule, and how it is played with characters."""
