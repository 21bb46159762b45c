"""Written music to timed notes and bars."""

from collections import defaultdict
from dataclasses import dataclass, field, replace

import numpy as np

from humdex.core.errors import HumdexError
from humdex.core.scores.limits import MAX_NOTES, MAX_PARTS, check_count, check_duration
from humdex.core.scores.lines import melodic_lines
from humdex.core.scores.measure import Measure
from humdex.core.scores.part import Part
from humdex.core.scores.repeats import played_order
from humdex.core.scores.tempo import singable_beat_s, to_seconds
from humdex.core.scores.text import Details, described_tune
from humdex.core.scores.tune import Bar, Tune

BEAT_DECIMALS = 6  # sums of thirds meet again when rounded to this


@dataclass
class Sheet:
    """One tune as a notation's reader finds it."""

    staves: list[list[Measure]] = field(default_factory=list)  # played side by side; each holds one voice or several
    form: list[str] = field(default_factory=list)  # section labels in the order of play
    details: Details = field(default_factory=list)
    voice_names: dict[str, str] = field(default_factory=dict)
    sung_voices: set[str] = field(default_factory=set)


def perform(sheet: Sheet, number: str = "") -> Tune:
    staves = [played_order(staff, sheet.form) for staff in sheet.staves if staff]
    check_count(sum(len(measure.notes) for staff in staves for measure in staff), MAX_NOTES, "notes")
    timed = [list(zip(staff, _starts(staff), strict=True)) for staff in staves]
    everything = [pair for staff in timed for pair in staff]
    voices = {voice: np.array(notes) for voice, notes in _tied_notes(everything).items()}
    check_count(len(voices), MAX_PARTS, "voices")
    if not voices:
        raise HumdexError("no_melody", "The score has no notes.")

    beat_s_from = {start + at: beat_s for measure, start in everything for at, beat_s in measure.beat_s_from.items()}
    if not beat_s_from:
        lengths = np.concatenate([notes[:, 1] - notes[:, 0] for notes in voices.values()])
        beat_s_from = {0: singable_beat_s(np.median(lengths))}
    parts = []
    for voice, notes in voices.items():
        notes = notes[np.argsort(notes[:, 0], kind="stable")]
        onset_s, offset_s = to_seconds(notes[:, :2].T, beat_s_from)
        check_duration(offset_s.max())
        syllables_s = np.unique(onset_s) if voice in sheet.sung_voices else np.empty(0)
        midi, name = notes[:, 2].astype(np.int16), sheet.voice_names.get(voice, "")
        parts.append(Part(midi, onset_s, offset_s, np.ones_like(midi), name, syllables_s))

    measures, starts = zip(*(pair for pair in max(timed, key=len) if pair[0].length), strict=True)
    bars = tuple(
        map(
            Bar,
            (measure.number for measure in measures),
            to_seconds(np.array(starts), beat_s_from).tolist(),
            strict=True,
        )
    )
    return replace(described_tune(melodic_lines(parts), sheet.details, bars, number), parts=tuple(parts))


def _starts(measures: list[Measure]) -> list[float]:
    return np.cumsum([0.0] + [measure.length for measure in measures[:-1]]).tolist()


def _tied_notes(timed: list[tuple[Measure, float]]) -> dict[str, list[list[float]]]:
    """Each voice's notes as [start, end, MIDI number], with ties joined."""
    voices: dict[str, list[list[float]]] = defaultdict(list)
    open_ties: dict[tuple[str, int, float], list[float]] = {}
    for measure, bar_start in timed:
        for voice, midi, start, length, tied in measure.notes:
            if not 0 <= midi <= 127:
                raise HumdexError("undecodable", f"A note in bar {measure.number} is beyond the range of music.")
            start, end = round(bar_start + start, BEAT_DECIMALS), round(bar_start + start + length, BEAT_DECIMALS)
            if end <= start:
                continue
            note = open_ties.pop((voice, midi, start), None)
            if note is None:
                voices[voice].append(note := [start, end, midi])
            note[1] = end
            if tied:
                open_ties[voice, midi, end] = note
    return voices
