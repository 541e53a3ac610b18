"""Every key, in one place. Menus bind them by name, and Help lists them."""

KEYS = {
    "roll": ("Ctrl+R", "Roll"),
    "reroll": ("Ctrl+Shift+R", "Re-roll, where the rules allow it"),
    "restore": ("Ctrl+L", "Restore the setup of the roll on show"),
    "copy_odds": ("Ctrl+Shift+C", "Copy the odds as text"),
    "theme": ("Ctrl+T", "Switch between the dark and light themes"),
    "keys": ("F1", "This list"),
    "quit": ("Ctrl+Q", "Quit"),
}
UNBOUND = (
    ("Ctrl+1, Ctrl+2, …", "Choose a tab"),
    ("E, B", "Step through none, one and two edges or banes"),
    ("Tab, Space, arrows", "Move between controls, press one, change a number"),
)
