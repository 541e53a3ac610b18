"""Games written as TOML files. They are data: nothing in one is executed."""

PREFIX = "homebrew:"  # With the name of its file, this is a homebrew's system.
