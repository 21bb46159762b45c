"""Running `index` again, with and without `--prune`."""

import os
import shutil

import pytest

from humdex import HumdexError
from humdex.indexer import analysis
from humdex.indexer.ingest import ledger, run
from tests.library.tunes import abc, best, book, counts, fill, found_ids, ids, midi, tune, write


def test_unchanged_files_are_not_analysed_again(library, music, analysed):
    library.index(fill(music, 1, 2))
    revision = library.check().revision
    assert counts(library.index([music, music / "1.mid"])) == {"unchanged": 2}
    assert library.check().revision == revision
    (music / "1.mid").touch()
    assert counts(library.index(music)) == {"unchanged": 2}
    assert sorted(analysed) == ["1.mid", "2.mid"]


def test_a_changed_file_keeps_its_id(library, music):
    library.index(fill(music, 1, 2))
    before = ids(library)
    write(music / "1.mid", midi(3))
    assert counts(library.index(music)) == {"updated": 1, "unchanged": 1}
    assert ids(library) == before
    assert best(library, 3).id == before["1"]
    assert library.melody(before["1"]).midi.tolist() == tune(3).midi.tolist()
    assert library.check().ok


def test_a_change_is_seen_even_with_the_size_and_time_put_back(library, music):
    path = write(music / "a.abc", abc(1))
    status = path.stat()
    library.index(music)
    write(path, abc(2))
    os.utime(path, ns=(status.st_atime_ns, status.st_mtime_ns))
    assert path.stat().st_size == status.st_size
    assert counts(library.index(music)) == {"updated": 1}


def test_a_new_reader_analyses_its_files_again(library, music, monkeypatch):
    library.index(fill(music, 1))
    before = ids(library)
    monkeypatch.setattr(analysis, "SCORE_STAGES", '{"scores": 999}')
    for module in (ledger, run):
        monkeypatch.setattr(module, "CURRENT_STAGES", ('{"scores": 999}',))
    assert counts(library.index(music)) == {"updated": 1}
    assert counts(library.index(music)) == {"unchanged": 1}
    assert ids(library) == before


def test_a_changed_row_updates_its_song_without_analysis(library, music, analysed):
    table = write(fill(music, 1, 2, 3) / "list.csv", "id,file,title,mood\na,1.mid,A,sad\nb,2.mid,B,\nc,3.mid,C,\n")
    library.index(table)
    analysed.clear()
    write(table, "id,file,title,mood\nrenamed,3.mid,C,\nb,2.mid,B,\na,1.mid,New,\n")
    assert counts(library.index(table)) == {"updated": 2, "unchanged": 1}
    assert (ids(library), library.song("a").metadata) == ({"New": "a", "B": "b", "C": "renamed"}, {})
    assert analysed == []


def test_a_given_id_follows_its_row_to_another_file(library, music):
    library.index(write(fill(music, 1, 2) / "list.csv", "id,file\na,1.mid\nb,2.mid\n"))
    assert counts(library.index(write(music / "list.csv", "id,file\na,2.mid\nb,1.mid\n"))) == {"updated": 2}
    assert [best(library, seed).id for seed in (1, 2)] == ["b", "a"]


def test_a_folder_and_its_csv_mean_the_same_songs(library, music):
    library.index(fill(music, 1, 2))
    assert counts(library.index(write(music / "list.csv", "id,file,title\na,1.mid,A\n"))) == {"updated": 1}
    assert counts(library.index(music)) == {"unchanged": 2, "skipped": 1}
    assert best(library, 1).title == "A"


def test_a_moved_folder_makes_no_duplicates(library, music, tmp_path, analysed):
    write(music / "twin.mid", midi(1))
    write(music / "book.abc", book(3, 4))
    library.index(fill(music, 1, 2))
    before = ids(library)
    analysed.clear()
    assert counts(library.index(music.rename(tmp_path / "moved"), prune=True)) == {"unchanged": 5}
    assert (ids(library), analysed) == (before, [])


def test_a_copied_folder_holds_new_songs(library, music, tmp_path):
    library.index(fill(music, 1))
    assert counts(library.index(shutil.copytree(music, tmp_path / "copy"))) == {"added": 1}


def test_tunes_keep_their_ids_while_their_book_is_edited(library, music):
    library.index(write(music / "book.abc", book(11, 12, 13)))
    before = ids(library)
    assert counts(library.index(write(music / "book.abc", book(13, 11, 12)))) == {"unchanged": 3}
    edited = abc(14, 1) + abc(12, 2, title="Renamed") + abc(21, 3, title="Tune 11") + abc(13, 4)
    assert counts(library.index(write(music / "book.abc", edited))) == {"added": 1, "updated": 2, "unchanged": 1}
    assert [best(library, seed).id for seed in (21, 12, 13)] == [before[f"Tune {n}"] for n in (11, 12, 13)]


def test_a_tune_whose_title_and_notes_both_change_is_a_new_song(library, music):
    library.index(write(music / "book.abc", book(11, 12)))
    assert counts(library.index(write(music / "book.abc", book(11, 13)))) == {"added": 1, "unchanged": 1}
    assert set(ids(library)) == {"Tune 11", "Tune 12", "Tune 13"}


def test_edits_survive_changes_to_the_row_and_the_file(library, music):
    table = write(fill(music, 1) / "list.csv", "id,file,title,artist,mood\na,1.mid,Old,Old,sad\n")
    library.index(table)
    library.edit("a", title="By hand", metadata={})
    write(music / "1.mid", midi(2))
    library.index(write(table, "id,file,title,artist,mood\na,1.mid,New,New,glad\n"))
    song = best(library, 2)
    assert (song.title, song.artist, song.metadata) == ("By hand", "New", {})


def test_removals_survive_until_they_are_restored(library, music, tmp_path):
    write(music / "book.abc", book(11, 12))
    library.index(fill(music, 1))
    before = ids(library)
    library.remove([before["1"], before["Tune 12"]])
    moved = music.rename(tmp_path / "moved")
    assert counts(library.index(moved, prune=True)) == {"unchanged": 1, "skipped": 2}
    write(moved / "book.abc", book(12, 11))
    write(moved / "1.mid", midi(2))
    assert library.index(moved).kept_out == 2
    assert found_ids(library, 12) == [before["Tune 11"]]
    assert counts(library.index(moved, restore=True)) == {"added": 2, "unchanged": 1}
    assert ids(library) == before


def test_a_removal_during_a_run_holds(library, music):
    table = write(fill(music, 1) / "list.csv", "id,file\na,1.mid\n")
    library.index(table)
    write(music / "1.mid", midi(2))
    report = library.index(table, progress=lambda stage, *_: stage == run.STAGE and library.remove("a"))
    assert (counts(report), len(library)) == ({"skipped": 1}, 0)


def test_songs_stay_when_their_files_go_or_break(library, music):
    library.index(fill(music, 1, 2, 3))
    (music / "1.mid").unlink()
    write(music / "2.mid", b"MThd")
    assert counts(library.index(music)) == {"unchanged": 1, "failed": 1}
    assert [best(library, seed).title for seed in (1, 2)] == ["1", "2"]


def test_prune_touches_only_the_paths_given(library, music, tmp_path):
    neighbour = fill(tmp_path / "music2", 4)
    write(music / "book.abc", book(11, 12))
    library.index([fill(music, 1, 2, 3), neighbour])
    library.add(midi(5), "upload.mid")
    shutil.rmtree(neighbour)
    (music / "1.mid").unlink()
    write(music / "2.mid", b"MThd")
    write(music / "book.abc", book(11))
    fill(music, 6)
    before, revision = ids(library), library.check().revision

    rehearsal = library.index(music, prune=True, dry_run=True)
    assert (ids(library), library.check().revision) == (before, revision)
    assert library.index(music, prune=True) == rehearsal
    assert {song.title for song in rehearsal.pruned} == {"1", "Tune 12"}
    assert set(ids(library)) == {"2", "3", "4", "6", "Tune 11", "upload"}
    assert library.index(fill(music, 1)).added == 1  # unlike a song removed by hand


def test_prune_by_a_csv_removes_the_rows_that_left_it(library, music):
    table = write(fill(music, 1, 2, 3) / "list.csv", "id,file\na,1.mid\nb,2.mid\n")
    library.index([table, music / "3.mid"])
    assert library.index(write(table, "id,file\na,1.mid\nb,2.mid,oops\n"), prune=True).pruned == []
    assert [song.id for song in library.index(write(table, "id,file\na,1.mid\n"), prune=True).pruned] == ["b"]
    assert set(ids(library)) == {"1", "3"}


def test_prune_refuses_a_missing_or_empty_path(library, music):
    table = write(fill(music, 1) / "list.csv", "file\n1.mid\n")
    library.index(table)
    (music / "1.mid").unlink()
    for path in (music, music / "unplugged", write(table, "file\n")):
        with pytest.raises(HumdexError) as refusal:
            library.index(path, prune=True)
        assert refusal.value.code == "prune_refused"
    assert len(library) == 1
