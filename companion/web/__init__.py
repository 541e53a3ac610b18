"""The page for phones, and its server."""
