"""The demo's tunes, checked against their own headers by music21's ABC tokenizer rather than by our reader."""

import re
from fractions import Fraction

import pytest
from music21 import abcFormat, key, pitch

from humdex.core.melody.key import estimate_key
from humdex.core.transcription.transcribe import transcribe
from humdex.fixtures.demo import CATALOG, SAMPLE_TITLE, sample_hum, tunes

TEXTS = {
    re.search("^T:(.*)", text, re.M)[1]: text
    for book in sorted(CATALOG.glob("*.abc"))
    for text in book.read_text("utf-8").split("\n\n")[1:]
}
# Semitones above the tonic, for the tunes that do not end on it.
ENDINGS = {
    "The First Noel": 4,
    "Canon in D": 4,
    "Symphony No. 40 (opening)": 7,
    "Symphony No. 5 (opening)": 7,
    "Eine kleine Nachtmusik": 7,
    "Surprise Symphony": 7,
    "Sakura": 7,
    "Mo Li Hua (Jasmine Flower)": 7,
}

every_tune = pytest.mark.parametrize("title", TEXTS)


def header(title, letter):
    return re.search(f"^{letter}:(.*)", TEXTS[title], re.M)[1]


def bar_lengths(title):
    handler = abcFormat.ABCHandler()
    handler.process(TEXTS[title])
    lengths = [Fraction(0)]
    for token in handler.tokens:
        if isinstance(token, abcFormat.ABCBar):
            lengths.append(Fraction(0))
        elif isinstance(token, abcFormat.ABCNote):
            share = token.activeTuplet.tupletMultiplier() if token.activeTuplet else 1
            lengths[-1] += Fraction(token.quarterLength) * share / 4
    return lengths[:-1]


def test_every_tune_is_read_with_its_own_title_and_a_composer():
    assert len(TEXTS) == sum(book.read_text("utf-8").count("\nX:") for book in CATALOG.glob("*.abc")) >= 60
    assert {title: tune.artist for title, tune in tunes().items()} == {title: header(title, "C") for title in TEXTS}


@every_tune
def test_bars_fill_the_metre(title):
    full = Fraction(header(title, "M"))
    first, *middle, last = bar_lengths(title)
    assert middle == [full] * len(middle)
    assert first <= full
    assert last == full or first + last == full


@every_tune
def test_notes_fit_the_key(title):
    written = key.Key(header(title, "K"))
    melody = tunes()[title].lines[0]
    scale = {degree.pitchClass for degree in written.pitches}
    assert sum(midi % 12 in scale for midi in melody.midi) >= 0.8 * len(melody)
    assert (melody.midi[-1] - written.tonic.pitchClass) % 12 == ENDINGS.get(title, 0)
    assert pitch.Pitch("G3").midi <= melody.midi.min() < melody.midi.max() <= pitch.Pitch("C6").midi


def test_key_estimates_agree_with_the_signatures():
    def differs(title):
        written, estimated = key.Key(header(title, "K")), estimate_key(tunes()[title].lines[0])
        return (written.sharps, written.mode == "minor") != (estimated.sharps, estimated.minor)

    assert set(filter(differs, TEXTS)) == set()


def test_the_sample_hums_its_title():
    heard = transcribe(sample_hum()).melody().midi
    assert list(heard + 7) == list(tunes()[SAMPLE_TITLE].lines[0].midi[:15])
