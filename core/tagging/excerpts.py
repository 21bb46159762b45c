"""A few excerpts that stand for a recording, so that tagging costs the same however long it is."""

import numpy as np

from humdex.core.arrays import Floats

EXCERPT_SAMPLES = 48_128  # 3 s
MAX_EXCERPTS = 7
LEVEL = 0.1  # root mean square; no model may lean on how loud a file is
SILENT_PEAK = 3e-4  # -70 dB
_FAINT_SHARE = 3e-3  # of the loudest excerpt's energy
_MAX_KEPT = 64


class Sampler:
    """Takes samples at RATE_HZ in blocks of any size, and keeps at most 12 MB of them."""

    def __init__(self) -> None:
        self._kept: list[Floats] = []
        self._rest: Floats = np.empty(0, np.float32)
        self._audible = 0
        self._stride = 1

    def hear(self, block: Floats) -> None:
        samples = np.concatenate([self._rest, block], dtype=np.float32)
        whole = len(samples) - len(samples) % EXCERPT_SAMPLES
        self._rest = samples[whole:]
        for excerpt in filter(_is_audible, samples[:whole].reshape(-1, EXCERPT_SAMPLES)):
            if self._audible % self._stride == 0:
                self._kept.append(excerpt.copy())
            self._audible += 1
            if len(self._kept) == _MAX_KEPT:
                self._kept, self._stride = self._kept[::2], 2 * self._stride

    def excerpts(self, most: int = MAX_EXCERPTS) -> list[Floats]:
        """Evenly spread over what is audible, and brought to LEVEL together. Only the last may be short."""
        found = [*self._kept, self._rest] if _is_audible(self._rest) else self._kept
        if not found:
            return []
        energies = np.array([excerpt @ excerpt for excerpt in found])
        telling = np.array([len(excerpt) >= EXCERPT_SAMPLES / 3 for excerpt in found]) | (energies == energies.max())
        places = np.flatnonzero(telling & (energies >= _FAINT_SHARE * energies.max()))
        count = min(most, len(places))
        places = places[((np.arange(count) + 0.5) * len(places) / count).astype(int)]
        gain = LEVEL * np.sqrt(sum(len(found[place]) for place in places) / energies[places].sum())
        return [found[place] * np.float32(gain) for place in places]


def excerpts_of(samples: Floats, most: int = MAX_EXCERPTS) -> list[Floats]:
    sampler = Sampler()
    sampler.hear(samples)
    return sampler.excerpts(most)


def _is_audible(samples: Floats) -> bool:
    return bool(np.abs(samples).max(initial=0) > SILENT_PEAK)
