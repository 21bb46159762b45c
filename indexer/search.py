"""From a query to ranked matches."""

import numpy as np

from humdex.core.matching.dtw import dtw_scores
from humdex.core.matching.match import Match, Ranking
from humdex.core.melody.types import PitchTrack
from humdex.indexer.candidates import Scope, find_candidates


def warm_up():
    pass


def find(segments, query, top, method, deleted, allowed=None):
    scopes = [s for s in (Scope.of(g, deleted, allowed) for g in segments) if s.line_count]
    if not scopes:
        return Ranking([], False, {})
    c = find_candidates(scopes, query.contour)
    s = dtw_scores(query.contour, c.passages)
    out, seen, sc = [], set(), []
    for i in np.argsort(-s):
        if ("s", c.song_key[i]) in seen or c.fingerprint[i] in seen:
            continue
        seen |= {("s", c.song_key[i]), c.fingerprint[i]}
        out.append(i)
        if len(out) >= max(top, 10):
            break
    if not out:
        return Ranking([], False, {})
    p = np.exp(5 * s[out].astype(float))
    p /= p.sum() + np.exp(5 * 0.65 * len(query.contour.midi) * 0.032)
    m = []
    for i, conf in zip(out[:top], p):
        g = scopes[c.scope[i]].segment
        a, b = g.lines.bounds[c.line[i]], c.passages.first_note[i]
        t0 = float(g.lines.step_s[a:b].sum())
        t1 = t0 + float(g.lines.step_s[b : b + np.diff(c.passages.notes.bounds)[i]].sum())
        k = float(c.passages.key[i])
        hum = PitchTrack((t1 - t0) / len(query.contour.midi), (query.contour.midi - k) * query.contour.voiced)
        m.append(Match(int(g.line_ids[c.line[i]]), float(conf), t0, t1, k, hum))
    return Ranking(m, bool(p[0] > 0.8), dict(query.stage_ms))
