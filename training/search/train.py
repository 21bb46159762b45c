"""Refits the search models together, as each depends on the one before."""

import logging
import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import chain
from pathlib import Path

import numpy as np
import torch
from numpy.random import Generator

from humdex.core.errors import HumdexError
from humdex.core.matching.contour import parts_of
from humdex.core.matching.encoder import MODEL_VARIABLE
from humdex.core.matching.lines import Lines
from humdex.core.matching.query import read_query
from humdex.indexer.candidates import Scope
from humdex.indexer.library import Library
from humdex.indexer.segment import LineRow, Segment
from humdex.training.search.calibration import Case, cases_of, fit_calibrations
from humdex.training.search.encoders import train_encoders
from humdex.training.search.recordings import listed, noise_files, speech
from humdex.training.search.reranker import train_reranker
from humdex.training.search.trials import Trial, simulated_trial

MIN_SONGS = 50
ENCODER_STEPS = 5000
RERANKER_STEPS = 5000
RERANKER_LINES = 12_000
TRIALS_PER_SIZE = 1200  # half of them from recordings, if there are any
CATALOG_LINES = (2, 6, 30, 200, 2000, 10_000)  # and all of them
HUMMED_IDS = [f"{number:05d}" for number in range(1, 49)]  # in the research data's catalog
SPEECH_CLIPS = 80
UNSUNG_SHARE = 0.15
SIMULATED_WEIGHT = 0.4

log = logging.getLogger(__name__)


def train_search(library: Library, out: Path, data: Path | None, scale: float) -> None:
    """Learn from the library's songs and write every model to `out`, which this process uses from then on.

    With the research `data`, real hums and noise are learned from too, and the encoders see no hummed song.
    """
    lines = library.lines()
    if len(lines) < MIN_SONGS:
        raise HumdexError("invalid", f"Training needs {MIN_SONGS} songs or more; this library has {len(lines)}.")
    rows, song_keys = list(chain(*lines.values())), {id: own[0].song_key for id, own in lines.items()}
    rng = np.random.default_rng(0)
    torch.manual_seed(0)
    out.mkdir(parents=True, exist_ok=True)
    os.environ[MODEL_VARIABLE] = str(out)
    hums, unsung = recorded_trials(data, song_keys, rng) if data else ([], [])
    hummed = {song_keys[id] for id in HUMMED_IDS} if data else set()
    taught = [row for row in rows if row.song_key not in hummed]

    log.info("Training the encoders")
    train_encoders(Lines.of([row.sequence for row in taught]), int(np.ceil(ENCODER_STEPS * scale)), out, rng)
    log.info("Training the re-ranker")
    learnable = {key for hum in hums for key in hum.answers}
    rivals = taught[:RERANKER_LINES] + [row for row in rows if row.song_key in learnable & hummed]
    train_reranker(Segment.build(rivals), hums, int(np.ceil(RERANKER_STEPS * scale)), out, rng)
    log.info("Calibrating")
    fit_calibrations(calibration_cases(rows, hums, unsung, max(round(TRIALS_PER_SIZE * scale), 20), rng), out)


def recorded_trials(data: Path, song_keys: Mapping[str, int], rng: Generator) -> tuple[list[Trial], list[Trial]]:
    """The hums that may be learned from, and sounds that are no song."""
    if not set(HUMMED_IDS) <= set(song_keys):
        raise HumdexError("invalid", "To learn from the research data's hums, the library must hold its catalog.")
    hums = [
        (
            (data / "hums" / row["file"]).read_bytes(),
            [song_keys[id] for id in row["answers"].split() if id in song_keys],
        )
        for row in listed(data / "hums")
        if (row["split"], row["fold"]) == ("train", "A")
    ]
    unsung = [*(path.read_bytes() for path in noise_files(data, for_testing=False)), *speech(SPEECH_CLIPS, rng)]
    return _trials(hums), _trials([(sound, []) for sound in unsung])


def _trials(sounds: Sequence[tuple[bytes, Sequence[int]]]) -> list[Trial]:
    trials = []
    for sound, answers in sounds:
        with suppress(HumdexError):  # a search refuses these before any confidence is needed
            trials.append(Trial(parts_of(read_query(sound).contour)[0], np.array(answers, np.int64)))
    return trials


def calibration_cases(
    rows: Sequence[LineRow], hums: Sequence[Trial], unsung: Sequence[Trial], per_size: int, rng: Generator
) -> Iterator[tuple[str, Case]]:
    keys = np.array([row.song_key for row in rows])
    for size in [*(size for size in CATALOG_LINES if size < len(rows)), len(rows)]:
        # The smaller the catalog, the more often it is drawn afresh.
        for count in map(len, np.array_split(range(per_size), 1 if size == len(rows) else 1 + per_size // (2 * size))):
            some = [hums[number] for number in rng.permutation(len(hums))[: max(size // 4, 1)]]
            wanted = np.isin(keys, [hum.answers[0] for hum in some])
            chosen = np.argsort(rng.random(len(rows)) - wanted)[:size]
            scope = Scope.whole(Segment.build([rows[number] for number in chosen]))
            answerable = [hum for hum in hums if hum.answers[0] in scope.segment.song_keys]
            for _ in range(count):
                yield from cases_of(scope, _drawn(scope.segment, answerable, unsung, rng))


def _drawn(segment: Segment, hums: Sequence[Trial], unsung: Sequence[Trial], rng: Generator) -> Trial:
    """Often only a part of a recording, since the page searches while the hum goes on."""
    recorded = unsung if rng.random() < UNSUNG_SHARE else hums
    if not recorded or rng.random() < 0.5:
        return simulated_trial(segment, rng.uniform(2, 11), rng)._replace(weight=SIMULATED_WEIGHT)
    return recorded[rng.choice(len(recorded))].cut(rng.uniform(1.8, 11), rng)
