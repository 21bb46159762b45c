"""Reading songs: by id, by text, by page and by filter."""

import os
import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np
from sqlalchemy import ColumnElement, Connection, func, select

from humdex.core.arrays import Ints
from humdex.core.errors import HumdexError
from humdex.core.melody.sequence import unpack
from humdex.core.melody.types import Melody
from humdex.indexer.details import clean, facet, fold
from humdex.indexer.log import LINES, LineFields
from humdex.indexer.results import Song, SongPage
from humdex.indexer.schema import facets, files, lines, origins, songs
from humdex.indexer.store import not_found

MAX_TERMS = 32  # words of a text search, or filters of a hum's
SONG_COLUMNS = (songs.c.id, songs.c.title, songs.c.artist, songs.c.metadata, songs.c.duration_s)
_TITLE_ORDER = (songs.c.sort_title, songs.c.key)
_WEB_ADDRESS = re.compile(r"https?://[^\s/?#][^\x00-\x1f]*", re.IGNORECASE)


def song_fields(row: Sequence[Any]) -> tuple[str, str, str, dict[str, str], str | None, float]:
    """The fields of a `Song`, from a row that starts with `SONG_COLUMNS`."""
    song_id, title, artist, metadata, duration_s = row[: len(SONG_COLUMNS)]
    url = metadata.get("url", "")
    return song_id, title, artist, metadata, url if _WEB_ADDRESS.fullmatch(url) else None, duration_s


def count(connection: Connection) -> int:
    return connection.execute(select(func.count()).select_from(songs)).scalar_one()


def song(connection: Connection, song_id: str) -> Song:
    return Song(*song_fields(one_song(connection, song_id, *SONG_COLUMNS)))


def melody(connection: Connection, song_id: str) -> Melody:
    return unpack(*one_song(connection, song_id, lines.c.sequence, lines.c.first_onset_s))


def lines_by_song(connection: Connection) -> dict[str, list[LineFields]]:
    found: dict[str, list[LineFields]] = {}
    for *line, song_id in connection.execute(LINES.add_columns(songs.c.id).join(songs)):
        found.setdefault(song_id, []).append(tuple(line))
    return found


def one_song(connection: Connection, song_id: str, *columns: Any) -> Sequence[Any]:
    """Columns of a song and of its likeliest line."""
    query = select(*columns).select_from(songs.join(lines)).where(songs.c.id == clean(song_id), lines.c.rank == 0)
    row = connection.execute(query).first()
    if row is None:
        raise not_found(song_id)
    return row


def page(connection: Connection, q: str, limit: int | None, offset: int) -> SongPage:
    """Songs whose text holds every word of `q`. Those with the whole of it in their title come first."""
    if offset < 0 or (limit or 0) < 0:
        raise HumdexError("invalid", "The limit and the offset cannot be negative.")
    phrase = fold(q)
    wanted = _holding(phrase)
    total = connection.execute(select(func.count()).select_from(songs).where(*wanted)).scalar_one()
    if offset >= total:
        return SongPage([], total)
    order = [~songs.c.sort_title.contains(phrase, autoescape=True), *_TITLE_ORDER] if phrase else _TITLE_ORDER
    # Sorting keys alone, and fetching only the page's songs, keeps far pages quick.
    keys = select(songs.c.key).where(*wanted).order_by(*order).offset(offset)
    keys = keys if limit is None else keys.limit(min(limit, total))
    rows = connection.execute(select(*SONG_COLUMNS).where(songs.c.key.in_(keys)).order_by(*order))
    return SongPage([Song(*song_fields(row)) for row in rows], total)


def allowed_lines(connection: Connection, where: Mapping[str, str]) -> Ints:
    """The lines of the songs that have all these details, whatever their case or accents."""
    if len(where) > MAX_TERMS:
        raise HumdexError("invalid", f"A search takes at most {MAX_TERMS} filters.")
    tests = (lines.c.song_key.in_(select(facets.c.song_key).where(facets.c.digest == facet(*p))) for p in where.items())
    return np.sort(np.fromiter(connection.scalars(select(lines.c.id).where(*tests)), np.int64))


def listing(connection: Connection, q: str) -> Iterator[dict[str, str]]:
    """Each song as a row of a CSV that `index` takes."""
    joined = songs.outerjoin(origins, (origins.c.song_id == songs.c.id) & ~origins.c.removed).outerjoin(files)
    query = select(*SONG_COLUMNS, files.c.path, origins.c.tune).select_from(joined).order_by(songs.c.key)
    for row in connection.execute(query.where(*_holding(fold(q)))):
        place = {"file": os.fsdecode(row.path or b""), "tune": row.tune or ""}
        yield {"id": row.id, **place, "title": row.title, "artist": row.artist, **row.metadata}


def _holding(phrase: str) -> list[ColumnElement[bool]]:
    words = set(phrase.split())
    if len(words) > MAX_TERMS or len(phrase) > 1000:
        raise HumdexError("invalid", f"A text search takes at most {MAX_TERMS} words and 1,000 characters.")
    return [songs.c.search_text.contains(word, autoescape=True) for word in words]
