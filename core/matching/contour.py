"""A hum as the matchers see it: pitch every 32 ms, with silence trimmed, pauses shortened and strays dropped."""

from typing import NamedTuple

import numpy as np
from numba import njit

from humdex.core.arrays import Floats, Ints
from humdex.core.melody.types import PitchTrack

FRAME_S = 0.032
MAX_PAUSE_FRAMES = 16
STRAY_SEMITONES = 14.0  # from the hum's median: mains hum, squeaks
BLIP_FRAMES = 4  # a sound this short must be near its neighbours, in pitch and in time
EDGE_REACH_FRAMES = 3
MAX_EDGE_GAP_FRAMES = 18
MAX_WHOLE_FRAMES = 344  # 11 s
PART_FRAMES = 266
MAX_HOP_FRAMES = 200


class Contour(NamedTuple):
    midi: Floats  # held through pauses
    voiced: Floats  # 1 or 0
    edge: Floats  # how surely a note starts at this frame, 0 to 1
    source: Ints  # the frame's number before anything was cut
    typed: bool  # exact notes, not a voice

    def part(self, start: int, end: int) -> Contour:
        frames = slice(start, end)
        return Contour(self.midi[frames], self.voiced[frames], self.edge[frames], self.source[frames], self.typed)


def parts_of(contour: Contour) -> list[Contour]:
    """A long hum is searched in overlapping parts, so that tempo and key may wander, and a restart spoils only one."""
    length = len(contour.midi)
    if length <= MAX_WHOLE_FRAMES:
        return [contour]
    starts = np.linspace(0, length - PART_FRAMES, 2 + (length - PART_FRAMES) // MAX_HOP_FRAMES).astype(int)
    return [contour.part(start, start + PART_FRAMES) for start in starts]


def frames_of(track: PitchTrack) -> Floats:
    """The track at our step. A frame with any silence in it is silent, as a dip is the sign of a repeated note."""
    starts = (np.arange(int(track.duration_s / FRAME_S + 1e-6)) * (FRAME_S / track.step_s) + 1e-6).astype(np.int64)
    if not len(starts):
        return np.empty(0, np.float32)
    low, high = np.minimum.reduceat(track.midi, starts), np.maximum.reduceat(track.midi, starts)
    return np.where(low > 0, (low + high) / 2, 0).astype(np.float32)


@njit(cache=True, nogil=True)
def contour_of(frames: Floats, typed: bool) -> Contour:
    """`frames` holds MIDI numbers, 0 where unvoiced. The contour is empty if nothing was sung."""
    if not typed:
        frames = _without_strays(frames)
    source = np.empty(len(frames), np.int64)
    midi = np.empty(len(frames), np.float32)
    count = end = pause = 0
    for frame in range(len(frames)):
        pause = 0 if frames[frame] > 0 else pause + 1
        if pause == 0:
            midi[count] = frames[frame]
            end = count + 1
        elif count == 0 or pause > MAX_PAUSE_FRAMES:
            continue
        elif pause == 1:
            midi[count] = midi[max(count - 2, 0)]  # the very last frame of a note often sags
        else:
            midi[count] = midi[count - 1]
        source[count] = frame
        count += 1
    voiced = (frames[source[:end]] > 0).astype(np.float32)
    return Contour(midi[:end], voiced, _edges(midi[:end], voiced), source[:end], typed)


@njit(cache=True, nogil=True)
def _without_strays(frames: Floats) -> Floats:
    kept = frames.copy()
    sung = frames[frames > 0]
    if len(sung) == 0:
        return kept
    middle = _median(sung[::3])
    start = 0
    while start < len(frames):
        end = start + 1
        if frames[start] > 0:
            while end < len(frames) and frames[end] > 0 and abs(frames[end] - frames[end - 1]) < 6:
                end += 1
            pitch = frames[start:end].mean()
            if abs(pitch - middle) > STRAY_SEMITONES or (
                end - start <= BLIP_FRAMES and not _has_neighbour(frames, start, end, pitch)
            ):
                kept[start:end] = 0
        start = end
    return kept


@njit(cache=True, nogil=True)
def _median(values: Floats) -> float:
    """For a few hundred values. Numba's own takes over a second to compile, which every first start would wait for."""
    low, high = np.inf, -np.inf
    for value in values:
        below = above = 0
        for other in values:
            below += other < value
            above += other > value
        if 2 * below <= len(values) and 2 * above <= len(values):
            low, high = min(low, value), max(high, value)
    return (low + high) / 2


@njit(cache=True, nogil=True)
def _has_neighbour(frames: Floats, start: int, end: int, pitch: np.floating) -> bool:
    near = 0
    for frame in range(max(start - MAX_PAUSE_FRAMES, 0), min(end + MAX_PAUSE_FRAMES, len(frames))):
        near += not start <= frame < end and frames[frame] > 0 and abs(frames[frame] - pitch) < 7.5
    return near >= 2


@njit(cache=True, nogil=True)
def _edges(midi: Floats, voiced: Floats) -> Floats:
    """Notes start where the voice does, and where the pitch moves most."""
    reach = EDGE_REACH_FRAMES
    change = np.zeros(len(midi), np.float32)
    for frame in range(len(midi)):
        if voiced[frame] == 0:
            continue
        if frame == 0 or voiced[frame - 1] == 0:
            change[frame] = 50
        elif reach <= frame <= len(midi) - reach and voiced[frame + 1] and voiced[frame + 2]:
            for offset in range(reach):
                change[frame] += (midi[frame + offset] - midi[frame - 1 - offset]) / reach
            change[frame] = abs(change[frame])
    edge = np.zeros(len(midi), np.float32)
    for frame in range(len(midi)):
        peak = change[frame] > 0.5
        for offset in range(1, reach + 1):
            peak &= frame < offset or change[frame - offset] < change[frame]
            peak &= frame + offset >= len(midi) or change[frame + offset] <= change[frame]
        if peak:
            edge[frame] = 1 - np.exp(-change[frame] / 1.5)
    return edge


@njit(cache=True, nogil=True)
def cut_points(contour: Contour) -> Ints:
    """Frames where a window may start or end: edges, the hum's end, and guesses where notes may have run together."""
    points = [0]
    for frame in range(1, len(contour.edge) + 1):
        if frame == len(contour.edge) or contour.edge[frame] > 0:
            last = points[-1]
            parts = 1 + (frame - last) // MAX_EDGE_GAP_FRAMES
            for part in range(1, parts):
                guess = last + (frame - last) * part // parts
                if contour.voiced[guess]:
                    points.append(guess)
            points.append(frame)
    return np.array(points)
