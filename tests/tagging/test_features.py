import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import linalg, signal

from humdex.core.tagging import features
from humdex.core.tagging.excerpts import EXCERPT_SAMPLES, LEVEL, MAX_EXCERPTS, Sampler, excerpts_of
from humdex.core.tagging.harmony import harmony
from tests.audio.files import sine
from tests.tagging.sounds import noise, plucked


def test_a_sine_has_its_energy_crossings_and_centroid():
    frames = features.framed(sine(1000, 0.5) + np.float32(1e-4))
    power = features.power_spectrum(frames)
    assert features.short_time_energy(frames) == pytest.approx(0.125, rel=0.01)
    assert features.zero_crossing_rate(frames) == pytest.approx(0.125, abs=0.003)
    assert features.spectral_centroid_hz(power) == pytest.approx(1000, abs=2)
    assert features.spectral_energy(power) == pytest.approx(0.125 * 3 / 16 * features.FRAME**2, rel=0.01)


def test_pre_emphasis_is_a_first_difference():
    samples = noise(0.1)
    assert features.pre_emphasized(samples) == pytest.approx(signal.lfilter([1, -0.97], 1, samples), abs=1e-6)


@pytest.mark.parametrize(("bands", "size"), [(40, 512), (96, 512), (160, 1024)])
def test_the_mel_filters_are_librosas(bands, size):
    filters = pytest.importorskip("librosa.filters")
    expected = filters.mel(sr=16_000, n_fft=size, n_mels=bands).T
    assert features.mel_filters(bands, size // 2 + 1) == pytest.approx(expected, abs=1e-7)


def test_gain_moves_only_the_first_of_39_mfcc_values():
    quiet, loud = (features.mfcc(features.power_spectrum(features.framed(gain * noise(0.3)))) for gain in (1, 10))
    change = features.with_deltas(loud) - features.with_deltas(quiet)
    assert change == pytest.approx(np.tile([20 * np.sqrt(40)] + [0] * 38, (len(change), 1)), abs=1e-3)
    assert features.with_deltas(3.0 * np.arange(20)[:, None])[10] == pytest.approx([30, 3, 0])


def test_lpc_solves_the_normal_equations_and_lpcc_is_its_cepstrum():
    frames = features.framed(plucked(220) + noise(0.8))[:1]
    (frame,) = features.windowed(frames).astype(float)
    correlation = np.correlate(frame, frame, "full")[len(frame) - 1 :]
    weights = linalg.solve_toeplitz(correlation[:13], correlation[1:14])
    assert features.lpc(frames)[0] == pytest.approx(weights, abs=1e-4)
    cepstrum = 2 * np.fft.irfft(-np.log(np.abs(np.fft.rfft(np.append(1, -weights), 8192))))
    assert features.lpcc(frames)[0] == pytest.approx(cepstrum[1:14], abs=1e-4)


def test_phon_is_decibels_at_1_khz_and_less_in_the_bass():
    assert features.phon(np.array([20, 80]), np.array(1000)) == pytest.approx([20, 80])
    loudest = [
        features.mel_phon(features.power_spectrum(features.framed(sine(hz, 0.1) / 50))).max() for hz in (80, 1000)
    ]
    assert loudest[1] == pytest.approx(60, abs=3)
    assert loudest[0] < loudest[1] - 8


@given(st.integers(0, 11), st.integers(0, 999))
def test_harmony_is_the_same_in_every_key(semitones, seed):
    chroma = np.random.default_rng(seed).random((9, 12)) ** 4
    assert np.hstack(harmony(np.roll(chroma, semitones, axis=1))) == pytest.approx(np.hstack(harmony(chroma)))


@given(st.integers(1, 30 * 16_000), st.integers(4_000, 300_000))
def test_excerpts_do_not_depend_on_blocks_or_gain(length, block):
    samples, sampler = noise(length / 16_000) + np.float32(0.5), Sampler()
    for start in range(0, length, block):
        sampler.hear(samples[start : start + block] / 8)
    heard = np.concatenate(sampler.excerpts())
    assert np.allclose(heard, np.concatenate(excerpts_of(samples)), atol=1e-6)
    assert np.sqrt(np.mean(heard**2)) == pytest.approx(LEVEL, rel=1e-3)


def test_a_long_recording_is_sampled_from_end_to_end_in_bounded_memory():
    sampler = Sampler()
    for number in range(1000):
        sampler.hear(np.full(EXCERPT_SAMPLES, 1000.0 + number) * (number % 10 > 0))
        assert len(sampler._kept) < 64
    levels = np.array([excerpt[0] for excerpt in sampler.excerpts()])
    assert len(levels) == MAX_EXCERPTS
    assert np.diff(levels / levels.mean() * 1500) == pytest.approx(1000 / MAX_EXCERPTS, abs=25)


def test_a_short_note_after_a_quiet_wait_is_what_counts():
    (excerpt,) = excerpts_of(np.concatenate([noise(2 * EXCERPT_SAMPLES / 16_000) / 200, plucked(220)]))
    assert len(excerpt) == len(plucked(220))
