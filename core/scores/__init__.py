"""Score files to melodic lines."""
