"""ABC tunebooks, after version 2.1 of the standard, and lenient where real books stray from it."""
