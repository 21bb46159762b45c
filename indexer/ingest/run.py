"""One run of `index`. Each batch commits by itself, so a run that is cut short is simply run again."""

import hashlib
import json
import os
import stat
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from time import monotonic
from typing import NamedTuple

import xxhash

from humdex.core.audio.decode import AUDIO_SUFFIXES
from humdex.core.errors import HumdexError
from humdex.core.progress import Progress
from humdex.indexer import analysis, details
from humdex.indexer.analysis import CURRENT_STAGES, Analysis, Contents
from humdex.indexer.database import Database, chunks
from humdex.indexer.ingest import prune, workers
from humdex.indexer.ingest.commit import FileUpdate, SongUpdate, commit_fileless, commit_files
from humdex.indexer.ingest.ledger import File, Ledger, Origin, times_of
from humdex.indexer.ingest.options import Options
from humdex.indexer.ingest.recognition import Wanted, id_in_book, recognize, shared_by_book
from humdex.indexer.ingest.report import IndexReport
from humdex.indexer.ingest.survey import Source, Survey
from humdex.indexer.log import Change, changing
from humdex.indexer.music import Music

STAGE = "Reading files"
LASTING_FAULTS = ("no_melody", "too_long")
# A commit rewrites more of SQL's pages the larger they grow, so a long run saves up this share of its files for each.
COMMIT_SHARE, COMMIT_S = 0.005, 2


class Visit(NamedTuple):
    source: Source
    file: File  # as it is now; its `contents` are out of date until it is analysed
    recorded: File | None


class Run:
    def __init__(
        self,
        database: Database,
        confirm_lock: Callable[[], object],
        paths: list[Path],
        options: Options,
        progress: Progress,
    ) -> None:
        self._database, self._options, self._progress = database, options, progress
        self._confirm_lock = confirm_lock
        self._report = IndexReport()
        self._survey = Survey(paths, self._report, options.prune, progress)
        with database.snapshot() as connection:
            self._ledger = Ledger(connection)
        self._pending: list[FileUpdate] = []
        self._seen: set[str] = set()
        self._read: dict[int | None, bool] = {}
        self._done = 0
        self._committed_s = monotonic()

    def finish(self, pool: workers.Pool) -> IndexReport:
        for batch in workers.analysed(pool, self._work(pool.shares_disk), self._options.file_timeout_s):
            for visit, outcome in batch:
                self._take(visit, outcome)
            if len(self._pending) >= COMMIT_SHARE * self._done or monotonic() - self._committed_s > COMMIT_S:
                self._commit()
        self._commit()
        for entries in chunks(self._survey.fileless):
            with self._changing() as change:
                commit_fileless(change, entries, self._report)
        if self._options.prune and (left := prune.leftovers(self._survey, self._ledger, self._seen, self._read)):
            with self._changing() as change:
                self._report.pruned = prune.prune(change, left)
        return self._report

    def _work(self, shares_disk: bool) -> Iterator[tuple[Visit, workers.Job]]:
        """The files that need analysis. The others are settled on the way."""
        for source in self._survey.sources.values():
            path = Path(os.fsdecode(source.path))
            try:
                visit, content = self._look_at(source, path, shares_disk)
                if self._settle_from_memory(visit):
                    self._advance()
                    continue
                content = _content(path, visit.file.size_bytes, shares_disk) if content is None else content
            except (HumdexError, OSError) as error:
                self._fail(source, error)
                self._advance()
            else:
                yield visit, (content, path.name)

    def _look_at(self, source: Source, path: Path, shares_disk: bool) -> tuple[Visit, bytes | Path | None]:
        """Opens the file only if its path, size or time is new."""
        status = path.stat()
        if not stat.S_ISREG(status.st_mode):
            raise HumdexError("unreadable", "It is not a regular file.")
        size_and_time = status.st_size, times_of(status)
        recorded = self._ledger.files.get(source.path)
        if recorded and (recorded.size_bytes, recorded.times) == size_and_time:
            return Visit(source, recorded, recorded), None
        content = _content(path, status.st_size, shares_disk)
        digest = _digest(content)
        recorded = recorded or self._ledger.take_moved(digest, source.path)
        analysed = (recorded.stages, recorded.contents) if recorded and recorded.digest == digest else ("", "")
        file = File(recorded.key if recorded else None, source.path, *size_and_time, digest, *analysed)
        return Visit(source, file, recorded), content

    def _settle_from_memory(self, visit: Visit) -> bool:
        if visit.file.stages not in CURRENT_STAGES:
            return False
        contents = Contents.parse(visit.file.contents)
        if contents.headings:
            return self._settle(visit, contents, None)
        self._fail_for_good(visit, HumdexError(*contents.faults[0][1:]))
        return True

    def _take(self, visit: Visit, outcome: Analysis | HumdexError) -> None:
        source = visit.source
        if isinstance(outcome, Analysis):
            file = visit.file._replace(stages=outcome.music[0].stages, contents=json.dumps(outcome.contents))
            self._settle(visit._replace(file=file), *outcome)
        elif outcome.code == "not_a_score" and source.maybe_music and not (source.entries or visit.recorded):
            self._report.skipped += 1
        elif outcome.code in LASTING_FAULTS and Path(source.shown).suffix.lower() in AUDIO_SUFFIXES:
            self._fail_for_good(visit, outcome)
        else:
            self._fail(source, outcome)
        self._advance()

    def _settle(self, visit: Visit, contents: Contents, music: list[Music] | None) -> bool:
        """Queue what the file changes. Does nothing, and says so, if that takes `music` which was not given."""
        source, file, recorded = visit
        wanted, faults = recognize(source, file, contents, self._ledger, self._survey.row_of_id)
        needy = [self._needs_music(each, contents) for each in wanted]
        if music is None and any(needy):
            return False
        for error, row in faults:
            self._report.fail(source.shown, error, row)
        if not faults:
            self._read[file.key] = source.whole
        # A song's default title depends on its file's name, and on whether that holds other tunes.
        retitled = recorded is None or (recorded.path, recorded.contents) != (file.path, file.contents)
        updates = []
        for each, needs_music in zip(wanted, needy, strict=True):
            origin = self._origin(each, file, contents)
            former_id = (each.origin or origin).song_id
            self._seen.add(former_id)
            if needs_music or retitled or origin != each.origin:
                new_music = music[each.place] if music and needs_music else None
                updates.append(SongUpdate(origin, former_id, _layers(source, each, contents), new_music))
            elif origin.removed:
                self._report.keep_out()
            else:
                self._report.unchanged += 1
        if updates or file != recorded:
            self._pending.append(FileUpdate(file, updates))
        return True

    def _needs_music(self, wanted: Wanted, contents: Contents) -> bool:
        origin = wanted.origin
        if origin is None:
            return True
        if origin.removed:
            return self._options.restore
        return origin.digest != contents.headings[wanted.place].digest or origin.song_id in self._ledger.stale

    def _origin(self, wanted: Wanted, file: File, contents: Contents) -> Origin:
        old, entry, heading = wanted.origin, wanted.entry, contents.headings[wanted.place]
        song_id = wanted.given_id or (old.song_id if old else self._new_id(wanted, contents))
        listing, row = (entry.listing, entry.digest) if entry else (old.listing, old.row_digest) if old else (b"", 0)
        return Origin(song_id, file.key, listing, row, *heading, old.removed if old else False)

    def _new_id(self, wanted: Wanted, contents: Contents) -> str:
        if wanted.entry and (book_id := wanted.entry.id):
            song_id = id_in_book(book_id, wanted.place, contents)
            if not self._ledger.knows(song_id) and (song_id == book_id or song_id not in self._survey.row_of_id):
                return song_id
        return details.new_id()

    def _fail(self, source: Source, error: HumdexError | OSError) -> None:
        self._report.fail(source.shown, error, source.entries[0].row if source.entries else 0)

    def _fail_for_good(self, visit: Visit, error: HumdexError) -> None:
        """Remembers the cause, so that later runs report it without listening to the whole recording again."""
        self._fail(visit.source, error)
        contents = json.dumps(Contents([], [("", error.code, error.message)]))
        file = visit.file._replace(stages=analysis.RECORDING_STAGES, contents=contents)
        if file != visit.recorded:
            self._pending.append(FileUpdate(file, []))

    def _advance(self) -> None:
        self._done += 1
        total = len(self._survey.sources)
        if self._done == total or self._done % max(total // 1000, 1) == 0:
            self._progress(STAGE, self._done, total)
        if len(self._pending) >= max(2 * workers.BATCH_FILES, COMMIT_SHARE * self._done):
            self._commit()

    def _commit(self) -> None:
        if self._pending:
            with self._changing() as change:
                commit_files(change, self._pending, self._options.restore, self._report)
            self._pending, self._committed_s = [], monotonic()

    @contextmanager
    def _changing(self) -> Iterator[Change]:
        with changing(self._database, self._options.dry_run) as change:
            self._confirm_lock()  # without it another run may have begun, and made the ledger untrue
            yield change


def _content(path: Path, size_bytes: int, shares_disk: bool) -> bytes | Path:
    if shares_disk and analysis.is_streamed(path.name, size_bytes):
        return path
    analysis.check_size(path.name, size_bytes)
    return path.read_bytes()


def _digest(content: bytes | Path) -> str:
    if isinstance(content, bytes):
        return xxhash.xxh3_128_hexdigest(content)
    with content.open("rb") as file:
        return hashlib.file_digest(file, xxhash.xxh3_128).hexdigest()


def _layers(source: Source, wanted: Wanted, contents: Contents) -> dict[str, details.Details]:
    layers = {"name": analysis.name_layer(os.fsdecode(source.path), contents.headings[wanted.place], contents)}
    if entry := wanted.entry:
        layers["listing"] = shared_by_book(entry.details) if contents.is_book and not entry.tune else entry.details
    return layers
