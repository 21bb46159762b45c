"""Files that stray from their standard in ways that players forgive, and that other readers are reported to fail on."""

import pytest

from tests.scores.builders import END, VERSE, fixture, in_turn, meta, midi, midi_of_tracks, pitches, played, track

NOTES = played(in_turn(VERSE))
LANTERN = fixture("lantern.musicxml")


def running(between):
    """One status byte serves every note, whatever comes between them."""
    notes = (bytes((0, pitch, 90, 96, pitch, 0)) for pitch in VERSE)
    return midi_of_tracks(b"\x00\x90" + (b"\x00" + between).join(notes)[1:] + END)


MIDI = {
    "running status across text": running(b"\xff\x01\x02hi"),
    "running status across a system message": running(b"\xf0\x03\x7e\x7f\xf7"),
    "a key of 18 flats": midi(meta(0x59, b"\xee\x01") + NOTES),
    "a key of no bytes": midi(meta(0x59, b"") + NOTES),
    "a metre of nothing": midi(meta(0x58, bytes(4)) + NOTES),
    "a tempo of zero": midi(meta(0x51, bytes(3)) + NOTES),
    "an unknown meta event": midi(meta(0x0A, b"abc") + NOTES),
    "a controller past 127": midi([(0, b"\xb0\x07\xff"), *NOTES]),
    "a velocity past 127": midi(NOTES).replace(b"\x5a", b"\x90"),
    "an escaped system message": midi([(0, b"\xf7\x01\xf8"), *NOTES]),
    "no end of track": midi_of_tracks(track(NOTES).removesuffix(END)),
    "an unknown chunk": midi(NOTES).replace(b"MTrk", b"XFIH\0\0\0\2abMTrk"),
    "a longer header": midi(NOTES).replace(b"\0\0\0\6", b"\0\0\0\x08", 1).replace(b"MTrk", b"\0\0MTrk"),
    "too few tracks counted": midi([], NOTES).replace(b"\0\1\0\2", b"\0\1\0\1", 1),
    "too many tracks counted": midi([], NOTES).replace(b"\0\1\0\2", b"\0\1\0\x09", 1),
    "padding at the end": midi(NOTES) + b"\x1a" * 99,
}
MUSICXML = {
    "a comment after an empty element": LANTERN.replace(b"<note>", b"<attributes></attributes><!-- a --><note>"),
    "an instruction for one program": LANTERN.replace(b"<note>", b"<?GP7 x?><note><?GP7 y?>"),
    "an empty figured bass": LANTERN.replace(b"<note>", b"<figured-bass/><note>"),
    "UTF-16": LANTERN.decode().replace("UTF-8", "UTF-16").encode("utf-16"),
}


@pytest.mark.parametrize("case", MIDI)
def test_midi(case):
    assert pitches(MIDI[case]) == VERSE


@pytest.mark.parametrize("case", MUSICXML)
def test_musicxml(case):
    assert MUSICXML[case] != LANTERN
    assert pitches(MUSICXML[case]) == pitches(LANTERN)
