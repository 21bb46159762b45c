"""Notes to sound, and to MIDI."""
