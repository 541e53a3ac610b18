"""Widgets and layouts that any view or dialog may use."""
