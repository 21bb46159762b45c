"""Standard MIDI files, karaoke files among them, bare or wrapped in RIFF."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np
import symusic

from humdex.core.errors import HumdexError
from humdex.core.scores import midi_events
from humdex.core.scores.limits import MAX_MIDI_BYTES, MAX_NOTES, MAX_PARTS, check_bytes, check_count, check_duration
from humdex.core.scores.lines import melodic_lines
from humdex.core.scores.midi_events import COPYRIGHT, LYRIC, NAME, TEXT, Event
from humdex.core.scores.part import Part
from humdex.core.scores.tempo import to_seconds
from humdex.core.scores.text import Details, described_tune, encoding_of
from humdex.core.scores.tune import Tune

FIRST_UNPITCHED_PROGRAM = 115  # woodblock; drums and sound effects follow
MIN_SYLLABLES = 8  # fewer timed texts than this are remarks
MAX_SIGN_SHARE = 0.8
_SIGN = re.compile(
    rb"[ \[(]*+([A-G][#b]?(m|M|maj|Maj|min|dim|aug|sus|add|[-+#b\d()])*+(/[A-G][#b]?)?|\d[\d,-]*+)[ \]]*"
)
_NOT_A_TITLE = re.compile(
    rb"(?i)[ \d]*(untitled|unnamed|tempo|conductor|control|master|major|seq(uence)?|staff|part|inst(rument)?|midi"
    rb"|melody|lead|voice|vocals?|(acoustic )?(grand )?piano|guitar|flute|violin|soft karaoke|words|lyrics)?"
    rb"[ _-]*(track)?[ _#\d\x00-]*"
)


def read_midi(data: bytes) -> Tune:
    data = midi_events.unwrapped(data)
    check_bytes(len(data), MAX_MIDI_BYTES, "The MIDI file")
    check_count(data.count(b"MTrk"), MAX_PARTS, "tracks")
    score, ticks_per_beat, beat_s_from = _parsed(data)
    check_count(score.note_num(), MAX_NOTES, "notes")
    texts = [list(midi_events.texts(track)) for track, _ in midi_events.tracks(data)]
    syllables = _syllables(texts)
    syllables_s = to_seconds(np.array([event.tick for event in syllables]) / ticks_per_beat, beat_s_from)

    parts = []
    for track in score.tracks:
        if track.note_num() and not track.is_drum and track.program < FIRST_UNPITCHED_PROGRAM:
            notes = track.notes.numpy()
            # Ticks past 31 bits come back negative.
            onsets, lengths = notes["time"].view(np.uint32), np.maximum(notes["duration"].view(np.uint32), 1.0)
            onset_s, offset_s = to_seconds(np.array((onsets, onsets + lengths)) / ticks_per_beat, beat_s_from)
            check_duration(offset_s.max())
            midi = notes["pitch"].astype(np.int16)
            parts.append(Part(midi, onset_s, offset_s, notes["velocity"], track.name, syllables_s))
    lines = melodic_lines(parts)
    if not any(texts):
        return Tune(lines, parts=tuple(parts))
    track_names = {part.name for part in parts} if len(parts) > 1 and len(texts) > 1 else set()
    return replace(described_tune(lines, _details(texts, syllables, track_names)), parts=tuple(parts))


def _parsed(data: bytes) -> tuple[Any, int, dict[float, float]]:
    """The notes, the ticks in a beat, and the tempo changes."""
    ticks_per_beat = int.from_bytes(data[12:14])
    timecode = ticks_per_beat >= 0x8000  # frames a second (negated) and ticks a frame; tempo then means nothing
    if timecode:
        ticks_per_beat = (256 - data[12]) * data[13]
        data = data[:12] + b"\x00\x01" + data[14:]
    if not ticks_per_beat:
        raise HumdexError("undecodable", "The MIDI file's header gives its ticks no length.")
    score = _score(data)
    notes = 0 if score is None else score.note_num()
    if not notes or (notes <= MAX_NOTES and midi_events.may_run_on(data)):
        score = _score(midi_events.repaired(data))
    if score is None:
        raise HumdexError("undecodable", "The MIDI file is damaged.")
    check_count(len(score.tempos), MAX_NOTES, "changes of tempo")
    changes = {tempo.time % 2**32 / ticks_per_beat: tempo.mspq / 1e6 for tempo in score.tempos if tempo.mspq > 0}
    return score, ticks_per_beat, {0: 1} if timecode else changes


def _score(data: bytes) -> Any | None:
    try:
        return symusic.Score.from_midi(data, sanitize_data=True)
    except RuntimeError, ValueError, IndexError, MemoryError:
        return None


def _syllables(texts: list[list[Event]]) -> list[Event]:
    """Lyric events, or the plain texts that stand for them in a karaoke file: the longest run in any one track."""
    runs = (
        # A doubled part doubles its words.
        {(event.tick, event.payload): event for event in track if event.kind == kind}.values()
        for track in texts
        if len(track) >= MIN_SYLLABLES
        for kind in (LYRIC, TEXT)
    )
    sung = ([event for event in run if not event.payload.startswith((b"@", b"%"))] for run in runs)
    return max(filter(_are_words, sung), key=len, default=[])


def _are_words(run: list[Event]) -> bool:
    """Chord symbols and fingerings are timed as syllables are, but they follow the accompaniment."""
    signs = sum(1 for event in run if _SIGN.fullmatch(event.payload))
    return len({event.tick for event in run}) >= MIN_SYLLABLES and signs < MAX_SIGN_SHARE * len(run)


def _details(texts: list[list[Event]], syllables: list[Event], track_names: set[str]) -> Details:
    raw = list(_raw_details(texts, syllables, track_names))
    encoding = encoding_of(b"\n".join(text for _, text in raw).replace(b"\0", b""))
    details = [(key, text.decode(encoding, "replace")) for key, text in raw]
    # Karaoke files start a line with a slash, and a verse with a backslash.
    return [(key, re.sub(r"[/\\]", " ", text) if key == "words" else text) for key, text in details]


def _raw_details(
    texts: list[list[Event]], syllables: list[Event], track_names: set[str]
) -> Iterator[tuple[str, bytes]]:
    events = [event for track in texts for event in track]
    headings = [event.payload[2:] for event in events if event.kind == TEXT and event.payload.startswith(b"@T")]
    yield from zip(("title", "artist"), headings, strict=False)
    # The first track's name is the song's, unless that track is one player among several.
    name = next((event.payload[:200] for event in texts[0] if event.kind == NAME), b"")
    if not _NOT_A_TITLE.fullmatch(name) and name.decode(errors="replace") not in track_names:
        yield "title", name
    yield from (("copyright", event.payload) for event in events if event.kind == COPYRIGHT)
    pieces = [event.payload for event in syllables]
    if any(piece.startswith(b" ") or piece.endswith(b" ") for piece in pieces):
        yield "words", b"".join(piece.removesuffix(b"-") for piece in pieces)
    else:
        yield "words", b" ".join(pieces).replace(b"- ", b"")
