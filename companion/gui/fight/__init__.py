"""The parts of the window that only Draw Steel has."""
