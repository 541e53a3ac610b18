"""Games written as TOML files. They are data: nothing in one is executed."""
