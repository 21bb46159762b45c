"""From a query to ranked matches: find candidates, sift them, judge the finalists, and look harder if unsure."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import reduce
from time import perf_counter
from typing import NamedTuple

import numpy as np

from humdex.core.arrays import Floats, Ints
from humdex.core.matching.alignment import Alignment, align, joined, match_at
from humdex.core.matching.confidence import FINALISTS, log_odds
from humdex.core.matching.contour import Contour, parts_of
from humdex.core.matching.kinship import kinship
from humdex.core.matching.match import Match, Ranking
from humdex.core.matching.methods import METHODS
from humdex.core.matching.query import Query, read_query
from humdex.core.melody.sequence import pack
from humdex.core.melody.types import Melody
from humdex.core.synthesis.hum import hum_wav
from humdex.indexer.candidates import Candidates, Scope, find_candidates
from humdex.indexer.scan import scan
from humdex.indexer.segment import LineRow, Segment

EFFORTS = (1.0, 4.0)  # of each look in the index; the next is taken only while there is no match
MAX_SCANNED_LINES = 100_000
UNJUDGED_LOG_ODDS = -20.0
NOTABLE = 0.005  # the probability from which a result shares its confidence with other versions of its tune


class Finalists(NamedTuple):
    """The best passages for each part of the hum."""

    candidates: Candidates
    part: Ints
    log_odds: Floats

    def then(self, other: Finalists) -> Finalists:
        part, odds = np.append(self.part, other.part), np.append(self.log_odds, other.log_odds)
        return Finalists(self.candidates.then(other.candidates), part, odds)


def find(
    segments: Sequence[Segment],
    query: Query,
    top: int,
    method: str,
    deleted: Ints,
    allowed: Ints | None = None,
    efforts: Sequence[float] = EFFORTS,
) -> Ranking:
    """Among the lines of those segments that are not `deleted` and, if it is given, are `allowed`."""
    scopes = [scope for scope in (Scope.of(segment, deleted, allowed) for segment in segments) if scope.line_count]
    return Search(scopes, query, top, method).ranking(efforts) if scopes else Ranking([], False, {})


def warm_up() -> None:
    """Load every network and compiled kernel, by searching for a scale."""
    onset_s = np.arange(8) * 0.4
    scale = Melody(np.arange(60, 76, 2), onset_s, onset_s + 0.3)
    segment = Segment.live().extended([LineRow(0, 0, 0, pack(scale))])
    for source, method in ((scale, "auto"), (hum_wav(scale), "oscm")):
        find([segment], read_query(source), 1, method, np.empty(0, np.int64), efforts=EFFORTS[-1:])


class Search:
    def __init__(self, scopes: Sequence[Scope], query: Query, top: int, method: str) -> None:
        self._scopes, self._top, self._method = scopes, top, method
        self._parts, self._sure_from = parts_of(query.contour), query.sure_from
        self._line_count = sum(scope.line_count for scope in scopes)
        self._stage_ms: dict[str, float] = defaultdict(float)

    def ranking(self, efforts: Sequence[float]) -> Ranking:
        for effort in efforts:
            finalists = reduce(Finalists.then, (self._finalists(part, effort) for part in range(len(self._parts))))
            with self._stage("judge"):
                rows, confidences = self._verdict(finalists)
            sure = bool(len(rows) and confidences[0] >= self._sure_from)
            if sure:
                break
        with self._stage("align"):
            matches = self._matches(finalists, rows[: self._top], confidences)
        return Ranking(matches, sure, dict(self._stage_ms))

    def _finalists(self, part: int, effort: float) -> Finalists:
        contour, method = self._parts[part], METHODS[self._method]
        with self._stage("candidates"):
            candidates = self._candidates(contour, effort)
        if not len(candidates.line):
            return Finalists(candidates, np.empty(0, np.int64), np.empty(0))
        with self._stage("sift"):
            sifted = method.sifted(contour, candidates.passages)
            best = candidates.take(candidates.best(sifted, max(self._top, FINALISTS)))
        with self._stage("judge"):
            places = np.arange(len(best.line))
            scores = method.judged(contour, best.passages.take(places[:FINALISTS]))
            judged = log_odds(self._method, scores, contour, self._line_count)
        unjudged = min(float(judged.min()), UNJUDGED_LOG_ODDS) - places[FINALISTS:] / 100  # in the sift's order
        return Finalists(best, np.full(len(places), part), np.append(judged.astype(float), unjudged))

    def _candidates(self, contour: Contour, effort: float) -> Candidates:
        found = [find_candidates(self._scopes, contour, effort)]
        if effort > 1:
            found += [scan(scope, number, contour) for number, scope in enumerate(self._scopes) if self._scans(scope)]
        return reduce(Candidates.then, found)

    def _scans(self, scope: Scope) -> bool:
        wanted = scope.is_narrow or (self._parts[0].typed and self._method == "auto")
        return wanted and scope.line_count <= MAX_SCANNED_LINES

    def _verdict(self, finalists: Finalists) -> tuple[Ints, Floats]:
        """The rows to show, best first, and their confidences.

        A song's odds are the mean of its odds in each part. Their product would trust a phrase more for being repeated.
        """
        candidates = finalists.candidates
        _, song = np.unique(candidates.song_key, return_inverse=True)
        odds = np.exp(finalists.log_odds) / len(self._parts)
        pooled = np.bincount(song, odds)[song]
        rows = candidates.best(pooled + odds * 1e-6, max(self._top, FINALISTS))
        confidences = pooled[rows] / (1 + pooled[rows].sum())
        notable = rows[confidences > NOTABLE]
        if len(notable) > 1:
            lines = [self._segment(candidates, row).lines.midi_of(candidates.line[row]) for row in notable]
            confidences[: len(notable)] = kinship(lines, lines) @ confidences[: len(notable)]
        return rows, np.minimum.accumulate(confidences)

    def _matches(self, finalists: Finalists, rows: Ints, confidences: Floats) -> list[Match]:
        candidates = finalists.candidates
        # A shown line is aligned with every part of the hum that had it as a finalist.
        same_line = candidates.fingerprint == candidates.fingerprint[rows, None]
        same_line &= candidates.song_key == candidates.song_key[rows, None]
        onsets_s = [self._segment(candidates, row).lines.onsets_s(candidates.line[row]) for row in rows]
        alignments: list[dict[int, Alignment]] = [{} for _ in rows]
        for part, contour in enumerate(self._parts):
            results, found = np.nonzero(same_line & (finalists.part == part))
            passages = candidates.passages.take(found)
            spans = zip(results, passages.first_note, np.diff(passages.notes.bounds), strict=True)
            true_s = [onsets_s[result][first : first + notes + 1] for result, first, notes in spans]
            for result, alignment in zip(results, align(contour, passages, true_s), strict=True):
                alignments[result][part] = alignment
        return [
            match_at(
                int(self._segment(candidates, row).line_ids[candidates.line[row]]),
                float(confidences[result]),
                joined(alignments[result], finalists.part[row]),
                onsets_s[result],
            )
            for result, row in enumerate(rows)
        ]

    def _segment(self, candidates: Candidates, row: int) -> Segment:
        return self._scopes[candidates.scope[row]].segment

    @contextmanager
    def _stage(self, name: str) -> Iterator[None]:
        started = perf_counter()
        yield
        self._stage_ms[name] += 1000 * (perf_counter() - started)
