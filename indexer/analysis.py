"""A file's bytes to what the library stores of it. This is the work that runs in other processes."""

import json
from pathlib import Path, PurePath
from typing import NamedTuple

import numpy as np

from humdex.core.audio.decode import AUDIO_SUFFIXES, decode_blocks
from humdex.core.errors import HumdexError
from humdex.core.melody.sequence import fingerprint, pack
from humdex.core.recommendation.content import content_vector
from humdex.core.scores.read import MAX_SCORE_BYTES, READER_VERSION, SCORE_SUFFIXES, looks_like_score, read_score
from humdex.core.scores.tune import Tune
from humdex.core.tagging.score import tag_score
from humdex.core.tagging.tags import SURE, TAGGER_VERSION, Tags
from humdex.core.transcription import TRANSCRIBER_VERSION
from humdex.indexer.details import MAX_VALUE_CHARACTERS, Details, clean, digest
from humdex.indexer.music import BAR, EMBEDDING, Line, Music

MAX_RECORDING_BYTES = 256 * 2**20  # of one that is given as bytes; a file on disk is streamed, and may be any size
MAX_RECORDING_S = 90 * 60  # a whole CD

SCORE_STAGES = json.dumps({"scores": READER_VERSION, "tags": TAGGER_VERSION})
RECORDING_STAGES = json.dumps({"transcription": TRANSCRIBER_VERSION, "tags": TAGGER_VERSION})
CURRENT_STAGES = (SCORE_STAGES, RECORDING_STAGES)
SUFFIXES = SCORE_SUFFIXES | AUDIO_SUFFIXES


class Heading(NamedTuple):
    """What tells a tune from the others in its file, and from its own earlier versions."""

    tune: str  # its number in its book
    title: str
    fingerprint: int
    digest: int


class Contents(NamedTuple):
    """A file's table of contents, remembered so that an unchanged file need not be opened."""

    headings: list[Heading]
    faults: list[tuple[str, str, str]]  # each unreadable tune's number, error code and message

    @property
    def is_book(self) -> bool:
        return len(self.headings) + len(self.faults) > 1

    @classmethod
    def parse(cls, text: str) -> Contents:
        headings, faults = json.loads(text)
        return cls([Heading(*heading) for heading in headings], faults)


class Analysis(NamedTuple):
    contents: Contents
    music: list[Music]  # for each heading


def analyse(source: bytes | Path, name: str) -> Analysis:
    """A path must be one that `is_streamed`."""
    faults: list[tuple[str, str, str]] = []
    if isinstance(source, bytes):
        check_size(name, len(source))
    if isinstance(source, Path) or is_recording(source, name):
        tune, tags = _heard(source)
        tunes, music = [tune], [_music(tune, tags, recorded=True)]
    else:
        tunes = read_score(source, name, lambda tune, error: faults.append((tune, error.code, error.message)))
        music = [_music(tune, tag_score(tune), recorded=False) for tune in tunes]
    numbers = [tune.number for tune in tunes]
    return Analysis(Contents(list(map(_heading, numbers, music, strict=True)), faults), music)


def _heard(source: bytes | Path) -> tuple[Tune, Tags]:
    # These take a second to import, which a catalog of scores need not wait for.
    from humdex.core.tagging.listener import Listener
    from humdex.core.transcription.recording import read_recording

    listener = Listener()
    return read_recording(source, MAX_RECORDING_S, listener.hear), listener.tags()


def is_recording(data: bytes, name: str) -> bool:
    return not _named_as_score(name) and not looks_like_score(data)


def is_streamed(name: str, size_bytes: int) -> bool:
    """Whether the file is best left on the disk. A small one is looked into, as it may be a score misnamed."""
    return size_bytes > MAX_SCORE_BYTES and not _named_as_score(name)


def check_at_a_glance(data: bytes, name: str) -> None:
    """Refuses what the size, or a recording's first seconds, already rule out."""
    check_size(name, len(data))
    if is_recording(data, name):
        next(decode_blocks(data, MAX_RECORDING_S))


def check_size(name: str, size_bytes: int) -> None:
    limit_bytes = MAX_SCORE_BYTES if _named_as_score(name) else MAX_RECORDING_BYTES
    if size_bytes > limit_bytes:
        raise HumdexError("too_large", f"A file of this kind may be at most {limit_bytes // 2**20} MiB.")


def name_layer(name: str, heading: Heading, contents: Contents) -> Details:
    """The title of a tune that has no other."""
    stem = clean(PurePath(name).stem) or "Untitled"
    return {"title": f"{stem} {heading.tune}" if contents.is_book else stem}


def _named_as_score(name: str) -> bool:
    return PurePath(name).suffix.lower() in SCORE_SUFFIXES


def _music(tune: Tune, tags: Tags, recorded: bool) -> Music:
    sequences = [pack(melody) for melody in tune.lines]
    details = {**tune.metadata, "title": tune.title, "artist": tune.artist}
    return Music(
        [Line(fingerprint(s), float(melody.onset_s[0]), s) for s, melody in zip(sequences, tune.lines, strict=True)],
        {name: clean(value[: MAX_VALUE_CHARACTERS - len(name)]) for name, value in details.items() if value},
        _labels(tags),
        recorded,
        round(max(float(melody.offset_s[-1]) for melody in tune.lines), 3),
        RECORDING_STAGES if recorded else SCORE_STAGES,
        content_vector(sequences[0], tags).astype(EMBEDDING).tobytes(),
        np.array([(bar.number, bar.onset_s) for bar in tune.bars], BAR).tobytes(),
    )


def _labels(tags: Tags) -> Details:
    """Any piece has some emotion, but a hum has no genre and a band no one instrument."""
    ranked = {"genre": tags.genre, "instrument": tags.instrument, "emotion": tags.emotion}
    return {
        name: one[0].label for name, one in ranked.items() if one and (name == "emotion" or one[0].probability >= SURE)
    }


def _heading(number: str, music: Music) -> Heading:
    text = json.dumps([music.details, [line.first_onset_s for line in music.lines]], sort_keys=True).encode()
    whole = b"".join([text, music.bars, *(line.sequence for line in music.lines)])
    return Heading(number, music.details.get("title", ""), music.lines[0].fingerprint, digest(whole))
