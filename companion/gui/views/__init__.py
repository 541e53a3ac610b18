"""The cards of the main window, and the player display."""
