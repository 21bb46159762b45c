"""Following the melody of any recording: the pitch network hears a solo, and the lead network, a band.

The choice is made anew for every half minute, so a song may open with a bare voice.
"""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

import numpy as np
import onnxruntime

from humdex.core.arrays import Floats
from humdex.core.onnx import open_network
from humdex.core.transcription.frames import HOP, STEP_S, band_power, chunks
from humdex.core.transcription.hearing import Hearing, hear_chunk

WEIGHTS = Path(__file__).with_name("lead.onnx")
_CELL_FRAMES = 8  # the network's coarsest step
_SOLO_CERTAINTY = 0.945  # a solo reaches this even in a hall, and a voice over a band only when 10 dB above it
_BASS_CERTAINTY, _UNLED_SHARE = 0.85, 0.3  # to the lead network a lone bass is a band with nobody leading
_BAND_ABOVE = 0.7
_NOTE_REACH_S = 0.45
_NOTE_SUNG_SHARE = 0.08  # low, as a hum or a saxophone is only half taken for a voice
_VERSE_REACH_S = 6.0
_VERSE_SUNG_SHARE = 0.3


@dataclass(frozen=True, eq=False)
class Lead:
    everything: Hearing  # with what instruments play between a singer's lines
    sung: Floats  # for each frame, the probability that a voice is heard over a band
    accompanied: bool  # anywhere

    def main(self) -> Hearing:
        """Near singing, only the voice. Elsewhere, whatever leads."""
        heard = self.everything
        if not self.accompanied:
            return heard
        verse = self._sung_share(_VERSE_REACH_S) > _VERSE_SUNG_SHARE
        kept = ~verse | (self._sung_share(_NOTE_REACH_S) > _NOTE_SUNG_SHARE)
        return replace(heard, voiced=heard.voiced * kept, sounding=heard.sounding * kept, onset=heard.onset * kept)

    def _sung_share(self, reach_s: float) -> Floats:
        reach = round(reach_s / STEP_S)
        running = np.pad([self.sung, self.everything.voiced], ((0, 0), (reach + 1, reach))).cumsum(1, np.float64)
        sung, voiced = running[:, 2 * reach + 1 :] - running[:, : -2 * reach - 1]
        return sung / (voiced + 1)


@cache
def _network() -> onnxruntime.InferenceSession:
    return open_network(WEIGHTS)


def follow(blocks: Iterable[Floats]) -> Lead:
    """From one or more samples at RATE_HZ, in blocks of any size. Keeps 24 bytes a frame."""
    parts, accompanied, band = [], False, None
    for samples, kept in chunks(blocks):
        # Only one network usually runs: the one that was right last time.
        solo = hear_chunk(samples)[:, kept] if band is None else None
        band = _hear_band(samples, kept) if solo is None else _band_unless_solo(Hearing(*solo), samples, kept)
        if band is None:
            solo = hear_chunk(samples)[:, kept] if solo is None else solo
            parts.append(np.vstack([solo, np.zeros_like(solo[0])]))
        else:
            parts.append(band)
            accompanied = True
    *fields, sung = np.hstack(parts)
    return Lead(Hearing(*fields), sung, accompanied)


def _band_unless_solo(solo: Hearing, samples: Floats, kept: slice) -> Floats | None:
    """Other notes sounding at once make the pitch network unsure of its own."""
    voiced, sure = solo.voiced.sum(), solo.certainty @ solo.voiced
    if sure >= _SOLO_CERTAINTY * voiced or (band := _hear_band(samples, kept)) is None:
        return None
    is_lone_bass = sure >= _BASS_CERTAINTY * voiced and Hearing(*band[:-1]).voiced.sum() < _UNLED_SHARE * voiced
    return None if is_lone_bass else band


def _hear_band(samples: Floats, kept: slice) -> Floats | None:
    """A row for each field of `Hearing`, then `sung`. None if there is no band."""
    power = band_power(np.pad(samples, (0, -len(samples) % (_CELL_FRAMES * HOP))))
    heard = _network().run(None, {"power": power})[0][:, kept]
    loudness = np.sqrt(power[kept].max(axis=1))  # the silence around a song says nothing
    return heard[:-1] if heard[-1] @ loudness > _BAND_ABOVE * loudness.sum() else None
