"""Folders as people have them."""

import os
import shutil

import pytest

from humdex import HumdexError, Melody
from humdex.core.scores.read import MAX_SCORE_BYTES
from humdex.core.synthesis.hum import hum_wav
from humdex.core.synthesis.midi import midi_bytes
from humdex.fixtures.scores import FOLDER
from tests.library.tunes import abc, best, book, counts, fill, ids, midi, passage, tune, write


def codes(report):
    return {os.path.split(failure.file)[1]: failure.error["code"] for failure in report.failed}


def test_a_mixed_folder_is_indexed_and_the_rest_is_counted(library, music):
    write(music / "Колыбельная.MID", midi(1))
    write(music / "deep" / "er" / "茉莉花.Midi", midi(2))
    write(music / "Book.ABC", book(3, 4))
    shutil.copy(FOLDER / "lantern.musicxml", music / "lantern.XML")
    for name in ("cover.jpg", "notes.txt", "._1.mid", "playlist.xml"):
        write(music / name, "<playlist/>")
    assert counts(library.index(music)) == {"added": 5, "skipped": 4}
    assert [best(library, seed).title for seed in (1, 2, 3, 4)] == ["Колыбельная", "茉莉花", "Tune 3", "Tune 4"]
    assert library.check().ok


def test_bad_files_fail_alone_and_say_why(library, music):
    fill(music, 1)
    write(music / "damaged.mid", b"MThd" + bytes(range(40)))
    write(music / "empty.abc", "")
    write(music / "words.wav", "These are no sounds.")
    (music / "dangling.mid").symlink_to("nowhere")
    (music / "circle").symlink_to(music)
    os.mkfifo(music / "pipe.mid")
    os.truncate(write(music / "huge.mid", b""), MAX_SCORE_BYTES + 1)
    report = library.index([music, music / "missing.mid"])
    failed = codes(report)
    assert failed.pop("damaged.mid")
    assert failed == {
        "empty.abc": "empty",
        "words.wav": "undecodable",
        "dangling.mid": "not_found",
        "missing.mid": "not_found",
        "pipe.mid": "unreadable",
        "huge.mid": "too_large",
    }
    assert report.added == len(library) == 1


def test_a_bad_tune_does_not_spoil_its_book_and_is_reported_every_time(library, music):
    write(music / "book.abc", abc(1) + "X:2\nT:Blank\nK:C\n\n" + abc(3))
    assert counts(library.index(music)) == {"added": 2, "failed": 1}
    again = library.index(music)
    assert counts(again) == {"unchanged": 2, "failed": 1}
    assert "X:2" in again.failed[0].error["message"]


def test_a_name_that_is_not_text_is_indexed_once(library, music):
    write(music / os.fsdecode(b"caf\xe9.mid"), midi(1))
    assert counts(library.index(music)) == {"added": 1}
    assert counts(library.index(music)) == {"unchanged": 1}
    assert best(library, 1).title == "caf\ufffd"


def test_a_tune_is_found_in_minims_and_in_semiquavers(library, music):
    fill(music, *range(10, 30))
    write(music / "book.abc", abc(1, unit="1/2", header="Q:1/4=120\n") + abc(2, unit="1/32", header="Q:1/4=120\n"))
    library.index(music)
    assert [best(library, seed).title for seed in (1, 2)] == ["Tune 1", "Tune 2"]


def test_results_give_the_time_and_from_notation_the_bar(library, music):
    bars = "C2 E2 G2 E2|D2 F2 A4|c B A G F2 E2|D6 G2|e2 c2 A G E2|F D B,2 C4|G, A, C E d2 B2|c8|]"
    library.index([write(music / "air.abc", f"X:1\nT:Air\nM:4/4\nL:1/8\nQ:1/4=120\nK:C\n{bars}"), fill(music, 1)])
    result = library.search(library.melody(ids(library)["Air"]).between(4.1, 13.9)).results[0]
    assert result.title == "Air"
    assert result.bar == 1 + round(result.start_s, 1) // 2 > 1  # a bar lasts 2 s
    assert best(library, 1).bar is None


def test_titles_come_from_the_csv_then_the_file_then_its_name(library, music):
    write(music / "a.abc", abc(1, header="C:Its Composer\n"))
    write(music / "b.abc", abc(2, header="C:Its Composer\n"))
    write(music / "By Name.mid", midi(3))
    table = "id,file,title,artist\na,a.abc,Listed,A Band\nb,b.abc,,\nc,By Name.mid,,\n"
    library.index(write(music / "list.csv", table))
    named = [(song.title, song.artist) for song in map(library.song, "abc")]
    assert named == [("Listed", "A Band"), ("Tune 2", "Its Composer"), ("By Name", "")]
    assert library.song("a").metadata == {"composer": "Its Composer"}


def test_copies_share_a_result_and_variants_stay_apart(library, music):
    original = tune(1)
    write(music / "original.mid", midi(1))
    write(music / "same.mid", midi(1))
    write(music / "slow.mid", midi_bytes(Melody(original.midi + 5, original.onset_s * 2, original.offset_s * 2)))
    varied = original.midi.copy()
    varied[15] += 2
    write(music / "variant.mid", midi_bytes(Melody(varied, original.onset_s, original.offset_s)))
    assert library.index(music).added == 4

    def groups():
        return [{song.title for song in (each, *each.also)} for each in library.search(passage(1)).results]

    assert groups() == [{"original", "same", "slow"}, {"variant"}]
    library.reindex()
    library.remove(ids(library)["original"])  # the copy whose windows are in the index
    assert groups() == [{"same", "slow"}, {"variant"}]


def test_repeated_verses_cost_no_index_space(library):
    def windows(verses):
        library.remove(ids(library).values())
        head, notes = abc(1).removesuffix("|]\n\n").rsplit("\n", 1)
        library.add(f"{head}\n{notes * verses}".encode(), "song.abc")
        library.reindex()
        return library.view().generation.segment.window_count

    assert windows(8) == windows(2)


def test_a_sung_recording_becomes_a_song(library, music):
    fill(music, *range(10, 20))
    write(music / "My idea.wav", hum_wav(tune(1), seed=1))
    assert counts(library.index(music)) == {"added": 11}
    (taught,) = library.add(hum_wav(tune(2), seed=1), "", title="Sung to the page")
    assert library.search(hum_wav(passage(1), seed=2)).results[0].title == "My idea"
    assert library.search(hum_wav(passage(2), seed=2)).results[0].id == taught.id


def test_a_recording_of_one_note_is_no_song(library):
    with pytest.raises(HumdexError) as refusal:
        library.add(hum_wav(tune(1)[:1]), "drone.wav")
    assert refusal.value.code == "no_melody"
    assert len(library) == 0
