"""Qt adapters: each wraps a part of gameplay or storage, and signals when it changes."""
