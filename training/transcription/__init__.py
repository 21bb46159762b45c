"""Fits the pitch network and the spectrum classifiers."""
