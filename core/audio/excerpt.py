"""A passage of a recording, for a browser to play."""

import io
from itertools import chain
from pathlib import Path

import av
import numpy as np

from humdex.core.arrays import Floats
from humdex.core.audio.decode import frames_of, opened, resampled
from humdex.core.errors import HumdexError

MEDIA_TYPE = "audio/mpeg"
MAX_EXCERPT_S = 90
_RATE_HZ = 44_100
_BITS_PER_S = 96_000  # at 128,000, the 50 frames that LAME holds back overflow FFmpeg's buffer at the end
_RUN_UP_S = 0.5  # a decoder needs a few packets to settle after a seek
_FADE_S = 0.02


def excerpt(source: bytes | Path, start_s: float, end_s: float) -> bytes:
    """A stereo MP3 of at most MAX_EXCERPT_S, without tags. Raises as `decode` does, and `invalid` past the end."""
    if not 0 <= start_s < end_s or not np.isfinite(start_s):
        raise HumdexError("invalid", "An excerpt must start at 0 s or later, and end after it starts.")
    samples = _passage(source, start_s, min(end_s, start_s + MAX_EXCERPT_S))
    if not len(samples):
        raise HumdexError("invalid", f"The recording ends before {start_s:g} s.")
    rise = np.minimum(np.arange(len(samples), dtype=np.float32) / (_FADE_S * _RATE_HZ), 1)[:, None]
    frame = av.AudioFrame.from_ndarray((samples * rise * rise[::-1]).clip(-1, 1).reshape(1, -1), "flt", "stereo")
    frame.rate = _RATE_HZ
    file = io.BytesIO()
    with av.open(file, "w", "mp3") as container:
        quick = {"compression_level": "7"}
        stream = container.add_stream("libmp3lame", _RATE_HZ, quick, layout="stereo", bit_rate=_BITS_PER_S)
        container.mux([*stream.encode(frame), *stream.encode()])
    return file.getvalue()


def _passage(source: bytes | Path, start_s: float, end_s: float) -> Floats:
    """Shape (samples, 2)."""
    with opened(source) as container:
        stream = container.streams.audio[0]
        origin_s = float((stream.start_time or 0) * (stream.time_base or 0))
        sought = start_s > _RUN_UP_S
        if sought:
            container.seek(round(min(origin_s + start_s - _RUN_UP_S, 2**31) * av.time_base))
        frames = frames_of(container)
        first = next(frames, None)
        parts = [np.zeros((0, 2), np.float32)]
        if first is not None:
            place = round((first.time - origin_s) * _RATE_HZ) if sought and first.time is not None else 0
            for block in resampled(chain([first], frames), _RATE_HZ, 1, "stereo"):
                parts.append(block[max(round(start_s * _RATE_HZ) - place, 0) : max(round(end_s * _RATE_HZ) - place, 0)])
                if (place := place + len(block)) >= end_s * _RATE_HZ:
                    break
    return np.concatenate(parts)
