"""Subsequence dynamic time warping, in a band about each passage's guessed tempo, with a key that follows the singer.

Each 64 ms step of the hum takes the song on by one step, or by none or two at a price. A step earns for being in tune,
so a path may also begin late or end early, and leave a false start or a cough unexplained.
"""

from typing import NamedTuple

import numpy as np
from numba import njit

from humdex.core.arrays import Floats
from humdex.core.matching.contour import FRAME_S, Contour
from humdex.core.matching.passages import Passages

STEP_S = 2 * FRAME_S
REACH = 12  # steps that a path may stray from the guess
BAND = 2 * REACH + 1
LANES = 32  # passages warped side by side, which is what lets the inner loop vectorize
LONG_NOTE_STEPS = 7  # from here on a note may be cut short cheaply
OUTSIDE = 500.0  # the pitch before and after a song
FRESH = 3  # in place of a move: the path begins here


class Prices(NamedTuple):
    """In semitones of error for one step."""

    in_tune: float = 1.0  # earned by each sung step
    worst: float = 1.8
    follow: float = 0.25  # the share of an error by which the key moves
    stay: float = 1.2
    stay_in_pause: float = 0.2
    skip: float = 0.65
    skip_in_long_note: float = 0.5
    onset: float = 0.55  # for each of the song's onsets
    onset_heard: float = 2.2  # earned where the hum has one too
    loose_end: float = 3.0
    glide: float = 1.1  # how much less a moving pitch counts


class Steps(NamedTuple):
    midi: Floats
    weight: Floats
    edge: Floats
    stay: Floats
    loose_end: Floats


class Path(NamedTuple):
    """For each passage and each step of the hum."""

    song_s: Floats  # on the passage's clock, which is the hum's at the guessed tempo
    key: Floats  # hum minus song, in semitones
    used: Floats  # 1 from where the path begins to where it ends
    score: Floats  # one for each passage


PRICES = Prices()


def dtw_scores(contour: Contour, passages: Passages, prices: Prices = PRICES) -> Floats:
    scores = np.empty(len(passages.key), np.float32)
    _warp(steps_of(contour, prices), passages, prices, scores, _history(2))
    return scores


def dtw_paths(contour: Contour, passages: Passages) -> Path:
    steps = steps_of(contour, PRICES)
    count = len(passages.key)
    history = _history(len(steps.midi) + 1)
    song_s, key, used = np.zeros((3, count, len(steps.midi)), np.float32)
    path = Path(song_s, key, used, np.empty(count, np.float32))
    for first in range(0, count, LANES):
        block = passages.take(np.arange(first, min(first + LANES, count)))
        _warp(steps, block, PRICES, path.score[first : first + LANES], history)
        _trace(history, steps.loose_end, block.key, Path(*(column[first : first + LANES] for column in path)))
    return path


def steps_of(contour: Contour, prices: Prices) -> Steps:
    pairs = np.minimum(np.arange(len(contour.midi) + 1 & ~1), len(contour.midi) - 1).reshape(-1, 2)
    midi, voiced = contour.midi[pairs], contour.voiced[pairs].mean(1)
    weight = voiced / (1 + prices.glide * np.abs(midi[:, 1] - midi[:, 0]))
    stay = np.where(voiced > 0, prices.stay, prices.stay_in_pause)
    loose_end = np.append(np.full(len(pairs) - 1, prices.loose_end), 0)
    return Steps(*np.array((midi.mean(1), weight, contour.edge[pairs].max(1), stay, loose_end), np.float32))


def _history(depth: int) -> Floats:
    """The last `depth` steps' gains, keys and moves, with a closed cell on either side of the band."""
    history = np.zeros((3, depth, (BAND + 2) * LANES), np.float32)
    history[0] = -1e9
    return history


@njit(cache=True, nogil=True, fastmath=True, error_model="numpy")
def _warp(steps: Steps, passages: Passages, prices: Prices, scores: Floats, history: Floats) -> None:
    song = np.empty((3, (len(steps.midi) + BAND) * LANES), np.float32)
    best = np.empty(BAND * LANES, np.float32)
    gains, keys, moves = history[0], history[1], history[2]
    pitch, onset, skip = song[0], song[1], song[2]
    worst, follow = np.float32(prices.worst), np.float32(prices.follow)
    for first in range(0, len(scores), LANES):
        _draw(passages, first, prices, pitch, onset, skip)
        for cell in range(BAND * LANES):
            best[cell] = gains[0, LANES + cell] = keys[0, LANES + cell] = 0
        for step in range(len(steps.midi)):
            old, new = step % len(gains), (step + 1) % len(gains)
            gain_before, key_before, gain_now, key_now, move_now = (
                gains[old],
                keys[old],
                gains[new],
                keys[new],
                moves[new],
            )
            sung, weight, stay, loose_end = (
                steps.midi[step],
                steps.weight[step],
                steps.stay[step],
                steps.loose_end[step],
            )
            earned, fresh = np.float32(prices.in_tune) * weight, np.float32(-prices.loose_end)
            per_onset = np.float32(prices.onset_heard * steps.edge[step] - prices.onset)
            pitches, onsets, skips = pitch[step * LANES :], onset[step * LANES :], skip[step * LANES :]
            for cell in range(BAND * LANES):
                arrival = per_onset * onsets[cell]
                gain, key, move = gain_before[cell + LANES] + arrival, key_before[cell + LANES], np.float32(1)
                other, other_key = gain_before[cell + 2 * LANES] - stay, key_before[cell + 2 * LANES]
                if other > gain:
                    gain, key, move = other, other_key, np.float32(0)
                other, other_key = gain_before[cell] + arrival - skips[cell], key_before[cell]
                if other > gain:
                    gain, key, move = other, other_key, np.float32(2)
                if fresh > gain:
                    gain, key, move = fresh, np.float32(0), np.float32(FRESH)
                error = min(max(sung - pitches[cell] - key, -worst), worst)
                gain += earned - weight * abs(error)
                gain_now[cell + LANES] = gain
                key_now[cell + LANES] = key + follow * weight * error
                move_now[cell + LANES] = move
                best[cell] = max(best[cell], gain - loose_end)
        for lane in range(min(LANES, len(scores) - first)):
            scores[first + lane] = 0
            for cell in range(lane, BAND * LANES, LANES):
                scores[first + lane] = max(scores[first + lane], best[cell] * STEP_S)


@njit(cache=True, nogil=True, fastmath=True, error_model="numpy")
def _draw(passages: Passages, first: int, prices: Prices, pitch: Floats, onset: Floats, skip: Floats) -> None:
    """`LANES` passages step by step, interleaved: their pitch in the hum's key, onsets, and the price of skipping."""
    midi, step_s, bounds = passages.notes
    for cell in range(len(pitch)):
        pitch[cell], onset[cell], skip[cell] = OUTSIDE, 0, prices.skip
    last = len(pitch) // LANES - 1
    for lane in range(min(LANES, len(passages.key) - first)):
        at = passages.start_s[first + lane] / STEP_S + REACH
        for note in range(bounds[first + lane], bounds[first + lane + 1]):
            start = int(at + 1000.5) - 1000
            at += step_s[note] / STEP_S
            height = midi[note] + passages.key[first + lane]
            if 0 <= start < last:
                onset[start * LANES + lane] = 1
                skip[(start + 1) * LANES + lane] = prices.skip + prices.onset
            for step in range(max(start, 0), min(int(at + 0.5), last + 1)):
                pitch[step * LANES + lane] = height
                if step - start > LONG_NOTE_STEPS:
                    skip[step * LANES + lane] = prices.skip_in_long_note


@njit(cache=True, nogil=True, error_model="numpy")
def _trace(history: Floats, loose_end: Floats, keys: Floats, path: Path) -> None:
    for lane in range(len(keys)):
        best, step, place = -np.inf, 0, 0
        for last in range(len(loose_end)):
            for offset in range(BAND):
                gain = history[0, last + 1, (offset + 1) * LANES + lane] - loose_end[last]
                if gain > best:
                    best, step, place = gain, last, offset
        move, end = 1, step
        for at in range(len(loose_end) - 1, -1, -1):
            cell = (place + 1) * LANES + lane
            path.song_s[lane, at] = (at + place - REACH) * STEP_S
            path.key[lane, at] = keys[lane] + history[1, step + 1, cell]
            if at <= end and move != FRESH:
                path.used[lane, at] = 1
                move = int(history[2, step + 1, cell])
                if move != FRESH and step:
                    step, place = step - 1, place + 1 - move
