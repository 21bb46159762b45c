"""Failures of the disk and of the database, in words that a user can act on and that name no path or address."""

import errno
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager

from humdex.core.errors import HumdexError

POSTGRES_DISK_FULL = "53100"


def database_fault(error: BaseException | None) -> HumdexError:
    """From the driver's own exception."""
    if isinstance(error, sqlite3.Error):
        name = getattr(error, "sqlite_errorname", "")
        if name in ("SQLITE_FULL", "SQLITE_IOERR_WRITE", "SQLITE_IOERR_SHMSIZE"):
            return _disk_full()
        if name.startswith(("SQLITE_CORRUPT", "SQLITE_NOTADB")):
            return HumdexError("damaged_library", f"The database is damaged ({error}). Restore it from a backup.")
    if getattr(error, "sqlstate", None) == POSTGRES_DISK_FULL:
        return _disk_full()
    reason = str(error).partition("\n")[0].rpartition("failed: ")[2]
    return HumdexError("database_unavailable", f"The database cannot be used: {reason}.")


@contextmanager
def writing_files() -> Iterator[None]:
    """Around writes to the library's folder."""
    try:
        yield
    except OSError as error:
        if error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG, None):  # NumPy gives a short write no number
            raise _disk_full() from error
        message = f"The library's folder cannot be written: {error.strerror}."
        raise HumdexError("database_unavailable", message) from error


def _disk_full() -> HumdexError:
    return HumdexError("disk_full", "The disk is full or refuses writes. Nothing is lost: make room and try again.")
