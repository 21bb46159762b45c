"""Songs that resemble a song, by their embeddings."""

from dataclasses import dataclass

import numpy as np
from sqlalchemy import Connection, select

from humdex.core.arrays import Floats, Ints
from humdex.core.melody.embedding import DIMENSIONS
from humdex.indexer import log
from humdex.indexer.catalog import SONG_COLUMNS, one_song, song_fields
from humdex.indexer.music import EMBEDDING
from humdex.indexer.results import SimilarSong
from humdex.indexer.schema import lines, songs


@dataclass(frozen=True, eq=False)
class Embeddings:
    """Every song's embedding, at one revision."""

    revision: log.Revision
    song_keys: Ints
    fingerprints: Ints
    vectors: Floats

    @classmethod
    def load(cls, connection: Connection) -> "Embeddings":
        revision = log.latest(connection)
        query = select(songs.c.key, lines.c.fingerprint, songs.c.embedding).select_from(songs.join(lines))
        rows = connection.execute(query.where(lines.c.rank == 0).order_by(songs.c.key)).all()
        keys, fingerprints = (np.array([row[column] for row in rows], np.int64) for column in (0, 1))
        return cls(revision, keys, fingerprints, _vectors(b"".join(row[2] for row in rows)))

    def similar(self, connection: Connection, song_id: str, top: int) -> list[SimilarSong]:
        """Best first. Copies of one melody appear once."""
        key, embedding = one_song(connection, song_id, songs.c.key, songs.c.embedding)
        scores = self.vectors @ _vectors(embedding)[0]
        best: dict[int, int] = {}
        for place in np.argsort(-scores):
            if len(best) == top:
                break
            if self.song_keys[place] != key:
                best.setdefault(self.fingerprints[place], place)
        score_of = {int(self.song_keys[place]): min(round(float(scores[place]), 3), 1.0) for place in best.values()}
        query = select(*SONG_COLUMNS, songs.c.key).where(songs.c.key.in_(score_of))
        rows = {row.key: row for row in connection.execute(query)}
        return [SimilarSong(*song_fields(rows[key]), score) for key, score in score_of.items() if key in rows]


def _vectors(packed: bytes) -> Floats:
    return np.frombuffer(packed, EMBEDDING).astype(np.float32).reshape(-1, DIMENSIONS)
