"""Lines that can be searched: their notes, and a FAISS index of their windows. A segment never changes."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import faiss
import numpy as np

from humdex.core.arrays import Ints
from humdex.core.matching.lines import Lines
from humdex.core.matching.windows import DENSE, SPARSE, SPARSEST, song_windows
from humdex.core.progress import Progress, unreported
from humdex.indexer.vectors import add_windows, exact_index, index_for

MAX_DENSE_NOTES = 500_000
MAX_SPARSE_NOTES = 30_000_000
MAX_GROWTH = 1.25
INDEX_FILE = "windows.faiss"


class LineRow(NamedTuple):
    id: int
    song_key: int
    fingerprint: int
    sequence: bytes


@dataclass(frozen=True, eq=False, repr=False)
class Segment:
    index: faiss.Index
    lines: Lines
    line_ids: Ints
    song_keys: Ints
    fingerprints: Ints
    originals: Ints  # each line's first copy, which alone has windows in the index

    @classmethod
    def build(cls, rows: Sequence[LineRow], progress: Progress = unreported) -> Segment:
        lines, names = Lines.of([row.sequence for row in rows]), _with_originals(_names(rows))
        windows = song_windows(lines, np.unique(names[-1]), _shapes(len(lines.midi)))
        index = index_for(lines, windows, progress)
        add_windows(index, lines, windows, progress)
        return cls(index, lines, *names)

    @classmethod
    def live(cls) -> Segment:
        """An empty segment that can be `extended`."""
        return cls(exact_index(), Lines.of([]), *_with_originals(_names([])))

    def extended(self, rows: Sequence[LineRow], progress: Progress = unreported, spend: bool = False) -> Segment:
        """To `spend` this segment saves copying its index, and leaves it unfit for use."""
        lines = self.lines.then(Lines.of([row.sequence for row in rows]))
        names = _with_originals(np.hstack((np.stack((self.line_ids, self.song_keys, self.fingerprints)), _names(rows))))
        originals = np.unique(names[-1])
        windows = song_windows(lines, originals[originals >= len(self)], _shapes(len(lines.midi)))
        index = self.index if spend else faiss.clone_index(self.index)
        add_windows(index, lines, windows, progress)
        return Segment(index, lines, *names)

    def has_room(self, added_notes: int, last_fitted_id: int) -> bool:
        """Whether an index that was fitted to the lines up to that id will do for so many more notes."""
        fitted_notes = self.lines.bounds[np.searchsorted(self.line_ids, last_fitted_id, "right")]
        notes = len(self.lines.midi) + added_notes
        return notes <= MAX_GROWTH * fitted_notes and _shapes(notes) == _shapes(fitted_notes)

    def write(self, folder: Path) -> None:
        arrays = (*self.lines, self.line_ids, self.song_keys, self.fingerprints, self.originals)
        for path, array in zip(_array_paths(folder), arrays, strict=True):
            np.save(path, array)
        # Through Python's file, so that a full disk raises OSError.
        with (folder / INDEX_FILE).open("wb") as file:
            faiss.write_index(self.index, faiss.PyCallbackIOWriter(file.write))  # type: ignore[attr-defined]

    @classmethod
    def open(cls, folder: Path) -> Segment:
        # Mapped copy-on-write, as read-only arrays would have every kernel compiled a second time.
        arrays = [np.asarray(np.load(path, mmap_mode="c")) for path in _array_paths(folder)]
        # FAISS copies fast-scan lists even from a mapped file, so mapping it would only hold them twice.
        return cls(faiss.read_index(str(folder / INDEX_FILE)), Lines(*arrays[:3]), *arrays[3:])

    def __len__(self) -> int:
        return len(self.line_ids)

    @property
    def window_count(self) -> int:
        return int(self.index.ntotal)


def _shapes(notes: int) -> Sequence[tuple[int, int]]:
    return DENSE if notes <= MAX_DENSE_NOTES else SPARSE if notes <= MAX_SPARSE_NOTES else SPARSEST


def _names(rows: Sequence[LineRow]) -> Ints:
    return np.array([row[:3] for row in rows], np.int64).reshape(-1, 3).T.copy()


def _with_originals(names: Ints) -> list[Ints]:
    _, first, which = np.unique(names[-1], return_index=True, return_inverse=True)
    return [*names, first[which]]


def _array_paths(folder: Path) -> list[Path]:
    return [folder / f"{name}.npy" for name in (*Lines._fields, "line_ids", "song_keys", "fingerprints", "originals")]
