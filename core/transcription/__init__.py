"""Sound to pitch and notes."""
