import pytest

from humdex.core.errors import HumdexError
from tests.scores.builders import CHORUS, VERSE, in_turn, karaoke, meta, midi, only_tune, pitches, played, riff, tempo

NOTES = played(in_turn(VERSE))


def test_tempo_changes_in_another_track_time_the_notes():
    line = only_tune(midi(tempo(1) + tempo(0.25, beat=2), NOTES)).lines[0]
    assert line.onset_s[:5] == pytest.approx([0, 1, 2, 2.25, 2.5])


def test_timecode_ticks_ignore_the_tempo():
    data = midi(tempo(3) + NOTES, division=(256 - 24) << 8 | 8)  # 192 ticks a second
    assert only_tune(data).lines[0].step_s == pytest.approx([0.5] * len(VERSE))


def test_a_riff_wrapper_is_taken_off():
    assert pitches(riff(midi(NOTES))) == VERSE


@pytest.mark.parametrize("wrap", [bytes, riff])
@pytest.mark.parametrize("missing", range(1, 25))
def test_missing_last_bytes_lose_only_their_notes(wrap, missing):
    found = pitches(wrap(midi(tempo(0.5), NOTES))[:-missing])
    assert found == VERSE[: len(found)]
    assert len(found) >= len(VERSE) - missing // 4


def test_a_short_first_track_does_not_lose_the_second():
    assert pitches(midi(meta(3, b"A long enough name"), NOTES).replace(b"\xff\x2f\x00MTrk", b"MTrk")) == VERSE


def test_half_a_file_is_refused():
    with pytest.raises(HumdexError, match="cut short"):
        only_tune(midi(NOTES)[:80])


def test_drums_alone_are_no_melody():
    with pytest.raises(HumdexError, match="no pitched notes"):
        only_tune(midi(played(in_turn(VERSE), channel=9)))


@pytest.mark.parametrize("kind", [1, 5])
def test_karaoke_words_choose_the_line(kind):
    tune = only_tune(karaoke(kind=kind))
    assert tune.lines[0].midi.tolist() == VERSE
    assert tune.metadata == {"words": "Paper boats go sailing down under every bridge in little town"}


def test_words_given_twice_are_kept_once():
    words = [event for beat, word in enumerate("abcdefgh") for event in meta(5, f"{word}o ".encode(), beat) * 2]
    assert only_tune(midi(words + NOTES)).metadata == {"words": "ao bo co do eo fo go ho"}


def test_without_its_words_the_karaoke_file_would_give_the_descant():
    assert pitches(karaoke(kind=6))[:16] == CHORUS


@pytest.mark.parametrize(
    ("title", "artist", "encoding"),
    [("Bateaux légers", "Zoë", "cp1252"), ("Бумажные кораблики", "Пример", "cp1251"), ("紙の舟", "さくら", "cp932")],
)
def test_karaoke_headings_in_old_encodings(title, artist, encoding):
    tune = only_tune(karaoke(title, artist, encoding))
    assert (tune.title, tune.artist) == (title, artist)


@pytest.mark.parametrize(
    ("name", "title"), [("Ποτάμι\0", "Ποτάμι"), ("untitled", ""), ("Track 1", ""), ("Acoustic Grand Piano", "")]
)
def test_the_first_track_names_the_song_unless_its_name_is_a_default(name, title):
    assert only_tune(midi(meta(3, name.encode()) + NOTES)).title == title


def test_one_player_among_several_does_not_name_the_song():
    assert only_tune(midi(meta(3, b"Oboe") + NOTES, played(in_turn(CHORUS), 1))).title == ""
