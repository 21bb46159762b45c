"""Choosing the few lines of an arrangement that someone might hum."""

import numpy as np

from humdex.core.errors import HumdexError
from humdex.core.melody.types import Melody
from humdex.core.scores.limits import MAX_PARTS, check_count
from humdex.core.scores.part import Part
from humdex.core.scores.voices import MIN_LINE_NOTES, Voice, ranked_voices

MAX_LINES = 4
RATING_MARGIN = 1.5  # behind the best voice; any further and a voice is accompaniment
COPY_SHARE = 0.95  # of a line's notes found in a better one
MIN_HANDOVER_S = 1.0


def melodic_lines(parts: list[Part]) -> tuple[Melody, ...]:
    """Likeliest first. The top voice of the whole is always among them."""
    if not parts:
        raise HumdexError("no_melody", "The score has no pitched notes.")
    check_count(len(parts), MAX_PARTS, "tracks or voices")
    whole = parts[0] if len(parts) == 1 else Part.merged(parts)
    if (whole.offset_s[:-1] <= whole.onset_s[1:]).all():
        return (Melody(whole.midi, whole.onset_s, whole.offset_s),)

    best, *others = voices = ranked_voices(parts, whole)
    by_ear = max(voices, key=lambda voice: voice.by_ear)  # a name or a text can mislead
    rivals = [voice for voice in others if voice.rating > best.rating - RATING_MARGIN or voice is by_ear]
    top = whole.line(whole.top_notes())
    choices = [voice.melody for voice in rivals]
    choices.insert(1, _relay(best, others))
    lines = [best.melody]
    for melody in choices:
        if len(lines) < MAX_LINES - _is_new(top, [*lines, melody]) and _is_new(melody, lines):
            lines.append(melody)
    return (*lines, top) if _is_new(top, lines) else tuple(lines)


def _relay(best: Voice, others: list[Voice]) -> Melody:
    """The best voice, with its long rests filled by the next best of other parts: a tune that passes between them."""
    line = best.melody
    # Words and names lift a singer far above the instrument that takes over, so those who fill in are rated alone.
    others = [voice for voice in others if voice.part is not best.part][:MAX_LINES]
    for voice in others:
        if voice.rating < others[0].rating - RATING_MARGIN / 2:
            break
        other = voice.melody
        rest_from_s, rest_to_s = np.append(-np.inf, line.offset_s), np.append(line.onset_s, np.inf)
        rest = np.searchsorted(line.onset_s, other.onset_s, "right")
        long_rest = (rest_to_s - rest_from_s)[rest] >= max(MIN_HANDOVER_S, 2.5 * np.median(line.step_s))
        fill = other[long_rest & (other.onset_s > rest_from_s[rest] - 0.05) & (other.onset_s < rest_to_s[rest] - 0.05)]
        columns = zip(*((piece.midi, piece.onset_s, piece.offset_s) for piece in (line, fill)), strict=True)
        line = Melody.top_voice(*map(np.concatenate, columns))
    return line


def _is_new(melody: Melody, lines: list[Melody]) -> bool:
    """Long enough to search, and no copy of a line already there, at any octave."""
    if len(melody) < MIN_LINE_NOTES:
        return False
    for line in lines:
        nearest = np.searchsorted(line.onset_s, melody.onset_s - 0.05).clip(max=len(line) - 1)
        same = (np.abs(line.onset_s[nearest] - melody.onset_s) <= 0.05) & ((line.midi[nearest] - melody.midi) % 12 == 0)
        if same.mean() >= COPY_SHARE:
            return False
    return True
