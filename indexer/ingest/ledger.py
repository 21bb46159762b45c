"""What earlier runs recorded of files and of the songs that came from them."""

import os
from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

from sqlalchemy import Connection, select

from humdex.indexer.analysis import CURRENT_STAGES, Heading
from humdex.indexer.schema import files, origins, songs


class File(NamedTuple):
    key: int | None  # None until it is recorded
    path: bytes
    size_bytes: int
    times: int
    digest: str
    stages: str
    contents: str


class Origin(NamedTuple):
    song_id: str
    file_key: int | None
    listing: bytes
    row_digest: int
    tune: str
    title: str
    fingerprint: int
    digest: int
    removed: bool

    @property
    def heading(self) -> Heading:
        return Heading(self.tune, self.title, self.fingerprint, self.digest)


class Ledger:
    """Read once, at the start of a run. Runs take turns, so only a removal by hand can make it out of date."""

    def __init__(self, connection: Connection) -> None:
        self.files = {file.path: file for file in map(File._make, connection.execute(select(files)))}
        self.origins = {origin.song_id: origin for origin in map(Origin._make, connection.execute(select(origins)))}
        self.uploads = set(connection.scalars(select(songs.c.id).except_(select(origins.c.song_id))))
        self.stale = set(connection.scalars(select(songs.c.id).where(songs.c.stages.not_in(CURRENT_STAGES))))
        self._by_file: dict[int | None, list[Origin]] = defaultdict(list)
        for origin in self.origins.values():
            self._by_file[origin.file_key].append(origin)
        self._gone_by_digest: dict[str, list[File]] = {}
        self._by_digest: dict[str, list[File]] = defaultdict(list)
        for file in self.files.values():
            self._by_digest[file.digest].append(file)

    def knows(self, song_id: str) -> bool:
        return song_id in self.origins or song_id in self.uploads

    def origins_in(self, file: File) -> list[Origin]:
        return self._by_file.get(file.key, [])

    def take_moved(self, digest: str, path: bytes) -> File | None:
        """A file with this content whose path is gone; among several, the one whose path ends most like this one."""
        if digest in self._by_digest:
            self._gone_by_digest[digest] = [file for file in self._by_digest.pop(digest) if is_gone(file.path)]
        gone = self._gone_by_digest.get(digest)
        if not gone:
            return None
        file = max(gone, key=lambda file: len(os.path.commonprefix([file.path[::-1], path[::-1]])))  # noqa: RUF071
        gone.remove(file)
        return file


def times_of(status: os.stat_result) -> int:
    """Changes with any write, even by a program that then puts the modification time back."""
    return hash((status.st_mtime_ns, status.st_ctime_ns))


def is_gone(path: bytes) -> bool:
    """A file that we are merely not allowed to see is not gone."""
    try:
        Path(os.fsdecode(path)).lstat()
    except OSError as error:
        return isinstance(error, FileNotFoundError | NotADirectoryError)
    return False
