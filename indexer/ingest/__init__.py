"""Bringing files into the library: survey the paths, recognize what is known, analyse the rest, record it."""
