"""A Draw Steel fight: what tier texts do to creatures, and what their conditions do to rolls."""
