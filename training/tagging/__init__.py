"""Fits the taggers."""
