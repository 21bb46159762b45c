"""Three-minute songs for the benchmark of recordings: a lead and a band, on a soundfont that training never heard."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
from numpy.random import Generator
from scipy.io import wavfile

from humdex.core.audio.decode import RATE_HZ
from humdex.core.melody.types import Melody
from humdex.training.mixes import band
from humdex.training.transcription import datasets, rendered

TARGETS = 48
SONG_S = 180
_OTHER_TUNES = slice(2058, None, 20)  # none that training plays, and none of the MIREX scores
_SECTION_S = 50


def renderings(data: Path, folder: Path, others: int) -> Iterator[tuple[str, Path]]:
    """Ids and files, made unless they are there. Each of the first 48 has a hummed tune somewhere after its opening."""
    folder.mkdir(parents=True, exist_ok=True)
    targets, tunes = datasets.tunes(data, slice(0, TARGETS)), datasets.tunes(data, _OTHER_TUNES)
    for number in range(TARGETS + others):
        song_id = f"{number + 1:05}" if number < TARGETS else f"other-{number}"
        path = folder / f"{song_id}.wav"
        if not path.exists():
            rng = np.random.default_rng(number)
            sections = [tunes[place] for place in rng.choice(len(tunes), 20)]
            if number < TARGETS:
                sections[rng.integers(1, 3)] = targets[number]
            _write(sections, path, rng)
        yield song_id, path


def _write(sections: list[Melody], path: Path, rng: Generator) -> None:
    """The band plays an introduction and between the tunes, and is as loud as the lead."""
    program, middle = band.lead_player(rng)
    moved = [
        Melody(tune.midi + middle - int(np.median(tune.midi)), tune.onset_s + 2, tune.offset_s + 2)
        for tune in (section.between(0, _SECTION_S) for section in sections)
    ]
    tune = rendered.in_turn(moved).between(0, SONG_S)
    lead, backing = (
        band.play(parts, rendered.HELD_OUT_SOUNDFONT, SONG_S, rng)
        for parts in ([band.Part(program, **vars(tune), velocity=100)], band.arrange(tune, SONG_S, rng, program))
    )
    mix = lead / lead.std() + backing / backing.std()
    wavfile.write(path.with_suffix(".part"), RATE_HZ, (mix * (32_000 / np.abs(mix).max())).astype(np.int16))
    path.with_suffix(".part").rename(path)
