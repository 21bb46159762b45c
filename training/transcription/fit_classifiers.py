"""Fitting the `bayes` and `svm` methods, on single windows."""

from dataclasses import replace
from pathlib import Path

import numpy as np
from sklearn.cluster import KMeans
from sklearn.svm import SVC, LinearSVC

from humdex.core.arrays import Bools, Floats, Ints
from humdex.core.transcription.decoder import SILENCE
from humdex.core.transcription.frames import NOTES, band_power
from humdex.core.transcription.svm import Machine, note_stacks, shortlist
from humdex.core.transcription.windows import prominence, spectra
from humdex.training.transcription.corpus import Corpus

_WINDOWS_PER_EXCERPT = 12
_NOISE_KINDS = 12
_LEAST_VARIANCE = 1e-3
_GAMMA = 0.5
_PENALTY = 8
_ROUNDS = 3
_FIRST_ROUND = 8000
_ADDED_PER_ROUND = 4000


def draw_windows(corpus: Corpus, excerpts: int) -> tuple[Floats, Ints]:
    """Spectra and their classes: from the midst of notes played in tune, and from noise alone."""
    found, classes = [], []
    for _ in range(excerpts):
        samples, labels = corpus.draw()
        midi = np.nan_to_num(labels["midi"])
        # As in use, the bands follow the excerpt's tuning.
        cents = 10 * round(np.angle(np.exp(2j * np.pi * midi[midi > 0]).sum()) / (2 * np.pi) * 10)
        midi = midi - cents / 100
        note = np.rint(midi).astype(int) - NOTES[0]
        usable = (np.abs(midi - np.rint(midi)) < 0.35) & (note >= 0) & (note < SILENCE) & ~(labels["onset"] > 0.2)
        usable &= (note == np.roll(note, 2)) & (note == np.roll(note, -2))
        if not labels["voiced"].any():
            usable[:], note[:] = True, SILENCE
        frames = corpus.rng.permutation(np.flatnonzero(usable))[:_WINDOWS_PER_EXCERPT]
        found.append(spectra(band_power(samples, cents)[frames]))
        classes.append(note[frames])
    return np.concatenate(found), np.concatenate(classes)


def fit_bayes(spectrum: Floats, classes: Ints, path: Path) -> None:
    x, classes = prominence(spectrum), classes.copy()
    noise = classes == SILENCE
    classes[noise] += KMeans(_NOISE_KINDS, random_state=0).fit_predict(x[noise])
    # A class too rare to have been drawn is given the spread of all the windows.
    members = [x[classes == k] if k in classes else x for k in range(SILENCE + _NOISE_KINDS)]
    mean, variance = np.array([(rows.mean(axis=0), rows.var(axis=0)) for rows in members]).transpose(1, 0, 2)
    np.savez_compressed(path, mean=mean, variance=variance + _LEAST_VARIANCE)


def fit_svm(spectrum: Floats, classes: Ints, rng: np.random.Generator, path: Path) -> None:
    linear = _fit_linear(spectrum[::8], classes[::8], rng)
    asked, right = [], []
    for part in np.array_split(np.arange(len(spectrum)), len(spectrum) // 2000 + 1):
        stacks = note_stacks(spectrum[part])
        notes = shortlist(stacks, linear)
        asked.append(np.take_along_axis(stacks, notes[..., None], axis=1).reshape(-1, stacks.shape[2]))
        right.append((notes == classes[part, None]).ravel())
    x, y = np.concatenate(asked), np.concatenate(right)

    # Most candidates are easy. Each round keeps the support vectors and adds candidates that lie within the margin.
    order = rng.permutation(len(x))
    chosen, machine = _fit_kernel(x, y, order[:_FIRST_ROUND], linear)
    for fresh in np.array_split(order[_FIRST_ROUND:], _ROUNDS):
        margin = np.concatenate([machine.margin(x[part]) for part in np.array_split(fresh, 50)])
        hard = fresh[np.abs(margin) < 1][:_ADDED_PER_ROUND]
        chosen, machine = _fit_kernel(x, y, np.concatenate([chosen, hard]), linear)
    np.savez_compressed(path, **vars(replace(machine, support=machine.support.astype(np.float16))))


def _fit_kernel(x: Floats, y: Bools, chosen: Ints, linear: Floats) -> tuple[Ints, Machine]:
    """Which of the chosen became support vectors, and the machine."""
    fitted = SVC(C=_PENALTY, gamma=_GAMMA, cache_size=1000).fit(x[chosen], y[chosen])
    arrays = fitted.support_vectors_, fitted.dual_coef_[0], fitted.intercept_, _GAMMA
    return chosen[fitted.support_], Machine(linear, *(np.asarray(values, np.float32) for values in arrays))


def _fit_linear(spectrum: Floats, classes: Ints, rng: np.random.Generator) -> Floats:
    """Ranks the right note above others: random ones, and those at the intervals that are confused with it."""
    stacks, classes = note_stacks(spectrum[classes != SILENCE]), classes[classes != SILENCE]
    frames = np.arange(len(classes))[:, None]
    confusable = (classes[:, None] + np.array([-24, -19, -12, -1, 1, 12, 19, 24])) % SILENCE
    rivals = np.hstack([confusable, (classes[:, None] + rng.integers(1, SILENCE, (len(classes), 8))) % SILENCE])
    lead = (stacks[frames, classes[:, None]] - stacks[frames, rivals]).reshape(-1, stacks.shape[2])
    side = rng.choice([-1, 1], len(lead))
    return LinearSVC(fit_intercept=False).fit(lead * side[:, None], side).coef_[0].astype(np.float32)
