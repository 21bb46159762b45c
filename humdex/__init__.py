"""Find a song from a hum."""
