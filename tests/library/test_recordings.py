"""Recordings as songs: their files' tags, long files, kept uploads, jobs and excerpts."""

import numpy as np
import pytest
from sqlalchemy import select

from humdex import HumdexError
from humdex.core.audio.decode import decode
from humdex.core.synthesis.hum import SILENCE_S, hum_wav
from humdex.indexer import analysis, jobs, schema
from humdex.indexer.background import Background
from humdex.indexer.ingest import workers
from tests.library import processes
from tests.library.tunes import best, counts, fill, ids, midi, recording, tune, write


def code_of(attempt, *arguments, **options):
    with pytest.raises(HumdexError) as refusal:
        attempt(*arguments, **options)
    return refusal.value.code


def kept(library):
    with library._database.reading() as connection:
        return connection.scalars(select(schema.uploads.c.data)).all()


def test_a_music_folder_is_named_by_its_tags_and_played_until_a_file_goes(library, music):
    file = write(music / "album" / "01 track.mp3", recording(1, title="Première", artist="Zoë", album="Early"))
    write(music / "album" / "cover.jpg", "a picture")
    assert counts(library.index(fill(music, 2))) == {"added": 2, "skipped": 1}
    found = best(library, 1)
    assert (found.title, found.artist, found.metadata["album"], found.recorded) == ("Première", "Zoë", "Early", True)
    assert found.end_s == pytest.approx(SILENCE_S + tune(1).onset_s[26], abs=0.5)

    heard = decode(library.excerpt(found.id, 2, 5), max_s=60).samples
    passage = decode(file.read_bytes(), max_s=60).samples[32_000:80_000]
    assert np.corrcoef(heard[:48_000], passage)[0, 1] > 0.9
    assert code_of(library.excerpt, found.id, 500, 505) == "invalid"
    assert code_of(library.excerpt, ids(library)["2"], 0, 5) == "no_recording"
    for spoil in lambda: write(file, recording(3)), file.unlink:
        spoil()
        assert code_of(library.excerpt, found.id, 0, 5) == "no_recording"
    assert kept(library) == []


def test_a_long_recording_stays_on_the_disk_and_is_known_when_it_moves(library, music, monkeypatch):
    sources = []

    def analyse_batch(batch, timeout_s):
        sources.extend(source for source, _ in batch)
        return processes.analyse_here(batch, timeout_s)

    monkeypatch.setattr(workers, "analyse_batch", analyse_batch)
    monkeypatch.setattr(analysis, "MAX_SCORE_BYTES", 10_000)
    monkeypatch.setattr(analysis, "MAX_RECORDING_BYTES", 20_000)
    file = write(music / "concert.wav", hum_wav(tune(1)))
    assert counts(library.index(music)) == {"added": 1}
    file.rename(music / "live.wav")
    assert counts(library.index(music)) == {"updated": 1}
    assert sources == [file]
    assert library.excerpt(ids(library)["live"], 0, 1)


def test_a_recording_with_no_melody_is_reported_every_time_and_heard_once(library, music, analysed):
    file = write(music / "drone.wav", hum_wav(tune(1)[:1]))
    first, second = library.index(music).failed, library.index(music).failed
    assert [(each.file, each.error["code"]) for each in first] == [(str(file), "no_melody")]
    assert (second, analysed) == (first, ["drone.wav"])
    write(file, hum_wav(tune(1)))
    assert counts(library.index(music)) == {"added": 1}


def test_two_encodings_of_a_recording_are_recommended_once(library, music):
    write(music / "a.mp3", recording(1))
    write(music / "a.wav", hum_wav(tune(1), seed=1))
    write(music / "b.wav", hum_wav(tune(2), seed=1))
    library.index(fill(music, 3))
    (liked,) = (song for song in library.songs().songs if song.title == "b")
    assert sorted(song.title for song in library.recommend(liked.id)) == ["3", "a"]


def test_an_uploaded_recording_is_kept_until_its_song_goes(library, music):
    sounds = [hum_wav(tune(seed)) for seed in (1, 2)]
    for number, sound in enumerate(sounds):
        library.add(sound, "idea.wav", id=f"sung{number}")
    library.add(midi(3), "3.mid")
    library.edit("sung0", title="Renamed")
    assert sorted(kept(library)) == sorted(sounds)
    assert decode(library.excerpt("sung0", 1, 3), max_s=60).duration_s == pytest.approx(2, abs=0.1)

    library.index(write(fill(music, 4) / "list.csv", "id,file\nsung1,4.mid\n"))
    assert kept(library) == sounds[:1]
    library.remove("sung0")
    assert kept(library) == []
    if library._database.url.get_backend_name() == "sqlite":
        on_disk = b"".join(path.read_bytes() for path in library.folder.glob("library.db*"))
        assert len(on_disk) < len(sounds[0])
        assert not any(sounds[0][start : start + 64] in on_disk for start in range(30_000, 200_000, 10_000))


def test_jobs_outlive_their_server_and_end_in_order(library, open_library, monkeypatch):
    sound = hum_wav(tune(1))
    with monkeypatch.context() as stalled:
        stalled.setattr(Background, "wake", lambda _: None)
        stalled.setattr(jobs, "MAX_WAITING", 4)
        sent = [
            library.submit(sound, "idea.wav", id="sung", title="Sung"),
            library.submit(b"MThd and no more", "bad.mid"),
            library.submit(midi(2), "2.mid", id="sung"),
            library.submit(midi(3), "3.mid"),
        ]
        assert code_of(library.submit, midi(4), "4.mid") == "busy"
    assert [(job.state, job.ahead) for job in sent] == [("queued", ahead) for ahead in range(4)]
    library.close()

    heir = open_library("another server")
    ended = [heir.job(job.id, wait=True) for job in sent]
    outcomes = [job.error["code"] if job.error else job.songs[0].title for job in ended]
    assert outcomes == ["Sung", "undecodable", "id_taken", "3"]
    assert (best(heir, 1).id, kept(heir), heir.check().ok) == ("sung", [sound], True)
    assert code_of(heir.submit, sound, "idea.wav", id="sung") == "id_taken"
    assert code_of(heir.submit, b"RIFF and no more", "bad.wav") == "undecodable"
    assert code_of(heir.job, "un\0known") == "not_found"


def test_nobody_waits_for_ever_on_a_job_that_cannot_go_on(library, monkeypatch):
    def full(*_):
        raise HumdexError("disk_full", "The disk is full.")

    monkeypatch.setattr(jobs, "RETRY_S", 0.01)
    monkeypatch.setattr(jobs.Jobs, "_run", full)
    job = library.submit(midi(1), "1.mid")
    assert code_of(library.job, job.id, wait=True) == "disk_full"
    library.close()
    assert code_of(library.job, job.id, wait=True) == "busy"
