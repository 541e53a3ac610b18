"""The odds of chosen rolls, as each audience may see them."""
