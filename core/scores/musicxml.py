"""MusicXML, plain or zipped as .mxl. Nothing that a document refers to is ever fetched."""

import io
import re
import zipfile
import zlib
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field

from lxml import etree
from lxml.etree import _Element as Element

from humdex.core.errors import HumdexError
from humdex.core.scores.limits import (
    MAX_BARS,
    MAX_NOTES,
    MAX_PARTS,
    MAX_PLAYS,
    MAX_SCORE_BYTES,
    check_bytes,
    check_count,
)
from humdex.core.scores.measure import SEMITONES, Measure, WrittenNote, ending_passes, midi_number
from humdex.core.scores.performance import Sheet, perform
from humdex.core.scores.text import joined_syllables
from humdex.core.scores.tune import Tune

MAX_TAGS = 800_000  # more than a real score of the largest size has; each costs memory
MAX_MEMBERS = 1000
_BEATS = {"breve": 8, "whole": 4, "half": 2, "quarter": 1, "eighth": 0.5, "16th": 0.25}
_DETAILS = (
    ("title", "work/work-title"),
    ("title", "movement-title"),
    ("title", "credit[credit-type='title' or credit-type='subtitle']/credit-words"),
    ("title", "self::*[not(work/work-title or movement-title or credit/credit-type)]/credit[1]/credit-words[1]"),
    ("composer", "identification/creator[@type='composer']"),
    ("composer", "credit[credit-type='composer']/credit-words"),
    ("lyricist", "identification/creator[@type='lyricist' or @type='poet']"),
    ("arranger", "identification/creator[@type='arranger']"),
    ("credits", "identification/creator[not(@type)]"),
    ("copyright", "identification/rights"),
)
# What notation programs write into a field that was left blank.
_PLACEHOLDER = re.compile(
    r"(?i)untitled( score)?|(sub)?title|composer( / arranger)?|music21( fragment)?|\[\w+\]|.*\.(mxl|(music)?xml|midi?)"
)


def read_mxl(data: bytes) -> Tune:
    check_count(data.count(b"PK\x01\x02"), MAX_MEMBERS, "files in its archive")
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            document = _unpacked_score(archive)
    except (zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, ValueError) as error:
        raise HumdexError("undecodable", "The .mxl archive is damaged or encrypted.") from error
    return read_musicxml(document)


def read_musicxml(data: bytes) -> Tune:
    root = _parsed(data)
    if root.tag not in ("score-partwise", "score-timewise"):
        raise HumdexError("not_a_score", "The file is XML, but not a MusicXML score.")
    check_count(int(root.xpath("count(*/*/note)")), MAX_NOTES, "notes")
    check_count(int(root.xpath("count(*/*/*)")), 2 * MAX_NOTES, "notes and signs")
    check_count(int(root.xpath("count(part)")), MAX_PARTS, "parts")
    sheet = Sheet(details=list(_details(root)))
    names = {part.get("id"): part.findtext("part-name", "") for part in root.iterfind("part-list/score-part")}
    measures: dict[int, Measure] = {}
    players: dict[str, _Player] = {}
    for part_id, place, number, content in _measures(root):
        check_count(place, MAX_BARS, "bars")
        if part_id not in players:
            players[part_id] = _Player(part_id, names.get(part_id, ""), sheet, measures)
        if place not in measures:
            digits = re.match(r"\d{1,6}", number)
            measures[place] = Measure(int(digits[0]) if digits else measures[place - 1].number if place else 0)
            measures[place].after_double_bar = players[part_id].ending_stopped
        players[part_id].read(content, place)
    sheet.staves.append(list(measures.values()))
    verses = next((player.verses for player in players.values() if player.verses), {})
    sheet.details += [("words", joined_syllables(verse)) for verse in verses.values()]
    return perform(sheet)


def _unpacked_score(archive: zipfile.ZipFile) -> bytes:
    """The largest XML file. The archive's own list of contents is malformed too often to go by."""
    pattern = re.compile(r"(?i)(?!META-INF/|__MACOSX/).*\.(music)?xml")
    scores = [member for member in archive.infolist() if pattern.fullmatch(member.filename)]
    if not scores:
        raise HumdexError("not_a_score", "The archive holds no MusicXML score.")
    score = max(scores, key=lambda member: member.file_size)
    if score.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise HumdexError("undecodable", "The .mxl archive is not compressed with deflate.")  # others unpack unbounded
    with archive.open(score) as member:
        data = member.read(MAX_SCORE_BYTES + 1)
    check_bytes(len(data), MAX_SCORE_BYTES, "The unpacked score")
    return data


def _parsed(data: bytes) -> Element:
    check_count(sum(map(data.count, b"<=&")), MAX_TAGS, "XML tags, attributes and entities")
    parser = etree.XMLParser(resolve_entities=False, load_dtd=False, no_network=True, remove_comments=True)
    try:
        root = etree.fromstring(data.lstrip(), parser)
    except etree.XMLSyntaxError as error:
        raise HumdexError("undecodable", f"The XML is malformed: {error.msg}.") from error
    declarations = root.getroottree().docinfo.internalDTD
    if declarations is not None and declarations.entities():
        raise HumdexError("undecodable", "The XML declares entities, which humdex does not expand.")
    return root


def _details(root: Element) -> Iterator[tuple[str, str]]:
    for key, path in _DETAILS:
        texts = (element.text or "" for element in root.xpath(path)[:20])
        yield from ((key, text) for text in texts if not _PLACEHOLDER.fullmatch(text))


def _measures(root: Element) -> Iterator[tuple[str, int, str, Element]]:
    """A part's id, and the place, number and content of a measure, whichever is nested in the other."""
    for part in root.iterfind("part"):
        for place, measure in enumerate(part.iterfind("measure")):
            yield part.get("id", ""), place, measure.get("number", ""), measure
    for place, measure in enumerate(root.iterfind("measure")):
        yield "", place, measure.get("number", ""), etree.Element("part")  # keeps the places unbroken
        for part in measure.iterfind("part"):
            yield part.get("id", ""), place, measure.get("number", ""), part


def _number(text: str | None, default: float = 0) -> float:
    if text is None:
        return default
    if not re.fullmatch(r"\s*[-+]?\d{1,12}(\.\d*)?\s*", text):
        raise HumdexError("undecodable", f"The MusicXML has {text[:20]!r} where a number belongs.")
    return float(text)


@dataclass
class _Player:
    """Reads one part into the measures that all parts share."""

    id: str
    name: str
    sheet: Sheet
    measures: dict[int, Measure]
    verses: dict[str, list[str]] = field(default_factory=lambda: defaultdict(list))
    divisions: float = 1
    transposition: int = 0
    ending_stopped: bool = False
    at: float = 0
    chord_at: float = 0

    def read(self, content: Element, place: int) -> None:
        measure = self.measures[place]
        self.at, self.chord_at, self.ending_stopped = 0, 0, False
        for element in content:
            match element.tag:
                case "note":
                    self._note(element, measure)
                case "backup":
                    self.at = max(self.at - self._length(element), 0)
                case "forward":
                    self.at += self._length(element)
                case "attributes":
                    self._attributes(element)
                case "barline" | "direction" | "sound":
                    self._signs(element, place)
            measure.length = max(measure.length, self.at)

    def _length(self, element: Element) -> float:
        return max(_number(element.findtext("duration")), 0) / self.divisions

    def _attributes(self, element: Element) -> None:
        self.divisions = _number(element.findtext("divisions"), self.divisions)
        if self.divisions < 0.001:
            raise HumdexError("undecodable", "The MusicXML's <divisions> is not above zero.")
        if (shift := element.find("transpose")) is not None:
            semitones = _number(shift.findtext("chromatic")) + 12 * _number(shift.findtext("octave-change"))
            self.transposition = round(semitones)

    def _note(self, element: Element, measure: Measure) -> None:
        children = {child.tag: child for child in element}
        if "grace" in children:
            return
        length = self._length(element)
        if "chord" not in children:
            self.chord_at, self.at = self.at, self.at + length
        if "pitch" not in children or "cue" in children:
            return
        pitch = {child.tag: child.text for child in children["pitch"]}
        letter = (pitch.get("step") or "").strip().upper()
        if letter not in SEMITONES:
            raise HumdexError("undecodable", f"A note in bar {measure.number} has no pitch from A to G.")
        midi = midi_number(letter, round(_number(pitch.get("octave"), 4)), round(_number(pitch.get("alter"))))
        voice = f"{self.id} {element.findtext('voice') or 1}"
        tied = any(tie.get("type") == "start" for tie in element.iter("tie", "tied"))
        measure.notes.append(WrittenNote(voice, midi + self.transposition, self.chord_at, length, tied))
        self.sheet.voice_names[voice] = self.name
        for lyric in element.iterchildren("lyric"):
            if text := " ".join(text.text or "" for text in lyric.iterchildren("text")):
                hyphen = "-" * (lyric.findtext("syllabic") in ("begin", "middle"))
                self.verses[lyric.get("number", "1")].append(text + hyphen)
                self.sheet.sung_voices.add(voice)

    def _signs(self, element: Element, place: int) -> None:
        measure = self.measures[place]
        for sign in element.iter():
            match sign.tag:
                case "repeat" if sign.get("direction") == "forward":
                    measure.opens_repeat = True
                case "repeat":
                    measure.plays = round(min(max(_number(sign.get("times")), 2), MAX_PLAYS + 1))
                case "ending" if sign.get("type") == "start":
                    measure.ending = ending_passes(sign.get("number", ""))
                case "ending":
                    self.ending_stopped = True
                case "segno":
                    measure.segno = True
                case "coda":  # at the head of a measure, the sign stands on the bar line before it
                    self.measures[place - 1 if place and not self.at else place].way_out = True
                case "words":
                    measure.follow_direction(sign.text or "")
                case "metronome" if rate := re.search(r"\d{1,4}", sign.findtext("per-minute", "")):
                    dotted = 1 if sign.find("beat-unit-dot") is None else 1.5
                    measure.set_tempo(self.at, int(rate[0]) * _BEATS.get(sign.findtext("beat-unit"), 1) * dotted)
                case "sound":
                    measure.set_tempo(self.at, _number(sign.get("tempo") or None))
                    measure.way_out |= "fine" in sign.attrib or "tocoda" in sign.attrib
                    if "dalsegno" in sign.attrib or sign.get("dacapo") == "yes":
                        measure.jump = "segno" if "dalsegno" in sign.attrib else "start"
