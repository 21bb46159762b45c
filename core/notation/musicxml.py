"""One part of MusicXML 4.0. Written directly, so that an hour's notes take little time and memory."""

from xml.etree.ElementTree import Element, SubElement, indent, tostring

import numpy as np

from humdex.core.arrays import Ints
from humdex.core.melody.key import Key, Spelling
from humdex.core.notation.bars import VALUES, Symbol, beam_groups, write_bars
from humdex.core.notation.metre import QUARTER, SIXTEENTH, TRIPLET_EIGHTH
from humdex.core.notation.rhythm import Rhythm

ACCIDENTALS = {-1: "flat", 0: "natural", 1: "sharp", 2: "double-sharp"}
# By the pitch on the middle line: the sign, its line, and the octaves that the staff is moved by.
CLEFS = {38: ("F", 4, -1), 50: ("F", 4, 0), 69: ("G", 2, 0), 83: ("G", 2, 1), 95: ("G", 2, 2)}


def musicxml_bytes(midi: Ints, rhythm: Rhythm, key: Key, title: str) -> bytes:
    score = Element("score-partwise", version="4.0")
    _add(score, "work", work_title="".join(filter(str.isprintable, title)))
    _add(SubElement(score, "part-list"), "score-part", part_name="").set("id", "P1")
    part = SubElement(score, "part", id="P1")
    bars = write_bars(midi, rhythm)
    for number, bar in enumerate(bars, start=0 if bars[0][0].start else 1):
        measure = SubElement(part, "measure", {"number": str(number)} | ({} if number else {"implicit": "yes"}))
        if bar is bars[0]:
            _add_signatures(measure, midi, rhythm, key)
            _add_tempo(measure, rhythm)
        _add_bar(measure, bar, rhythm, key)
    _add(measure, "barline", bar_style="light-heavy")
    indent(score)
    return tostring(score, "utf-8", xml_declaration=True)


def _add(parent: Element, tag: str, **children: object) -> Element:
    element = SubElement(parent, tag)
    for name, text in children.items():
        SubElement(element, name.replace("_", "-")).text = str(text)
    return element


def _add_signatures(measure: Element, midi: Ints, rhythm: Rhythm, key: Key) -> None:
    attributes = _add(measure, "attributes", divisions=QUARTER)
    _add(attributes, "key", fifths=key.sharps, mode="minor" if key.minor else "major")
    beats, beat_type = rhythm.metre.name.split("/")
    _add(attributes, "time", beats=beats, beat_type=beat_type)
    middle = np.median(midi) if len(midi) else 69
    sign, line, octaves = CLEFS[min(CLEFS, key=lambda pitch: abs(pitch - middle) + 3 * abs(CLEFS[pitch][2]))]
    _add(attributes, "clef", sign=sign, line=line, clef_octave_change=octaves)


def _add_tempo(measure: Element, rhythm: Rhythm) -> None:
    direction = SubElement(measure, "direction", placement="above")
    dot = {} if rhythm.metre.beat == QUARTER else {"beat_unit_dot": ""}
    beats_per_minute = round(rhythm.tempo_bpm * QUARTER / rhythm.metre.beat)
    _add(SubElement(direction, "direction-type"), "metronome", beat_unit="quarter", **dot, per_minute=beats_per_minute)
    SubElement(direction, "sound", tempo=str(rhythm.tempo_bpm))


def _add_bar(measure: Element, bar: list[Symbol], rhythm: Rhythm, key: Key) -> None:
    if bar[0].midi is None and bar[0].length == rhythm.metre.bar:
        _add(measure, "note", rest="", duration=rhythm.metre.bar)[0].set("measure", "yes")
        return
    in_force: dict[tuple[str, int], int] = {}  # the bar's accidentals so far, by letter and octave
    for group in beam_groups(bar, rhythm.metre):
        for index, symbol in enumerate(group):
            spelling = None if symbol.midi is None else key.spell(symbol.midi)
            accidental = None
            if spelling and not symbol.tied_back:
                line = spelling.letter, spelling.octave
                if spelling.alter != in_force.get(line, key.alter(spelling.letter)):
                    accidental = ACCIDENTALS[spelling.alter]
                in_force[line] = spelling.alter
            measure.append(_note(group, index, spelling, accidental))


def _note(group: list[Symbol], index: int, spelling: Spelling | None, accidental: str | None) -> Element:
    """The schema fixes the order of a note's children."""
    symbol, note = group[index], Element("note")
    if spelling:
        _add(note, "pitch", step=spelling.letter, alter=spelling.alter, octave=spelling.octave)
    else:
        SubElement(note, "rest")
    SubElement(note, "duration").text = str(symbol.length)
    notations = Element("notations")
    for end in ["stop"] * symbol.tied_back + ["start"] * symbol.tied_on:
        SubElement(note, "tie", type=end)
        SubElement(notations, "tied", type=end)
    SubElement(note, "type").text, dotted = VALUES[symbol.length]
    if dotted:
        SubElement(note, "dot")
    if accidental:
        SubElement(note, "accidental").text = accidental
    if symbol.length == TRIPLET_EIGHTH:
        _add(note, "time-modification", actual_notes=3, normal_notes=2)
        if index != 1:
            SubElement(notations, "tuplet", type="stop" if index else "start")
    for number, beam in enumerate(_beams(group, index), 1):
        SubElement(note, "beam", number=str(number)).text = beam
    if len(notations):
        note.append(notations)
    return note


def _beams(group: list[Symbol], index: int) -> list[str]:
    """What the eighths' beam does at a note, and then the sixteenths'."""
    if len(group) == 1:
        return []
    joins = {(False, True): "begin", (True, True): "continue", (True, False): "end"}
    beams = [joins[index > 0, index < len(group) - 1]]
    short = [False, *(symbol.length == SIXTEENTH for symbol in group), False]
    before, this, after = short[index : index + 3]
    if this:
        beams.append(joins.get((before, after), "backward hook" if index else "forward hook"))
    return beams
