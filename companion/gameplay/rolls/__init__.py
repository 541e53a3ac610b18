"""Making rolls, correcting them, and applying them to the table."""
