"""Find a song from a hum.

    with humdex.Library("tunes", create=True) as library:
        library.index("scores/")
        print(library.search("hum.wav").results[0].title)

The names below are the public surface. Each is imported when it is first used, so `import humdex` costs nothing.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from humdex.core.errors import HumdexError as HumdexError
    from humdex.core.melody.types import Melody as Melody
    from humdex.core.melody.types import Note as Note
    from humdex.core.melody.types import PitchTrack as PitchTrack
    from humdex.core.transcription.transcribe import transcribe as transcribe
    from humdex.indexer.ingest.report import IndexReport as IndexReport
    from humdex.indexer.library import Library as Library
    from humdex.indexer.results import Recommendation as Recommendation
    from humdex.indexer.results import Result as Result
    from humdex.indexer.results import SearchResult as SearchResult
    from humdex.indexer.results import Song as Song

_HOMES = {
    "HumdexError": "core.errors",
    "IndexReport": "indexer.ingest.report",
    "Library": "indexer.library",
    "Melody": "core.melody.types",
    "Note": "core.melody.types",
    "PitchTrack": "core.melody.types",
    "Recommendation": "indexer.results",
    "Result": "indexer.results",
    "SearchResult": "indexer.results",
    "Song": "indexer.results",
    "transcribe": "core.transcription.transcribe",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'humdex' has no attribute {name!r}")
    return getattr(import_module(f"humdex.{_HOMES[name]}"), name)
