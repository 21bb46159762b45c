"""What a user may ask of an index run."""

from dataclasses import dataclass

FILE_TIMEOUT_S = 300


@dataclass(frozen=True)
class Options:
    prune: bool
    dry_run: bool
    restore: bool
    file_timeout_s: float
