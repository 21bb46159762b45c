from humdex.core.errors import HumdexError
from humdex.core.melody.types import Melody


def melodic_lines(parts):
    if not parts:
        raise HumdexError("no_melody", "The score has no pitched notes.")
    return tuple(Melody.top_voice(p.midi, p.onset_s, p.offset_s) for p in parts[:3])
