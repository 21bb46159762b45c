"""Sound files as recorders write them."""

import io

import av
import numpy as np

from humdex.core.audio.decode import RATE_HZ


def encoded(samples, rate_hz=RATE_HZ, container="wav", codec="pcm_s16le", tags=(), options=None):
    """`samples` is mono, or has a row for each channel."""
    samples = np.atleast_2d(samples).astype(np.float32)
    layout = {1: "mono", 2: "stereo", 6: "5.1"}[len(samples)]
    file = io.BytesIO()
    with av.open(file, "w", container, options=options) as output:
        output.metadata.update(tags)
        stream = output.add_stream(codec, rate_hz, layout=layout, bit_rate=64_000)
        frame = av.AudioFrame.from_ndarray(np.ascontiguousarray(samples), "fltp", layout)
        frame.rate = rate_hz
        output.mux([*stream.encode(frame), *stream.encode()])
    return file.getvalue()


def sine(hz, duration_s, rate_hz=RATE_HZ):
    return (0.5 * np.sin(2 * np.pi * hz * np.arange(round(duration_s * rate_hz)) / rate_hz)).astype(np.float32)
