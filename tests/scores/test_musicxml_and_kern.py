import pytest

from humdex.core.errors import HumdexError
from tests.scores.builders import letters, only_tune, pitches


def note(step, duration=1, before="", after=""):
    pitch = f"<pitch><step>{step}</step><octave>4</octave></pitch>"
    return f"<note>{before}{pitch}<duration>{duration}</duration>{after}</note>"


def partwise(*measures):
    body = "".join(f'<measure number="{number}">{measure}</measure>' for number, measure in enumerate(measures, 1))
    return f'<score-partwise><part id="P">{body}</part></score-partwise>'.encode()


def direction(content):
    return f"<direction><direction-type>{content}</direction-type></direction>"


def kern(*lines):
    return "\n".join(lines).encode()


def test_chords_sound_together_and_cues_are_silent():
    score = partwise(note("C") + note("E", before="<chord/>") + note("B", before="<cue/>") + note("F"))
    assert [(heard.midi, heard.onset_s) for heard in only_tune(score).lines[0].notes()] == [(64, 0), (65, 1)]


def test_a_second_voice_does_not_lengthen_the_bar():
    second = "<backup><duration>4</duration></backup>" + note("C", 4, after="<voice>2</voice>")
    tune = only_tune(partwise("".join(map(note, "GABA")) + second, note("G")))
    assert (tune.lines[0].midi.tolist(), tune.bars[1].onset_s) == ([67, 69, 71, 69, 67], 2)


def test_a_transposing_instrument_sounds_at_concert_pitch():
    clarinet = "<attributes><transpose><chromatic>-2</chromatic></transpose></attributes>"
    assert pitches(partwise(clarinet + note("D"))) == [60]


def test_dal_segno_al_coda():
    measures = (
        note("C"),
        direction("<segno/>") + note("D") + direction("<coda/>"),
        note("E") + '<sound dalsegno="1"/>',
        direction("<coda/>") + note("F"),
    )
    assert letters(partwise(*measures)) == "CDEDF"


def test_a_metronome_mark_sets_the_tempo():
    mark = "<metronome><beat-unit>quarter</beat-unit><beat-unit-dot/><per-minute>c. 40</per-minute></metronome>"
    assert only_tune(partwise(direction(mark) + note("C"))).lines[0].offset_s[0] == pytest.approx(1)


@pytest.mark.parametrize("blank", ["Untitled score", "[Title]", "bwv265.mxl"])
def test_what_a_program_writes_for_no_title_is_no_title(blank):
    heading = f"<score-partwise><movement-title>{blank}</movement-title>".encode()
    assert only_tune(partwise(note("C")).replace(b"<score-partwise>", heading)).title == ""


def test_a_timewise_score():
    measures = "".join(f'<measure number="1"><part id="P">{note(step)}</part></measure>' for step in "CDE")
    assert letters(f"<score-timewise>{measures}</score-timewise>".encode()) == "CDE"


def test_kern_repeat_signs_are_played():
    assert letters(kern("**kern", "4c", "=1!|:", "4d", "=2:|!|:", "4e", "==:|!", "*-")) == "CDDEE"


def test_kern_octaves_accidentals_and_lengths():
    line = only_tune(kern("**kern", "*MM60", "0CC", "4..B-", "3%2ccc##", "4c 4e", "*-")).lines[0]
    assert (line.midi.tolist(), line.step_s) == ([36, 58, 86, 64], pytest.approx([8, 1.75, 8 / 3, 1]))


def test_kern_spines_split_and_join_and_other_kinds_are_ignored():
    rows = ("**kern\t**dynam", "4g\tf", "*^\t*", "4a\t2C\t.", "4b\t.\tff", "*v\t*v\t*", "4cc\t.", "*-\t*-")
    assert only_tune(kern(*rows)).lines[0].onset_s.tolist() == [0, 0.5, 1, 1.5]
    assert letters(kern(*rows)) == "GABC"


def test_kern_with_a_missing_column_names_its_line():
    with pytest.raises(HumdexError, match="Line 3: Expected 2 tab-separated spines"):
        only_tune(kern("**kern\t**kern", "4c\t4e", "4d"))
