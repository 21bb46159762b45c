"""Whether real score files are found by a passage of their melody, among 2,048 songs."""

from collections.abc import Callable, Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from time import process_time
from typing import Any

import click
import numpy as np
import symusic

from benchmarks.harness import make_catalog, print_table
from humdex.core.melody.types import Melody
from humdex.core.notation.reference import Reference, score_notes
from humdex.core.scores.read import read_score
from humdex.indexer.library import Library
from humdex.training.scores.arrangements import arrangement_files

SONGS = 2048
PASSAGE_S = 10
MIN_PASSAGE_NOTES = 8
PASSAGES = {"train": 2, "valid": 10}  # a song

Disguise = Callable[[Any, np.random.Generator], None]  # changes a symusic score


def shuffle(score: Any, rng: np.random.Generator) -> None:
    tracks = [symusic.Track(notes=track.notes) for track in score.tracks]
    score.tracks = [tracks[place] for place in rng.permutation(len(tracks))]


def merge(score: Any, _: np.random.Generator) -> None:
    score.tracks = [symusic.Track(notes=[note for track in score.tracks for note in track.notes])]
    score.tracks[0].sort()


def merge_at_one_loudness(score: Any, rng: np.random.Generator) -> None:
    merge(score, rng)
    for note in score.tracks[0].notes:
        note.velocity = 80


DISGUISES: dict[str, Disguise] = {
    "names and order hidden": shuffle,
    "merged into one track": merge,
    "merged, at one loudness": merge_at_one_loudness,
}


def disguised(file: Path, name: str) -> bytes:
    score: Any = symusic.Score(file)
    DISGUISES[name](score, np.random.default_rng(list(file.stem.encode())))
    return score.dumps_midi()


def true_melody(file: Path) -> Melody:
    score: Any = symusic.Score(file, "second")
    notes = next(track for track in score.tracks if track.name == "MELODY").notes.numpy()
    return Melody.top_voice(notes["pitch"].astype(np.int16), notes["time"], notes["time"] + notes["duration"])


def passages(melody: Melody, count: int, rng: np.random.Generator) -> Iterator[Melody]:
    """From random notes on, in random keys. A melody too short or too sparse for that is taken from its start."""
    notes_within = np.searchsorted(melody.onset_s, melody.onset_s + PASSAGE_S) - np.arange(len(melody))
    fitting = (notes_within >= MIN_PASSAGE_NOTES) & (melody.onset_s + PASSAGE_S <= melody.offset_s[-1])
    for first in rng.choice(np.flatnonzero(fitting) if fitting.any() else [0], count):
        notes, start_s = melody[first : first + notes_within[first]], melody.onset_s[first]
        yield Melody(
            notes.midi + rng.integers(-6, 7), notes.onset_s - start_s, np.minimum(notes.offset_s - start_s, PASSAGE_S)
        )


def rank(library: Library, passage: Melody, song_id: str) -> float:
    results = library.search(passage).results
    ids = ({result.id, *(copy.id for copy in result.also)} for result in results)
    return next((place for place, shared in enumerate(ids, 1) if song_id in shared), np.inf)


def fill_up(library: Library, catalog: Path) -> None:
    """With the catalog's last tunes: its first are the MIREX targets, which the score files hold too."""
    library.index(sorted(catalog.parent.glob("*/*.mid"))[len(library) :], workers=1)


def arrangement_rows(data: Path, catalog: Path, name: str) -> Iterator[tuple[object, ...]]:
    files = {split: arrangement_files(data, split) for split in PASSAGES}
    with TemporaryDirectory() as scratch, Library(Path(scratch, "library"), create=True) as library:
        rows = ["id,file"]
        for file in files["train"] + files["valid"]:
            Path(scratch, file.name).write_bytes(disguised(file, name))
            rows.append(f"{file.stem},{file.name}")
        (listing := Path(scratch, "songs.csv")).write_text("\n".join(rows))
        library.index(listing, workers=1)
        fill_up(library, catalog)
        rng = np.random.default_rng(1)  # the same passages for every disguise
        for split, count in PASSAGES.items():
            queries = [
                (passage, file.stem) for file in files[split] for passage in passages(true_melody(file), count, rng)
            ]
            ranks = np.array([rank(library, *query) for query in queries])
            yield name, split, len(files[split]), len(ranks), (ranks == 1).mean(), (ranks <= 10).mean()


def line_row(data: Path, name: str, split: str) -> tuple[object, ...]:
    """How well each song's first line agrees with its melody, note for note. No search is involved."""
    scores = []
    for file in arrangement_files(data, split):
        line, true = read_score(disguised(file, name))[0].lines[0], true_melody(file)
        scores.append(score_notes(line, Reference(true.midi.astype(float), true.onset_s, true.offset_s)).onset_pitch.f1)
    return name, split, len(scores), np.mean(scores), min(scores)


def format_rows(data: Path, catalog: Path) -> Iterator[tuple[object, ...]]:
    """Each tune is searched for by a passage of its first line, as humdex reads it."""
    rng = np.random.default_rng(0)
    with TemporaryDirectory() as scratch, Library(Path(scratch), create=True) as library:
        folders = {}
        for folder in sorted((data / "scores").iterdir()):
            known = {song.id for song in library.songs(limit=None).songs}
            failed = library.index(folder, workers=1).failed
            folders[folder] = [song.id for song in library.songs(limit=None).songs if song.id not in known], failed
        fill_up(library, catalog)
        for folder, (ids, failed) in folders.items():
            ranks = np.array([rank(library, next(passages(library.melody(id), 1, rng)), id) for id in ids])
            files = len(list(folder.iterdir()))
            yield folder.name, files, len(failed), len(ids), (ranks == 1).sum(), (ranks <= 10).sum()


def reading_row(folder: Path) -> tuple[str, str]:
    files = [file.read_bytes() for file in sorted(folder.iterdir())]
    read_score(files[0])
    started = process_time()
    tunes = sum(len(read_score(file)) for file in files)
    return folder.name, f"{1000 * (process_time() - started) / tunes:.2f}"


@click.command()
@click.option("--data", type=click.Path(exists=True, path_type=Path), required=True)
def main(data: Path) -> None:
    lines = (line_row(data, name, split) for name in DISGUISES for split in PASSAGES)
    print_table(("POP909 tracks", "Split", "Songs", "First line's note F1", "Worst song"), lines)
    with TemporaryDirectory() as scratch:
        catalog = make_catalog(data, Path(scratch), SONGS)
        rows = (row for name in DISGUISES for row in arrangement_rows(data, catalog, name))
        print_table(("POP909 tracks", "Split", "Songs", "Passages", "Top-1", "Top-10"), rows)
        print_table(("Folder", "Files", "Failed", "Tunes", "Found first", "In the top 10"), format_rows(data, catalog))
    print_table(("Folder", "Reading, ms a tune"), map(reading_row, sorted((data / "scores").iterdir())))


if __name__ == "__main__":
    main()
