"""Each matcher written the plain, slow way, from its description. Notes are (pitch, seconds to the next) pairs."""

from functools import cache
from math import inf

import numpy as np

from humdex.core.matching import dtw, oscm


def move(notes, start, end):
    """Pitch difference and share of time, from one note to a later one."""
    time_s = sum(length_s for _, length_s in notes[start:end])
    before_s = notes[start - 1][1] if start else time_s / (end - start)
    return notes[end][0] - notes[start][0], time_s / (time_s + before_s)


def edit_score(hum, song, prices):

    def passing(notes, end):
        return prices.passed_over * min(*np.abs(np.diff([notes[end - back][0] for back in range(3)])), 2)

    @cache
    def distance(sung, note):
        if sung == 0:
            return 0
        options = [distance(sung - 1, note) + prices.unexplained]
        operations = {(1, 1): 0, (2, 2): prices.wrong_note}
        operations[2, 1] = prices.split + passing(hum, sung) if sung > 1 else inf
        operations[1, 2] = prices.merged + passing(song, note) if note > 1 else inf
        for (back, song_back), price in operations.items():
            if back <= sung and song_back <= note:
                pitch, share = np.abs(np.subtract(move(hum, sung - back, sung), move(song, note - song_back, note)))
                cost = min(pitch, prices.worst_pitch) + min(prices.rhythm * share, prices.worst_rhythm)
                options.append(distance(sung - back, note - song_back) + price + cost)
        return min(options)

    return prices.earned * (len(hum) - 1) - min(distance(len(hum) - 1, note) for note in range(len(song)))


def oscm_score(hum, song):
    def classes(notes, start, end):
        pitch, share = move(notes, start, end)
        return np.clip(pitch, -12, 12), sum(share > edge for edge in oscm.SHARE_EDGES)

    @cache
    def run(sung, note):
        options = [0]
        for back, price in ((1, 0), (2, oscm.SKIP_POINTS)):
            if sung and back <= note:
                apart = np.abs(np.subtract(classes(hum, sung - 1, sung), classes(song, note - back, note))).clip(max=2)
                points = oscm.INTERVAL_POINTS[apart[0]] + oscm.RATIO_POINTS[apart[1]]
                options.append(run(sung - 1, note - back) + price + points)
        return max(options)

    return max(run(sung, note) for sung in range(len(hum)) for note in range(len(song)))


def dtw_score(contour, song, start_s, key):
    """Cells are (step of the hum, step of the song), and hold the best gain and the key that it came with."""
    prices, steps = dtw.PRICES, dtw.steps_of(contour, dtw.PRICES)
    onsets = np.floor((start_s + np.cumsum([0, *(length_s for _, length_s in song)])) / dtw.STEP_S + 0.5).astype(int)

    def at(place):
        note = np.searchsorted(onsets, place, "right") - 1
        inside = 0 <= note < len(song)
        skip = prices.skip_in_long_note if inside and place - onsets[note] > dtw.LONG_NOTE_STEPS else prices.skip
        passes_onset = place - 1 in onsets[:-1] and place > -dtw.REACH
        return song[note][0] + key if inside else inf, place in onsets[:-1], skip + prices.onset * passes_onset

    best, cells = 0, dict.fromkeys(range(-1 - dtw.REACH, dtw.REACH), (0, 0))
    for step, (sung, weight, edge, stay, loose_end) in enumerate(zip(*steps, strict=True)):
        before, cells = cells, {}
        for place in range(step - dtw.REACH, step + dtw.REACH + 1):
            pitch, onset, skip = at(place)
            arrival = onset * (prices.onset_heard * edge - prices.onset)
            ways = ((place - 1, arrival), (place, -stay), (place - 2, arrival - skip))
            options = [(before[old][0] + change, before[old][1]) for old, change in ways if old in before]
            gain, drift = max([*options, (-prices.loose_end, 0)], key=lambda option: option[0])
            error = np.clip(sung - pitch - drift, -prices.worst, prices.worst)
            cells[place] = gain + weight * (prices.in_tune - abs(error)), drift + prices.follow * weight * error
            best = max(best, cells[place][0] - loose_end)
    return best * dtw.STEP_S
