"""Sound files to samples, and notes to sound."""
