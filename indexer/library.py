"""The library, as the command line, the server and Python programs use it.

Searching and reading files each take long to import, so a method imports what it alone needs.
"""

import os
import threading
from collections.abc import Iterable, Mapping
from contextlib import closing, suppress
from pathlib import Path
from time import perf_counter
from typing import TYPE_CHECKING, Any, Self, TextIO

from platformdirs import user_data_path

from humdex.core.arrays import Ints
from humdex.core.errors import HumdexError
from humdex.core.matching.match import METHODS
from humdex.core.melody.types import Melody, Note, PitchTrack
from humdex.core.progress import Progress, unreported
from humdex.indexer import catalog, details, feedback, log, store
from humdex.indexer.database import Database
from humdex.indexer.feedback import Listener
from humdex.indexer.ingest.options import FILE_TIMEOUT_S, Options
from humdex.indexer.ingest.report import IndexReport
from humdex.indexer.naming import name_matches
from humdex.indexer.recommender import Recommender
from humdex.indexer.results import Job, PlaysReport, Recommendation, SearchResult, SimilarSong, Song, SongPage

if TYPE_CHECKING:
    from humdex.indexer.check import CheckReport
    from humdex.indexer.generations import Generations
    from humdex.indexer.jobs import Jobs
    from humdex.indexer.live import LiveIndex, View
    from humdex.indexer.segment import LineRow

MAX_TOP = 1000
SEARCH_ATTEMPTS = 3

PathLike = str | os.PathLike[str]


class Library:
    """A catalog of songs that can be searched by humming.

    Threads may share one `Library`, and processes one folder or database: each sees the others' changes at once.
    Whatever a user can put right is raised as a `HumdexError`.
    """

    def __init__(self, folder: PathLike | None = None, database: str | None = None, create: bool = False) -> None:
        """With no folder: `HUMDEX_LIBRARY` or the user's data folder, and `HUMDEX_DATABASE`."""
        if folder is None:
            folder = os.environ.get("HUMDEX_LIBRARY") or user_data_path("humdex", appauthor=False)
            database = database or os.environ.get("HUMDEX_DATABASE")
        self.folder = Path(folder).expanduser().absolute()
        self._database = Database(self.folder, database, create)
        self._live: LiveIndex | None = None
        self._loading = threading.Lock()
        self._jobs: Jobs | None = None
        self._recommender = Recommender(self.folder, self._database)
        if create and self._generations().mark() is None and not len(self):
            self._generations().refreshed()  # so that it is whole even if its first run is cut short

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        if self._live:
            self._live.close()
        if self._jobs:
            self._jobs.close()
        self._recommender.close()
        self._database.close()

    def __len__(self) -> int:
        with self._database.reading() as connection:
            return catalog.count(connection)

    def index(
        self,
        paths: PathLike | Iterable[PathLike],
        workers: int | None = None,
        scheduler: str | None = None,
        prune: bool = False,
        dry_run: bool = False,
        restore: bool = False,
        file_timeout_s: float = FILE_TIMEOUT_S,
        progress: Progress = unreported,
    ) -> IndexReport:
        """Add or update the songs in files, folders and CSVs. Files that fail are listed in the report."""
        from humdex.indexer.ingest.run import Run
        from humdex.indexer.ingest.workers import DaskPool, LocalPool

        listed = [Path(path) for path in _each(paths)]
        options = Options(prune, dry_run, restore, file_timeout_s)
        with (
            self._database.lock("index", lambda: progress("Waiting for another index run", 0, None)) as confirm_lock,
            closing(DaskPool(scheduler) if scheduler else LocalPool(workers)) as pool,
        ):
            report = Run(self._database, confirm_lock, listed, options, progress).finish(pool)
        if not dry_run:
            self._generations().refreshed(progress)
        return report

    def add(
        self,
        data: bytes,
        name: str,
        id: str | None = None,
        title: str | None = None,
        artist: str | None = None,
        metadata: Mapping[str, str] | None = None,
    ) -> list[Song]:
        """Add a score, every tune of a book, or a recording. All are searchable on return, or none is added."""
        from humdex.indexer.ingest.upload import upload

        added = upload(self._database, data, name, *_given(id, title, artist, metadata))
        if self._live:
            with suppress(HumdexError):  # the songs are committed, and the next search catches up anyway
                self.view()
        return added

    def submit(
        self,
        data: bytes,
        name: str,
        id: str | None = None,
        title: str | None = None,
        artist: str | None = None,
        metadata: Mapping[str, str] | None = None,
    ) -> Job:
        """As `add`, but in the background. The file is safe in the library on return."""
        return self._job_queue().submit(data, name, *_given(id, title, artist, metadata))

    def job(self, id: str, wait: bool = False) -> Job:
        """How a submitted file is getting on; with `wait`, how it ended."""
        return self._job_queue().wait(id) if wait else self._job_queue().status(id)

    def song(self, id: str) -> Song:
        with self._database.reading() as connection:
            return catalog.song(connection, id)

    def melody(self, id: str) -> Melody:
        """The song's likeliest melody."""
        with self._database.reading() as connection:
            return catalog.melody(connection, id)

    def excerpt(self, id: str, start_s: float, end_s: float) -> bytes:
        """That passage of the song's recording, as an MP3. Raises `no_recording` if there is none, or it is gone."""
        from humdex.indexer.playback import song_excerpt

        return song_excerpt(self._database, id, start_s, end_s)

    def songs(
        self, q: str = "", limit: int | None = 50, offset: int = 0, where: Mapping[str, str] | None = None
    ) -> SongPage:
        """Songs by title: those whose id, title, artist or metadata hold all the words of `q`, and `where` allows."""
        with self._database.reading() as connection:
            return catalog.page(connection, q, limit, offset, where or {})

    def tags(self) -> dict[str, dict[str, int]]:
        """How many songs have each genre, instrument and emotion."""
        with self._database.reading() as connection:
            return catalog.tag_counts(connection)

    def export(self, out: TextIO, q: str = "", where: Mapping[str, str] | None = None) -> None:
        """Write the songs as a CSV that `index` takes."""
        from humdex.indexer.table import write_table

        with self._database.reading() as connection:
            write_table(list(catalog.listing(connection, q, where or {})), details.RESERVED_NAMES, out)

    def edit(
        self, id: str, title: str | None = None, artist: str | None = None, metadata: Mapping[str, str] | None = None
    ) -> Song:
        """Change what is given; `metadata` replaces the song's. Later runs of `index` keep the edit."""
        edits = details.given(title, artist, metadata)
        with log.changing(self._database) as change:
            store.edit(change, id, edits, whole_metadata=metadata is not None)
            return catalog.song(change.connection, id)

    def remove(self, ids: str | Iterable[str]) -> None:
        """Remove all of these songs, or none if an id is unknown. Later runs of `index` keep them out."""
        with log.changing(self._database) as change:
            store.remove_by_hand(change, _each(ids))

    def similar(self, id: str, top: int = 10) -> list[SimilarSong]:
        """The songs whose melody, tags and sound are most like this one's."""
        _check_top(top)
        return self._recommender.similar(id, top)

    def recommend(
        self,
        like: str | Iterable[str] = (),
        dismiss: str | Iterable[str] = (),
        listener: Listener | None = None,
        top: int = 10,
    ) -> list[Recommendation]:
        """What to hear next, from these songs, a listener's history, or both. Nothing is stored."""
        _check_top(top)
        return self._recommender.recommend(_each(like), _each(dismiss), listener, top)

    def listener(self, id: str, secret: bool = False) -> Listener:
        """The listener of that id, which is yours to choose; or the one who holds that `secret`, as browsers do."""
        number = feedback.holding(id) if secret else feedback.named(id)
        return Listener(self._database, number, self._recommender.learn_soon)

    def import_plays(self, plays: Iterable[tuple[str, str, int]]) -> PlaysReport:
        """Rows of a listener's id, a song's id and a count, which replaces any earlier count."""
        report = feedback.import_plays(self._database, plays)
        self._recommender.learn_soon()
        return report

    def learn(self) -> None:
        """Wait for what is otherwise done in the background: refitting to the feedback, if enough of it is new."""
        self._recommender.learn()

    def search(
        self,
        source: bytes | PathLike | Melody | PitchTrack,
        top: int = 10,
        method: str = "auto",
        where: Mapping[str, str] | None = None,
    ) -> SearchResult:
        """The songs most like a recording, a short score, some notes or a pitch track, among those `where` allows."""
        from humdex.core.matching.query import MAX_QUERY_BYTES, read_query
        from humdex.indexer import search

        started = perf_counter()
        _check_top(top)
        if method not in METHODS:
            raise HumdexError("invalid", f"The method must be one of: {', '.join(METHODS)}.")
        if isinstance(source, str | os.PathLike):
            with Path(source).open("rb") as file:
                source = file.read(MAX_QUERY_BYTES + 1)  # enough to tell that it is too large
        query = read_query(source)
        for _ in range(SEARCH_ATTEMPTS):  # again if a matched song was removed meanwhile
            view = self.view()
            allowed = self._allowed(where) if where else None
            ranking = search.find(view.segments, query, top, method, view.deleted, allowed)
            with self._database.reading() as connection:
                results, complete = name_matches(connection, ranking.matches)
            if complete:
                break
        elapsed_ms = round(1000 * (perf_counter() - started), 1)
        stage_ms = {stage: round(ms, 2) for stage, ms in (query.stage_ms | ranking.stage_ms).items()}
        return SearchResult(ranking.sure and complete, results, elapsed_ms, stage_ms)

    def warm_up(self) -> None:
        """Load the index, the networks and the compiled code now, and not in the first search or add.

        Also takes up the jobs that an earlier process left.
        """
        from humdex.core.synthesis.midi import midi_bytes
        from humdex.indexer import search
        from humdex.indexer.analysis import analyse
        from humdex.indexer.segment import LineRow, Segment

        self.view()
        search.warm_up()
        self._job_queue().resume()
        scale = Melody.from_notes(Note(60 + step, step, step + 1) for step in range(12))
        line = analyse(midi_bytes(scale), "scale.mid").music[0].lines[0]
        Segment.live().extended([LineRow(0, 0, line.fingerprint, line.sequence)])

    def check(self) -> CheckReport:
        """Verify the database, and compare the search index with it."""
        from humdex.indexer.check import check

        return check(self._database, self._generations())

    def reindex(self, progress: Progress = unreported) -> None:
        """Rebuild the search index from SQL alone."""
        self._generations().rebuild(progress)

    def view(self) -> View:
        """What a search would look through now. For training and benchmarks, as is `lines`."""
        from humdex.indexer.live import LiveIndex

        with self._loading:
            self._live = self._live or LiveIndex(self.folder, self._database)
        return self._live.view()

    def lines(self) -> dict[str, list[LineRow]]:
        """Every song's melodies, likeliest first, by its id."""
        from humdex.indexer.segment import LineRow

        with self._database.reading() as connection:
            return {id: [LineRow(*row) for row in rows] for id, rows in catalog.lines_by_song(connection).items()}

    def _generations(self) -> Generations:
        from humdex.indexer.generations import Generations

        return Generations(self.folder, self._database)

    def _job_queue(self) -> Jobs:
        from humdex.indexer.jobs import Jobs

        with self._loading:
            self._jobs = self._jobs or Jobs(self._database)
        return self._jobs

    def _allowed(self, where: Mapping[str, str]) -> Ints:
        with self._database.reading() as connection:
            return catalog.allowed_lines(connection, where)


def _each(one_or_many: Any) -> list[Any]:
    return [one_or_many] if isinstance(one_or_many, str | os.PathLike) else list(one_or_many)


def _given(
    song_id: str | None, title: str | None, artist: str | None, metadata: Mapping[str, str] | None
) -> tuple[str, details.Details]:
    given = details.given(title or None, artist or None, metadata)
    return (song_id or "").strip(), {name: value for name, value in given.items() if value}


def _check_top(top: int) -> None:
    if not 1 <= top <= MAX_TOP:
        raise HumdexError("invalid", f"The number of results must be from 1 to {MAX_TOP}.")
