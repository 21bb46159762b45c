"""Made-up songs, each known by its seed."""

import io

import av
import numpy as np

from humdex.core.audio.decode import RATE_HZ, decode
from humdex.core.melody.types import Melody
from humdex.core.synthesis.hum import hum_wav
from humdex.core.synthesis.midi import midi_bytes

SCALE = np.array([60, 62, 64, 65, 67, 69, 71, 72, 74, 76])
LETTERS = dict(zip(SCALE.tolist(), "CDEFGABcde", strict=True))


def tune(seed, notes=32):
    """The seed is hashed with arithmetic of our own, so that stored libraries outlive NumPy's generators."""
    draws = np.array([pow(7919 * seed + 104729 * note + 12345, 5, 2**31 - 1) for note in range(notes)])
    step_s = 0.25 * (1 + draws // 1000 % 2)
    onset_s = np.cumsum(step_s) - step_s
    return Melody(SCALE[draws % len(SCALE)], onset_s, onset_s + step_s)


def midi(seed, notes=32):
    return midi_bytes(tune(seed, notes))


def recording(seed, bit_rate=48_000, **tags):
    """Hummed, as a tagged MP3."""
    frame = av.AudioFrame.from_ndarray(decode(hum_wav(tune(seed), seed=1), max_s=60).samples[None], "fltp", "mono")
    frame.rate, file = RATE_HZ, io.BytesIO()
    with av.open(file, "w", "mp3") as container:
        container.metadata.update(tags)
        stream = container.add_stream("libmp3lame", RATE_HZ, layout="mono", bit_rate=bit_rate)
        container.mux([*stream.encode(frame), *stream.encode()])
    return file.getvalue()


def passage(seed):
    """From the middle, in another key and tempo."""
    part = tune(seed)[8:26]
    return Melody(part.midi - 3, part.onset_s * 1.2, part.offset_s * 1.2)


def abc(seed, number=None, title=None, unit="1/8", header=""):
    melody = tune(seed)
    lengths = np.rint(melody.step_s / 0.25).astype(int)
    notes = " ".join(f"{LETTERS[pitch]}{length}" for pitch, length in zip(melody.midi.tolist(), lengths, strict=True))
    return f"X:{number or seed}\nT:{title or f'Tune {seed}'}\n{header}M:none\nL:{unit}\nK:C\n{notes} |]\n\n"


def book(*seeds):
    return "".join(abc(seed, number) for number, seed in enumerate(seeds, 1))


def write(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


def fill(folder, *seeds):
    for seed in seeds:
        write(folder / f"{seed}.mid", midi(seed))
    return folder


def counts(report):
    """Those that are not zero."""
    numbers = {name: getattr(report, name) for name in ("added", "updated", "unchanged", "skipped")}
    numbers |= {"failed": len(report.failed), "pruned": len(report.pruned)}
    return {name: number for name, number in numbers.items() if number}


def ids(library):
    """Each song's id, by its title."""
    songs = library.songs(limit=None).songs
    by_title = {song.title: song.id for song in songs}
    assert len(by_title) == len(songs)
    return by_title


def best(library, seed, **options):
    return library.search(passage(seed), **options).results[0]


def found_ids(library, seed, **options):
    return [result.id for result in library.search(passage(seed), **options).results]
