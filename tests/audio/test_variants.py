"""One hum, however it was saved, gives the same pitches."""

import numpy as np
import pytest

from humdex.core.audio.decode import decode
from humdex.core.melody.types import Melody
from humdex.core.synthesis.hum import hum_samples
from humdex.core.transcription.pitch import track_pitch
from tests.audio.files import encoded

TUNE = Melody(np.array([50, 52, 54, 54, 57, 62, 59]), 0.4 * np.arange(7), 0.4 * np.arange(1, 8))
HUM = hum_samples(TUNE)

VARIANTS = {
    "8-bit": lambda: encoded(HUM, codec="pcm_u8"),
    "24-bit": lambda: encoded(HUM, codec="pcm_s24le"),
    "32-bit": lambda: encoded(HUM, codec="pcm_s32le"),
    "float": lambda: encoded(HUM, codec="pcm_f32le"),
    "double": lambda: encoded(HUM, codec="pcm_f64le"),
    "float at integer scale": lambda: encoded(HUM * 2**31, codec="pcm_f32le"),
    "8-bit at 8 kHz": lambda: encoded(hum_samples(TUNE, rate_hz=8000), 8000, codec="pcm_u8"),
    "11 kHz": lambda: encoded(hum_samples(TUNE, rate_hz=11025), 11025),
    "44 kHz": lambda: encoded(hum_samples(TUNE, rate_hz=44100), 44100),
    "96 kHz": lambda: encoded(hum_samples(TUNE, rate_hz=96000), 96000),
    "left silent": lambda: encoded([0 * HUM, HUM]),
    "right silent": lambda: encoded([HUM, 0 * HUM]),
    "right inverted": lambda: encoded([HUM, -HUM]),
    "one channel of six": lambda: encoded(np.eye(6)[2, :, None] * HUM),
    "very quiet": lambda: encoded(HUM / 1000),
    "very quiet float": lambda: encoded(HUM / 10**5, codec="pcm_f32le"),
    "clipped": lambda: encoded((HUM * 10).clip(-1, 1)),
    "DC offset": lambda: encoded(HUM / 20 + 0.6),
}


@pytest.mark.parametrize("variant", VARIANTS)
def test_the_pitch_track_does_not_change(variant):
    clean, varied = (track_pitch(decode(file, 60)).midi for file in (encoded(HUM), VARIANTS[variant]()))
    varied = varied[: len(clean)]
    both = (clean > 0) & (varied > 0)
    assert both.mean() > 0.65
    assert np.mean((clean > 0) == (varied > 0)) > 0.92
    assert np.percentile(np.abs(clean - varied)[both], 95) < 0.2
