"""Similar and recommended songs, from a `Space` that follows the library's changes."""

import threading
from collections.abc import Sequence
from contextlib import closing
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np
from sqlalchemy import Connection, select

from humdex.core.arrays import Floats, Ints
from humdex.core.errors import HumdexError
from humdex.core.recommendation.content import DIMENSIONS
from humdex.core.recommendation.factors import LEARNED
from humdex.core.recommendation.space import Pick, Space
from humdex.core.recommendation.taste import MAX_SONGS, Taste
from humdex.indexer import learning, log, store
from humdex.indexer.background import Background
from humdex.indexer.catalog import SONG_COLUMNS, SongFields, song_fields
from humdex.indexer.database import Database
from humdex.indexer.feedback import Listener, as_columns
from humdex.indexer.music import EMBEDDING
from humdex.indexer.results import Recommendation, SimilarSong, SongName
from humdex.indexer.sandbox import Sandbox
from humdex.indexer.schema import factors, lines, songs

LEARNING_RETRY_S = 600


class Loaded(NamedTuple):
    revision: log.Revision
    factors_nonce: int
    names: Ints  # rows of song keys, line ids and fingerprints
    vectors: Floats
    space: Space


class Recommender:
    def __init__(self, folder: Path, database: Database) -> None:
        self._database = database
        self._loaded: Loaded | None = None
        self._loading = threading.Lock()
        self._learn_if_due = partial(learning.learn_if_due, folder, database)
        self._learner = Background("Learning from feedback", self._learn_if_due, LEARNING_RETRY_S)

    def close(self) -> None:
        self._learner.close()

    def learn_soon(self) -> None:
        self._learner.wake()

    def learn(self) -> None:
        with closing(Sandbox()) as sandbox:
            self._learn_if_due(sandbox)

    def similar(self, song_id: str, top: int) -> list[SimilarSong]:
        with self._database.snapshot() as connection:
            picks = self._space(connection).similar(store.keys_of(connection, [song_id])[0], top)
            fields = _song_fields(connection, picks)
        return [SimilarSong(*fields[pick.song], round(pick.score, 3)) for pick in picks]

    def recommend(
        self, like: Sequence[str], dismiss: Sequence[str], listener: Listener | None, top: int
    ) -> list[Recommendation]:
        if not like and not listener:
            raise HumdexError("invalid", "Give a song that is liked, or a listener.")
        if max(len(like), len(dismiss)) > MAX_SONGS:
            raise HumdexError("invalid", f"Give at most {MAX_SONGS} liked songs, and as many dismissed ones.")
        with self._database.snapshot() as connection:
            picks = self._space(connection).recommend(_taste(connection, like, dismiss, listener), top)
            fields = _song_fields(connection, picks)
            if learning.is_due(connection):
                self.learn_soon()
        return [Recommendation(*fields[p.song], round(p.score, 3), SongName(*fields[p.because][:3])) for p in picks]

    def _space(self, connection: Connection) -> Space:
        """Call it first in a snapshot. That then begins under the lock, so it is never older than what is loaded."""
        with self._loading:
            revision, nonce = log.latest(connection), connection.execute(select(factors.c.nonce)).scalar_one()
            if self._loaded is None or self._loaded[:2] != (revision, nonce):
                self._loaded = _load(connection, revision, nonce, self._loaded)
            return self._loaded.space


def _load(connection: Connection, revision: log.Revision, nonce: int, old: Loaded | None) -> Loaded:
    """Reads only the songs that are new since `old`."""
    if old and not log.happened(connection, old.revision):
        old = None
    query = select(songs.c.key, lines.c.id, lines.c.fingerprint, songs.c.embedding).join_from(lines, songs)
    rows = connection.execute(query.where(lines.c.rank == 0, lines.c.id > (old.revision.last_key if old else 0))).all()
    names = as_columns((row[:3] for row in rows), 3)
    vectors = np.frombuffer(b"".join(row[3] for row in rows), EMBEDDING).reshape(-1, DIMENSIONS)
    if old:
        kept = ~np.isin(old.names[1], log.removed_lines(connection, old.revision, revision))
        if kept.all() and not rows and nonce == old.factors_nonce:
            return old._replace(revision=revision)
        names, vectors = np.hstack((old.names[:, kept], names)), np.vstack((old.vectors[kept], vectors))
    order = np.argsort(names[0], kind="stable")
    names, vectors = np.ascontiguousarray(names[:, order]), vectors[order]
    learned = np.frombuffer(connection.execute(select(factors.c.learned)).scalar_one(), LEARNED)
    return Loaded(revision, nonce, names, vectors, Space.of(names[0], names[2], vectors, learned))


def _taste(connection: Connection, like: Sequence[str], dismiss: Sequence[str], listener: Listener | None) -> Taste:
    """What is given counts as the listener's latest opinion."""
    given = dict.fromkeys(store.keys_of(connection, like), 1) | dict.fromkeys(store.keys_of(connection, dismiss), -1)
    columns = as_columns(((key, opinion, 0, 0) for key, opinion in given.items()), 4)
    if listener:
        history = listener.columns(connection)
        history = history[:, ~np.isin(history[0], columns[0])]
        columns = np.hstack((columns, np.vstack((history, bool(given) + np.arange(history.shape[1])))))
    return Taste.of(*columns)


def _song_fields(connection: Connection, picks: Sequence[Pick]) -> dict[int, SongFields]:
    keys = {key for pick in picks for key in (pick.song, pick.because)}
    rows = connection.execute(select(*SONG_COLUMNS, songs.c.key).where(songs.c.key.in_(keys)))
    return {row.key: song_fields(row) for row in rows}
