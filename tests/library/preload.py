"""What `processes` loads once, before it forks. No thread pool may start here: OpenMP would hang in the children."""

import numpy as np

import humdex.indexer.check
import humdex.indexer.ingest.run
import humdex.indexer.ingest.upload
import humdex.indexer.live
import humdex.server.app
import humdex.server.listener  # noqa: F401
from humdex.core.matching.query import read_query
from humdex.indexer import search
from humdex.indexer.analysis import analyse
from humdex.indexer.segment import LineRow, Segment
from tests.library import processes, tunes  # noqa: F401

line = analyse(tunes.midi(0), "0.mid").music[0].lines[0]
segment = Segment.live().extended([LineRow(1, 1, line.fingerprint, line.sequence)])
search.find([segment], read_query(tunes.passage(0)), 1, "auto", np.empty(0, np.int64), None)
search.warm_up()
