"""What listeners like, dismiss and play. A listener is stored as a hash, so the database names nobody."""

import hashlib
from collections.abc import Callable, Iterable, Sequence
from typing import Any, Literal

import numpy as np
from sqlalchemy import Connection, delete, func, select, update

from humdex.core.arrays import Ints
from humdex.core.errors import HumdexError
from humdex.indexer import store
from humdex.indexer.catalog import SONG_COLUMNS, song_fields
from humdex.indexer.database import Database, upsert
from humdex.indexer.details import MAX_ID_CHARACTERS, clean
from humdex.indexer.results import History, MetSong, PlaysReport
from humdex.indexer.schema import feedback, library, songs

Opinion = Literal["like", "dismiss", "none"]
OPINIONS: dict[Opinion, int] = {"like": 1, "dismiss": -1, "none": 0}
MAX_PLAYS = 10**9
MIN_KEY_CHARACTERS = 22  # 128 random bits, in base 64

_OPINION_NAMES = {number: name for name, number in OPINIONS.items()}
_EMPTY = (feedback.c.opinion == 0) & (feedback.c.plays == 0)
_NEWEST_FIRST = (feedback.c.turn.desc(), feedback.c.plays.desc(), feedback.c.song_key)


def named(listener_id: str) -> int:
    """The listener whom the library's owner calls by that id."""
    if not 0 < len(listener_id) <= MAX_ID_CHARACTERS:
        raise HumdexError("invalid", f"A listener's id has 1 to {MAX_ID_CHARACTERS} characters.")
    return _hashed(listener_id, b"id")


def holding(key: str) -> int:
    """The listener who made up that secret. No id leads to the same one."""
    if len(key) < MIN_KEY_CHARACTERS:
        raise HumdexError("invalid", f"A listener's key is a random secret of {MIN_KEY_CHARACTERS} characters or more.")
    return _hashed(key, b"key")


class Listener:
    """One listener's history."""

    def __init__(self, database: Database, number: int, on_change: Callable[[], None]) -> None:
        self._database, self._number, self._on_change = database, number, on_change
        self._theirs = feedback.c.listener == number

    def rate(self, id: str, opinion: Opinion) -> None:
        """Like or dismiss a song, or with "none" take that back."""
        if opinion not in OPINIONS:
            raise HumdexError("invalid", f"An opinion is one of: {', '.join(OPINIONS)}.")
        with self._database.writing() as connection:
            turn = _count_changes(connection, 1) * (opinion != "none")
            (key,) = store.keys_of(connection, [id])
            row = {"listener": self._number, "song_key": key, "opinion": OPINIONS[opinion], "plays": 0, "turn": turn}
            upsert(connection, feedback, [row], changing=("opinion", "turn"))
            connection.execute(delete(feedback).where(self._theirs, feedback.c.song_key == key, _EMPTY))
        self._on_change()

    def history(self, limit: int | None = 50, offset: int = 0) -> History:
        """The latest opinion first; then the songs that were only played, the most played first."""
        query = select(*SONG_COLUMNS, feedback.c.opinion, feedback.c.plays).join_from(feedback, songs)
        with self._database.snapshot() as connection:
            total = connection.execute(select(func.count()).where(self._theirs)).scalar_one()
            rows = connection.execute(query.where(self._theirs).order_by(*_NEWEST_FIRST).limit(limit).offset(offset))
            return History([MetSong(*song_fields(row), _OPINION_NAMES[row.opinion], row.plays) for row in rows], total)

    def erase(self) -> None:
        with self._database.writing() as connection:
            _count_changes(connection, 0)
            _count_changes(connection, connection.execute(delete(feedback).where(self._theirs)).rowcount)
        self._on_change()

    def columns(self, connection: Connection) -> Ints:
        """The songs, opinions and plays, in the order of `history`."""
        query = select(feedback.c.song_key, feedback.c.opinion, feedback.c.plays).where(self._theirs)
        return as_columns(connection.execute(query.order_by(*_NEWEST_FIRST)), 3)


def import_plays(database: Database, plays: Iterable[tuple[str, str, int]]) -> PlaysReport:
    counts = {(named(listener), song_id): count for listener, song_id, count in plays}
    if not all(0 <= count <= MAX_PLAYS for count in counts.values()):
        raise HumdexError("invalid", f"A play count is from 0 to {MAX_PLAYS:,}.")
    ids = sorted({song_id for _, song_id in counts})
    with database.writing() as connection:
        _count_changes(connection, 0)
        keys = store.keys_by_id(connection, [clean(song_id) for song_id in ids])
        rows = [
            {"listener": listener, "song_key": keys[song_id], "opinion": 0, "plays": count, "turn": 0}
            for (listener, song_id), count in counts.items()
            if song_id in keys
        ]
        upsert(connection, feedback, rows, changing=("plays",))
        if 0 in counts.values():
            connection.execute(delete(feedback).where(_EMPTY))
        _count_changes(connection, len(rows))
    return PlaysReport(len(rows), [song_id for song_id in ids if song_id not in keys])


def as_columns(rows: Iterable[Sequence[Any]], count: int) -> Ints:
    return np.fromiter((cell for row in rows for cell in row), np.int64).reshape(-1, count).T


def _count_changes(connection: Connection, count: int) -> int:
    """Gives the new total. It also takes the lock of every write, so that no song is removed meanwhile."""
    bump = update(library).values(feedback_changes=library.c.feedback_changes + count)
    return connection.execute(bump.returning(library.c.feedback_changes)).scalar_one()


def _hashed(text: str, kind: bytes) -> int:
    digest = hashlib.blake2b(text.encode(errors="surrogatepass"), digest_size=8, person=kind).digest()
    return int.from_bytes(digest, signed=True)
