import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from humdex.core.audio.decode import RATE_HZ, Audio, decode
from humdex.core.melody.types import Melody, PitchTrack
from humdex.core.melody.units import midi_to_hz
from humdex.core.synthesis.hum import SILENCE_S, hum_samples
from humdex.core.transcription.features import network_inputs
from humdex.core.transcription.frames import HOP
from humdex.core.transcription.hearing import _network, hear
from humdex.core.transcription.pitch import track_pitch
from humdex.core.transcription.tuning import tuning_cents
from humdex.training.transcription import datasets
from tests.audio.files import sine

TUNE = Melody(np.array([48, 48, 52, 55, 55, 53]), 0.5 * np.arange(6), 0.5 * np.arange(1, 7))


def pitches(samples):
    return track_pitch(Audio(samples.astype(np.float32))).midi


def in_the_notes(samples):
    """A row for each note of TUNE: its pitches, away from its ends."""
    time_s = SILENCE_S + TUNE.onset_s[:, None] + np.linspace(0.1, 0.35, 15)
    return pitches(samples)[np.rint(time_s * RATE_HZ / HOP).astype(int)]


def amid_silence(samples):
    return np.pad(samples, RATE_HZ // 4)


@given(st.floats(24, 100))
def test_a_rich_tone_is_tracked_from_the_contra_octave_up(midi):
    hz = midi_to_hz(midi)
    tone = sum(sine(n * hz, 0.5) / n for n in range(1, 13) if n * hz < RATE_HZ / 2)
    assert pitches(amid_silence(tone))[24:40] == pytest.approx(midi, abs=0.25)


@given(st.floats(500, 4000))
def test_a_whistle_is_tracked_up_to_4_khz(hz):
    assert midi_to_hz(pitches(amid_silence(sine(hz, 0.5)))[24:40]) == pytest.approx(hz, rel=0.015)


@given(st.floats(-100, 40))
def test_loudness_does_not_matter(gain_db):
    hum = hum_samples(TUNE)
    assert in_the_notes(hum * 10 ** (gain_db / 20)) == pytest.approx(in_the_notes(hum), abs=0.02)


@pytest.mark.parametrize("semitones", [-10, 0, 12, 28])
@pytest.mark.parametrize("noise", ["white", "mains"])
def test_low_men_and_children_are_tracked_over_noise_at_10_db(semitones, noise):
    hum = hum_samples(Melody(TUNE.midi + semitones, TUNE.onset_s, TUNE.offset_s))
    white, mains = np.random.default_rng(0).normal(size=len(hum)), sine(50, 1) + sine(150, 1) / 3
    added = white if noise == "white" else np.resize(mains, len(hum))
    heard = in_the_notes(hum + added * hum.std() / added.std() / 10**0.5)
    assert np.mean(np.abs(heard - semitones - TUNE.midi[:, None]) < 0.5) > 0.95


def test_the_dips_between_repeated_notes_are_kept():
    voiced = pitches(hum_samples(Melody(np.full(6, 55), TUNE.onset_s, TUNE.offset_s))) > 0
    assert np.sum(voiced[1:] & ~voiced[:-1]) == 6


@given(st.integers(1, 5 * HOP))
def test_there_is_a_frame_for_every_hop(count):
    assert pitches(np.zeros(count)).tolist() == [0] * -(-count // HOP)


def test_chunks_join_seamlessly():
    hum = np.tile(hum_samples(TUNE), 20)
    whole = _network().run(None, network_inputs(hum))[0]
    streamed = hear(np.array_split(hum, 7))
    assert len(streamed.midi) == -(-len(hum) // HOP)
    for name, row in zip(vars(streamed), whole, strict=True):
        np.testing.assert_allclose(getattr(streamed, name), row[: len(streamed.midi)], atol=2e-3, err_msg=name)


@given(st.integers(-4, 4), st.lists(st.integers(30, 100), min_size=1, max_size=8))
def test_tuning_is_found_to_10_cents(tens, notes):
    midi = np.append(np.repeat(notes, 10) + tens / 10, np.zeros(30))
    assert tuning_cents(PitchTrack(0.016, midi)) == 10 * tens


def test_real_hums_agree_with_their_singers_labels(data):
    right = []
    for path, _, midi in list(datasets.hums(data, split="valid"))[::20]:
        heard = pitches(datasets.samples_of(path))[1::2][: len(midi)]
        right.append(np.abs(heard - midi)[midi > 0] < 0.5)
    assert np.concatenate(right).mean() > 0.92


def test_real_whistles_are_tracked_at_their_loudest_frequency(data):
    for row in datasets.index(data / "whistles"):
        samples = decode((data / "whistles" / row["file"]).read_bytes(), 60).samples
        windows = np.lib.stride_tricks.sliding_window_view(np.pad(samples, 256), 512)[:-1:HOP] * np.hanning(512)
        spectra = np.abs(np.fft.rfft(windows, RATE_HZ // 4))[:, 100:]  # from 400 Hz, in steps of 4
        loud = spectra.max(axis=1) > spectra.max() / 5
        ratio = midi_to_hz(pitches(samples)) / (400 + 4 * spectra.argmax(axis=1))
        assert np.mean(np.abs(ratio[loud] - 1) < 0.03) > 0.9, row["file"]
