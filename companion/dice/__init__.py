"""Dice as data: their exact distributions, and how they are thrown."""
