"""Uploads that wait their turn to be analysed. The queue is in SQL: it outlives a server, and any can work on it."""

import time
from typing import Any

from sqlalchemy import Connection, delete, func, insert, select, update

from humdex.core.errors import HumdexError
from humdex.indexer import analysis, catalog, details, store
from humdex.indexer.background import Background
from humdex.indexer.database import Database
from humdex.indexer.details import Details
from humdex.indexer.ingest import upload
from humdex.indexer.ingest.options import FILE_TIMEOUT_S
from humdex.indexer.log import changing
from humdex.indexer.results import Job
from humdex.indexer.sandbox import Sandbox
from humdex.indexer.schema import jobs, uploads

MAX_WAITING = 100
KEPT_JOBS = 1000
POLL_S = 0.05
RETRY_S = 2

_UNFINISHED = jobs.c.state.in_(("queued", "running"))


class Jobs:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._worker = Background("Analysing uploads", self._work, RETRY_S)

    def close(self) -> None:
        self._worker.close()

    def submit(self, data: bytes, name: str, song_id: str, given: Details) -> Job:
        analysis.check_at_a_glance(data, name)
        job_id, request = details.new_id(), {"name": details.clean(name), "id": song_id, "given": given}
        with changing(self._database) as change:
            connection = change.connection
            if song_id:
                upload.check_free(connection, [details.checked_id(song_id)])
            if _count(connection, _UNFINISHED) >= MAX_WAITING:
                raise HumdexError("busy", f"{MAX_WAITING} uploads are waiting already. Try again when some are done.")
            connection.execute(insert(uploads), {"id": job_id, "data": data})
            row = {"key": change.new_key(), "id": job_id, "state": "queued", "request": request, "outcome": {}}
            connection.execute(insert(jobs), row)
            newest = select(jobs.c.key).order_by(jobs.c.key.desc()).limit(KEPT_JOBS)
            connection.execute(delete(jobs).where(jobs.c.key.not_in(newest), ~_UNFINISHED))
        return self.status(job_id)

    def status(self, id: str) -> Job:
        with self._database.snapshot() as connection:
            query = select(jobs.c.key, jobs.c.state, jobs.c.outcome).where(jobs.c.id == details.clean(id))
            if (row := connection.execute(query).first()) is None:
                raise HumdexError("not_found", f"No job has that id. The last {KEPT_JOBS:,} are kept.")
            ahead = _count(connection, _UNFINISHED, jobs.c.key < row.key)
            job = Job(
                id, row.state, ahead, catalog.some(connection, row.outcome.get("ids", [])), row.outcome.get("error")
            )
        if not job.finished:
            self._worker.wake()  # the server that took it may be gone
        return job

    def wait(self, id: str) -> Job:
        """Raises if the work is held up, as by a full disk. The job then stays in the queue."""
        earlier = self._worker.fault
        while not (job := self.status(id)).finished:
            if self._worker.closed:
                raise HumdexError("busy", "The server is stopping. The next to start will finish the upload.")
            if (fault := self._worker.fault) and fault is not earlier:
                raise fault
            time.sleep(POLL_S)
        return job

    def resume(self) -> None:
        """Take up what an earlier process left."""
        with self._database.reading() as connection:
            if _count(connection, _UNFINISHED):
                self._worker.wake()

    def _work(self, sandbox: Sandbox) -> None:
        with self._database.lock("jobs"):
            while job := self._next():
                self._run(sandbox, job.id, job.data, job.request)

    def _next(self) -> Any:
        query = select(jobs.c.id, jobs.c.request, uploads.c.data).join(uploads, uploads.c.id == jobs.c.id)
        oldest = select(func.min(jobs.c.key)).where(_UNFINISHED).scalar_subquery().correlate(None)
        with self._database.reading() as connection:
            return connection.execute(query.where(jobs.c.key == oldest)).first()

    def _run(self, sandbox: Sandbox, job_id: str, data: bytes, request: dict[str, Any]) -> None:
        with self._database.writing() as connection:
            _move(connection, job_id, state="running")
        (outcome,) = sandbox.run(analysis.analyse, [(data, request["name"])], FILE_TIMEOUT_S)
        if isinstance(outcome, HumdexError) and outcome.code == "cancelled":
            raise outcome  # the job stays for the next server
        with changing(self._database) as change:
            if not _move(change.connection, job_id, request={}):
                return  # another server finished it, after the database had restarted and dropped our lock
            try:
                if isinstance(outcome, HumdexError):
                    raise outcome
                ids = upload.add(change, outcome, request["name"], request["id"], request["given"], job_id)
            except HumdexError as error:
                _move(change.connection, job_id, state="failed", outcome={"error": error.as_json()})
            else:
                _move(change.connection, job_id, state="done", outcome={"ids": ids})
            store.drop_unused_upload(change, job_id)


def _count(connection: Connection, *conditions: Any) -> int:
    return connection.execute(select(func.count()).select_from(jobs).where(*conditions)).scalar_one()


def _move(connection: Connection, job_id: str, **values: Any) -> bool:
    """Changes the job, unless it is finished."""
    return connection.execute(update(jobs).where(jobs.c.id == job_id, _UNFINISHED).values(values)).rowcount > 0
