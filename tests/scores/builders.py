"""Score files made to order. A note is (MIDI number, onset in beats, length in beats)."""

import io
import struct
import zipfile

from humdex.core.scores.read import read_score
from humdex.fixtures.scores import FOLDER

TICKS = 96
END = b"\x00\xff\x2f\x00"
VERSE = [64, 62, 60, 62, 64, 67, 65, 64, 62, 65, 64, 62, 60, 59, 60, 62]
CHORUS = [72, 71, 69, 71, 72, 74, 76, 74, 72, 69, 71, 72, 71, 69, 67, 69]


def in_turn(pitches, start=0, step=1):
    return [(midi, start + place * step, step) for place, midi in enumerate(pitches)]


def chords(bars):
    return [(midi + bar % 2 * 5, 4 * bar, 4) for bar in range(bars) for midi in (48, 52, 55)]


def number(value):
    groups = [value & 0x7F]
    while value := value >> 7:
        groups.append(value & 0x7F | 0x80)
    return bytes(reversed(groups))


def meta(kind, payload, beat=0):
    return [(beat, bytes((0xFF, kind)) + number(len(payload)) + payload)]


def tempo(beat_s, beat=0):
    return meta(0x51, round(beat_s * 1e6).to_bytes(3), beat)


def played(notes, channel=0):
    offs = [(onset + length, bytes((0x80 | channel, midi, 0))) for midi, onset, length in notes]
    return offs + [(onset, bytes((0x90 | channel, midi, 90))) for midi, onset, _ in notes]


def track(events):
    data, now = bytearray(), 0
    for beat, message in sorted(events, key=lambda event: event[0]):
        data += number(round(beat * TICKS) - now) + message
        now = round(beat * TICKS)
    return bytes(data) + END


def midi_of_tracks(*tracks, division=TICKS):
    header = struct.pack(">4sIHHH", b"MThd", 6, len(tracks) > 1, len(tracks), division)
    return header + b"".join(b"MTrk" + len(data).to_bytes(4) + data for data in tracks)


def midi(*event_lists, division=TICKS):
    return midi_of_tracks(*map(track, event_lists), division=division)


def riff(data):
    body = b"RMIDdata" + len(data).to_bytes(4, "little") + data + b"LIST\x04\x00\x00\x00INFO"
    return b"RIFF" + len(body).to_bytes(4, "little") + body


def karaoke(title="Paper Boats", artist="The Examples", encoding="utf-8", kind=1):
    """The words have a track of their own. They fit VERSE, which lies under a busier, smoother descant."""
    words = [
        "\\Pa",
        "per",
        " boats",
        " go",
        " sail",
        "ing",
        " down/",
        "un",
        "der",
        " eve",
        "ry",
        " bridge",
        " in",
        " lit",
        "tle",
        " town",
    ]
    headings = [event for text in ("@LENGL", f"@T{title}", f"@T{artist}") for event in meta(1, text.encode(encoding))]
    syllables = [event for beat, word in enumerate(words) for event in meta(kind, word.encode(), 4 + beat)]
    return midi(
        meta(3, b"Soft Karaoke") + meta(1, b"@KMIDI KARAOKE FILE") + tempo(0.6),
        meta(3, b"Words") + headings + syllables,
        played(in_turn(CHORUS + CHORUS[::-1], start=0.25, step=0.625), 0),
        played(chords(5), 1),
        played(in_turn(VERSE, start=4), 2),
        played(in_turn([36, 42, 38, 42] * 10, step=0.5), 9),
    )


def zipped(members, method=zipfile.ZIP_DEFLATED):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", method) as archive:
        for name, data in members.items():
            archive.writestr(zipfile.ZipInfo(name), data, method)
    return buffer.getvalue()


def fixture(name):
    if name == "lantern.mxl":
        return zipped({"META-INF/container.xml": "<container/>", "score.xml": fixture("lantern.musicxml")})
    if name == "karaoke.kar":
        return karaoke()
    return (FOLDER / name).read_bytes()


def abc(music, header="L:1/4\nK:C"):
    return f"X:1\nT:Test\n{header}\n{music}\n".encode()


def only_tune(data):
    (tune,) = read_score(data)
    return tune


def pitches(data):
    return only_tune(data).lines[0].midi.tolist()


def letters(data):
    return "".join("C?D?EF?G?A?B"[midi % 12] for midi in pitches(data))
