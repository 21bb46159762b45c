"""Connections, transactions and locks: all that differs between SQLite and PostgreSQL."""

import sqlite3
import zlib
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, closing, contextmanager, suppress
from importlib import import_module
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout
from sqlalchemy import URL, Connection, Engine, Table, create_engine, event, func, inspect, make_url, select, text
from sqlalchemy.exc import ArgumentError, DBAPIError, IntegrityError

from humdex.core.errors import HumdexError
from humdex.indexer import schema
from humdex.indexer.faults import database_fault, writing_files

SQLITE_FILE = "library.db"
BUSY_TIMEOUT_S = 60
MAX_PARAMETERS = 10_000  # in one statement
KNOWN_VERSIONS = [f"{number:04}" for number in range(1, int(schema.VERSION) + 1)]


class Database:
    """A library's SQL, migrated to the current schema."""

    def __init__(self, folder: Path, address: str | None, create: bool = False) -> None:
        self.url = _parse(address) if address else URL.create("sqlite", database=str(folder / SQLITE_FILE))
        self._file = Path(self.url.database or "") if self.url.get_backend_name() == "sqlite" else None
        self._name = str(self._file.parent if self._file else self.url.set(query={}))  # a URL hides its password
        if self._file and not create and not self._file.exists():
            raise self._no_library()
        if create:
            with writing_files():
                folder.mkdir(parents=True, exist_ok=True)
        self._engine = _sqlite_engine(self.url) if self._file else _postgres_engine(self.url)
        try:
            self._bring_up_to_date(create)
        except BaseException:
            self.close()
            raise

    def close(self) -> None:
        self._engine.dispose()

    @property
    def address(self) -> str:
        """With its password, for a child process."""
        return self.url.render_as_string(hide_password=False)

    def shrink(self) -> None:
        """Empty SQLite's log, which still holds what was just deleted. A long read elsewhere puts that off."""
        if self._file:
            with suppress(sqlite3.Error), closing(sqlite3.connect(self._file, timeout=1)) as connection:
                connection.execute("PRAGMA wal_checkpoint(TRUNCATE)")

    @contextmanager
    def reading(self) -> Iterator[Connection]:
        """Outside any transaction: each statement sees the latest commit."""
        try:
            with self._engine.connect() as connection:
                yield connection
        except IntegrityError:
            raise  # a fault of ours, not of the database
        except DBAPIError as error:
            raise database_fault(error.orig) from error

    def snapshot(self) -> AbstractContextManager[Connection]:
        """Every statement sees the same commit."""
        return self._transaction("BEGIN" if self._file else "BEGIN ISOLATION LEVEL REPEATABLE READ")

    def writing(self) -> AbstractContextManager[Connection]:
        return self._transaction("BEGIN IMMEDIATE" if self._file else "BEGIN")

    @contextmanager
    def _transaction(self, begin: str) -> Iterator[Connection]:
        with self.reading() as connection, connection.begin():
            connection.exec_driver_sql(begin)
            yield connection

    @contextmanager
    def lock(self, name: str, on_wait: Callable[[], None] = lambda: None) -> Iterator[Callable[[], object]]:
        """Wait until no other user of the database holds this name. A holder that dies lets go.

        Gives a function that raises if the lock has been lost since, as it is when PostgreSQL restarts.
        """
        if self._file:
            with file_lock(Path(f"{self._file.resolve()}.{name}.lock"), on_wait):
                yield lambda: None
            return
        with self.reading() as connection:
            connection.detach()  # so that closing ends the session, and the lock with it
            number = zlib.crc32(f"humdex {name}".encode())
            if not connection.scalar(select(func.pg_try_advisory_lock(number))):
                on_wait()
                connection.execute(select(func.pg_advisory_lock(number)))
            yield lambda: connection.scalar(select(1))

    def _bring_up_to_date(self, create: bool) -> None:
        version = self._version()
        if version is None and not create:
            raise self._no_library()
        if version != schema.VERSION or not self._has_write_ahead_log():
            with self.lock("migration"):
                if self._file:
                    with self.reading() as connection:
                        connection.exec_driver_sql("PRAGMA auto_vacuum = FULL")  # takes only on an empty file
                        connection.exec_driver_sql("PRAGMA journal_mode = WAL")
                if self._version() != schema.VERSION:
                    self._migrate()

    def _has_write_ahead_log(self) -> bool:
        """Without one, as when it is restored from a dump, SQLite makes readers and writers wait for each other."""
        with self.reading() as connection:
            return not self._file or connection.scalar(text("PRAGMA journal_mode")) == "wal"

    def _version(self) -> str | None:
        with self.snapshot() as connection:
            names = set(inspect(connection).get_table_names())
            if not names.issuperset(("alembic_version", schema.library.name)):
                if names & {"alembic_version", *schema.tables.tables}:
                    raise HumdexError("not_a_library", f"{self._name} holds another program's tables.")
                return None
            version = connection.scalar(text("SELECT version_num FROM alembic_version"))
        if version not in KNOWN_VERSIONS:
            raise HumdexError(
                "newer_library",
                f"{self._name} was made by a newer humdex (schema {version}; this one reads up to {schema.VERSION}). "
                "It was left untouched. Upgrade humdex.",
            )
        return version

    def _migrate(self) -> None:
        from alembic import command
        from alembic.config import Config

        with self.writing() as connection:
            config = Config(attributes={"connection": connection})
            config.set_main_option("script_location", "humdex.migrations:")
            command.upgrade(config, "head")

    def _no_library(self) -> HumdexError:
        return HumdexError("no_library", f"There is no library in {self._name}. Make one with `humdex index`.")


@contextmanager
def file_lock(path: Path, on_wait: Callable[[], None] = lambda: None) -> Iterator[None]:
    lock = FileLock(path)
    with writing_files():
        try:
            held = lock.acquire(blocking=False)
        except Timeout:
            on_wait()
            held = lock.acquire()
    with held:
        yield


def chunks[Item](items: Sequence[Item]) -> Iterator[Sequence[Item]]:
    """Pieces small enough for one `IN (...)`."""
    return (items[start : start + MAX_PARAMETERS] for start in range(0, len(items), MAX_PARAMETERS))


def upsert(connection: Connection, table: Table, rows: Sequence[Mapping[str, Any]], changing: Sequence[str]) -> None:
    """Insert the rows; of one whose key is there already, take only the `changing` columns."""
    if rows:
        new = import_module(f"sqlalchemy.dialects.{connection.dialect.name}").insert(table)
        changes = {name: new.excluded[name] for name in changing}
        connection.execute(new.on_conflict_do_update(index_elements=table.primary_key, set_=changes), rows)


def _parse(address: str) -> URL:
    try:
        url = make_url(address)
    except ArgumentError, ValueError:
        url = URL.create("unknown")
    if url.get_backend_name() in ("postgres", "postgresql"):
        return url.set(drivername="postgresql+psycopg")
    if url.get_backend_name() == "sqlite" and url.database not in (None, "", ":memory:"):
        return URL.create("sqlite", database=str(Path(url.database).absolute()))
    raise HumdexError("invalid", "The database must be sqlite:///FILE or postgresql://USER:PASSWORD@HOST/NAME.")


def _sqlite_engine(url: URL) -> Engine:
    engine = create_engine(url, isolation_level="AUTOCOMMIT", max_overflow=-1, connect_args={"timeout": BUSY_TIMEOUT_S})

    @event.listens_for(engine, "connect")
    def configure(connection: sqlite3.Connection, _: Any) -> None:
        connection.execute("PRAGMA foreign_keys = ON")
        connection.execute("PRAGMA synchronous = FULL")
        connection.execute("PRAGMA secure_delete = ON")

    return engine


def _postgres_engine(url: URL) -> Engine:
    try:
        return create_engine(
            url.update_query_dict({"connect_timeout": "10", **url.query}),
            isolation_level="AUTOCOMMIT",
            max_overflow=-1,
            pool_pre_ping=True,
            connect_args={"client_encoding": "utf8"},
        )
    except ImportError as error:
        raise HumdexError("missing_extra", "PostgreSQL needs humdex's `postgres` extra installed.") from error
