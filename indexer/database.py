"""Connections, transactions and locks: all that differs between SQLite and PostgreSQL."""

import sqlite3
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import Any, TypeVar

from filelock import FileLock, Timeout
from sqlalchemy import URL, Connection, Engine, create_engine, event, func, inspect, make_url, select, text
from sqlalchemy.exc import ArgumentError, DBAPIError, IntegrityError

from humdex.core.errors import HumdexError
from humdex.indexer import schema

SQLITE_FILE = "library.db"
BUSY_TIMEOUT_S = 60
MAX_PARAMETERS = 10_000  # in one statement
POSTGRES_DISK_FULL = "53100"

Item = TypeVar("Item")


class Database:
    """A library's SQL, migrated to the current schema."""

    def __init__(self, folder: Path, address: str | None, create: bool = False) -> None:
        self.url = _parse(address) if address else URL.create("sqlite", database=str(folder / SQLITE_FILE))
        self._file = Path(self.url.database or "") if self.url.get_backend_name() == "sqlite" else None
        self._name = str(self._file.parent if self._file else self.url.set(query={}))  # a URL hides its password
        if self._file and not create and not self._file.exists():
            raise self._no_library()
        if create:
            folder.mkdir(parents=True, exist_ok=True)
        self._engine = _sqlite_engine(self.url) if self._file else _postgres_engine(self.url)
        try:
            self._bring_up_to_date(create)
        except BaseException:
            self.close()
            raise

    def close(self) -> None:
        self._engine.dispose()

    @contextmanager
    def reading(self) -> Iterator[Connection]:
        """Outside any transaction: each statement sees the latest commit."""
        try:
            with self._engine.connect() as connection:
                yield connection
        except IntegrityError:
            raise  # a fault of ours, not of the database
        except DBAPIError as error:
            raise _explained(error.orig) from error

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
    def lock(self, name: str, on_wait: Callable[[], None] = lambda: None) -> Iterator[None]:
        """Wait until no other user of the database holds this name. A holder that dies lets go."""
        if self._file:
            lock = FileLock(f"{self._file.resolve()}.{name}.lock")
            try:
                held = lock.acquire(blocking=False)
            except Timeout:
                on_wait()
                held = lock.acquire()
            with held:
                yield
            return
        with self.reading() as connection:
            connection.detach()  # so that closing ends the session, and the lock with it
            number = zlib.crc32(f"humdex {name}".encode())
            if not connection.scalar(select(func.pg_try_advisory_lock(number))):
                on_wait()
                connection.execute(select(func.pg_advisory_lock(number)))
            yield

    def _bring_up_to_date(self, create: bool) -> None:
        version = self._version()
        if version == schema.VERSION:
            return
        if version is None and not create:
            raise self._no_library()
        with self.lock("migration"):
            if self._version() != schema.VERSION:
                self._migrate()

    def _version(self) -> str | None:
        with self.snapshot() as connection:
            names = set(inspect(connection).get_table_names())
            if "alembic_version" not in names:
                if names & set(schema.tables.tables):
                    raise HumdexError("not_a_library", f"{self._name} holds another program's tables.")
                return None
            version = connection.scalar(text("SELECT version_num FROM alembic_version")) or ""
        if not (version.isdecimal() and version <= schema.VERSION):
            raise HumdexError(
                "newer_library",
                f"{self._name} was made by a newer humdex (schema {version}; this one reads up to {schema.VERSION}). "
                "It was left untouched. Upgrade humdex.",
            )
        return version

    def _migrate(self) -> None:
        from alembic import command
        from alembic.config import Config

        if self._file:
            with self.reading() as connection:
                connection.exec_driver_sql("PRAGMA journal_mode = WAL")
        with self.writing() as connection:
            config = Config(attributes={"connection": connection})
            config.set_main_option("script_location", "humdex.migrations:")
            command.upgrade(config, "head")

    def _no_library(self) -> HumdexError:
        return HumdexError("no_library", f"There is no library in {self._name}. Make one with `humdex index`.")


def chunks(items: Sequence[Item]) -> Iterator[Sequence[Item]]:
    """Pieces small enough for one `IN (...)`."""
    return (items[start : start + MAX_PARAMETERS] for start in range(0, len(items), MAX_PARAMETERS))


def _parse(address: str) -> URL:
    try:
        url = make_url(address)
    except (ArgumentError, ValueError):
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


def _explained(error: BaseException | None) -> HumdexError:
    """The driver's own words can name the server's address, so they stay in the exception's cause."""
    if isinstance(error, sqlite3.Error):
        name = getattr(error, "sqlite_errorname", "")
        if name in ("SQLITE_FULL", "SQLITE_IOERR_WRITE", "SQLITE_IOERR_SHMSIZE"):
            return disk_full()
        if name.startswith(("SQLITE_CORRUPT", "SQLITE_NOTADB")):
            return HumdexError("damaged_library", f"The database is damaged ({error}). Restore it from a backup.")
        return HumdexError("database_unavailable", f"The database cannot be used: {error}.")
    if getattr(error, "sqlstate", None) == POSTGRES_DISK_FULL:
        return disk_full()
    reason = str(error).partition("\n")[0].rpartition("failed: ")[2]
    return HumdexError("database_unavailable", f"The database cannot be used: {reason}.")


def disk_full() -> HumdexError:
    return HumdexError("disk_full", "The disk is full or refuses writes. Nothing is lost: make room and try again.")
