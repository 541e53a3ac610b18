"""What every game is made of: controls, checks, their odds, rolling them, and counters. It names no game."""
