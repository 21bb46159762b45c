"""Naming a piece's genre, instrument and emotion."""
