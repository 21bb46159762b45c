import io
import wave

import numpy as np
import pytest

from humdex.core.melody.units import hz_to_midi
from humdex.core.synthesis.hum import SILENCE_S, hum_wav
from tests.notation.playing import timed


@pytest.mark.parametrize("rate_hz", [8000, 44100])
def test_each_note_sounds_at_its_pitch_and_time(rate_hz):
    melody = timed([48, None, 69, 81], [1, 1, 1, 1], tempo_bpm=60)
    with wave.open(io.BytesIO(hum_wav(melody, rate_hz=rate_hz))) as wav:
        samples = np.frombuffer(wav.readframes(wav.getnframes()), np.int16)[round(SILENCE_S * wav.getframerate()) :]
    seconds = samples[: 4 * rate_hz].reshape(4, rate_hz)
    loudest_hz = np.abs(np.fft.rfft(seconds)).argmax(1)
    assert hz_to_midi(loudest_hz[[0, 2, 3]]) == pytest.approx(melody.midi, abs=0.3)
    assert seconds[1].std() < 0.02 * seconds[0].std()


def test_the_seed_fixes_the_singer():
    melody = timed([60, 62], [1, 1])
    assert hum_wav(melody, seed=1) == hum_wav(melody, seed=1) != hum_wav(melody, seed=2)
