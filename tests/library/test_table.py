"""CSV files, apart from any library."""

import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from humdex import HumdexError
from humdex.indexer.details import clean
from humdex.indexer.table import beside, read_table, write_table
from tests.library.tunes import write

CLEAN = 'id,file,title\n007,a.mid,"Für Elise, à côté"\n010,b.mid,Señora Müller\n'
ROWS = [
    {"id": "007", "file": "a.mid", "title": "Für Elise, à côté"},
    {"id": "010", "file": "b.mid", "title": "Señora Müller"},
]


def delimited(delimiter):
    return "".join(delimiter.join(cells) + "\r\n" for cells in (ROWS[0], *(row.values() for row in ROWS)))


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        delimited(";"),
        delimited("\t"),
        "sep=;\n" + delimited(";"),
        CLEAN.encode("utf-8-sig"),
        CLEAN.encode("cp1252"),
        delimited("\t").encode("utf-16"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace("id,file,title", " ID , File ,TITLE"),
        CLEAN.replace("\n", "\n\n,,\n"),
        CLEAN.replace("\n", ",,\n"),
        CLEAN.replace(".mid,", ".mid, "),
        "My songs, by file\n\n" + CLEAN,
        "My songs;;\n;;\n" + delimited(";"),
        CLEAN + "id,file,title\n",
        CLEAN.replace("Müller", "Müller\0"),
    ],
)
def test_as_saved_or_typed_it_reads_like_a_clean_one(tmp_path, content):
    rows = read_table(write(tmp_path / "list.csv", content))
    assert [(row.cells, row.fault) for row in rows] == [(cells, None) for cells in ROWS]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "No header row names the column file"),
        ("path,title\na.mid,A\n", "No header row names the column file"),
        ("file,title,Title\na.mid,A,B\n", "two columns named 'title'"),
        (b"PK\x03\x04" + bytes(100), "Save it as CSV"),
        ("x" * 200_000, "No header row"),
    ],
    ids=range(5),
)
def test_an_unusable_table_names_the_cause(tmp_path, content, cause):
    with pytest.raises(HumdexError, match=cause):
        read_table(write(tmp_path / "list.csv", content))


def test_rows_are_numbered_as_a_spreadsheet_shows_them(tmp_path):
    text = 'Songs\nfile,title\n\na,"Two\nlines"\nb,Hello, Dolly\nc,"Hi" there\nd,Fine\ne,"Never closed\n'
    rows = read_table(write(tmp_path / "list.csv", text))
    assert [(row.number, bool(row.fault)) for row in rows] == [(4, False), (5, True), (6, True), (7, False), (8, True)]


def test_paths_from_other_systems_work(tmp_path):
    path = write(tmp_path / "reels" / "cafe\u0301.abc", "")
    assert beside(tmp_path / "list.csv", "reels\\caf\xe9.abc").samefile(path)


@pytest.mark.parametrize("formula", ["=1+1", "+1", "-1", "@SUM(A1)"])
def test_no_written_cell_is_a_formula(formula):
    out = io.StringIO()
    write_table([{"file": formula}], ["file"], out)
    assert out.getvalue().splitlines() == ["file", f"'{formula}"]


@given(st.lists(st.text("ab=+-@'\",;\t\n é漢").map(clean).filter(bool), min_size=1, max_size=5))
def test_what_is_written_reads_back(tmp_path_factory, titles):
    rows = [{"file": "a.mid", "title": title} for title in titles]
    out = io.StringIO()
    write_table(rows, ["file"], out)
    path = write(tmp_path_factory.getbasetemp() / "round-trip.csv", out.getvalue().encode("utf-8-sig"))
    assert [row.cells for row in read_table(path)] == rows


@given(st.binary(max_size=40), st.integers(0, len(CLEAN)))
def test_damage_gives_rows_or_a_named_error(tmp_path_factory, junk, at):
    path = write(tmp_path_factory.getbasetemp() / "damaged.csv", CLEAN.encode()[:at] + junk + CLEAN.encode()[at:])
    try:
        assert all(row.number > 1 for row in read_table(path))
    except HumdexError as error:
        assert error.code == "bad_csv"
