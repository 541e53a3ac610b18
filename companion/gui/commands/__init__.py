"""What the menus, buttons and keys do. Rarer commands import what they need when used, to keep starting quick."""
