"""The tables as they are today. `humdex.migrations` makes them, and a test holds the two together."""

from sqlalchemy import (
    JSON,
    BigInteger,
    Boolean,
    Column,
    Double,
    ForeignKey,
    Integer,
    LargeBinary,
    MetaData,
    Table,
    Text,
)

VERSION = "0001"  # the newest migration

# SQLite keeps a table in key order only when its key is spelled INTEGER, which has 64 bits there.
Key = BigInteger().with_variant(Integer, "sqlite")
SortedText = Text().with_variant(Text(collation="C"), "postgresql")

tables = MetaData(
    naming_convention={
        "pk": "%(table_name)s_pk",
        "ix": "%(table_name)s_by_%(column_0_name)s",
        "fk": "%(table_name)s_%(column_0_name)s_fk",
    }
)

# One row. Every write locks it, so revisions and keys rise in commit order, which a sequence's need not.
library = Table(
    "library",
    tables,
    Column("uuid", Text, primary_key=True),
    Column("revision", BigInteger, nullable=False),
    Column("last_key", BigInteger, nullable=False),  # songs, lines and files draw on it; none is used twice
    Column("feedback_changes", BigInteger, nullable=False),  # feedback is counted apart, as it changes no song
)

# The revision log. A revision added the lines whose ids lie above the previous revision's `last_key`.
changes = Table(
    "changes",
    tables,
    Column("revision", Key, primary_key=True, autoincrement=False),
    Column("nonce", BigInteger, nullable=False),  # tells this revision from its namesake after a restore
    Column("last_key", BigInteger, nullable=False),
    Column("removed_lines", LargeBinary, nullable=False),  # little-endian int64 ids
)

songs = Table(
    "songs",
    tables,
    Column("key", Key, primary_key=True, autoincrement=False),
    Column("id", Text, nullable=False, unique=True, index=True),
    Column("sort_title", SortedText, nullable=False, index=True),
    Column("search_text", Text, nullable=False),
    Column("title", Text, nullable=False),
    Column("artist", Text, nullable=False),
    Column("metadata", JSON, nullable=False),
    Column("tags", JSON, nullable=False),
    Column("layers", JSON, nullable=False),  # what the six columns above derive from: see `details`
    Column("recorded", Boolean, nullable=False),  # it came from a recording
    Column("upload", Text, nullable=False),  # the id under which that is in `uploads`, or empty
    Column("duration_s", Double, nullable=False),
    Column("stages", Text, nullable=False),  # JSON: the version of each stage that analysed the song
    Column("embedding", LargeBinary, nullable=False),  # its `content_vector`, as little-endian float16
    Column("bars", LargeBinary, nullable=False),  # records of `music.BAR`
)

lines = Table(
    "lines",
    tables,
    Column("id", Key, primary_key=True, autoincrement=False),
    Column("song_key", Key, ForeignKey("songs.key"), nullable=False, index=True),
    Column("rank", Integer, nullable=False),  # 0 is the song's likeliest melody
    Column("fingerprint", BigInteger, nullable=False, index=True),
    Column("first_onset_s", Double, nullable=False),
    Column("sequence", LargeBinary, nullable=False),  # see `core.melody.sequence`
)

# What search filters on: a hash of each detail's or tag's name and value, since values can be too long to index.
facets = Table(
    "facets",
    tables,
    Column("song_key", Key, ForeignKey("songs.key"), primary_key=True),
    Column("digest", BigInteger, primary_key=True, index=True),
    sqlite_with_rowid=False,
)

# What `index` last saw of each file.
files = Table(
    "files",
    tables,
    Column("key", Key, primary_key=True, autoincrement=False),
    Column("path", LargeBinary, nullable=False),  # bytes, as a name need not be text
    Column("size_bytes", BigInteger, nullable=False),
    Column("times", BigInteger, nullable=False),  # see `ledger.times_of`
    Column("digest", Text, nullable=False),
    Column("stages", Text, nullable=False),
    Column("contents", Text, nullable=False),  # JSON: see `analysis.Contents`
)

# Where each indexed song came from. An origin outlives a song removed by hand, which keeps that song out.
origins = Table(
    "origins",
    tables,
    Column("song_id", Text, primary_key=True),
    Column("file_key", Key, ForeignKey("files.key"), nullable=False, index=True),
    Column("listing", LargeBinary, nullable=False),  # the path of the CSV that listed it, or empty
    Column("row_digest", BigInteger, nullable=False),
    Column("tune", Text, nullable=False),
    Column("title", Text, nullable=False),
    Column("fingerprint", BigInteger, nullable=False),
    Column("digest", BigInteger, nullable=False),
    Column("removed", Boolean, nullable=False),
)

# Uploaded files: those of unfinished jobs, under the job's id, and the recordings of songs.
uploads = Table(
    "uploads",
    tables,
    Column("id", Text, primary_key=True),
    Column("data", LargeBinary, nullable=False),
)

jobs = Table(
    "jobs",
    tables,
    Column("key", Key, primary_key=True, autoincrement=False),
    Column("id", Text, nullable=False, unique=True, index=True),
    Column("state", Text, nullable=False),  # see `results.Job`
    Column("request", JSON, nullable=False),  # the file's name and what was given with it; emptied at the end
    Column("outcome", JSON, nullable=False),  # the songs' `ids`, or an `error`
)

feedback = Table(
    "feedback",
    tables,
    Column("listener", BigInteger, primary_key=True),  # a hash
    Column("song_key", Key, ForeignKey("songs.key"), primary_key=True, index=True),
    Column("opinion", Integer, nullable=False),  # 1 for a like, -1 for a dismissal, else 0
    Column("plays", Integer, nullable=False),
    Column("turn", BigInteger, nullable=False),  # `feedback_changes` when the opinion was given, or 0
    sqlite_with_rowid=False,
)

# One row: what has been learned from `feedback`.
factors = Table(
    "factors",
    tables,
    Column("nonce", Key, primary_key=True, autoincrement=False),  # tells one fit from another
    Column("due", BigInteger, nullable=False),  # the `feedback_changes` at which to fit again
    Column("learned", LargeBinary, nullable=False),  # records of `factors.LEARNED`
)
