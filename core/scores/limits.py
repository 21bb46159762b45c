"""How much a score may hold, and the refusals that say so."""

from humdex.core.errors import HumdexError

MAX_SCORE_BYTES = 16 * 2**20  # also what a .mxl may unpack to; a whole string quartet takes about 10
MAX_MIDI_BYTES = 2 * 2**20
MAX_NOTES = 50_000  # in one tune, with its repeats played out
MAX_BARS = 10_000
MAX_PARTS = 256  # tracks or written voices
MAX_PLAYS = 64  # times that a tune's bars are played, on average
MAX_SONG_S = 2 * 60 * 60


def check_count(count: int, limit: int, what: str) -> None:
    if count > limit:
        raise HumdexError("too_large", f"The score has more than {limit:,} {what}.")


def check_bytes(size_bytes: int, limit_bytes: int, what: str) -> None:
    if size_bytes > limit_bytes:
        raise HumdexError("too_large", f"{what} is larger than {limit_bytes >> 20} MiB.")


def check_duration(duration_s: float) -> None:
    if not duration_s <= MAX_SONG_S:  # NaN too
        raise HumdexError("too_long", f"The music lasts more than {MAX_SONG_S // 3600} hours.")
