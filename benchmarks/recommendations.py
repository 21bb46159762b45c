"""Similar songs against real labels, recommendations to simulated listeners, and the time of both over HTTP."""

import csv
from collections import Counter
from collections.abc import Mapping
from copy import deepcopy
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from time import perf_counter

import click
import numpy as np
import requests

from benchmarks.harness import make_catalog, print_table, running_server
from benchmarks.indexing import build_library
from benchmarks.listeners import TOP, Town, by_popularity
from humdex import Library
from humdex.core.arrays import Bools, Ints
from humdex.training.transcription.datasets import index

SONGS = 72_000
COLLECTIONS = ("airds", "essen", "folkwiki", "lakh", "meertens", "nottingham", "pop909", "symbtr")
EACH = 120  # songs of each collection
LISTENERS, NEWCOMERS = 1000, 100
TIMED = 100


def _stocked(folder: Path, files: Mapping[str, Path]) -> Library:
    folder.mkdir()
    with (folder / "songs.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([("id", "file"), *((song_id, path.resolve()) for song_id, path in files.items())])
    library = Library(folder, create=True)
    library.index(folder / "songs.csv")
    return library


def _alike(title: str, library: Library, labels: Mapping[str, str]) -> list[object]:
    ids = [song.id for song in library.songs(limit=None).songs]
    same = [labels[song.id] == labels[song_id] for song_id in ids for song in library.similar(song_id, TOP)]
    counts = np.array(list(Counter(labels[song_id] for song_id in ids).values()))
    return [title, len(ids), np.mean(same), counts @ (counts - 1) / len(ids) / (len(ids) - 1)]


def _simulate(library: Library, styles: Ints) -> None:
    town = Town(styles, seed=0)
    listeners, liked = town.likes(LISTENERS)

    def ours(likes: Ints, offered: Bools) -> Ints:
        songs = np.array([int(song.id) for song in library.recommend(map(str, likes), top=len(styles))])
        return songs[offered[songs]][:TOP]

    outcomes = deepcopy(town).judge({"Content alone": ours}, NEWCOMERS)  # the copy draws the same newcomers
    library.import_plays((str(listener), str(song), 6) for listener, song in zip(listeners, liked, strict=True))
    library.learn()
    rivals = {"With feedback": ours, "Popularity": by_popularity(liked, len(styles))}
    outcomes |= town.judge(rivals, NEWCOMERS)
    print_table(
        [f"{LISTENERS:,} simulated listeners", "Next song in the top ten", "Unplayed songs, times chance"],
        ([name, *outcome] for name, outcome in outcomes.items()),
    )


def quality(data: Path, work: Path) -> None:
    listing = make_catalog(data, work / f"catalog-{SONGS}", SONGS)
    with listing.open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file))
    rng, scores = np.random.default_rng(0), []
    for name in COLLECTIONS:
        files = [listing.parent / row["file"] for row in rows if row["id"].startswith(name)]
        scores += [files[place] for place in rng.choice(len(files), EACH, replace=False)]
    styles = np.arange(len(scores)) // EACH
    clips = {str(number): row for number, row in enumerate(index(data / "genre", split="valid"))}
    with (
        TemporaryDirectory() as folder,
        _stocked(Path(folder, "scores"), {str(number): path for number, path in enumerate(scores)}) as written,
        _stocked(Path(folder, "clips"), {key: data / "genre" / row["file"] for key, row in clips.items()}) as recorded,
    ):
        print_table(
            ["The ten most similar", "Songs", "Share with the same label", "By chance"],
            [
                _alike("Scores, by collection", written, {str(n): COLLECTIONS[s] for n, s in enumerate(styles)}),
                _alike("Recordings, by genre", recorded, {key: row["genre"] for key, row in clips.items()}),
            ],
        )
        _simulate(written, styles)


def speed(data: Path, work: Path) -> None:
    rng, rows = np.random.default_rng(0), []
    with running_server(build_library(data, work, SONGS)) as server, requests.Session() as session:
        session.headers["Authorization"] = f"Bearer {server.token}"
        ids = [song["id"] for song in session.get(f"{server.url}/api/v1/songs?limit={TIMED}").json()["songs"]]
        routes = {"Similar songs": [f"songs/{song_id}/similar?" for song_id in ids]}
        for count in (1, 30):
            likes = (rng.choice(ids, count, replace=False) for _ in ids)
            routes[f"From {count} liked"] = ["recommendations?like=" + "&like=".join(some) for some in likes]
        for title, paths in routes.items():
            times_ms = []
            for path in paths:
                started = perf_counter()
                session.get(f"{server.url}/api/v1/{path}").raise_for_status()
                times_ms.append(1000 * (perf_counter() - started))
            rows.append([title, f"{median(times_ms):.1f}", f"{max(times_ms):.0f}"])
    print_table([f"{TIMED} requests each, {SONGS:,} songs", "Median ms", "Slowest"], rows)


@click.command(help=__doc__)
@click.option("--data", type=click.Path(exists=True, path_type=Path), required=True, help="The research data.")
@click.option("--work", type=click.Path(path_type=Path), required=True, help="Keeps catalogs and libraries.")
@click.option("--only", type=click.Choice(["quality", "speed"]))
def main(data: Path, work: Path, only: str | None) -> None:
    for part in (quality, speed):
        if only in (None, part.__name__):
            part(data, work)


if __name__ == "__main__":
    main()
