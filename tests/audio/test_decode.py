import io
import struct
import wave

import av
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from humdex.core.audio.decode import BLOCK_S, RATE_HZ, decode, decode_blocks
from humdex.core.errors import HumdexError
from tests.audio.files import encoded, sine

FORMATS = [
    ("wav", "pcm_s16le", 44100),
    ("wav", "pcm_mulaw", 8000),
    ("wav", "adpcm_ima_wav", 22050),
    ("w64", "pcm_s24le", 48000),
    ("aiff", "pcm_s16be", 44100),
    ("caf", "alac", 44100),
    ("flac", "flac", 96000),
    ("mp3", "libmp3lame", 44100),
    ("adts", "aac", 44100),
    ("ipod", "aac", 44100),
    ("3gp", "aac", 16000),
    ("ogg", "libopus", 48000),
    ("webm", "libopus", 48000),
    ("asf", "wmav2", 44100),
]
FILES = [encoded(sine(440, 1, rate_hz), rate_hz, container, codec) for container, codec, rate_hz in FORMATS]


def error_code(data, max_s=60):
    with pytest.raises(HumdexError) as caught:
        decode(data, max_s)
    return caught.value.code


def loudest_hz(samples):
    return np.abs(np.fft.rfft(samples)).argmax() * RATE_HZ / len(samples)


@pytest.mark.parametrize("file", FILES, ids=[f"{container}-{codec}" for container, codec, _ in FORMATS])
def test_every_format_keeps_pitch_length_and_level(file):
    audio = decode(file, 60)
    assert audio.samples.dtype == np.float32
    assert audio.duration_s == pytest.approx(1, abs=0.1)
    assert loudest_hz(audio.samples) == pytest.approx(440, abs=1)
    assert audio.samples[2000:-2000].std() == pytest.approx(0.5**1.5, rel=0.1)


def test_blocks_are_bounded_and_report_progress(tmp_path):
    path = tmp_path / "misnamed.mp3"
    path.write_bytes(encoded(sine(440, 40)))
    told = []
    blocks = list(decode_blocks(path, 60, lambda *seconds: told.append(seconds)))
    assert [len(block) / RATE_HZ for block in blocks] == [BLOCK_S, BLOCK_S, 40 - 2 * BLOCK_S]
    assert told == [(BLOCK_S, 40), (2 * BLOCK_S, 40), (40, 40)]
    np.testing.assert_allclose(np.concatenate(blocks), sine(440, 40), atol=1e-3)


def test_joined_files_may_change_rate_and_channels():
    first = encoded(sine(440, 1, 44100), 44100, "adts", "aac")
    second = encoded([sine(660, 1, 22050)] * 2, 22050, "adts", "aac")
    samples = decode(first + second, 60).samples
    assert (loudest_hz(samples[:8000]), loudest_hz(samples[-10000:-2000])) == (440, 660)


def test_an_interrupted_recording_is_read_as_far_as_it_goes():
    file = encoded(sine(440, 4, 48000), 48000, "webm", "libopus")
    assert decode(file[: len(file) // 2], 60).duration_s == pytest.approx(2, abs=0.3)


@pytest.mark.parametrize("stated_bytes", [0, 0x7FFFFFFF, 0xFFFFFFFF])
def test_a_streamed_wav_does_not_know_its_length(stated_bytes):
    file = bytearray(encoded(sine(440, 3)))
    struct.pack_into("<I", file, file.index(b"data") + 4, stated_bytes)
    assert decode(bytes(file), 60).duration_s == 3


@pytest.mark.parametrize(("container", "codec"), [("flac", "flac"), ("adts", "aac")])
def test_length_is_limited_whether_or_not_the_file_states_it(container, codec):
    file = encoded(np.zeros(20 * 8000), 8000, container, codec)
    assert error_code(file, max_s=10) == "too_long"
    assert decode(file, 21).duration_s == pytest.approx(20, abs=0.3)


def test_no_bytes_and_no_samples_are_empty():
    file = io.BytesIO()
    with wave.open(file, "wb") as wav:
        wav.setparams((1, 2, 8000, 0, "NONE", ""))
    assert error_code(b"") == error_code(file.getvalue()) == "empty"


@pytest.mark.parametrize("sample", [np.nan, np.inf, 1e30])
def test_samples_must_be_ordinary_numbers(sample):
    assert error_code(encoded(np.append(sine(440, 1), sample), codec="pcm_f32le")) == "undecodable"


def test_an_absurd_sample_rate_is_refused():
    assert error_code(encoded(np.zeros(20), 1)) == "undecodable"


def test_a_silent_film_is_refused():
    file = io.BytesIO()
    with av.open(file, "w", "mp4") as film:
        stream = film.add_stream("mpeg4", 25, width=16, height=16)
        film.mux([*stream.encode(av.VideoFrame(16, 16, "yuv420p")), *stream.encode()])
    with pytest.raises(HumdexError, match="no sound track"):
        decode(file.getvalue(), 60)


@pytest.mark.parametrize(
    "playlist",
    ["ffconcat version 1.0\nfile {name}\n", "#EXTM3U\n#EXT-X-TARGETDURATION:1\n#EXTINF:1,\n{path}\n#EXT-X-ENDLIST\n"],
)
def test_a_playlist_is_not_followed(playlist, tmp_path, monkeypatch):
    path = tmp_path / "other.mp3"
    path.write_bytes(encoded(sine(440, 1), container="mp3", codec="libmp3lame"))
    monkeypatch.chdir(tmp_path)
    assert error_code(playlist.format(name=path.name, path=path).encode()) == "undecodable"


@pytest.mark.parametrize("file", FILES, ids=[f"{container}-{codec}" for container, codec, _ in FORMATS])
@given(changes=st.lists(st.tuples(st.floats(0, 1), st.integers(0, 255)), max_size=8), kept=st.floats(0, 1.5))
def test_damage_gives_sound_or_a_named_error(file, changes, kept):
    damaged = bytearray(file)
    for place, byte in changes:
        damaged[int(place**4 * (len(file) - 1))] = byte  # mostly in the header
    try:
        assert np.isfinite(decode(bytes(damaged[: int(kept * len(file))]), 60).samples).all()
    except HumdexError as error:
        assert error.code in {"empty", "undecodable", "too_long"}
