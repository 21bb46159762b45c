"""The two secrets, and what each allows."""

import secrets
from dataclasses import dataclass
from enum import IntEnum
from pathlib import Path

from filelock import FileLock

from humdex.core.errors import HumdexError
from humdex.server.settings import Settings


class Access(IntEnum):
    """Each level allows all that those below it do."""

    NONE = 0
    SEARCH = 1
    READ = 2
    WRITE = 3

    @property
    def word(self) -> str:
        return self.name.lower()


@dataclass(frozen=True, repr=False)
class Tokens:
    write: str
    read: str

    @classmethod
    def of(cls, settings: Settings, folder: Path) -> Tokens:
        """The tokens that are set, else those kept in the library's folder."""
        return cls(settings.token or _kept(folder / "token"), settings.read_token or _kept(folder / "read-token"))

    def access(self, offered: str) -> Access | None:
        """What a token allows; None for one that is not ours."""
        for token, access in (self.read, Access.READ), (self.write, Access.WRITE):
            if secrets.compare_digest(offered.encode(), token.encode()):
                return access
        return None


def _kept(path: Path) -> str:
    try:
        with FileLock(path.with_name("token.lock")):  # servers that start together must agree
            if not path.exists() or not path.read_text().strip():
                path.unlink(missing_ok=True)
                path.touch(mode=0o600)
                path.write_text(secrets.token_urlsafe(32) + "\n")
            return path.read_text().strip()
    except OSError as error:
        hint = "Set HUMDEX_TOKEN and HUMDEX_READ_TOKEN instead."
        raise HumdexError("unreadable", f"Cannot keep a token in {path}: {error.strerror}. {hint}") from error
