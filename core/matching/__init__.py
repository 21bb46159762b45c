"""Comparing a hum with melodic lines."""
