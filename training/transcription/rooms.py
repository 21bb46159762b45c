"""Excerpts of takes as they would reach us: transposed, in a room, over noise, through a cheap microphone."""

import numpy as np
from scipy import fft

from humdex.core.arrays import Floats
from humdex.core.audio.decode import RATE_HZ
from humdex.core.transcription.frames import HOP
from humdex.training.transcription.takes import LABEL_HOP, Take

FRAMES = 128
_SAMPLES = FRAMES * HOP
_HZ = fft.rfftfreq(_SAMPLES, 1 / RATE_HZ).astype(np.float32)
_OCTAVES = np.log2(np.maximum(_HZ, 20) / 20)
_VARIANTS = 256


class Rooms:
    """Works on an excerpt's spectrum, where resampling, echo and filters are all cheap."""

    def __init__(self, rng: np.random.Generator, noises: Take, accompaniments: Take) -> None:
        self.rng, self.noises, self.accompaniments = rng, noises, accompaniments
        self.echoes = [self._echo() for _ in range(_VARIANTS)]
        self.colours = [self._colour() for _ in range(_VARIANTS)]

    def hear(self, take: Take, semitones: float, *, is_voice: bool) -> tuple[Floats, np.ndarray]:
        """FRAMES of samples from a random place, transposed by about `semitones`, and a label for each frame."""
        rng = self.rng
        spectrum, labels = self._excerpt(take, semitones)
        if rng.random() < 0.25:
            return fft.irfft(spectrum), labels
        if rng.random() < 0.3:
            spectrum *= self.echoes[rng.integers(_VARIANTS)]
        if rng.random() < 0.7:
            spectrum *= self.colours[rng.integers(_VARIANTS)]
        level = _norm(spectrum) + 1e-3
        if is_voice and rng.random() < 0.12:
            spectrum += _at(self._excerpt(self.accompaniments, rng.uniform(-2, 2))[0], level, -rng.uniform(2, 25))
        for signal_to_noise_db in (rng.uniform(-2, 30 if is_voice else 50), rng.uniform(15, 60)):
            if rng.random() < 0.65:
                spectrum += _at(self._noise(), level, -signal_to_noise_db)
        if rng.random() < 0.1:
            spectrum += _at(self._mains(), level, -rng.uniform(15, 45))
        if rng.random() < 0.2:
            spectrum += _at(self._rumble(), level, -rng.uniform(-8, 20))
        return self._record(spectrum, is_voice), labels

    def hear_nothing(self) -> tuple[Floats, np.ndarray]:
        """Noise alone, or silence with an offset."""
        rng = self.rng
        noise = self._rumble() if rng.random() < 0.08 else self._noise()
        samples = self._record(noise, is_voice=True) * (rng.random() < 0.95) + rng.choice([0, 0.01])
        return samples.astype(np.float32), Take.unpitched(samples).labels[:: HOP // LABEL_HOP]

    def _excerpt(self, take: Take, semitones: float) -> tuple[np.ndarray, np.ndarray]:
        length = fft.next_fast_len(round(_SAMPLES * 2 ** (semitones / 12)))
        first = self.rng.integers(len(take.labels) - length // LABEL_HOP - 1)
        source = fft.rfft(take.samples[first * LABEL_HOP :][:length], norm="forward")[: len(_HZ)]
        labels = take.labels[first + np.rint(np.arange(FRAMES) * length / FRAMES / LABEL_HOP).astype(int)]
        labels["midi"] += 12 * np.log2(length / _SAMPLES)
        return np.pad(source, (0, len(_HZ) - len(source))) * _SAMPLES, labels

    def _noise(self) -> np.ndarray:
        rng = self.rng
        if rng.random() < 0.5:
            return self._excerpt(self.noises, rng.uniform(-6, 4))[0] * self.colours[rng.integers(_VARIANTS)]
        white = rng.standard_normal(2 * len(_HZ), np.float32).view(np.complex64)
        tilted = white * np.exp2(_OCTAVES * np.float32(rng.uniform(-1.2, 0.3)))
        return tilted * self.colours[rng.integers(_VARIANTS)] if rng.random() < 0.5 else tilted

    def _rumble(self) -> np.ndarray:
        white = self.rng.standard_normal(2 * len(_HZ), np.float32).view(np.complex64)
        return white / (1 + ((_HZ - self.rng.uniform(5, 45)) / self.rng.uniform(8, 40)) ** 2)

    def _mains(self) -> np.ndarray:
        spectrum = np.zeros(len(_HZ), np.complex64)
        harmonic = np.arange(1, 13)
        bins = np.searchsorted(_HZ, self.rng.choice([50, 60, 100, 120]) * harmonic)
        spectrum[bins] = self.rng.standard_normal(12) / harmonic ** self.rng.uniform(0.5, 3)
        return spectrum

    def _record(self, spectrum: np.ndarray, is_voice: bool) -> Floats:
        rng = self.rng
        if is_voice and rng.random() < 0.2:  # a telephone line
            spectrum = spectrum / np.sqrt(1 + (rng.uniform(150, 350) / (_HZ + 1)) ** 8)
        samples = fft.irfft(spectrum)
        samples /= np.abs(samples).max() + np.float32(1e-9)
        if rng.random() < 0.08:
            samples = (samples * rng.uniform(1.5, 10)).clip(-1, 1)
        if rng.random() < 0.15:  # eight bits, not all of them used
            steps = 2 ** rng.uniform(2.5, 7)
            samples = np.rint(samples * steps) / steps
        if is_voice and rng.random() < 0.25:
            samples = fft.irfft(fft.rfft(samples) * (rng.uniform(3300, 4000) > _HZ))
        return samples

    def _echo(self) -> np.ndarray:
        rng = self.rng
        time_s = np.arange(_SAMPLES) / RATE_HZ
        tail = rng.standard_normal(_SAMPLES) * 1000 ** (-time_s / rng.uniform(0.15, 1.0)) * (time_s > 0.004)
        response = _at(tail, 1, -rng.uniform(-4, 14))
        response[0] = 1
        return fft.rfft(response).astype(np.complex64)

    def _colour(self) -> Floats:
        level_db = np.interp(_OCTAVES, np.linspace(0, 9, 14), self.rng.normal(0, self.rng.uniform(1, 7), 14))
        return (10 ** (level_db / 20)).astype(np.float32)


def _norm(values: np.ndarray) -> float:
    return float(np.vdot(values, values).real) ** 0.5


def _at(values: np.ndarray, norm: float, gain_db: float) -> np.ndarray:
    return values * (norm * 10 ** (gain_db / 20) / (_norm(values) + 1e-9))
