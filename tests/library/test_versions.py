"""Libraries of other versions, and backups."""

import re
import shutil
import sqlite3
import subprocess
from contextlib import closing
from pathlib import Path

import pytest
from alembic.autogenerate import compare_metadata
from alembic.config import Config
from alembic.migration import MigrationContext
from alembic.script import ScriptDirectory
from sqlalchemy import text

from humdex import HumdexError, Library
from humdex.indexer import schema
from tests.library.tunes import best, fill, found_ids, ids, midi, recording, write

KEPT = sorted(Path(__file__).with_name("released").glob("*.sql"))
MANUAL = Path(__file__).parents[2] / "docs" / "catalog.md"


def opening_fails(*arguments, **options):
    with pytest.raises(HumdexError) as refusal:
        Library(*arguments, **options)
    return refusal.value


def test_the_migrations_make_the_schema(library):
    config = Config()
    config.set_main_option("script_location", "humdex.migrations:")
    assert ScriptDirectory.from_config(config).get_current_head() == schema.VERSION
    with library._database.reading() as connection:
        assert compare_metadata(MigrationContext.configure(connection), schema.tables) == []


def test_a_library_of_this_schema_is_kept():
    assert schema.VERSION in [path.stem for path in KEPT]


@pytest.mark.parametrize("dump", KEPT, ids=lambda path: path.stem)
def test_a_library_of_any_released_schema_opens_and_searches(dump, tmp_path):
    with closing(sqlite3.connect(tmp_path / "library.db")) as connection:
        connection.executescript(dump.read_text(encoding="utf-8"))
    with Library(tmp_path) as library:
        assert ids(library) == {
            "Première": "001",
            "Edited": "002",
            "Tune 4": "book",
            "Uploaded": "upload",
            "Sung": "sung",
        }
        assert [best(library, seed).id for seed in (1, 2, 4, 6, 8)] == ["001", "002", "book", "upload", "sung"]
        assert found_ids(library, 1, where={"genre": "folk"}) == ["001"]
        assert library.recommend(listener=library.listener("ann"))[0].id == "sung"
        assert library.excerpt("sung", 0, 2)
        library.add(midi(7), "7.mid", id="new")
        assert best(library, 7).id == "new"
        assert library.check().ok


def test_a_newer_library_is_refused_untouched(humdex, library, music, tmp_path):
    library.index(fill(music, 1))
    with library._database.writing() as connection:
        connection.execute(text("UPDATE alembic_version SET version_num = '9999'"))
    library.close()

    def state():
        with library._database.reading() as connection:
            rows = [connection.execute(table.select()).all() for table in schema.tables.sorted_tables]
        library.close()
        return rows, {path: path.read_bytes() for path in library.folder.rglob("*") if path.is_file()}

    before = state()
    for command in (["index", fill(music, 2)], ["songs"], ["reindex"], ["check"]):
        status, [line] = humdex(*command)
        assert (status, line["error"]["code"]) == (1, "newer_library")
    assert state() == before


def test_what_is_no_library_is_named_and_left_alone(tmp_path):
    with closing(sqlite3.connect(tmp_path / "other.db")) as connection:
        connection.execute("CREATE TABLE songs (name)")
    assert opening_fails(tmp_path, f"sqlite:///{tmp_path}/other.db", create=True).code == "not_a_library"
    junk = write(tmp_path / "library.db", "junk " * 1000)
    assert opening_fails(tmp_path, create=True).code == "damaged_library"
    assert junk.read_text() == "junk " * 1000
    assert opening_fails(tmp_path, "mysql:///songs").code == "invalid"
    assert "cannot be written" in opening_fails(junk / "under", create=True).message


def test_backup_and_restore_as_the_manual_gives_them(library, database, music, tmp_path, request):
    """Both are done under a process that goes on searching."""
    on_sqlite = database.startswith("sqlite")
    if on_sqlite and not shutil.which("sqlite3"):
        pytest.skip("sqlite3 is not installed")
    programs = "" if on_sqlite else f"{request.getfixturevalue('cluster').programs}/"
    commands = re.findall(rf"^{'sqlite3' if on_sqlite else 'pg_'}.*", MANUAL.read_text(encoding="utf-8"), re.MULTILINE)
    back_up, restore = (
        f"HUMDEX_LIBRARY='{library.folder}' HUMDEX_DATABASE='{database}'; {programs}{c}" for c in commands
    )

    library.index(fill(music, 1, 2))
    library.add(recording(5), "5.mp3")
    saved = ids(library)
    ann = library.listener("ann")
    ann.rate(saved["1"], "like")
    subprocess.run(back_up, shell=True, cwd=tmp_path, check=True)
    library.remove([saved["1"], saved["5"]])
    library.add(midi(3), "3.mid")
    library.reindex()
    assert best(library, 3).title == "3"
    assert [song.title for song in library.similar(saved["2"])] == ["3"]

    subprocess.run(restore, shell=True, cwd=tmp_path, check=True)
    assert ids(library) == saved
    # These take the same revision numbers and line ids as the changes that were undone.
    library.remove(saved["2"])
    library.add(midi(4), "4.mid")
    assert [best(library, seed).title for seed in (1, 4)] == ["1", "4"]
    assert sorted(song.title for song in library.recommend(listener=ann)) == ["4", "5"]
    assert library.excerpt(saved["5"], 0, 2)
    assert library.check().ok
