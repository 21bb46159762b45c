"""What to hear next, and the feedback that it is learned from."""

from dataclasses import dataclass

from flask import request
from pydantic import ConfigDict, Field

from humdex.core.errors import HumdexError
from humdex.core.recommendation.taste import MAX_SONGS
from humdex.indexer.feedback import MAX_PLAYS, Listener, Opinion
from humdex.indexer.results import History, PlaysReport, Recommendation
from humdex.server.access import require
from humdex.server.inputs import Json, Options
from humdex.server.operation import Routes
from humdex.server.routes.search import TopOptions
from humdex.server.routes.songs import PageOptions
from humdex.server.service import service
from humdex.server.tokens import Access

KEY_HEADER = "Listener-Key"

routes = Routes("recommend")


class ListenerOptions(Options):
    listener: str | None = Field(
        None,
        description=f"A listener id of your own; it needs the owner's token. Others send a secret as `{KEY_HEADER}`.",
    )

    def maybe_listener(self) -> Listener | None:
        if self.listener is not None:
            require(Access.WRITE)
            return service().library.listener(self.listener)
        key = request.headers.get(KEY_HEADER)
        return None if key is None else service().library.listener(key, secret=True)

    def the_listener(self) -> Listener:
        if listener := self.maybe_listener():
            return listener
        raise HumdexError("invalid", f"Say who listens: send the header {KEY_HEADER}, or `listener` with the token.")


class RecommendOptions(ListenerOptions, TopOptions):
    like: list[str] = Field([], max_length=MAX_SONGS, description="The id of a song to find more of.")
    dismiss: list[str] = Field([], max_length=MAX_SONGS, description="The id of a song to find less of.")


class HistoryOptions(ListenerOptions, PageOptions):
    pass


class Rating(Json):
    """`none` takes an opinion back."""

    opinion: Opinion


class PlayCount(Json):
    model_config = ConfigDict(extra="forbid")

    listener: str
    song: str
    count: int = Field(ge=0, le=MAX_PLAYS)


class Plays(Json):
    """Each count replaces any earlier one of that listener and song."""

    plays: list[PlayCount] = Field(fail_fast=True)


@dataclass(frozen=True)
class Recommendations:
    results: list[Recommendation]


@routes.get("/recommendations")
@routes.operation(Access.READ, queued=True, errors=["not_found", "forbidden"])
def recommend(options: RecommendOptions) -> Recommendations:
    """List songs to try next.

    Goes by the songs that are given, by a listener's history, or by both. Nothing is stored.
    """
    library = service().library
    return Recommendations(library.recommend(options.like, options.dismiss, options.maybe_listener(), options.top))


@routes.get("/feedback")
@routes.operation(Access.READ, errors=["forbidden"])
def get_history(options: HistoryOptions) -> History:
    """List what a listener has liked, dismissed and played."""
    return options.the_listener().history(options.limit, options.offset)


@routes.put("/feedback/<text:id>")
@routes.operation(Access.READ, status=204, errors=["not_found", "forbidden", "disk_full"])
def rate_song(id: str, options: ListenerOptions, body: Rating) -> None:
    """Like or dismiss a song."""
    options.the_listener().rate(id, body.opinion)


@routes.delete("/feedback")
@routes.operation(Access.READ, status=204, errors=["forbidden", "disk_full"])
def erase_history(options: ListenerOptions) -> None:
    """Erase all of a listener's history."""
    options.the_listener().erase()


@routes.post("/plays")
@routes.operation(Access.WRITE)
def import_plays(body: Plays) -> PlaysReport:
    """Import play counts.

    Rows whose song is unknown are left out, and reported.
    """
    return service().library.import_plays((row.listener, row.song, row.count) for row in body.plays)
