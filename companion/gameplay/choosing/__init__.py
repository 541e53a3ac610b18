"""Choosing a roll: who makes it, with which move, against whom, and the setup that all of it comes to."""
