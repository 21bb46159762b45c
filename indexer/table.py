"""CSV files as spreadsheets save them and people type them."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import NamedTuple, TextIO

from humdex.core.errors import HumdexError
from humdex.core.scores.text import encoding_of
from humdex.indexer.details import clean

SUFFIXES = (".csv", ".tsv")
DELIMITERS = ",;\t|"
MAX_LINES_ABOVE_HEADER = 50
# A spreadsheet runs such a cell as a formula unless an apostrophe precedes it.
_FORMULA = re.compile(r"'*[=+\-@]")


class Row(NamedTuple):
    number: int  # as a spreadsheet shows it
    cells: dict[str, str]  # by lower-case column name; empty cells are left out
    fault: HumdexError | None


def read_table(path: Path, required: Sequence[str] = ("file",)) -> list[Row]:
    """The rows under the first line that names the required columns."""
    data = path.read_bytes()
    text = data.decode(encoding_of(data), "replace").removeprefix("\ufeff")
    delimiter, skipped = _find_header(text, required)
    records = enumerate(_records(_lines(text, skipped), delimiter), skipped + 1)
    rows: list[Row] = []
    number = skipped
    try:
        number, header = next(records)
        names = _names(header)
        for number, record in records:
            if any(map(str.strip, record)) and record != header:
                rows.append(_row(number, names, record, delimiter))
    except csv.Error as error:
        raise HumdexError("bad_csv", f"Row {number + 1} has a quotation mark out of place ({error}).") from error
    return rows


def beside(table: Path, cell: str) -> Path:
    """The file that a cell names. Paths typed on Windows work everywhere."""
    if "\\" in cell and not (table.parent / cell).exists():
        cell = cell.replace("\\", "/")
    return table.parent / cell


def write_table(rows: Sequence[dict[str, str]], first: Sequence[str], out: TextIO) -> None:
    """A CSV that is safe to open in a spreadsheet, and that `read_table` reads back."""
    names = [*first, *sorted({name for row in rows for name in row}.difference(first))]
    writer = csv.writer(out)
    for record in (names, *([row.get(name, "") for name in names] for row in rows)):
        writer.writerow(f"'{cell}" if _FORMULA.match(cell) else cell for cell in record)


def _lines(text: str, skipped: int) -> Iterator[str]:
    return islice(io.StringIO(text, newline=""), skipped, None)


def _records(lines: Iterable[str], delimiter: str, strict: bool = True) -> Iterator[list[str]]:
    return csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=strict)


def _find_header(text: str, required: Sequence[str]) -> tuple[str, int]:
    """The delimiter, and how many lines stand above the header."""
    for skipped, line in enumerate(islice(io.StringIO(text[: 2**20], newline=""), MAX_LINES_ABOVE_HEADER)):
        splits = {each: set(map(_name, next(_records([line], each, strict=False), []))) for each in DELIMITERS}
        fitting = [each for each, names in splits.items() if names.issuperset(required)]
        if fitting:
            return max(fitting, key=lambda each: len(splits[each])), skipped
    raise HumdexError("bad_csv", f"No header row names the column{'s' * (len(required) > 1)} {', '.join(required)}.")


def _text(cell: str) -> str:
    cell = clean(cell).replace("\r\n", "\n")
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
