"""What an index run did."""

from dataclasses import dataclass, field

from humdex.core.errors import HumdexError
from humdex.indexer.results import SongName


@dataclass(frozen=True)
class Failure:
    file: str
    error: dict[str, str]  # `code` and `message`


@dataclass
class IndexReport:
    added: int = 0
    updated: int = 0
    unchanged: int = 0
    skipped: int = 0  # files that hold no music, and the songs in `kept_out`
    failed: list[Failure] = field(default_factory=list)
    kept_out: int = 0  # songs that were removed by hand
    pruned: list[SongName] = field(default_factory=list)

    def fail(self, file: str, cause: HumdexError | OSError, row: int = 0) -> None:
        error = cause if isinstance(cause, HumdexError) else _unreadable(cause)
        message = f"Row {row}: {error.message}" if row else error.message
        self.failed.append(Failure(file, HumdexError(error.code, message).as_json()))

    def keep_out(self) -> None:
        self.skipped += 1
        self.kept_out += 1


def _unreadable(cause: OSError) -> HumdexError:
    return HumdexError("not_found" if isinstance(cause, FileNotFoundError) else "unreadable", f"{cause.strerror}.")
