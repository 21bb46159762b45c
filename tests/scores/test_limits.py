"""Whatever the bytes, reading gives tunes or a named error."""

import random
import zipfile

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from humdex.core.errors import HumdexError
from humdex.core.melody.sequence import pack
from humdex.core.scores.read import MAX_SCORE_BYTES, read_score
from tests.scores.builders import END, abc, fixture, midi_of_tracks, zipped

NOTE = b"\x00\x90\x3c\x40\x01\x80\x3c\x00"
LONGEST_WAIT = b"\xff\xff\xff\x7f"
LAUGHS = "".join(f'<!ENTITY e{depth + 1} "{f"&e{depth};" * 10}">' for depth in range(9))
FIXTURES = ["lantern.abc", "lantern.krn", "lantern.musicxml", "lantern.mxl", "hymn.abc", "karaoke.kar"]


def with_doctype(doctype, title):
    head, body = fixture("lantern.musicxml").decode().split("\n", 1)
    return f"{head}<!DOCTYPE score-partwise {doctype}>{body.replace('Lantern Lane', title)}".encode()


def musicxml_with(old, new):
    return fixture("lantern.musicxml").replace(old, new)


REFUSALS = {
    "nothing": ("empty", lambda: b" \n"),
    "a picture": ("not_a_score", lambda: b"\x89PNG\r\n\x1a\n\0\0"),
    "an archive of something else": ("not_a_score", lambda: zipped({"word/document.xml": "<document/>"})),
    "a huge file": ("too_large", lambda: abc("C" * MAX_SCORE_BYTES)),
    "a million MIDI notes": ("too_large", lambda: midi_of_tracks(NOTE * 1_000_000 + END)),
    "too many MIDI notes": ("too_large", lambda: midi_of_tracks(NOTE * 250_000 + END)),
    "too many tracks": ("too_large", lambda: midi_of_tracks(*[NOTE + END] * 30_000)),
    "an enormous tick": ("too_long", lambda: midi_of_tracks(LONGEST_WAIT + NOTE[1:] + END)),
    "ticks that overflow": ("too_long", lambda: midi_of_tracks((LONGEST_WAIT + NOTE[1:]) * 16 + END)),
    "ticks of no length": ("undecodable", lambda: midi_of_tracks(NOTE + END, division=0)),
    "a zip bomb": ("too_large", lambda: zipped({"score.xml": bytes(3 * MAX_SCORE_BYTES)})),
    "a bzip2 bomb": ("undecodable", lambda: zipped({"score.xml": bytes(9999)}, zipfile.ZIP_BZIP2)),
    "a tag bomb": ("too_large", lambda: zipped({"score.xml": b"<score-partwise>" + b"<a/>" * 2_000_000})),
    "deep XML": ("undecodable", lambda: b"<score-partwise>" + b"<a>" * 9999 + b"</a>" * 9999 + b"</score-partwise>"),
    "an entity bomb": ("undecodable", lambda: with_doctype(f'[<!ENTITY e0 "ha">{LAUGHS}]', "&e9;")),
    "a NaN duration": ("undecodable", lambda: musicxml_with(b">36<", b">NaN<")),
    "an enormous duration": ("too_long", lambda: musicxml_with(b">36<", b">99999999999<")),
    "no divisions": ("undecodable", lambda: musicxml_with(b"<divisions>12", b"<divisions>0")),
    "an enormous octave": ("undecodable", lambda: musicxml_with(b"<octave>5", b"<octave>9999999999")),
    "endless parts": ("too_long", lambda: abc("P:A\nC|", "P:(((A99)99)99)99\nK:C")),
    "endless repeats": ("too_long", lambda: abc("P:A\n|:CDEF:|", "P:A9999\nK:C")),
    "endless jumps": ("too_long", lambda: abc("C!D.C.!|" * 5000)),
    "a book of repeats": ("too_long", lambda: abc("P:A\n" + "C" * 500, "P:A60\nK:C") * 100),
    "a million ABC notes": ("too_large", lambda: abc("CDEF|" * 250_000)),
    "a book of giant tunes": ("too_long", lambda: abc("CDEF" * 50_000) * 50),
    "a book of silence": ("too_long", lambda: abc("z" * 99_000) * 150),
    "too many tunes": ("too_large", lambda: abc("C|") * 300_000),
    "a million entities": ("too_large", lambda: with_doctype('SYSTEM "score.dtd"', "&a;" * 1_000_000)),
    "an endless kern note": ("too_large", lambda: b"**kern\n4" + b"c" * 1_000_000),
    "a million kern notes": ("too_large", lambda: b"**kern\n" + b"4c\n" * 1_000_000),
    "a million kern notes, old Mac": ("too_large", lambda: b"**kern\r" + b"4c\r" * 1_000_000),
    "endless kern sections": ("too_long", lambda: b"**kern\n*>[" + b"A," * 5000 + b"]\n*>A\n4c\n"),
    "endless kern spines": ("too_large", lambda: b"**kern\n" + b"\n".join(b"*^\t" * 2**n for n in range(12))),
}


@pytest.mark.parametrize("case", REFUSALS)
def test_refusals_are_named(case):
    code, make = REFUSALS[case]
    with pytest.raises(HumdexError) as refusal:
        read_score(make())
    assert refusal.value.code == code


def test_a_book_is_read_no_further_than_it_is_wanted():
    book = abc("CDE") + abc("CDEF" * 50_000) * 50
    assert len(read_score(book, enough=1)) == 1


def test_an_entity_cannot_read_a_file(tmp_path):
    (secret := tmp_path / "secret.txt").write_text("swordfish")
    with pytest.raises(HumdexError, match="declares entities"):
        read_score(with_doctype(f'[<!ENTITY name SYSTEM "{secret.as_uri()}">]', "&name;"))


def test_a_document_type_is_not_fetched(tmp_path):
    (definitions := tmp_path / "score.dtd").write_text('<!ENTITY name "swordfish">')
    (tune,) = read_score(with_doctype(f'SYSTEM "{definitions.as_uri()}"', "Lane&name;"))
    assert tune.title == "Lane"


def test_abc_includes_nothing(tmp_path):
    (header := tmp_path / "secret.abh").write_text("C:swordfish\n")
    (tune,) = read_score(abc("CDE", f"%%abc-include {header}\nI:abc-include {header}\nK:C"))
    assert tune.metadata == {}


def assert_sound_or_refused(data, name):
    try:
        tunes = read_score(data, name)
    except HumdexError as error:
        assert error.code in {"empty", "undecodable", "not_a_score", "no_melody", "too_long", "too_large"}
        return
    for tune in tunes:
        assert b"\0" not in "".join((tune.title, tune.artist, *tune.metadata.values())).encode()
        assert np.all(np.diff([bar.onset_s for bar in tune.bars]) >= 0)
        for line in tune.lines:
            assert line.onset_s[0] >= 0 and np.all(line.step_s > 0) and pack(line)


def damaged(data, rng):
    data = bytearray(data)
    for _ in range(rng.randint(1, 6)):
        start, source = rng.randrange(len(data) + 1), rng.randrange(len(data) + 1)
        patch = rng.choice([b"", rng.randbytes(1), data[source : source + rng.randint(1, 30)], b"0", b"-", b"9999"])
        data[start : start + rng.choice([0, 1, 1, 4])] = patch
    return bytes(data[: rng.randrange(len(data))] if rng.random() < 0.1 else data)


@pytest.mark.filterwarnings("error::RuntimeWarning")
@pytest.mark.parametrize("name", FIXTURES)
def test_damaged_copies(name):
    rng, data = random.Random(name), fixture(name)
    for _ in range(200):
        assert_sound_or_refused(damaged(data, rng), name)


ABC_PIECES = [
    *"CEgz^_,'0239/<>-&|:[]{}\"!( \n",
    "(3",
    "|1",
    ":|2",
    "[V:2]",
    "[M:0/4]",
    "[L:0/1]",
    "[P:A]",
    "!D.S.!",
    "Z",
]


@given(st.lists(st.sampled_from(ABC_PIECES), max_size=60))
def test_any_abc(pieces):
    assert_sound_or_refused(abc("".join(pieces)), "")
