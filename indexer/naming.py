"""From matched lines to the songs that users see."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from sqlalchemy import Connection, Row, bindparam, select

from humdex.core.matching.match import Match
from humdex.core.melody.key import key_name
from humdex.core.melody.sequence import unpack
from humdex.indexer.catalog import SONG_COLUMNS, song_fields
from humdex.indexer.music import BAR
from humdex.indexer.results import Contour, Result, SongName
from humdex.indexer.schema import lines, songs

SLACK_S = 0.03  # stored times are rounded, and a passage must not start in the note or bar before its own

_MATCHED = (
    select(*SONG_COLUMNS, songs.c.bars, lines.c.sequence, lines.c.first_onset_s, lines.c.fingerprint)
    .add_columns(lines.c.id.label("line_id"))
    .select_from(lines.join(songs))
    .where(lines.c.id.in_(bindparam("line_ids", expanding=True)))
)
_COPIES = (
    select(lines.c.fingerprint, songs.c.id, songs.c.title, songs.c.artist)
    .select_from(lines.join(songs))
    .where(lines.c.fingerprint.in_(bindparam("fingerprints", expanding=True)))
    .order_by(songs.c.key)
)


def name_matches(connection: Connection, matches: Sequence[Match]) -> tuple[list[Result], bool]:
    """The results, and whether every matched line is still there. A song in an earlier `also` is not repeated."""
    rows = {row.line_id: row for row in connection.execute(_MATCHED, {"line_ids": [m.line_id for m in matches]}).all()}
    copies: dict[int, dict[str, SongName]] = {row.fingerprint: {} for row in rows.values()}
    for fingerprint, *name in connection.execute(_COPIES, {"fingerprints": list(copies)}).all():
        copies[fingerprint][name[0]] = SongName(*name)
    results = []
    shown: set[str] = set()
    for match in matches:
        row = rows.get(match.line_id)
        if row is not None and row.id not in shown:
            shown.update(copies[row.fingerprint])
            results.append(
                _result(match, row, [name for name in copies[row.fingerprint].values() if name.id != row.id])
            )
    return results, len(rows) == len(matches)


def _result(match: Match, row: Row[Any], also: list[SongName]) -> Result:
    melody = unpack(row.sequence, row.first_onset_s)
    start_s, end_s = row.first_onset_s + match.start_s, row.first_onset_s + match.end_s
    return Result(
        *song_fields(row),
        confidence=round(match.confidence, 4),
        start_s=round(start_s, 3),
        end_s=round(end_s, 3),
        transpose_semitones=round(match.transpose_semitones, 2),
        key=key_name(melody),
        bar=_bar_at(row.bars, start_s),
        also=also,
        notes=melody.between(start_s + SLACK_S, end_s - SLACK_S).notes(),
        hum=Contour(match.hum.step_s, match.hum.midi.astype(float).round(2).tolist()),
    )


def _bar_at(packed: bytes, time_s: float) -> int | None:
    if not packed:
        return None
    bars = np.frombuffer(packed, BAR)
    return int(bars["number"][max(int(bars["onset_s"].searchsorted(time_s + SLACK_S)) - 1, 0)])
