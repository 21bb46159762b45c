"""Our pitch tracker beside swift-f0, on real hums by `valid` singers in several rooms. Needs the `bench` extra."""

import io
from collections.abc import Callable
from itertools import cycle
from pathlib import Path
from statistics import median
from time import perf_counter

import av
import click
import mir_eval
import numpy as np
from scipy.signal import butter, fftconvolve, sosfilt

from benchmarks.harness import print_table
from humdex.core.arrays import Floats
from humdex.core.audio.decode import RATE_HZ, Audio
from humdex.core.melody.units import midi_to_hz
from humdex.core.transcription.pitch import track_pitch
from humdex.training.transcription import datasets, teacher


def _ours(samples: Floats, time_s: Floats) -> Floats:
    track = track_pitch(Audio(samples))
    return track.midi[np.rint(time_s / track.step_s).astype(int).clip(max=len(track.midi) - 1)]


def _swift_f0(samples: Floats, time_s: Floats) -> Floats:
    midi, voiced = teacher.pitch_at(samples, time_s)
    return midi * voiced


TRACKERS = {"humdex": _ours, "swift-f0": _swift_f0}


def _over(samples: Floats, noise: Floats, signal_to_noise_db: float) -> Floats:
    noise = np.resize(noise, len(samples))
    return samples + noise * (samples.std() / noise.std() * 10 ** (-signal_to_noise_db / 20))


def _telephoned(samples: Floats) -> Floats:
    file = io.BytesIO()
    line = sosfilt(butter(4, (300, 3400), "bandpass", fs=RATE_HZ, output="sos"), samples).astype(np.float32)
    with av.open(file, "w", "ogg") as container:
        stream = container.add_stream("libopus", RATE_HZ, layout="mono", bit_rate=6000)
        frame = av.AudioFrame.from_ndarray(line[None], "flt", "mono")
        frame.rate = RATE_HZ
        container.mux([*stream.encode(frame), *stream.encode()])
    return datasets.samples_of(file.getvalue())


def _rooms(data: Path) -> dict[str, Callable[[Floats], Floats]]:
    noises = cycle(map(datasets.samples_of, datasets.noises(data, "valid")))
    random, second_s = np.random.default_rng(0), np.arange(RATE_HZ) / RATE_HZ
    mains = sum(np.sin(2 * np.pi * 50 * harmonic * second_s) / harmonic for harmonic in range(1, 8))

    def reverberant(samples: Floats) -> Floats:
        tail = random.standard_normal(RATE_HZ) * 1000 ** (-second_s / 0.6)
        return _over(samples, fftconvolve(samples, tail)[: len(samples)], 0)

    return {
        "As recorded": lambda samples: samples,
        "Everyday noise at 10 dB": lambda samples: _over(samples, next(noises), 10),
        "Reverberation of 0.6 s, as loud as the voice": reverberant,
        "300 to 3,400 Hz, then Opus at 6 kbit/s": _telephoned,
        "Mains hum at 20 dB": lambda samples: _over(samples, np.asarray(mains), 20),
    }


def pitch_accuracy(true: Floats, heard: Floats) -> str:
    """Raw pitch accuracy, in which an unvoiced frame is wrong, and overall accuracy."""
    cents = [mir_eval.melody.hz2cents(midi_to_hz(midi) * (midi > 0)) for midi in (true, heard)]
    frames = true > 0, cents[0], heard > 0, cents[1]
    return f"{mir_eval.melody.raw_pitch_accuracy(*frames):.3f} / {mir_eval.melody.overall_accuracy(*frames):.3f}"


@click.command()
@click.option("--data", type=click.Path(exists=True, file_okay=False, path_type=Path), required=True)
@click.option("--every", default=1, help="Take only every so many hums.")
def main(data: Path, every: int) -> None:
    hums = list(datasets.hums(data, split="valid"))[::every]
    sounds, true = [datasets.samples_of(path) for path, _, _ in hums], np.concatenate([midi for *_, midi in hums])
    rows, times_ms = [], {name: list[float]() for name in TRACKERS}
    for title, room in _rooms(data).items():
        heard = {name: list[Floats]() for name in TRACKERS}
        for sound, (_, time_s, _) in zip(sounds, hums, strict=True):
            samples = room(sound).astype(np.float32)
            for name, tracker in TRACKERS.items():
                started = perf_counter()
                heard[name].append(tracker(samples, time_s))
                times_ms[name].append(1000 * (perf_counter() - started))
        rows.append([title, *(pitch_accuracy(true, np.concatenate(parts)) for parts in heard.values())])
    rows.append(["Median time for 8 s", *(f"{median(times):.1f} ms" for times in times_ms.values())])
    print_table([f"Raw pitch / overall accuracy, {len(hums)} hums", *TRACKERS], rows)


if __name__ == "__main__":
    main()
