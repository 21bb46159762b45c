"""CSV files as spreadsheets save them and people type them."""

import csv
import io
import os
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import count, islice
from pathlib import Path
from typing import NamedTuple, TextIO
from unicodedata import normalize

from humdex.core.errors import HumdexError
from humdex.core.scores.text import encoding_of
from humdex.indexer.details import clean

SUFFIXES = (".csv", ".tsv")
DELIMITERS = ",;\t|"
MAX_LINES_ABOVE_HEADER = 50
_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
# A spreadsheet runs such a cell as a formula unless an apostrophe precedes it.
_FORMULA = re.compile(r"'*[=+\-@]")


class Row(NamedTuple):
    number: int  # as a spreadsheet shows it
    cells: dict[str, str]  # by lower-case column name; empty cells are left out
    fault: HumdexError | None


def read_table(path: Path, required: Sequence[str] = ("file",)) -> list[Row]:
    """The rows under the first line that names the required columns."""
    data = path.read_bytes()
    if data.startswith(_WORKBOOKS):
        raise HumdexError("bad_csv", "It is a spreadsheet's own file under another name. Save it as CSV.")
    text = data.decode(encoding_of(data), "replace").removeprefix("\ufeff")
    delimiter, skipped = _find_header(text, required)
    lines = islice(io.StringIO(text, newline=""), skipped, None)
    header = next(_records(lines, delimiter, strict=False))
    names, records = _names(header), _records(lines, delimiter)
    rows: list[Row] = []
    for number in count(skipped + 2):
        try:
            record = next(records)
        except StopIteration:
            break
        except csv.Error as error:
            message = f'A quotation mark is out of place ({error}). Inside a quoted cell, write it as "".'
            rows.append(Row(number, {}, HumdexError("bad_row", message)))
        else:
            if any(map(str.strip, record)) and record != header:
                rows.append(_row(number, names, record, delimiter))
    return rows


def beside(table: Path, cell: str) -> Path:
    """The file that a cell names. Paths typed on Windows work everywhere, and so do accents as macOS stores them."""
    path = table.parent / cell
    if cell.isascii() and "\\" not in cell:
        return path
    respelled = (table.parent / normalize(form, cell.replace("\\", "/")) for form in ("NFC", "NFD"))
    return next(filter(os.path.exists, (path, *respelled)), path)


def write_table(rows: Sequence[dict[str, str]], first: Sequence[str], out: TextIO) -> None:
    """A CSV that is safe to open in a spreadsheet, and that `read_table` reads back."""
    names = [*first, *sorted({name for row in rows for name in row}.difference(first))]
    writer = csv.writer(out)
    for record in (names, *([row.get(name, "") for name in names] for row in rows)):
        writer.writerow(f"'{cell}" if _FORMULA.match(cell) else cell for cell in record)


def _records(lines: Iterable[str], delimiter: str, strict: bool = True) -> Iterator[list[str]]:
    return csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=strict)


def _find_header(text: str, required: Sequence[str]) -> tuple[str, int]:
    """The delimiter, and how many lines stand above the header."""
    for skipped, line in enumerate(
        islice(io.StringIO(text[: csv.field_size_limit()], newline=""), MAX_LINES_ABOVE_HEADER)
    ):
        splits = {each: set(map(_name, next(_records([line], each, strict=False), []))) for each in DELIMITERS}
        fitting = [each for each, names in splits.items() if names.issuperset(required)]
        if fitting:
            return max(fitting, key=lambda each: len(splits[each])), skipped
    raise HumdexError("bad_csv", f"No header row names the column{'s' * (len(required) > 1)} {', '.join(required)}.")


def _text(cell: str) -> str:
    cell = clean(cell.strip("\0")).replace("\r\n", "\n")
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell


def _name(cell: str) -> str:
    return " ".join(_text(cell).lower().split())


def _names(header: list[str]) -> list[str]:
    names = [_name(cell) for cell in header]
    for name in filter(None, names):
        if names.count(name) > 1:
            raise HumdexError("bad_csv", f"The header has two columns named {name!r}.")
    return names


def _row(number: int, names: list[str], record: list[str], delimiter: str) -> Row:
    cells = {name: text for name, cell in zip(names, record, strict=False) if name and (text := _text(cell))}
    if any(map(str.strip, record[len(names) :])):
        message = f"It has more cells than the header. Put quotation marks around text that holds {delimiter!r}."
        return Row(number, cells, HumdexError("bad_row", message))
    return Row(number, cells, None)
