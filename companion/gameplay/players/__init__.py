"""Players who roll from their phones."""
