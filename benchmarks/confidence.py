"""How far `match` and `confidence` can be trusted: on whole hums, and as the page searches, stopping at a match."""

from collections.abc import Sequence
from pathlib import Path

import click
import numpy as np

from benchmarks import degradations as made
from benchmarks.harness import print_table
from benchmarks.indexing import build_library
from benchmarks.queries import Catalog, Outcome, heard, share, valid_hums
from humdex.core.arrays import Floats
from humdex.core.audio.decode import decode
from humdex.training.search.recordings import noise_files, speech

PREFIXES_S = range(3, 9)
SPEECH_CLIPS = 100
BINS = 10


class Sound:
    """A recording, with each prefix heard once however many searches use it."""

    def __init__(self, data: bytes, answers: Sequence[str], growing: bool) -> None:
        samples: Floats = decode(data, 60).samples
        self.answers = answers
        self.prefixes = [heard(made.wav(made.between(samples, 0, s))) for s in PREFIXES_S] if growing else [heard(data)]

    def search(self, catalog: Catalog, absent: bool = False) -> tuple[Outcome, int]:
        """The first match or the last answer, and the number of its prefix."""
        for number, query in enumerate(self.prefixes):
            outcome = catalog.search(query, self.answers, absent=absent)
            if outcome.match:
                return outcome, number
        return outcome, number


@click.command(help=__doc__)
@click.option("--data", type=click.Path(exists=True, path_type=Path), required=True)
@click.option("--work", type=click.Path(path_type=Path), required=True, help="Keeps catalogs and libraries.")
@click.option("--songs", multiple=True, default=[2048], show_default=True)
@click.option("--growing/--whole", default=False, help="Search prefixes from 3 s on, a second longer each time.")
def main(data: Path, work: Path, songs: tuple[int, ...], growing: bool) -> None:
    hums = [Sound(hum.path.read_bytes(), hum.answers, growing) for hum in valid_hums(data)]
    noises = [path.read_bytes() for path in noise_files(data, for_testing=True)]
    unsung = [Sound(sound, [], growing) for sound in (*noises, *speech(SPEECH_CLIPS, np.random.default_rng(1)))]
    header = ["Songs", "Hums", "Song there: match", "of those, right", "Song absent: match"]
    header += (f"{len(unsung)} noises and speeches: match", "ECE, there", "ECE, there and absent")
    print_table(
        (*header, "Median seconds to stop") if growing else header,
        (_row(Catalog.open(build_library(data, work, count)), hums, unsung, growing) for count in songs),
    )


def _row(catalog: Catalog, hums: Sequence[Sound], unsung: Sequence[Sound], growing: bool) -> list[object]:
    hums = [hum for hum in hums if catalog.melodies(hum.answers)]
    there, stops = zip(*(hum.search(catalog) for hum in hums), strict=True)
    absent = [hum.search(catalog, absent=True)[0] for hum in hums]
    stops_s = [PREFIXES_S[stop] for outcome, stop in zip(there, stops, strict=True) if outcome.match]
    return [
        f"{len(catalog.lines):,}",
        len(hums),
        share(outcome.match for outcome in there),
        share(outcome.rank == 1 for outcome in there if outcome.match),
        share(outcome.match for outcome in absent),
        share(sound.search(catalog)[0].match for sound in unsung),
        calibration_error(there),
        calibration_error([*there, *absent]),
        *([f"{np.median(stops_s):.0f}"] if growing else []),
    ]


def calibration_error(outcomes: Sequence[Outcome]) -> float:
    """Between the first result's confidence and how often it is right, over bins of equal width."""
    confidence, right = np.array([(outcome.confidence, outcome.rank == 1) for outcome in outcomes]).T
    bins = np.minimum(confidence * BINS, BINS - 1).astype(int)
    return float(np.abs(np.bincount(bins, confidence - right)).sum() / len(outcomes))


if __name__ == "__main__":
    main()
