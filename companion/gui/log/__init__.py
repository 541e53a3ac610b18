"""The history beside the odds."""
