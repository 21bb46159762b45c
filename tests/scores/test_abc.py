import pytest

from humdex.core.errors import HumdexError
from humdex.core.scores.read import read_score
from tests.scores.builders import abc, letters, only_tune, pitches


@pytest.mark.parametrize(
    ("music", "heard"),
    [
        ("|:C|D:|E|", "CDCDE"),
        ("C|D:|E:|", "CDCDEE"),
        ("|:C::D:|", "CCDD"),
        ("|:C:|:D:||:E:|", "CCDDEE"),
        ("|::C::|D", "CCCD"),
        ("C||D:|", "CDD"),
        ("|:C||D:|", "CDCD"),
        ("|:C|D|", "CD"),
        ("|:C|1D:|2E||F:|", "CDCEFF"),
        ("|:C|[1D:|\n[2E|]", "CDCE"),
        ("|:C|1,3D:|2E:|4F|]", "CDCECDCF"),
        ("C\\\n|:D|\\\nE:|", "CDEDE"),
        ("|:C|[1,2 D:|[3 E||F|", "CDCDCEF"),
        ("|:C|1-3D:|4E|]", "CDCDCDCE"),
        ("|:C|1D:|E|", "CDCE"),
        ("|:C|2D:|2E|", "CDCE"),
        ("|:C|1D:|2E:|F", "CDCEF"),
        ("|:C:|D!fine!||E!D.C.!|]", "CCDECD"),
        ('C|!segno!D"^To Coda"|E"^D.S. al Coda"||!coda!F|]', "CDEDF"),
        ("C!fine!|E!D.C. al fine!|]", "CEC"),
        ('"D"C|"Dsus4"D|"^Define"E|', "CDE"),
    ],
)
def test_order_of_play(music, heard):
    assert letters(abc(music)) == heard


@pytest.mark.parametrize(
    ("form", "heard"), [("BAB", "DDCDD"), ("(AB)2A", "CDDCDDC"), ("A2", "CCDD"), ("slowly", "CDD")]
)
def test_the_header_orders_the_parts(form, heard):
    assert letters(abc("P:A\nC|\nP:B\nD:|", f"P:{form}\nK:C")) == heard


@pytest.mark.parametrize(
    ("key", "music", "expected"),
    [
        ("D", "FCG", [66, 61, 67]),
        ("Bb", "BEA", [70, 63, 69]),
        ("F#m", "FGD", [66, 68, 62]),
        ("A Dorian", "FC", [66, 60]),
        ("Dmix", "FC", [66, 60]),
        ("G minor", "BE", [70, 63]),
        ("D Phr ^f", "FE", [66, 63]),
        ("D exp _b", "FB", [65, 70]),
        ("HP", "FCG", [66, 61, 67]),
        ("none", "F", [65]),
        ("bass", "F,", [53]),
        ("G clef=treble-8", "F", [54]),
        ("C middle=d octave=-1", "D", [50]),
        ("C", "C,,c''", [36, 96]),
        ("C", "^FF|F__B^^C", [66, 66, 65, 69, 62]),
        ("G", "=FF|F", [65, 65, 66]),
        ("C", "^F-|FF", [66, 65]),
        ("C", "F[K:G]F|\nK:F\nB", [65, 66, 70]),
        ("C", '~C.D!trill!E+fermata+F{gag}(GA)"Am"B % c', [60, 62, 64, 65, 67, 69, 71]),
        ("C", '["C"CEG]2[DF]', [67, 65]),
        ("C", "[CE\nG][D\\\nF]A", [67, 65, 69]),
        ("C", "+C2E2+ +ff+D +D^F+", [64, 62, 66]),
    ],
)
def test_pitches(key, music, expected):
    assert pitches(abc(music, f"K:{key}")) == expected


@pytest.mark.parametrize(
    ("music", "beats"),
    [
        ("C2D/E//F3/2G/4", [2, 0.5, 0.25, 1.5, 0.25]),
        ("C>DE<FG>>A", [1.5, 0.5, 0.5, 1.5, 1.75, 0.25]),
        ("(3CDE F", [2 / 3] * 3 + [1]),
        ("(3:2:2C2D (2EF", [4 / 3, 2 / 3, 1.5, 1.5]),
        ("[C E]-2|[C E]2 G", [4, 1]),
        ("CzD|Z2|E", [2, 9, 1]),
        ("C2 -C|-C D-E", [4, 1, 1]),
        ("[CE]2-[CE] [DF]>G", [3, 1.5, 0.5]),
        ("C[L:1/8]D[Q:1/4=30]E", [1, 0.5, 1]),
    ],
)
def test_rhythms(music, beats):
    line = only_tune(abc(music, "M:4/4\nL:1/4\nQ:1/4=60\nK:C")).lines[0]
    assert line.step_s == pytest.approx(beats, abs=1e-4)


@pytest.mark.parametrize(("header", "step_s"), [("M:2/4\nQ:60", 0.25), ('M:6/8\nQ:"Lively" 3/8=40', 0.5)])
def test_the_metre_sets_the_unit_and_the_tempo_names_its_beat(header, step_s):
    assert only_tune(abc("CD", f"{header}\nK:C")).lines[0].step_s == pytest.approx([step_s] * 2)


def test_a_bar_divided_by_a_repeat_sign_keeps_one_number():
    bars = only_tune(abc("C|DE|F:|G|AB|", "M:2/4\nL:1/4\nK:C")).bars
    assert [bar.number for bar in bars] == [0, 1, 2, 0, 1, 2, 2, 3]


def test_a_book_keeps_its_good_tunes_and_names_the_bad():
    book = (
        "A book of dances\nC:Anon\n\nX:1\nT:One\nK:C\nCD|\n\nA grand dance, Ed said.\n"
        "X:2\nT:Keyless\nCD|\nX:1\nT:Caf\\'e &amp; \\u00c5s\nC:Me\nK:C\n%%begintext\nbad\n%%endtext\nE|\n"
    )
    bad = []
    tunes = read_score(book.encode(), on_bad_tune=lambda number, error: bad.append((number, error.message)))
    assert [(tune.number, tune.title, tune.artist, len(tune.lines[0])) for tune in tunes] == [
        ("1", "One", "Anon", 2),
        ("1.2", "Café & Ås", "Me", 1),
    ]
    assert bad == [("2", "Tune X:2 (Keyless): The music starts before a K: field gives its key.")]


def test_tunes_typed_without_numbers_are_read():
    tunes = read_score(b"T:Quick\nK:C\nCDE\nT:Second part\nFG\n\nT:Slow\nK:C\nAB")
    assert [(tune.number, tune.title, len(tune.lines[0])) for tune in tunes] == [("1", "Quick", 5), ("2", "Slow", 2)]


def test_spaces_pasted_from_a_web_page_change_nothing():
    tune = only_tune(abc("C\xa0D\nw:glow-\xa0ing", "L:\xa01/4\nK:\xa0D"))
    assert (tune.lines[0].midi.tolist(), tune.metadata) == ([61, 62], {"words": "glowing"})


def test_chord_symbols_alone_are_no_melody():
    with pytest.raises(HumdexError, match="no notes") as refusal:
        read_score(abc('"C"z4|"G"z4|'))
    assert refusal.value.code == "no_melody"
