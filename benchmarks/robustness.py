"""Accuracy on real hums that were cut, mixed with noise, or made to sound like other voices and rooms."""

import json
import lzma
from collections.abc import Callable
from pathlib import Path

import click
import numpy as np

from benchmarks import degradations as made
from benchmarks.harness import print_table
from benchmarks.indexing import build_library
from benchmarks.queries import Catalog, Hum, Outcome, heard, hit_rates, share, valid_hums
from humdex.core.arrays import Floats
from humdex.core.audio.decode import decode
from humdex.training.search.recordings import noise_files


@click.command(help=__doc__)
@click.option("--data", type=click.Path(exists=True, path_type=Path), required=True)
@click.option("--work", type=click.Path(path_type=Path), required=True, help="Keeps catalogs and libraries.")
@click.option("--songs", default=2048, show_default=True)
@click.option("--only", multiple=True, help="Only the rows whose names hold this text.")
def main(data: Path, work: Path, songs: int, only: tuple[str, ...]) -> None:
    catalog, hums = Catalog.open(build_library(data, work, songs)), valid_hums(data)
    samples = [decode(hum.path.read_bytes(), 60).samples for hum in hums]

    def row(name: str, change: Callable[[Hum, Floats], bytes]) -> tuple[object, ...]:
        outcomes: list[Outcome] = [
            catalog.search(heard(change(hum, clean)), hum.answers) for hum, clean in zip(hums, samples, strict=True)
        ]
        return name, *hit_rates(outcomes), share(outcome.match for outcome in outcomes)

    changes = _changes(data).items()
    print_table(
        (f"{len(hums)} hums, {songs:,} songs", "Top-1", "Top-10", "Called a match"),
        (row(name, change) for name, change in changes if not only or any(text in name for text in only)),
    )


def _changes(data: Path) -> dict[str, Callable[[Hum, Floats], bytes]]:
    rng = np.random.default_rng(0)
    noises = [decode(path.read_bytes(), 60).samples for path in noise_files(data, for_testing=True)]
    with lzma.open(data / "hums" / "pitch.jsonl.xz", "rt") as lines:
        labels = {data / "hums" / row["file"]: np.array(row["midi"]) for row in map(json.loads, lines)}

    def spliced(*parts: Floats) -> bytes:
        return made.wav(np.concatenate(parts))

    pause = np.zeros(2 * made.RATE_HZ)
    return {
        "As recorded": lambda hum, _: hum.path.read_bytes(),
        "Everyday noise at 10 dB": lambda _, clean: made.wav(made.with_noise(clean, noises, 10, rng)),
        "Everyday noise at 0 dB": lambda _, clean: made.wav(made.with_noise(clean, noises, 0, rng)),
        "Re-synthesized as a whistle": lambda hum, _: made.wav(made.whistled(labels[hum.path], rng)),
        "Reverberation of 0.8 s": lambda _, clean: made.wav(made.in_a_hall(clean, rng)),
        "Phone band and Opus at 8 kbit/s": lambda _, clean: made.by_phone(clean),
        "6 semitones lower and slower": lambda _, clean: made.wav(made.transposed(clean, -6)),
        "7 semitones higher and faster": lambda _, clean: made.wav(made.transposed(clean, 7)),
        "First 2 s cut off": lambda _, clean: made.wav(made.between(clean, 2, 8)),
        "First 4 s only": lambda _, clean: made.wav(made.between(clean, 0, 4)),
        "First 3 s only": lambda _, clean: made.wav(made.between(clean, 0, 3)),
        "A 2 s pause midway": lambda _, clean: spliced(made.between(clean, 0, 4), pause, made.between(clean, 4, 8)),
        "A restart after 3 s": lambda _, clean: spliced(made.between(clean, 0, 3), clean),
    }


if __name__ == "__main__":
    main()
