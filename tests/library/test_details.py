"""Ids, titles and metadata: from a CSV, by hand, and out again."""

import io

import pytest

from humdex import HumdexError, Library
from humdex.core.melody.sequence import pack
from tests.library.tunes import abc, best, book, counts, fill, found_ids, ids, midi, write

TABLE = """id,file,title,artist,Genre,url
007,1.mid,Für Élise,Ludwig,Classical,https://example.org/elise
008,2.mid,100% Søren_,=Band,Folk,javascript:alert(1)
009,3.mid,Straße,,FOLK,
"""


@pytest.fixture
def listed(library, music):
    library.index(write(fill(music, 1, 2, 3) / "list.csv", TABLE))
    return library


def refusal(call, *arguments, **options):
    with pytest.raises(HumdexError) as raised:
        call(*arguments, **options)
    return raised.value.code


def test_columns_come_back_with_results_and_only_web_addresses_are_links(listed):
    result = best(listed, 1)
    assert (result.id, result.url) == ("007", "https://example.org/elise")
    assert result.metadata == {"genre": "Classical", "url": "https://example.org/elise"}
    assert best(listed, 2).url is None


def test_text_is_found_whatever_its_case_or_accents(listed):
    listed.add(abc(4, title="Ночь", header="T:Nuit d'été\nW:over the water\n").encode(), "a.abc", id="n")
    wanted = {
        "FUR elise": ["007"],
        "ludwig classical": ["007"],
        "soren": ["008"],
        "%": ["008"],
        "_": ["008"],
        "strasse": ["009"],
        "fólk": ["008", "009"],
        "НОЧЬ": ["n"],
        "d’ete": ["n"],
        "water": ["n"],
        "' OR 1=1 --": [],
        "\0": [],
    }
    assert {text: [song.id for song in listed.songs(text).songs] for text in wanted} == wanted


def test_pages_are_in_title_order(listed):
    page = listed.songs(limit=1, offset=1)
    assert ([song.id for song in page.songs], page.total) == (["007"], 3)
    assert listed.songs(offset=3).songs == listed.songs(limit=0).songs == []


def test_metadata_filters_a_search(listed):
    assert best(listed, 2, where={"Genre": "fólk"}).id == "008"
    assert set(found_ids(listed, 1, where={"genre": "folk"})) <= {"008", "009"}
    assert found_ids(listed, 1, where={"genre": "folk", "artist": "Ludwig"}) == []
    listed.edit("007", metadata={"genre": "Folk"})
    assert best(listed, 1, where={"genre": "folk"}).id == "007"
    assert found_ids(listed, 1, where={"genre": "classical"}) == []


def test_an_edit_changes_only_what_it_gives(listed):
    assert listed.edit("007", artist="").metadata["genre"] == "Classical"
    song = listed.edit("007", title="Bagatelle", metadata={"Opus": "59"})
    assert (song.title, song.artist, song.metadata, song.url) == ("Bagatelle", "", {"opus": "59"}, None)
    assert listed.edit("007", title="").title == "Für Élise"


def test_bad_changes_are_refused_and_change_nothing(listed):
    before = listed.songs()
    assert refusal(listed.edit, "nope", title="A") == refusal(listed.remove, ["007", "nope"]) == "not_found"
    assert refusal(listed.edit, "007", metadata={"id": "1"}) == "invalid"
    assert refusal(listed.edit, "007", title="a" * 30_000) == "too_large"
    assert refusal(listed.add, midi(4), "4.mid", id="007") == "id_taken"
    assert refusal(listed.add, midi(4), "4.mid", id="a\nb") == "invalid"
    assert refusal(listed.add, (abc(4) + "X:5\nK:C\n").encode(), "half.abc") == "no_melody"
    assert listed.songs() == before


def test_bad_rows_are_reported_by_number_and_the_rest_is_indexed(library, music):
    rows = ["id,file,title", "a,1.mid,A", "a,2.mid,Twice", "b,gone.mid,B", ",,No file", "c,3.mid,Hi, you", "d,2.mid,D"]
    report = library.index(write(fill(music, 1, 2, 3) / "list.csv", "\n".join(rows)))
    failures = {failure.error["message"].split(":")[0]: failure.error["code"] for failure in report.failed}
    assert failures == {"Row 3": "id_taken", "Row 4": "not_found", "Row 5": "bad_row", "Row 6": "bad_row"}
    assert ids(library) == {"A": "a", "D": "d"}


def test_the_tune_column_picks_from_a_book(library, music):
    write(music / "book.abc", book(11, 12, 13))
    report = library.index(
        write(music / "list.csv", "id,file,tune\na,book.abc,2.0\nb,book.abc,tune 13\nc,book.abc,9\n")
    )
    assert ids(library) == {"Tune 12": "a", "Tune 13": "b"}
    assert [failure.error["message"] for failure in report.failed] == [
        "Row 4: No tune in the file has the number or title '9'."
    ]


def test_an_id_and_a_title_given_to_a_book_reach_its_tunes(library, music):
    table = write(music / "list.csv", "id,file,title\nb,book.abc,Reels\n")
    write(music / "book.abc", book(11))
    library.index(table)
    write(music / "book.abc", book(11, 12))
    library.index(table)
    assert ids(library) == {"Tune 11": "b", "Tune 12": "b-2"}
    write(music / "book.abc", book(13, 12, 11))
    assert library.index(table).added == 1
    assert ids(library).items() > {"Tune 11": "b", "Tune 12": "b-2"}.items()
    uploaded = library.add(book(21, 22).encode(), "book.abc", id="u", title="Jigs")
    assert [(song.id, song.metadata["book"]) for song in uploaded] == [("u", "Jigs"), ("u-2", "Jigs")]


def test_an_export_imports_back_here_and_elsewhere(listed, music, tmp_path):
    listed.index(write(music / "book.abc", abc(4, number=1) + abc(5, number=1)))
    listed.edit("009", title='"Quoted", and\ntwo lines')
    out = io.StringIO()
    listed.export(out)
    exported = write(tmp_path / "elsewhere" / "all.csv", out.getvalue())
    assert counts(listed.index(exported)) == {"unchanged": 5}
    with Library(tmp_path / "second", create=True) as second:
        assert counts(second.index(exported)) == {"added": 5}
        assert second.songs() == listed.songs()


def test_an_exported_upload_can_be_edited_in_the_csv(library, music):
    library.add(midi(1), "1.mid", id="up", title="Old")
    out = io.StringIO()
    library.export(out)
    assert counts(library.index(write(music / "all.csv", out.getvalue().replace("Old", "New")))) == {"updated": 1}
    assert ids(library) == {"New": "up"}


def test_lines_are_listed_by_song(listed):
    lines = {song_id: [line.sequence for line in each] for song_id, each in listed.lines().items()}
    assert lines == {song_id: [pack(listed.melody(song_id))] for song_id in ("007", "008", "009")}


def test_similar_songs_put_a_copy_first_and_follow_changes(listed):
    assert {song.id for song in listed.similar("007")} == {"008", "009"}
    listed.add(midi(1), "copy.mid", id="copy")
    assert [(song.id, song.score) for song in listed.similar("007", top=1)] == [("copy", pytest.approx(1, abs=0.01))]
