import shutil

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from humdex.core.audio.decode import RATE_HZ, Audio
from humdex.core.errors import HumdexError
from humdex.core.matching.query import read_query
from humdex.core.melody.types import Melody
from humdex.core.melody.units import midi_to_hz
from humdex.core.notation.reference import Reference, score_notes
from humdex.core.synthesis.hum import SILENCE_S, hum_samples
from humdex.core.transcription import lead
from humdex.core.transcription.hearing import Hearing, hear
from humdex.core.transcription.pitch import track_pitch
from humdex.core.transcription.recording import read_recording
from humdex.core.transcription.transcribe import transcribe
from humdex.training.mixes import karaoke
from humdex.training.transcription import rendered
from tests.audio.files import encoded, sine


def tune(repeats=1, key=0):
    midi = key + np.tile([64, 67, 69, 72, 71, 67, 69, 65, 64, 62, 67, 65, 64, 60, 62, 60], repeats)
    times_s = SILENCE_S + 0.45 * np.arange(len(midi) + 1)
    return Melody(midi, times_s[:-1], times_s[1:])


def with_band(samples, key=0):
    """Struck chords, a bass and a snare drum, together as loud as the samples."""
    time_s = np.arange(len(samples)) / RATE_HZ
    chords = key + np.array([[36, 52, 55, 60], [41, 53, 57, 60], [43, 50, 55, 59]])[(time_s // 1.8).astype(int) % 3]
    phases = 2 * np.pi * midi_to_hz(chords) * time_s[:, None]
    band = sum(np.sin(n * phases).sum(axis=1) / n for n in range(1, 6)) * np.exp(-2 * (time_s % 0.9))
    band += np.random.default_rng(0).normal(size=len(samples)) * np.exp(-30 * (time_s % 0.45))
    return ((samples + band * samples.std() / band.std()) / 2).astype(np.float32)


def f1(heard, true):
    return score_notes(heard, Reference(**vars(true))).onset_pitch.f1


@settings(max_examples=5)
@given(st.integers(-5, 7))
def test_a_band_is_transcribed_as_its_lead(key):
    true = tune(key=key)
    assert f1(transcribe(encoded(with_band(hum_samples(true), key))).melody(), true) > 0.85


def test_a_query_over_music_has_the_pitch_of_the_voice():
    voice = hum_samples(tune())
    alone, over_music = (read_query(encoded(samples)).contour for samples in (voice, with_band(voice)))
    _, here, there = np.intersect1d(alone.source, over_music.source, return_indices=True)
    assert np.sum(np.abs(alone.midi[here] - over_music.midi[there]) < 0.5) > 0.85 * len(alone.midi)


def test_a_solo_never_meets_the_lead_network(monkeypatch):
    monkeypatch.setattr(lead, "_network", None)
    voice = hum_samples(tune())
    np.testing.assert_array_equal(track_pitch(Audio(voice)).midi, hear([voice]).track().midi)


@pytest.mark.skipif(not shutil.which("fluidsynth") or not rendered.HELD_OUT_SOUNDFONT.exists(), reason="no FluidSynth")
def test_a_lone_bass_is_no_band():
    true = tune(repeats=2, key=-30)
    assert f1(transcribe(rendered.render(true, 32, rendered.HELD_OUT_SOUNDFONT)).melody(), true) > 0.7


def test_a_band_may_come_and_go():
    true = tune(repeats=14)
    samples = hum_samples(true)
    middle = slice(33 * RATE_HZ, 62 * RATE_HZ)
    samples[middle] = 2 * with_band(samples[middle])
    heard = transcribe(encoded(samples / 2)).melody()
    for start_s in (0, 33, 66):
        assert f1(heard.between(start_s, start_s + 30), true.between(start_s, start_s + 30)) > 0.85


def test_an_instrument_yields_to_a_singer_nearby_but_keeps_its_solo():
    time_s = np.arange(0, 40, lead.STEP_S)
    sung = (time_s < 20) & (time_s % 4 < 3)
    main = lead.Lead(Hearing(*np.ones((5, len(time_s)))), sung * 1.0, accompanied=True).main()
    assert np.interp([1.5, 3.5, 11.5, 30], time_s, main.sounding).tolist() == [1, 0, 0, 1]


def test_a_recording_gives_its_tune_its_tags_and_its_samples_once():
    samples, blocks = with_band(hum_samples(tune(repeats=3))), []
    file = encoded(samples, container="flac", codec="flac", tags={"title": "Air", "artist": "Us", "date": "1999"})
    song = read_recording(file, 60, blocks.append)
    assert (song.title, song.artist, song.metadata) == ("Air", "Us", {"date": "1999"})
    assert f1(song.lines[0], tune(repeats=3)) > 0.85
    np.testing.assert_allclose(np.concatenate(blocks), samples, atol=1e-3)


@pytest.mark.parametrize("sound", ["silence", "noise", "tone", "drums"])
def test_a_recording_without_a_melody_is_refused(sound):
    noise = np.random.default_rng(0).normal(0, 0.1, 20 * RATE_HZ)
    since_s = np.arange(len(noise)) / RATE_HZ % 0.5
    drums = noise * np.exp(-30 * (since_s % 0.25)) + 0.5 * np.sin(60 * np.log1p(8 * since_s)) * np.exp(-20 * since_s)
    with pytest.raises(HumdexError) as caught:
        read_recording(
            encoded({"silence": 0 * noise, "noise": noise, "tone": sine(440, 20), "drums": drums}[sound]), 60
        )
    assert caught.value.code == "no_melody"


def test_real_singers_over_real_bands(data):
    right = []
    for clips in karaoke.songs(data, "valid").values():
        track, (time_s, true) = lead.follow([np.add(*clips[1].sounds())]).main().track(), clips[1].pitch()
        right.append(np.abs(track.midi[np.rint(time_s / track.step_s).astype(int)] - true) < 0.5)
    assert np.concatenate(right).mean() > 0.8
