"""Refitting the songs' factors as feedback grows. They are kept in SQL, so that every server shares them."""

import secrets
from contextlib import closing
from pathlib import Path

from sqlalchemy import Connection, select, update

from humdex.core.errors import HumdexError
from humdex.core.recommendation.factors import learn, strengths
from humdex.indexer.database import Database
from humdex.indexer.feedback import as_columns
from humdex.indexer.sandbox import Sandbox
from humdex.indexer.schema import factors, feedback, library

MIN_CHANGES = 10
CHANGED_SHARE = 0.1
TIMEOUT_S = 6 * 3600


def is_due(connection: Connection) -> bool:
    return connection.execute(
        select(library.c.feedback_changes >= select(factors.c.due).scalar_subquery())
    ).scalar_one()


def learn_if_due(folder: Path, database: Database, sandbox: Sandbox) -> None:
    with database.reading() as connection:
        if not is_due(connection):
            return
    # In another process, as `implicit` and FAISS each bring an OpenMP of their own.
    (outcome,) = sandbox.run(refit, [(folder, database.address)], TIMEOUT_S)
    if isinstance(outcome, HumdexError):
        raise outcome


def refit(folder: Path, address: str) -> None:
    with closing(Database(folder, address)) as database, database.lock("learning"):
        with database.snapshot() as connection:
            if not is_due(connection):  # another server got here first
                return
            changes = connection.execute(select(library.c.feedback_changes)).scalar_one()
            query = select(feedback.c.listener, feedback.c.song_key, feedback.c.opinion, feedback.c.plays)
            listeners, songs, opinions, plays = as_columns(connection.execute(query), 4)
        learned = learn(listeners, songs, strengths(opinions, plays))
        due = changes + max(MIN_CHANGES, round(CHANGED_SHARE * len(songs)))
        with database.writing() as connection:
            connection.execute(update(factors).values(nonce=secrets.randbits(63), due=due, learned=learned.tobytes()))
