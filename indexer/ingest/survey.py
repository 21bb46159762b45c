"""From the paths that a user gave to the files that they stand for."""

import json
import os
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import NamedTuple

from humdex.core.errors import HumdexError
from humdex.core.progress import Progress
from humdex.indexer import analysis, details, table
from humdex.indexer.details import Details
from humdex.indexer.ingest.report import IndexReport

STAGE = "Finding files"


class Entry(NamedTuple):
    """A row of a CSV. What it does not give is empty."""

    listing: bytes
    row: int
    id: str
    tune: str
    details: Details

    @property
    def digest(self) -> int:
        return details.digest(json.dumps(sorted(self.details.items())).encode())


@dataclass(slots=True)
class Source:
    path: bytes  # absolute, through no linked folder
    shown: str  # as the user would write it
    entries: list[Entry] = field(default_factory=list)
    whole: bool = False  # named by itself or through its folder, so that all its tunes are wanted
    maybe_music: bool = False  # XML found in a folder, which may be about anything


class Survey:
    def __init__(self, paths: Iterable[Path], report: IndexReport, prune: bool, progress: Progress) -> None:
        self.sources: dict[bytes, Source] = {}
        self.fileless: list[Entry] = []  # rows that only describe a song the library has
        self.row_of_id: dict[str, int] = {}
        self.folders: list[bytes] = []
        self.sound_listings: set[bytes] = set()  # the CSVs with no bad row, which alone are safe to prune by
        self._report, self._progress = report, progress
        self._real_folder = cache(lambda folder: os.fsencode(folder.resolve()).removesuffix(os.sep.encode()))
        for path in {self._real(path): path for path in paths}.values():
            try:
                found = self._take(path)
            except (HumdexError, OSError) as error:
                found = 0
                report.fail(str(path), error)
            if prune and not found:
                raise HumdexError("prune_refused", f"{path} is missing, unreadable or empty, so nothing was changed.")
        progress(STAGE, len(self.sources), len(self.sources))

    def _take(self, path: Path) -> int:
        """How many files or rows it stands for."""
        if path.is_dir():
            self.folders.append(self._real_folder(path) + os.sep.encode())
            return self._walk(path)
        if path.suffix.lower() in table.SUFFIXES:
            return self._read_listing(path)
        path.stat()
        self._source(path).whole = True
        return 1

    def _walk(self, top: Path) -> int:
        found = 0
        walked = set()
        for root, folders, names in os.walk(top, onerror=lambda e: self._report.fail(e.filename, e), followlinks=True):
            folder = Path(root)
            if self._real_folder(folder) in walked:  # links can run in a circle
                folders.clear()
                continue
            walked.add(self._real_folder(folder))
            folders[:] = sorted(name for name in folders if not name.startswith("."))
            for name in sorted(names):
                path = folder / name
                if name.startswith(".") or path.suffix.lower() not in analysis.SUFFIXES:
                    self._report.skipped += 1
                else:
                    source = self._source(path)
                    source.whole, source.maybe_music = True, path.suffix.lower() == ".xml"
                    found += 1
        return found

    def _read_listing(self, path: Path) -> int:
        listing = self._real(path)
        rows = table.read_table(path)
        self.sound_listings.add(listing)
        for row in rows:
            try:
                entry = self._entry(listing, row)
            except HumdexError as error:
                self._report.fail(str(path), error, row.number)
                self.sound_listings.discard(listing)
                continue
            entries = self._source(table.beside(path, row.cells["file"])).entries if "file" in row.cells else None
            (self.fileless if entries is None else entries).append(entry)
        return len(rows)

    def _entry(self, listing: bytes, row: table.Row) -> Entry:
        if row.fault:
            raise row.fault
        text = dict(row.cells)
        song_id, file, tune = (text.pop(name, "") for name in ("id", "file", "tune"))
        if not file and not song_id:
            raise HumdexError("bad_row", "It names no file.")
        if song_id in self.row_of_id:
            raise HumdexError("id_taken", f"Row {self.row_of_id[song_id]} has the id {song_id!r} too.")
        if song_id:
            self.row_of_id[details.checked_id(song_id)] = row.number
        return Entry(listing, row.number, song_id, tune, details.checked(text))

    def _source(self, path: Path) -> Source:
        real = self._real(path)
        if real not in self.sources:
            self.sources[real] = Source(real, str(path))
            if len(self.sources) % 1000 == 0:
                self._progress(STAGE, len(self.sources), None)
        return self.sources[real]

    def _real(self, path: Path) -> bytes:
        return self._real_folder(path.parent) + os.fsencode(os.sep + path.name)
