"""What `processes` loads once, before it forks. No thread pool may start here: OpenMP would hang in the children."""

import humdex.indexer.check
import humdex.indexer.ingest.run
import humdex.indexer.live
import humdex.server.app
import humdex.server.listener  # noqa: F401
from humdex.core.matching.query import read_query
from humdex.indexer import search
from humdex.indexer.analysis import analyse
from tests.library import processes, tunes  # noqa: F401

analyse(tunes.midi(0), "0.mid")
read_query(tunes.passage(0))
search.warm_up()
