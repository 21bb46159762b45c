import numpy as np
import pytest

from humdex.core.audio.decode import RATE_HZ, decode
from humdex.core.audio.excerpt import excerpt
from humdex.core.errors import HumdexError
from tests.audio.files import encoded, sine

FORMATS = [
    ("wav", "pcm_s16le"),
    ("flac", "flac"),
    ("mp3", "libmp3lame"),
    ("ipod", "aac"),
    ("adts", "aac"),
    ("ogg", "libopus"),
    ("webm", "libopus"),
]
LADDER = np.concatenate([sine(300 + 100 * second, 1) for second in range(8)])


def loudest_hz(samples, start_s):
    return np.abs(np.fft.rfft(samples[round(start_s * RATE_HZ) :][: RATE_HZ // 10])).argmax() * 10


@pytest.mark.parametrize(("container", "codec"), FORMATS)
def test_an_excerpt_holds_the_passage_asked_for(container, codec):
    file = encoded(LADDER, container=container, codec=codec)
    audio = decode(excerpt(file, 4.5, 6.5), 60)
    assert audio.duration_s == pytest.approx(2, abs=0.05)
    assert [loudest_hz(audio.samples, at_s) for at_s in (0.05, 0.35, 0.65, 1.8)] == [700, 700, 800, 900]
    assert loudest_hz(decode(excerpt(file, 0, 1), 60).samples, 0.5) == 300
    assert decode(excerpt(file, 7, 30), 60).duration_s == pytest.approx(1, abs=0.2)
    with pytest.raises(HumdexError, match="ends before"):
        excerpt(file, 20, 30)


@pytest.mark.parametrize("span_s", [(-1, 2), (2, 2), (np.nan, 2), (0, np.nan), (1e300, np.inf)])
def test_a_senseless_span_is_refused(span_s):
    with pytest.raises(HumdexError) as caught:
        excerpt(encoded(LADDER), *span_s)
    assert caught.value.code == "invalid"
