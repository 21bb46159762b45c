"""Sound files to mono samples at one rate. The format is told by content, never by name."""

import io
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import chain, groupby
from pathlib import Path
from typing import BinaryIO

import av
import numpy as np
from av.container import InputContainer

from humdex.core.arrays import Floats
from humdex.core.errors import HumdexError

RATE_HZ = 16_000
BLOCK_S = 16
SOURCE_RATES_HZ = range(4_000, 768_001)
AUDIO_SUFFIXES = frozenset(
    {".3gp", ".aac", ".aif", ".aifc", ".aiff", ".amr", ".caf", ".flac", ".m4a", ".mka", ".mov", ".mp3", ".mp4"}
    | {".oga", ".ogg", ".opus", ".wav", ".weba", ".webm", ".wma", ".m4b", ".m4p"}
)

_OPTIONS = {
    # Left to itself, FFmpeg follows an uploaded playlist to other files and addresses.
    "format_whitelist": "wav,w64,flac,mp3,ogg,matroska,mov,amr,aac,aiff,caf,asf",
    "protocol_whitelist": "none",
    "max_probe_packets": "1",  # else searching a WAV for a hidden codec takes five times as long as reading it
}
_GUESSED_LENGTH = ("mp3", "aac", "amr")  # FFmpeg works these out from a bit rate, and can be far out
_PROTECTED_CODECS = ("drms", "aavd")  # Apple's FairPlay, and Audible's
_LARGEST_SAMPLE = 2.0**32  # some programs write integer-scaled samples as floats


@dataclass(frozen=True, eq=False)
class Audio:
    """Mono float32 samples; full scale is 1."""

    samples: Floats
    rate_hz: int = RATE_HZ

    @property
    def duration_s(self) -> float:
        return len(self.samples) / self.rate_hz


def decode(data: bytes, max_s: float) -> Audio:
    """A whole recording. Raises `empty`, `undecodable` or `too_long`."""
    return Audio(np.concatenate(list(decode_blocks(data, max_s))))


def decode_blocks(
    source: bytes | Path, max_s: float, on_block: Callable[[float, float | None], None] | None = None
) -> Iterator[Floats]:
    """A recording's samples at RATE_HZ, about BLOCK_S at a time. Raises as `decode` does.

    `on_block` is told the seconds read so far, and the seconds in all where the file states them.
    """
    done_s = 0.0
    with opened(source) as container:
        stated_s = container.duration / av.time_base if container.duration else None
        if stated_s and container.format.name not in _GUESSED_LENGTH:
            _check_length(stated_s, max_s)
        for channels in resampled(frames_of(container), RATE_HZ, BLOCK_S):
            done_s += len(channels) / RATE_HZ
            _check_length(done_s, max_s)
            yield _mono(channels)
            if on_block:
                on_block(done_s, stated_s and max(stated_s, done_s))
    if not done_s:
        raise HumdexError("empty", "The recording holds no sound data.")


@contextmanager
def opened(source: bytes | Path) -> Iterator[InputContainer]:
    """A file that has a sound track. Within the block, FFmpeg's errors become `undecodable`."""
    try:
        with _reader(source) as file, av.open(file, "r", options=_OPTIONS) as container:
            if not container.streams.audio:
                raise HumdexError("undecodable", "The file has no sound track.")
            yield container
    except av.FFmpegError as error:
        raise HumdexError("undecodable", "The file is damaged, or is not audio in a known format.") from error


def _reader(source: bytes | Path) -> BinaryIO:
    if not (source.stat().st_size if isinstance(source, Path) else len(source)):
        raise HumdexError("empty", "The file is empty.")
    return source.open("rb") if isinstance(source, Path) else io.BytesIO(source)


def _check_length(duration_s: float, max_s: float) -> None:
    # Lossy encoders pad a recording that was cut at the limit.
    if duration_s > max_s + 0.25:
        raise HumdexError("too_long", f"The recording is longer than the limit of {max_s:g} s.")


def frames_of(container: InputContainer) -> Iterator[av.AudioFrame]:
    """As a player does, passes over damaged packets: an interrupted recording ends in one."""
    damage, heard = None, False
    stream = container.streams.audio[0]
    locked = "ASF_Protection_Type" in container.metadata
    locked |= stream.codec_context is not None and stream.codec_context.codec_tag in _PROTECTED_CODECS
    for packet in container.demux(stream):
        if locked or packet.has_sidedata("encryption_info"):
            raise HumdexError("protected", "The file is copy-protected (DRM), so its sound cannot be read.")
        try:
            for frame in packet.decode():
                heard = True
                yield frame
        except av.InvalidDataError as error:
            damage = error
    if damage and not heard:
        raise damage


def resampled(
    frames: Iterable[av.AudioFrame], rate_hz: int, block_s: int, layout: str | None = None
) -> Iterator[Floats]:
    """Blocks of shape (samples, channels). Joined files can change rate or channels midway."""
    for (source_hz, *_), alike in groupby(frames, lambda frame: (frame.rate, frame.layout.name, frame.format.name)):
        if source_hz not in SOURCE_RATES_HZ:
            raise HumdexError("undecodable", f"A sample rate of {source_hz} Hz is outside 4 to 768 kHz.")
        resampler = av.AudioResampler("flt", layout, rate_hz, frame_size=block_s * rate_hz, threads=1)
        for frame in chain(alike, [None]):
            for block in resampler.resample(frame):
                yield np.asarray(block.to_ndarray(), np.float32).reshape(block.samples, -1)


def _mono(channels: Floats) -> Floats:
    """The channels' mean without DC offset. A channel that would cancel the others is turned over."""
    if not np.abs(channels).max() <= _LARGEST_SAMPLE:
        raise HumdexError("undecodable", "The recording holds samples that are not numbers, or are out of range.")
    mix, *others = (channel - channel.mean() for channel in channels.T)
    for channel in others:
        mix += channel if mix @ channel >= 0 else -channel
    return mix / channels.shape[1]
