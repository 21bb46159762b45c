import pytest
from hypothesis import given
from hypothesis import strategies as st

from humdex.core.errors import HumdexError
from humdex.core.lyrics.language import check_english
from humdex.core.lyrics.matcher import shipped_matcher
from humdex.core.lyrics.pronunciation import PRIMARY
from humdex.core.lyrics.text import read_stanzas


def words_of(text):
    return [word for stanza in read_stanzas(text) for word in stanza]


def divided(text):
    """With stressed syllables in capitals."""

    def syllable(word, sound):
        return word.key[sound.letters].upper() if sound.stress == PRIMARY else word.key[sound.letters]

    return " ".join("-".join(syllable(word, sound) for sound in word.sounds) for word in words_of(text))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("beautiful tonight remember", "BEAU-ti-ful to-NIGHT re-MEM-ber"),
        ("lonely everything little danced wanted", "LONE-ly EVE-ry-thing LIT-tle DANCED WAN-ted"),
        ("being quiet rhythm couldn’t player", "BE-ing QUI-et RHY-thm COULD-n't PLAY-er"),
        ("runnin' looove o'er Café", "RUN-nin' LOOOVE O'ER ca-FE"),
        ("brillig unfrabjous glorpation", "BRIL-lig un-FRAB-jous glor-PA-tion"),
        ("hap-py merry-go-round", "HAP-py MER-ry GO ROUND"),
        ("“Stop!”—she said…(go)", "STOP SHE SAID GO"),
        ("[Verse 1]\n[Am]Go [G7]home (x2)\nChorus:\n2. Stay", "GO HOME STAY"),
        ("sum\u00admer", "SUM-mer"),
    ],
)
def test_words_are_divided_and_stressed(text, expected):
    assert divided(text) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("you & 21", "you and twenty one"),
        ("in 1999", "in nineteen ninety nine"),
        ("10,000 or 305", "ten thousand or three hundred five"),
        ("007", "zero zero seven"),
        ("the 1st, 22nd, 4th and 20th", "the first twenty second fourth and twentieth"),
    ],
)
def test_numbers_are_spelled(text, expected):
    assert " ".join(word.text for word in words_of(text)) == expected


def test_blank_lines_part_stanzas():
    stanzas = read_stanzas("\r\none\r\ntwo\r\n \r\n\r\n[Chorus]\r\nthree\r\n")
    assert [[(word.text, word.line) for word in stanza] for stanza in stanzas] == [
        [("one", 0), ("two", 1)],
        [("three", 2)],
    ]


@given(st.text() | st.text("aeioulnstyqhmdw'- 019"))
def test_any_word_is_made_up_of_its_syllables(text):
    for word in words_of(text):
        parts = [word.text[sound.letters] for sound in word.sounds]
        assert all(parts)
        assert "".join(parts) == word.text


@pytest.mark.parametrize(
    "text",
    [
        "Au clair de la lune, mon ami Pierrot, prête-moi ta plume",
        "Stille Nacht, heilige Nacht, alles schläft, einsam wacht",
        "De la sierra morena, cielito lindo, vienen bajando",
        "Sul mare luccica l'astro d'argento, placida è l'onda",
        "Во поле берёза стояла",
        "一闪一闪亮晶晶",
    ],
)
def test_other_languages_are_refused(text):
    with pytest.raises(HumdexError, match="English") as refusal:
        check_english(words_of(text), shipped_matcher().vocabulary)
    assert refusal.value.code == "not_english"


@pytest.mark.parametrize(
    "text",
    [
        "la la la, na na hey",
        "'Twas brillig, and the slithy toves did gyre and gimble in the wabe",
        "Oh Shenandoah, Siobhan, Guadalupe is calling",
        "Hallelujah",
        "She said c'est la vie and walked away",
    ],
)
def test_names_and_nonsense_pass_for_english(text):
    assert check_english(words_of(text), shipped_matcher().vocabulary) is None


@pytest.mark.parametrize(
    ("text", "emotion"),
    [
        ("we laugh and dance all day", "happy"),
        ("they fight in rage and fear", "tense"),
        ("i weep alone in sorrow", "sad"),
        ("sleep in peace", "calm"),
        ("kiss me my darling", "tender"),
        ("i am not happy", "sad"),
        ("the table by the door", None),
    ],
)
def test_the_lexicon_labels_emotion(text, emotion):
    assert shipped_matcher().lexicon.label(text.split()) == emotion
