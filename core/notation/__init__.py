"""Transcribed notes to files that people and other programs read."""
