"""The true notes that `humdex transcribe --reference` compares with."""

from math import inf
from pathlib import Path

import numpy as np

from humdex.core.errors import HumdexError
from humdex.core.notation.reference import Reference
from humdex.core.scores.read import MAX_SCORE_BYTES, SCORE_SUFFIXES, read_only_tune
from humdex.indexer.table import Row, read_table

COLUMNS = ("midi", "onset_s", "offset_s")


def read_reference(path: Path) -> Reference:
    """A table's rows, or the melody of a score's one tune at the score's own times."""
    try:
        return _from_score(path) if path.suffix.lower() in SCORE_SUFFIXES else _from_table(path)
    except HumdexError as error:
        raise HumdexError(error.code, f"Reference {path.name}: {error.message}") from error


def _from_score(path: Path) -> Reference:
    with path.open("rb") as file:
        data = file.read(MAX_SCORE_BYTES + 1)
    melody = read_only_tune(data, path.name, "Save the one that was played in a file of its own.").lines[0]
    return Reference(melody.midi.astype(float), melody.onset_s, melody.offset_s)


def _from_table(path: Path) -> Reference:
    return Reference(*np.array([_note(row) for row in read_table(path, required=COLUMNS)]).reshape(-1, 3).T)


def _note(row: Row) -> tuple[float, float, float]:
    if row.fault:
        raise row.fault
    midi, onset_s, offset_s = (_number(row, column) for column in COLUMNS)
    if not 0 <= midi <= 127:
        raise HumdexError("invalid", f"Row {row.number}: midi is {midi:g}, but MIDI notes run from 0 to 127.")
    if not 0 <= onset_s < offset_s < inf:
        raise HumdexError("invalid", f"Row {row.number}: onset_s must be 0 or more, and offset_s must come after it.")
    return midi, onset_s, offset_s


def _number(row: Row, column: str) -> float:
    cell = row.cells.get(column, "")
    try:
        return float(cell.replace(",", "."))  # no time or pitch here needs a thousands separator
    except ValueError:
        raise HumdexError("invalid", f"Row {row.number}: {column} is {cell!r}, not a number such as 1.25.") from None
