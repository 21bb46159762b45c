import tracemalloc

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from humdex.core.audio.decode import RATE_HZ
from humdex.core.errors import HumdexError
from humdex.core.melody.types import Melody
from humdex.core.melody.units import midi_to_hz
from humdex.core.notation.reference import Reference, score_notes
from humdex.core.synthesis.hum import SILENCE_S, hum_samples, hum_wav
from humdex.core.transcription.transcribe import METHODS, Transcription, transcribe
from humdex.training.transcription import datasets
from tests.audio.files import encoded


def evenly(midi, step_s=0.4):
    times_s = SILENCE_S + step_s * np.arange(len(midi) + 1)
    return Melody(np.array(midi), times_s[:-1], times_s[1:])


def sung(midi):
    """An unbroken voice that follows a pitch for each sample."""
    phase = 2 * np.pi * np.cumsum(midi_to_hz(midi)) / RATE_HZ
    return encoded(np.pad(sum(np.sin(n * phase) / n**1.5 for n in range(1, 7)) / 4, RATE_HZ // 4))


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("cents", [-30, 0, 30])
def test_every_method_finds_the_notes_and_the_tuning(method, cents):
    tune = evenly([45, 52, 57, 61, 64, 69, 76, 81, 80])
    heard = transcribe(hum_wav(evenly(tune.midi + cents / 100)), method)
    assert heard.tuning_cents == cents
    assert heard.melody().midi.tolist() == tune.midi.tolist()
    assert heard.melody().onset_s == pytest.approx(tune.onset_s, abs=0.05)
    assert all(0.4 < note.confidence <= 1 for note in heard.notes)


@settings(max_examples=25)
@given(st.integers(43, 76), st.lists(st.integers(-4, 4), min_size=2, max_size=8), st.floats(0.2, 0.6))
def test_a_hummed_tune_comes_back_with_its_repeated_notes(first, offsets, step_s):
    tune = evenly(first + np.repeat(offsets, 2), step_s)
    assert transcribe(hum_wav(tune)).melody().midi.tolist() == tune.midi.tolist()


def test_vibrato_is_one_note():
    vibrato = 0.8 * np.sin(2 * np.pi * 5.5 * np.arange(2 * RATE_HZ) / RATE_HZ)
    assert [note.midi for note in transcribe(sung(64 + vibrato)).notes] == [64]


def test_a_slide_adds_no_notes():
    midi = np.interp(np.arange(0, 1.35, 1 / RATE_HZ), [0.6, 0.75], [57, 64])
    assert [note.midi for note in transcribe(sung(midi)).notes] == [57, 64]


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("sound", ["silence", "one sample", "offset", "white", "pink", "brown", "clicks"])
def test_silence_and_noise_give_no_notes(method, sound):
    count = 5 * RATE_HZ
    white = np.random.default_rng(0).normal(0, 0.1, count)
    samples = {
        "silence": np.zeros(count),
        "one sample": np.array([0.5]),
        "offset": np.full(count, 0.3),
        "white": white,
        "pink": np.fft.irfft(np.fft.rfft(white) * 20 / np.arange(50, count // 2 + 51) ** 0.5),
        "brown": np.fft.irfft(np.fft.rfft(white) * 1000 / np.arange(50, count // 2 + 51)),
        "clicks": 0.9 * (np.arange(count) % 8000 == 0),
    }[sound]
    assert transcribe(encoded(samples), method) == Transcription(0, [])


@pytest.mark.parametrize("method", ["auto", "peaks"])
def test_a_long_recording_loses_no_note_and_reports_progress(method):
    tune = evenly([57, 60, 64, 62] * 45)
    told = []
    heard = transcribe(hum_wav(tune), method, lambda *report: told.append(report))
    assert heard.melody().onset_s == pytest.approx(tune.onset_s, abs=0.05)
    assert told[-1][1:] == pytest.approx((72.6, 72.6), abs=0.01)


def test_memory_grows_far_slower_than_the_sound(tmp_path):
    def peak_bytes(minutes):
        path = tmp_path / "long.wav"
        path.write_bytes(encoded(np.resize(hum_samples(evenly([57, 60, 64])), minutes * 60 * RATE_HZ)))
        tracemalloc.start()
        transcribe(path)
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return peak

    transcribe(hum_wav(evenly([60])))
    assert peak_bytes(8) - peak_bytes(2) < 4 * 6 * 60 * RATE_HZ / 5


def test_an_unknown_method_is_named():
    with pytest.raises(HumdexError, match="no method 'best'"):
        transcribe(hum_wav(evenly([60])), "best")


def test_real_singing(data):
    f1 = []
    for path, notes in datasets.sung_notes(data, "valid"):
        heard = transcribe(path)
        true = Reference(notes.midi - heard.tuning_cents / 100, notes.onset_s, notes.offset_s)
        f1.append(score_notes(heard.melody(), true).onset_pitch.f1)
    assert np.mean(f1) > 0.65
