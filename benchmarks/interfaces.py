"""Every feature's time through the command line, the API and the page, on a usual input and on ten times as much.

Cold is a new process for a command, and the first use of a running server otherwise. Needs Chromium.
"""

import os
import shutil
import subprocess
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from time import perf_counter
from typing import Any
from urllib.parse import urlencode

import click
import numpy as np
import requests
from playwright.sync_api import Page, sync_playwright

from benchmarks import degradations as made
from benchmarks.harness import HUMDEX, Server, print_table, running_server
from benchmarks.indexing import build_library
from benchmarks.queries import valid_hums
from humdex import Library, Melody
from humdex.core.audio.decode import RATE_HZ
from humdex.core.audio.excerpt import excerpt
from humdex.core.synthesis.midi import midi_bytes
from humdex.training.transcription.datasets import index, samples_of

RUNS = 3
VERSE = "The morning light is on the hill\nAnd all the fields below are still\n" * 2


@dataclass(frozen=True)
class Use:
    title: str
    arguments: list[str | Path]
    route: str
    view: str
    file: Path | None = None
    form: dict[str, str] = field(default_factory=dict)

    def run(self, library: Path) -> None:
        _humdex(*self.arguments, "--json", HUMDEX_LIBRARY=str(library))

    def request(self, server: Server) -> None:
        url, headers = f"{server.url}/api/v1/{self.route}", {"Authorization": f"Bearer {server.token}"}
        files = {"melody" if self.form else "audio": (self.file.name, self.file.read_bytes())} if self.file else None
        requests.request(
            "POST" if files else "GET", url, data=self.form, files=files, headers=headers
        ).raise_for_status()

    def page_ms(self, page: Page, server: Server) -> float:
        """From choosing the file, or else from opening the view, until the answer is drawn."""
        page.goto("about:blank")
        act = partial(page.goto, f"{server.url}/#/{self.view}")
        if self.file:
            act()
            if self.form:
                page.get_by_label("Words, in English").fill(self.form["lyrics"])
            chooser = page.locator("input[type=file]:not([capture])")
            chooser.wait_for(state="attached")
            act = partial(chooser.set_input_files, self.file)  # type: ignore[assignment]
        started = perf_counter()
        with page.expect_response(lambda reply: f"/v1/{self.route.partition('?')[0]}" in reply.url) as answer:
            act()
        answer.value.finished()
        page.evaluate("new Promise((drawn) => requestAnimationFrame(() => requestAnimationFrame(drawn)))")
        if not answer.value.ok:
            raise click.ClickException(f"{self.title} failed on the page: {answer.value.text()}")
        return 1000 * (perf_counter() - started)


def _uses(data: Path, library: Path, folder: Path) -> Iterator[Use]:
    def saved(name: str, content: bytes) -> Path:
        (folder / name).write_bytes(content)
        return folder / name

    hum, song = samples_of(valid_hums(data, "pop_hums")[0].path), data / "songs" / index(data / "songs")[0]["file"]
    with Library(library) as opened:
        ids = [each.id for each in opened.songs(limit=30, offset=1000).songs]
    for size in (1, 10):
        file = saved(f"hum-{size}.wav", made.wav(np.resize(hum, 6 * size * RATE_HZ)))
        yield Use(f"Search, {6 * size} s", ["search", file], "search", "search", file)
    for name in ("transcribe", "classify"):
        for size in (1, 10):
            file = saved(f"song-{size}.mp3", excerpt(song, 30, 60) * size)
            yield Use(f"{name.title()}, {30 * size} s of a band", [name, file], name, name, file)
    for size in (1, 10):
        onset_s = 0.4 * np.arange(32 * size)
        tune = Melody(np.random.default_rng(0).integers(60, 70, len(onset_s)), onset_s, onset_s + 0.4)
        file, words = saved(f"tune-{size}.mid", midi_bytes(tune)), saved(f"words-{size}.txt", VERSE.encode() * size)
        title, form = f"Lyrics, {len(tune)} syllables", {"lyrics": VERSE * size}
        yield Use(title, ["lyrics-fit", words, file], "lyrics-fit", "lyrics", file, form)
    for liked in (ids[:3], ids):
        route = "recommendations?" + urlencode({"like": liked}, doseq=True)
        yield Use(f"Recommend, {len(liked)} likes", ["recommend", "--like", *liked], route, "")
    yield Use("List songs by text", ["songs", "waltz"], "songs?q=waltz", "catalog")


def _humdex(*arguments: str | Path, **env: str) -> None:
    subprocess.run([HUMDEX, *arguments], env=os.environ | env, check=True, capture_output=True)


def _time_ms(work: Callable[..., object], *arguments: Any) -> float:
    started = perf_counter()
    work(*arguments)
    return 1000 * (perf_counter() - started)


def _cold_and_warm(time_ms: Callable[[], float]) -> str:
    return f"{time_ms():,.0f} / {median(time_ms() for _ in range(RUNS)):,.0f}"


def _demo_s(home: Path) -> str:
    """Until it prints its address. The first start in a `home` has nothing compiled or indexed."""
    env = os.environ | {"XDG_DATA_HOME": str(home), "NUMBA_CACHE_DIR": str(home / "compiled")}
    started = perf_counter()
    with subprocess.Popen([HUMDEX, "demo", "--port", "0"], env=env, stdout=subprocess.PIPE) as process:
        if not (process.stdout and process.stdout.readline()):
            raise click.ClickException("`humdex demo` did not start")
        process.terminate()
        return f"{perf_counter() - started:.1f} s"


@click.command(help=__doc__)
@click.option("--data", type=click.Path(exists=True, path_type=Path), required=True, help="The research data.")
@click.option("--work", type=click.Path(path_type=Path), required=True, help="Keeps catalogs and libraries.")
@click.option("--songs", default=72_000, show_default=True)
def main(data: Path, work: Path, songs: int) -> None:
    library = build_library(data, work, songs)
    with TemporaryDirectory() as folder, sync_playwright() as playwright:
        uses = list(_uses(data, library, Path(folder)))
        commands = [f"{median(_time_ms(use.run, library) for _ in range(RUNS)):,.0f}" for use in uses]
        with running_server(library) as server:
            api = [_cold_and_warm(partial(_time_ms, use.request, server)) for use in uses]
        with running_server(library) as server:
            page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
            drawn = [_cold_and_warm(partial(use.page_ms, page, server)) if use.view else "" for use in uses]
        print_table(
            [f"Milliseconds, at {songs:,} songs", "Command", "API: cold / warm", "Page: cold / warm"],
            zip((use.title for use in uses), commands, api, drawn, strict=True),
        )
        help_s = f"{median(_time_ms(_humdex, '--help') for _ in range(RUNS)) / 1000:.2f} s"
        row = help_s, _demo_s(Path(folder)), _demo_s(Path(folder))
        print_table(["`humdex --help`", "The first `humdex demo`", "The second"], [row])


if __name__ == "__main__":
    main()
