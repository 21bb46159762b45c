"""Keep a small library of the current schema, for every later version to open. Run it once for each migration."""

import sqlite3
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

from humdex import Library
from humdex.indexer import schema
from tests.library.tunes import book, fill, midi, recording, write

TABLE = "id,file,title,genre\n001,1.mid,Première,Folk\n002,2.mid,Second,\n003,3.mid,Third,\nbook,book.abc,,\n"


def main():
    with TemporaryDirectory() as scratch:
        folder = Path(scratch)
        write(folder / "book.abc", book(4, 5))
        with Library(folder, create=True) as library:
            library.index(write(fill(folder, 1, 2, 3) / "list.csv", TABLE))
            library.add(midi(6), "6.mid", id="upload", title="Uploaded")
            library.add(recording(8, bit_rate=8000), "Sung.mp3", id="sung")
            library.listener("ann").rate("001", "like")
            library.import_plays((fan, song_id, 9) for fan in "abc" for song_id in ("001", "sung"))
            library.learn()
            library.edit("002", title="Edited")
            library.remove(["003", "book-2"])
        with closing(sqlite3.connect(folder / "library.db")) as connection:
            dump = "\n".join(connection.iterdump()) + "\n"
        dump = dump.replace(bytes(folder.resolve()).hex().upper(), b"/music".hex().upper())
    with Path(__file__).with_name("released").joinpath(f"{schema.VERSION}.sql").open("x", encoding="utf-8") as out:
        out.write(dump)


if __name__ == "__main__":
    main()
