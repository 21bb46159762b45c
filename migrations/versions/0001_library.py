"""Create the library."""

import uuid
from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None

KEY = sa.BigInteger().with_variant(sa.Integer, "sqlite")


def create(table: str, key: list[str], columns: dict[str, Any], **options: Any) -> sa.Table:
    definitions = (
        sa.Column(name, *(kind if isinstance(kind, tuple) else [kind]), nullable=False, autoincrement=False)
        for name, kind in columns.items()
    )
    return op.create_table(table, *definitions, sa.PrimaryKeyConstraint(*key), **options)


def upgrade() -> None:
    library = create(
        "library",
        ["uuid"],
        {"uuid": sa.Text, "revision": sa.BigInteger, "last_key": sa.BigInteger, "feedback_changes": sa.BigInteger},
    )
    changes = create(
        "changes",
        ["revision"],
        {"revision": KEY, "nonce": sa.BigInteger, "last_key": sa.BigInteger, "removed_lines": sa.LargeBinary},
    )
    create(
        "songs",
        ["key"],
        {
            "key": KEY,
            "id": sa.Text,
            "sort_title": sa.Text().with_variant(sa.Text(collation="C"), "postgresql"),
            "search_text": sa.Text,
            "title": sa.Text,
            "artist": sa.Text,
            "metadata": sa.JSON,
            "tags": sa.JSON,
            "layers": sa.JSON,
            "recorded": sa.Boolean,
            "upload": sa.Text,
            "duration_s": sa.Double,
            "stages": sa.Text,
            "embedding": sa.LargeBinary,
            "bars": sa.LargeBinary,
        },
    )
    create(
        "lines",
        ["id"],
        {
            "id": KEY,
            "song_key": (KEY, sa.ForeignKey("songs.key")),
            "rank": sa.Integer,
            "fingerprint": sa.BigInteger,
            "first_onset_s": sa.Double,
            "sequence": sa.LargeBinary,
        },
    )
    create(
        "facets",
        ["song_key", "digest"],
        {"song_key": (KEY, sa.ForeignKey("songs.key")), "digest": sa.BigInteger},
        sqlite_with_rowid=False,
    )
    create(
        "files",
        ["key"],
        {
            "key": KEY,
            "path": sa.LargeBinary,
            "size_bytes": sa.BigInteger,
            "times": sa.BigInteger,
            "digest": sa.Text,
            "stages": sa.Text,
            "contents": sa.Text,
        },
    )
    create(
        "origins",
        ["song_id"],
        {
            "song_id": sa.Text,
            "file_key": (KEY, sa.ForeignKey("files.key")),
            "listing": sa.LargeBinary,
            "row_digest": sa.BigInteger,
            "tune": sa.Text,
            "title": sa.Text,
            "fingerprint": sa.BigInteger,
            "digest": sa.BigInteger,
            "removed": sa.Boolean,
        },
    )
    create("uploads", ["id"], {"id": sa.Text, "data": sa.LargeBinary})
    create("jobs", ["key"], {"key": KEY, "id": sa.Text, "state": sa.Text, "request": sa.JSON, "outcome": sa.JSON})
    create(
        "feedback",
        ["listener", "song_key"],
        {
            "listener": sa.BigInteger,
            "song_key": (KEY, sa.ForeignKey("songs.key")),
            "opinion": sa.Integer,
            "plays": sa.Integer,
            "turn": sa.BigInteger,
        },
        sqlite_with_rowid=False,
    )
    factors = create("factors", ["nonce"], {"nonce": KEY, "due": sa.BigInteger, "learned": sa.LargeBinary})
    for table, column in (
        ("songs", "id"),
        ("songs", "sort_title"),
        ("lines", "song_key"),
        ("lines", "fingerprint"),
        ("facets", "digest"),
        ("origins", "file_key"),
        ("jobs", "id"),
        ("feedback", "song_key"),
    ):
        op.create_index(f"{table}_by_{column}", table, [column], unique=column == "id")
    op.bulk_insert(library, [{"uuid": str(uuid.uuid4()), "revision": 0, "last_key": 0, "feedback_changes": 0}])
    op.bulk_insert(factors, [{"nonce": 0, "due": 6, "learned": b""}])
    op.bulk_insert(changes, [{"revision": 0, "nonce": 0, "last_key": 0, "removed_lines": b""}])
