"""How often a simulated performance is written down as its tunebook has it."""

import re
from collections.abc import Iterator
from pathlib import Path

import click
import numpy as np

from benchmarks.harness import print_table
from humdex.core.melody.key import key_name
from humdex.core.melody.types import Melody
from humdex.core.notation.rhythm import find_rhythm
from humdex.core.scores.read import read_score
from humdex.core.scores.tune import Tune

# 2/4 and 2/2 differ from 4/4 only in how they are written.
WRITTEN_AS = {"2/4": "4/4", "2/2": "4/4", "C": "4/4", "C|": "4/4"}


def played(melody: Melody, seed: int = 0) -> Melody:
    """Onsets off by 20 ms or so, a tempo that wanders by 8%, and notes let go a little early."""
    random = np.random.default_rng(seed)
    pace = 1 + 0.08 * np.sin(melody.onset_s / 4 + random.uniform(0, 2 * np.pi))
    on_time_s = 1 + np.cumsum(np.append(0, (melody.step_s * pace)[:-1]))
    onset_s = np.sort(on_time_s + random.normal(0, 0.02, len(melody)))
    length_s = (melody.offset_s - melody.onset_s) * pace * random.uniform(0.8, 1, len(melody))
    return Melody.top_voice(melody.midi, onset_s, onset_s + length_s)


def _tunes(folder: Path) -> Iterator[tuple[Tune, dict[str, str]]]:
    """Each tune, with the first metre (M) and key (K) that its text gives."""
    for book in sorted(folder.glob("*.abc")):
        for text in re.split("(?m)^(?=X:)", book.read_text("latin-1"))[1:]:
            yield read_score(text.encode())[0], dict(re.findall(r"(?m)^([MK]): *(\S+)", text)[::-1])


def _agreement(tune: Tune, header: dict[str, str], seed: int) -> dict[str, list[bool]]:
    written = tune.lines[0]
    performance = played(written, seed)
    rhythm = find_rhythm(performance)
    ticks_per_s = np.diff(rhythm.starts) / np.diff(written.onset_s)
    begins_bar = np.isclose(written.onset_s[1:, None], [bar.onset_s for bar in tune.bars]).any(1)
    key = key_name(performance).replace("♭", "b").replace("♯", "#").replace(" major", "").replace(" minor", "m")
    return {
        "Notes with the book's length, relative to the others": list(np.isclose(ticks_per_s, np.median(ticks_per_s))),
        "The book's downbeats written as downbeats": list(rhythm.starts[1:][begins_bar] % rhythm.metre.bar == 0),
        "Tunes with the book's metre": [rhythm.metre.name == WRITTEN_AS.get(header["M"], header["M"])],
        "Tunes with the book's key": [key == header["K"]],
    }


@click.command()
@click.option("--data", type=click.Path(exists=True, file_okay=False, path_type=Path), required=True)
def main(data: Path) -> None:
    tunes = [_agreement(*tune, seed) for seed, tune in enumerate(_tunes(data / "scores" / "abc"))]
    outcomes = {measure: [right for tune in tunes for right in tune[measure]] for measure in tunes[0]}
    rows = [(measure, f"{np.mean(right):.2f}", f"{len(right):,}") for measure, right in outcomes.items()]
    print_table(("Measure", "Share", "Of"), rows)


if __name__ == "__main__":
    main()
