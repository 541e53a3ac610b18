"""A file or a small folder a game: its controls, its rule, and how it is played at a table."""
