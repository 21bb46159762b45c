"""Teaching by singing: one person's hum is the song, and other people's hums must find it among 2,000 tunes."""

import random
from pathlib import Path
from tempfile import TemporaryDirectory

import click

from benchmarks.harness import make_catalog, print_table
from humdex import HumdexError, Library
from humdex.indexer.evaluation import evaluate
from humdex.indexer.table import read_table

TUNES = 2048  # the 48 hummed ones among them are removed, with their other versions


def teach(library: Library, hums: Path, seed: int) -> tuple[int, int]:
    """Each song from one `train` recording drawn at random, under its score's id. Counts the taught and the refused."""
    rows = [row.cells for row in read_table(hums / "index.csv") if row.cells["split"] == "train"]
    random.Random(seed).shuffle(rows)
    lessons = {row["answers"].split()[0]: hums / row["file"] for row in rows}
    refused = 0
    for song_id, file in lessons.items():
        try:
            library.add(file.read_bytes(), file.name, id=song_id)
        except HumdexError:
            refused += 1
    return len(lessons) - refused, refused


@click.command()
@click.option("--data", type=click.Path(exists=True, path_type=Path), required=True, help="The research data.")
@click.option("--work", type=click.Path(path_type=Path), required=True, help="Where the catalog is kept.")
@click.option("--draws", default=3, show_default=True, help="How many times to draw the teachers.")
def main(data: Path, work: Path, draws: int) -> None:
    hums = data / "hums"
    scores = {song_id for row in read_table(hums / "index.csv") for song_id in row.cells["answers"].split()}
    scores |= {f"{number:05}" for number in range(1, 49)}
    rows = []
    with TemporaryDirectory() as folder, Library(folder, create=True) as library:
        library.index(make_catalog(data, work / f"catalog-{TUNES}", TUNES))
        for seed in range(draws):
            library.remove(song.id for song in library.songs(limit=None).songs if song.id in scores)
            tunes = len(library)
            lessons = teach(library, hums, seed)
            library.reindex()
            found = evaluate(library, hums / "index.csv", "valid")
            rows.append((seed, tunes, *lessons, found.queries, found.unanswerable, found.top1, found.top10))
    print_table(["Draw", "Other tunes", "Taught", "Refused", "Hums", "Of untaught songs", "Top-1", "Top-10"], rows)


if __name__ == "__main__":
    main()
