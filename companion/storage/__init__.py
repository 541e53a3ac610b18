"""Everything that is stored: campaigns, their history, and settings. It knows no Qt."""
