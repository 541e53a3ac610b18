"""A roll that has been made: its card, the bar that applies it, and the drawing that the player display shares."""
