"""Changes to characters and options, and the undo history that every change shares."""
