"""Fitting the network that judges lyrics against a melody."""
