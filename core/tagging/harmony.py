"""Mode and chords, from how much each pitch class sounds. Scores and recordings share this."""

import numpy as np

from humdex.core.arrays import Floats
from humdex.core.melody.key import MAJOR_SHARES, MINOR_SHARES


def _templates(*profiles: Floats | tuple[float, ...]) -> Floats:
    """(12, 12 for each profile): every transposition, centred and of unit length."""
    rows = np.array([np.roll(profile, tonic) for profile in profiles for tonic in range(12)], float)
    rows -= rows.mean(axis=1, keepdims=True)
    return (rows / np.linalg.norm(rows, axis=1, keepdims=True)).T


def _set_of(*classes: int) -> Floats:
    return np.bincount(classes, minlength=12).astype(float)


_KEYS = _templates(MAJOR_SHARES, MINOR_SHARES)
_SCALES = _templates(_set_of(0, 2, 4, 5, 7, 9, 11))
_TRIADS = _templates(_set_of(0, 4, 7), _set_of(0, 3, 7))
_FROM = (np.arange(12)[:, None] + np.arange(12)) % 12  # the pitch classes, from each tonic up


def harmony(chroma: Floats) -> tuple[Floats, Floats]:
    """From (windows, 12), two sets of values that are the same in every key.

    The first says how major, minor, diatonic and triadic the music is, and which intervals sound together.
    The second is the use of each degree, and of the major and minor triad on it.
    """
    chroma = chroma + 1e-6
    profile = chroma.sum(axis=0)
    total = profile.sum()
    profile /= total
    fits = chroma @ _TRIADS
    triads = np.bincount(fits.argmax(axis=1), np.abs(fits.max(axis=1)), 24).reshape(2, 12) + 1e-9
    clearness = triads.sum() / total
    triads /= triads.sum()
    together = chroma.T @ chroma
    intervals = together[np.arange(12), _FROM[1:7]].sum(axis=1) / together.sum()
    scales = profile @ _SCALES
    degrees = _FROM[scales.argmax()]  # from the major tonic of its signature
    major, minor = (profile @ _KEYS).reshape(2, 12).max(axis=1) / (abs(profile @ profile - 1 / 12) + 1e-6) ** 0.5
    summary = np.concatenate(([major, minor, major - minor, scales.max(), clearness, triads[0].sum()], intervals))
    return summary, np.sqrt(np.concatenate((profile[degrees], triads[:, degrees].ravel())))
