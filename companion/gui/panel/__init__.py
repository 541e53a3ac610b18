"""The modifier panel."""
