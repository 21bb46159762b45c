"""Sound to pitch and notes."""

TRANSCRIBER_VERSION = 1  # raise it when `auto` hears different notes, so that recordings are analysed again
