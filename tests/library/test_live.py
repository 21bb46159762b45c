"""Several processes on one database, and the index that each derives from it."""

import json
import shutil
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import pytest
from sqlalchemy import delete, update

from humdex import HumdexError, Library
from humdex.indexer import generations, live
from humdex.indexer.schema import lines, songs
from tests.library.processes import Child, serving, wait_for
from tests.library.tunes import best, fill, found_ids, ids, midi, passage, recording, write


def test_servers_with_their_own_index_show_every_change_at_once(humdex, place, database, music, tmp_path):
    elsewhere = ["--library", str(tmp_path / "other"), "--database", database]
    with serving(place) as first, serving(elsewhere) as second:
        assert first.found_ids(passage(1)) == second.found_ids(passage(1)) == []
        humdex("index", write(fill(music, 1) / "list.csv", "id,file\ncommand,1.mid\n"))
        assert second.add("api", midi(2)).status_code == 201
        for server in (first, second):
            assert [server.found_ids(passage(seed))[0] for seed in (1, 2)] == ["command", "api"]
        humdex("remove", "api")
        assert first.call("DELETE", "songs/command").status_code == 204
        assert first.found_ids(passage(1)) == second.found_ids(passage(2)) == []


def test_no_search_fails_while_songs_come_and_go(library, open_library, music):
    library.index(fill(music, 1, 2))
    writer, done = open_library(), threading.Event()

    def search_until_done():
        titles = {best(library, 1).title}
        while not done.is_set():
            titles.add(best(library, 1).title)
        return titles

    with ThreadPoolExecutor(2) as pool, ExitStack() as finally_:
        finally_.callback(done.set)
        searches = [pool.submit(search_until_done) for _ in range(2)]
        for seed in range(10, 16):
            (song,) = writer.add(midi(seed), f"{seed}.mid")
            assert best(library, seed).id == song.id
            if seed % 2:
                writer.reindex()
            writer.remove(song.id)
            assert song.id not in found_ids(library, seed)
    assert [search.result() for search in searches] == [{"1"}, {"1"}]


def test_a_long_live_segment_is_compacted_in_the_background(library):
    library.warm_up()
    for seed in range(1, 6):
        library.add(midi(seed, notes=generations.MAX_LIVE_WINDOWS // 14), f"{seed}.mid")
    wait_for(lambda: not len(library.view().live))
    assert best(library, 3).title == "3"
    assert library.check().ok
    assert len(list((library.folder / "index").iterdir())) == 2  # one generation and its stamp


def test_a_large_index_grows_until_it_is_due_to_be_built_whole(library, open_library, music, monkeypatch):
    library.index(fill(music, *range(40)))
    library.reindex()
    monkeypatch.setattr(generations, "MAX_LIVE_WINDOWS", 1)
    built = library.view().generation.built
    library.remove(ids(library)["3"])
    library.index(fill(music, 41, 42))

    other = open_library()
    assert (other.view().generation.built, len(other.view().live)) == (built, 0)
    assert [best(other, seed).title for seed in (2, 41, 42)] == ["2", "41", "42"]
    assert best(other, 3).title != "3"
    assert other.check().ok

    library.index(fill(music, *range(50, 60)))
    generation = open_library().view().generation
    assert (generation.built, len(generation.segment)) == (generation.revision, 51)


def test_during_a_bulk_run_uploads_show_at_once_and_the_rest_follows(library, music, monkeypatch):
    library.warm_up()
    monkeypatch.setattr(live, "MAX_BACKLOG", 0.05)
    write(music / "bulk.mid", midi(2, notes=generations.MAX_LIVE_WINDOWS // 40))
    library.index(fill(music, 1))
    library.add(midi(10), "upload.mid", id="upload")
    assert found_ids(library, 1) in ([], ["upload"])
    assert best(library, 10).id == "upload"
    library.remove(ids(library)["bulk"])
    assert best(library, 1).title == "1"


def _index_together(pipe, folder, database, paths):
    pipe.send("ready")
    pipe.recv()
    with Library(folder, database, create=True) as library:
        pipe.send(library.index(paths, workers=1).added)


def test_indexers_that_start_together_on_no_schema_stay_consistent(database, open_library, music, tmp_path):
    fill(music, *range(40))
    with ExitStack() as stack:
        children = [stack.enter_context(Child(_index_together, tmp_path / "library", database, music)) for _ in "abc"]
        assert [child.receive() for child in children] == ["ready"] * 3
        for child in children:
            child.pipe.send("go")
        assert sum(child.receive() for child in children) == 40
    library = open_library()
    assert len(ids(library)) == 40
    assert library.check().ok


def flip_a_byte(index):
    path = next(index.glob("*/windows.faiss"))
    data = bytearray(path.read_bytes())
    data[len(data) // 2] ^= 1
    path.write_bytes(data)


def restamp(**fields):
    return lambda index: write(
        index / "stamp.json", json.dumps(json.loads((index / "stamp.json").read_text()) | fields)
    )


@pytest.mark.parametrize(
    ("harm", "cause"),
    [
        (shutil.rmtree, "missing"),
        (flip_a_byte, "damaged"),
        (lambda index: next(index.glob("*/midi.npy")).unlink(), "damaged"),
        (lambda index: write(index / "stamp.json", "[]"), "damaged"),
        (restamp(encoder="other"), "another encoder"),
        (restamp(format=1), "another version"),
        (restamp(library="other"), "another database"),
    ],
)
def test_an_unfit_index_is_reported_and_rebuilt_from_sql_alone(humdex, open_library, music, tmp_path, harm, cause):
    humdex("index", fill(music, 1, 2))
    humdex("reindex")
    shutil.rmtree(music)
    harm(tmp_path / "library" / "index")
    status, [report] = humdex("check")
    assert status == 1
    assert cause in report["problems"][0]
    assert best(open_library(), 2).title == "2"
    assert humdex("check")[0] == 0


@pytest.mark.parametrize(
    ("statement", "problem"),
    [
        (delete(lines), "Melodies in the search index that the database lacks: 1."),
        (update(lines).values(fingerprint=1), "Melodies that the search index lacks: 1."),
        (update(lines).values(sequence=bytes(40)), "Melodies that differ from their fingerprints: 1."),
        (update(songs).values(upload="x"), "Songs whose uploaded recording is missing: 1."),
    ],
)
def test_check_sees_sql_and_the_index_disagree(library, statement, problem):
    library.add(midi(1), "1.mid")
    library.reindex()
    with library._database.writing() as connection:
        connection.execute(statement)
    assert any(each.startswith(problem) for each in library.check().problems)


def test_a_server_outlives_a_database_restart(cluster, tmp_path):
    with serving(["--library", str(tmp_path), "--database", cluster.new_database()]) as server:
        assert server.add("before", midi(1)).status_code == 201
        assert server.call("PUT", "feedback/before?listener=ann", json={"opinion": "like"}).status_code == 204
        job = server.call("POST", "jobs", files={"file": recording(3)}, data={"id": "during"}).json()
        cluster.stop()
        try:
            refusal = server.search(passage(1))
        finally:
            cluster.start()
        assert (refusal.status_code, refusal.json()["error"]["code"]) == (503, "database_unavailable")
        assert "/" not in refusal.json()["error"]["message"]
        assert server.add("after", midi(2)).status_code == 201
        wait_for(lambda: server.state(job) == "done")
        assert [server.found_ids(passage(seed))[0] for seed in (1, 2, 3)] == ["before", "after", "during"]
        assert len(server.call("GET", "recommendations?listener=ann").json()["results"]) == 2


def test_a_run_that_loses_its_lock_stops_and_the_next_finishes(cluster, tmp_path, music, analysed):
    def restart(stage, *_):
        if stage == "Reading files":
            cluster.stop()
            cluster.start()

    with Library(tmp_path, cluster.new_database(), create=True) as library:
        with pytest.raises(HumdexError) as failure:
            library.index(fill(music, 1), progress=restart)
        assert failure.value.code == "database_unavailable"
        assert library.index(music).added == 1
