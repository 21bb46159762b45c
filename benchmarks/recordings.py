"""Recordings as songs: the melody of a mix, search in a library of recordings and scores, and the cost of indexing.

Needs the `bench` extra, FluidSynth and the TimGM6mb soundfont.
"""

import csv
import io
import subprocess
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter, sleep

import av
import click
import numpy as np
import psutil

from benchmarks import degradations as made
from benchmarks.harness import HUMDEX, make_catalog, print_table
from benchmarks.pitch import pitch_accuracy
from benchmarks.queries import Catalog, Outcome, heard, hit_rates, share, valid_hums
from benchmarks.renderings import TARGETS, renderings
from humdex import HumdexError, Library
from humdex.core.arrays import Bools, Floats
from humdex.core.audio.decode import frames_of, opened
from humdex.core.matching.query import Query, read_query
from humdex.core.transcription.frames import STEP_S
from humdex.core.transcription.hearing import Hearing, hear
from humdex.core.transcription.lead import follow
from humdex.training.mixes import karaoke
from humdex.training.transcription import datasets, teacher

MIREX_TUNES = 2048
COPIES = 8  # of each real song, for the cost of indexing

Tracker = Callable[[Floats, Floats], tuple[Floats, Bools]]  # samples and times, to pitches and their voicing


def _at(hearing: Hearing, time_s: Floats) -> tuple[Floats, Bools]:
    frames = np.rint(time_s / STEP_S).astype(int).clip(max=len(hearing.midi) - 1)
    return hearing.midi[frames], hearing.track().midi[frames] > 0


TRACKERS: dict[str, Tracker] = {
    "humdex": lambda samples, time_s: _at(follow([samples]).main(), time_s),
    "Its solo network": lambda samples, time_s: _at(hear([samples]), time_s),
    "swift-f0": teacher.pitch_at,
}


def melody(data: Path) -> None:
    clips = [clip for clips in karaoke.songs(data, "valid").values() for clip in clips]
    sounds, labels = [clip.sounds() for clip in clips], [clip.pitch() for clip in clips]
    true = np.concatenate([midi for _, midi in labels])

    def cell(tracker: Tracker, voice_db: int) -> str:
        mixes = (voice * 10 ** (voice_db / 20) + backing for voice, backing in sounds)
        midi, voiced = np.hstack([tracker(mix, time_s) for mix, (time_s, _) in zip(mixes, labels, strict=True)])
        return f"{np.mean(np.abs(midi - true)[true > 0] < 0.5):.3f} / {pitch_accuracy(true, midi * voiced)}"

    print_table(
        [f"Raw pitch / the same, counting unvoiced frames wrong / overall, {len(clips)} clips", *TRACKERS],
        ([f"Voice at {db} dB", *(cell(tracker, db) for tracker in TRACKERS.values())] for db in (0, -5, 5)),
    )


def _listing(data: Path, work: Path, others: int) -> Path:
    """The catalog's CSV. No score of a hummed tune is in it, so only the recording can be found."""
    songs = dict(renderings(data, work / "renderings", others))
    for folder in ("genre", "emotion"):
        songs |= {f"real-{Path(r['file']).stem}": data / folder / r["file"] for r in datasets.index(data / folder)}
    hummed = {song_id for row in datasets.index(data / "hums") for song_id in row["answers"].split()}
    scores = make_catalog(data, work / f"catalog-{MIREX_TUNES}", MIREX_TUNES)
    with scores.open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file))[TARGETS:]
    songs |= {row["id"]: scores.parent / row["file"] for row in rows if row["id"] not in hummed}
    with (work / "mixed.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([("id", "file"), *((song_id, path.resolve()) for song_id, path in songs.items())])
    return work / "mixed.csv"


def _row(title: str, outcomes: list[Outcome]) -> list[object]:
    matches = [outcome.rank == 1 for outcome in outcomes if outcome.match]
    return [title, len(outcomes), *hit_rates(outcomes), len(matches) / len(outcomes), share(matches or [False])]


def _solo_network_only(samples: Floats) -> Query | None:
    track = hear([samples.astype(np.float32)]).track()
    try:
        return read_query(track)
    except HumdexError:
        return None


def _hum_rows(data: Path, catalog: Catalog) -> list[list[object]]:
    hums = valid_hums(data)
    queries = [(heard(hum.path.read_bytes()), hum.answers) for hum in hums]
    rows = [
        _row("Hums, for renderings", [catalog.search(*query) for query in queries]),
        _row("The same, with their song hidden", [catalog.search(*query, absent=True) for query in queries]),
    ]
    rng = np.random.default_rng(0)
    backings = [clip.sounds()[1] for clips in karaoke.songs(data, "valid").values() for clip in clips]
    mixes = [(made.with_noise(datasets.samples_of(h.path), backings, 0, rng), h.answers) for h in hums[::3]]
    return [
        *rows,
        _row("Hums over music at 0 dB", [catalog.search(heard(made.wav(mix)), ids) for mix, ids in mixes]),
        _row("The same, by the solo network", [catalog.search(_solo_network_only(mix), ids) for mix, ids in mixes]),
    ]


def _same_song_row(data: Path, folder: Path) -> list[object]:
    """Every clip of each singer's bare voice, with only the other singers' mixes of that tune in the library."""
    clips, outcomes = karaoke.songs(data), []
    for recordings in karaoke.same_songs(data).values():
        for own in recordings:
            others = {"-".join(song): clips[song] for song in recordings if song != own}
            with Library(folder) as library:
                for song_id, parts in others.items():
                    mix = np.concatenate([np.add(*clip.sounds()) for clip in parts])
                    library.add(made.wav(mix), "mix.wav", id=song_id)
                try:
                    catalog = Catalog(library.view().segments, library.lines())
                    outcomes += [catalog.search(heard(clip.voice.read_bytes()), list(others)) for clip in clips[own]]
                finally:
                    library.remove(others)
    return _row("A bare voice, for another singer's mix", outcomes)


def search(data: Path, work: Path, others: int) -> None:
    folder = work / "library-mixed"
    listing = _listing(data, work, others)
    with Library(folder, create=True) as library:
        failed = library.index(listing).failed
        library.reindex()
        kinds = Counter(song_id.partition("-")[0] if "-" in song_id else "" for song_id in library.lines())
    print_table(
        ["Renderings", "Scores", "Real clips with a melody", "Files with none"],
        [(TARGETS + kinds["other"], kinds[""] - TARGETS, kinds["real"], len(failed))],
    )
    print_table(
        ["Query", "Queries", "Top-1", "Top-10", "Called a match", "of those, right"],
        [*_hum_rows(data, Catalog.open(folder)), _same_song_row(data, folder)],
    )


def _as_mp3(path: Path) -> tuple[bytes, float]:
    """In stereo at 44.1 kHz, as music is kept; and its length in seconds."""
    file, length_s = io.BytesIO(), 0.0
    with opened(path) as source, av.open(file, "w", "mp3") as container:
        stream = container.add_stream(
            "libmp3lame", 44_100, {"compression_level": "9"}, layout="stereo", bit_rate=96_000
        )
        for frame in frames_of(source):
            frame.pts, length_s = None, length_s + frame.samples / frame.rate
            container.mux(stream.encode(frame))
        container.mux(stream.encode())
    return file.getvalue(), length_s


def cost(data: Path) -> None:
    songs = [_as_mp3(data / "songs" / row["file"]) for row in datasets.index(data / "songs")] * COPIES
    with TemporaryDirectory() as folder:
        Path(folder, "music").mkdir()
        for number, (mp3, _) in enumerate(songs):
            Path(folder, "music", f"{number}.mp3").write_bytes(mp3 + bytes(number))  # no two files alike
        command = [str(HUMDEX), "index", f"{folder}/music", "--library", f"{folder}/library", "--workers", "2"]
        started, peak_bytes = perf_counter(), 0
        with psutil.Popen(command, stdout=subprocess.DEVNULL) as process:
            while process.poll() is None:
                with suppress(psutil.NoSuchProcess):
                    workers = process.children(recursive=True)
                    peak_bytes = max([peak_bytes, *(worker.memory_info().rss for worker in workers)])
                sleep(0.05)
            if process.wait():
                raise click.ClickException("`humdex index` failed")
        wall_s, music_s = perf_counter() - started, sum(length_s for _, length_s in songs)
    print_table(
        ["MP3 files", "Minutes", "`humdex index --workers 2`", "Times real time", "Largest worker"],
        [(len(songs), round(music_s / 60), f"{wall_s:.1f} s", round(music_s / wall_s), f"{peak_bytes / 1e6:.0f} MB")],
    )


@click.command(help=__doc__)
@click.option("--data", type=click.Path(exists=True, path_type=Path), required=True, help="The research data.")
@click.option("--work", type=click.Path(path_type=Path), required=True, help="Keeps renderings (2 GB) and the library.")
@click.option("--others", default=300, show_default=True, help="Renderings beside the 48 hummed ones.")
@click.option("--only", type=click.Choice(["melody", "search", "cost"]))
def main(data: Path, work: Path, others: int, only: str | None) -> None:
    parts = {"melody": lambda: melody(data), "search": lambda: search(data, work, others), "cost": lambda: cost(data)}
    for name, part in parts.items():
        if only in (None, name):
            part()


if __name__ == "__main__":
    main()
