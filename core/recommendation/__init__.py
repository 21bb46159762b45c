"""Which songs suit a listener: by what songs are like, and by who else likes them."""
