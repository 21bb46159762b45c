"""The little of a MIDI file's structure that symusic hides: wrappers, damaged ends, and text as it was written."""

import re
import struct
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from humdex.core.errors import HumdexError

HEADER = struct.Struct(">4sIHHH")
TEXT, COPYRIGHT, NAME, LYRIC = 1, 2, 3, 5  # kinds of meta event
_META, _SYSTEM = 0xFF, 0xF0
_TEXT_START = re.compile(rb"\xff[\x01\x02\x03\x05]")
_RUNS_ON = re.compile(rb"\xf7[\x80-\xff]{0,3}[\x00-\x7f]{2}")  # a system message's end, a wait, and no status
_NOTHING = b"\xff\x7f\x00"
MAX_LOST_SHARE = 0.25


class Event(NamedTuple):
    tick: int
    kind: int  # of a meta event; `_SYSTEM` for a system message; -1 for any other
    payload: bytes
    start: int  # its place in the track, after its wait
    end: int


def unwrapped(data: bytes) -> bytes:
    """The MIDI file inside a RIFF one, without the sound bank that may follow it."""
    start = data.find(b"MThd")
    if start < 0 or len(data) < start + HEADER.size:
        raise HumdexError("undecodable", "The MIDI file has no header.")
    if data[max(start - 8, 0) : start].startswith(b"data"):
        return data[start : start + int.from_bytes(data[start - 4 : start], "little")]
    return data[start:]


def tracks(data: bytes) -> list[tuple[bytes, int]]:
    """Each track's bytes and how many it should have. Found by their marks, as a damaged file's lengths mislead."""
    chunks = [(chunk, int.from_bytes(chunk[:4])) for chunk in data.split(b"MTrk")[1:]]
    return [(chunk[4 : 4 + length], length) for chunk, length in chunks]


def may_run_on(data: bytes) -> bool:
    """Players let a running status outlast a system message. There symusic drops the rest of the track unannounced."""
    return b"\xf0" in data and _RUNS_ON.search(data) is not None


def repaired(data: bytes) -> bytes:
    """The file with no system messages, and with each track cut after its last whole event."""
    found = tracks(data)
    whole, read_bytes = [], 0
    for track, _ in found:
        pieces, end = [], 0
        for event in _events(track):
            pieces.append(track[end : event.start] + _NOTHING if event.kind == _SYSTEM else track[end : event.end])
            end = event.end
        whole.append(b"".join(pieces))
        read_bytes += end
    if not found or read_bytes < (1 - MAX_LOST_SHARE) * sum(length for _, length in found):
        raise HumdexError("undecodable", "The MIDI file is cut short or damaged: much of its music is missing.")
    header = HEADER.pack(b"MThd", 6, 1, len(whole), HEADER.unpack_from(data)[4])
    return header + b"".join(b"MTrk" + len(track).to_bytes(4) + track for track in whole)


def texts(track: bytes) -> Iterator[Event]:
    """A track's text events. Most tracks have only a name, at the start, so the walk ends after the last one."""
    if starts := [match.start() for match in _TEXT_START.finditer(track)]:
        for event in _events(track):
            if event.kind in (TEXT, COPYRIGHT, NAME, LYRIC):
                yield event
            if event.end > starts[-1]:
                return


def _events(track: bytes) -> Iterator[Event]:
    tick = at = running_length = 0
    with suppress(IndexError):  # the track ends, within an event or after one
        while True:
            wait, at = _number(track, at)
            tick += wait
            start, status, kind, length = at, track[at], -1, running_length
            if status == _META:
                kind = track[at + 1]
                length, at = _number(track, at + 2)
            elif status >= _SYSTEM:
                kind = _SYSTEM
                length, at = _number(track, at + 1)
            elif status & 0x80:
                length = running_length = 1 if 0xC0 <= status < 0xE0 else 2
                at += 1
            at += length
            if at > len(track) or not (length or status >= _SYSTEM):
                return
            yield Event(tick, kind, track[at - length : at], start, at)


def _number(track: bytes, at: int) -> tuple[int, int]:
    """A number of up to four bytes, seven bits to each, and the place after it."""
    value = 0
    for place in range(at, at + 4):
        value = value << 7 | track[place] & 0x7F
        if track[place] < 0x80:
            break
    return value, place + 1
