"""Makes the network that traces a melody through its accompaniment."""
