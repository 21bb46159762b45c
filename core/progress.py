"""How long work reports on itself."""

from collections.abc import Callable

# Called with the stage's name, the units done, and the units in all (None when unknown).
Progress = Callable[[str, float, float | None], None]


def unreported(stage: str, done: float, total: float | None) -> None:
    """The `Progress` for callers that show none."""
