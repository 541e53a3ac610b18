"""What the menus, buttons and keys do when that takes a dialog."""
