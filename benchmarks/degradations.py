"""A clean hum as it would sound from another voice, room or phone. Samples are at 16 kHz."""

import io
from collections.abc import Sequence

import av
import numpy as np
from numpy.random import Generator
from scipy import signal
from scipy.io import wavfile

from humdex.core.arrays import Floats
from humdex.core.melody.units import midi_to_hz

RATE_HZ = 16_000
WHISTLE_MIDI = (84, 96)  # where a whistled tune's middle may lie: 1 to 2 kHz
LABEL_STEP_S = 0.032


def wav(samples: Floats) -> bytes:
    file = io.BytesIO()
    wavfile.write(file, RATE_HZ, (0.5 * samples / (np.abs(samples).max() + 1e-9)).astype(np.float32))
    return file.getvalue()


def between(samples: Floats, start_s: float, end_s: float) -> Floats:
    return samples[round(start_s * RATE_HZ) : round(end_s * RATE_HZ)]


def with_noise(samples: Floats, noises: Sequence[Floats], below_db: float, rng: Generator) -> Floats:
    noise = np.resize(noises[rng.choice(len(noises))], len(samples))
    return samples + noise * (samples.std() / noise.std() * 10 ** (-below_db / 20))


def in_a_hall(samples: Floats, rng: Generator, decay_s: float = 0.8) -> Floats:
    """The echo is as loud as the direct sound, and takes `decay_s` to fall by 60 dB."""
    time_s = np.arange(0, decay_s, 1 / RATE_HZ)
    echo = rng.normal(size=len(time_s)) * 10 ** (-3 * time_s / decay_s) * (time_s > 0.005)
    return samples + signal.fftconvolve(samples, echo / np.linalg.norm(echo))[: len(samples)]


def transposed(samples: Floats, semitones: float) -> Floats:
    """As a tape played at another speed."""
    return signal.resample_poly(samples, 60, round(60 * 2 ** (semitones / 12)))


def by_phone(samples: Floats) -> bytes:
    """The telephone's band, then Opus at 8 kbit/s."""
    band = signal.sosfilt(signal.butter(4, (300, 3400), "bandpass", fs=RATE_HZ, output="sos"), samples)
    file = io.BytesIO()
    with av.open(file, "w", "ogg") as container:
        stream = container.add_stream("libopus", RATE_HZ, {"compression_level": "3"}, bit_rate=8000, layout="mono")
        assert isinstance(stream, av.AudioStream)
        frame = av.AudioFrame.from_ndarray((0.5 * band / np.abs(band).max()).astype(np.float32)[None], "flt", "mono")
        frame.rate = RATE_HZ
        container.mux([*stream.encode(frame), *stream.encode()])
    return file.getvalue()


def whistled(labels: Floats, rng: Generator) -> Floats:
    """A singer's own pitch labels as a breathy pure tone, octaves higher."""
    sung = np.flatnonzero(labels)
    frames = np.arange(round(len(labels) * LABEL_STEP_S * RATE_HZ)) / (LABEL_STEP_S * RATE_HZ)
    midi = np.interp(frames, sung, labels[sung]) - np.median(labels[sung]) + rng.uniform(*WHISTLE_MIDI)
    loudness = np.interp(frames, np.arange(len(labels)), labels > 0) ** 2
    tone = np.sin(2 * np.pi * np.cumsum(midi_to_hz(midi)) / RATE_HZ)
    return tone * loudness + rng.normal(size=len(tone)) * (0.005 + 0.03 * loudness)
