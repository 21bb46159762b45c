"""Every transcription method on `valid` data, then the speed and memory of `auto`.

Needs the `bench` extra, FluidSynth and the TimGM6mb soundfont.
"""

import tempfile
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import compress, cycle, islice
from pathlib import Path
from statistics import median
from subprocess import DEVNULL
from time import perf_counter, sleep

import click
import numpy as np
import psutil
from scipy.io import wavfile

from benchmarks.harness import HUMDEX, print_table, yardstick_ms
from humdex.core.arrays import Floats
from humdex.core.audio.decode import RATE_HZ
from humdex.core.melody.types import Melody
from humdex.core.notation.reference import Reference, score_notes
from humdex.core.transcription.frames import STEP_S, TREBLE
from humdex.core.transcription.transcribe import METHODS, Transcription, transcribe
from humdex.training.transcription import datasets, rendered, teacher

# General MIDI programs, counted from 0, and the middle of each one's range.
SOLOISTS = {0: 64, 11: 70, 24: 58, 26: 58, 32: 40, 40: 72, 41: 64, 42: 52, 56: 67, 57: 52}
SOLOISTS |= {58: 41, 60: 57, 65: 64, 66: 58, 68: 73, 70: 50, 71: 66, 73: 77, 74: 77, 79: 76}
SOLO_S = 20


@dataclass(frozen=True, eq=False)
class Clip:
    sound: bytes
    notes: Reference
    windows_s: Floats


def _instruments(data: Path, every: int) -> Iterator[Clip]:
    for sound, midi in islice(datasets.instrument_notes(data, "valid"), 0, None, every):
        windows_s = datasets.audible_s(datasets.samples_of(sound))
        yield Clip(sound, Reference(np.array([midi]), windows_s[:1], windows_s[-1:] + STEP_S), windows_s)


def _solos(data: Path, every: int) -> Iterator[Clip]:
    """Tunes from all over the catalog, legato wherever they are written so; training plays only random ones."""
    tunes = datasets.tunes(data, slice(500, None, 1000))
    for tune, (program, middle) in list(zip(tunes, cycle(SOLOISTS.items())))[::every]:
        midi = tune.midi + middle - int(np.median(tune.midi))
        notes = Melody(midi, tune.onset_s + 0.3, tune.offset_s + 0.3).between(0, SOLO_S)
        time_s = np.arange(0, notes.offset_s[-1], STEP_S)
        sound = rendered.render(notes, program, rendered.HELD_OUT_SOUNDFONT)
        yield Clip(sound, Reference(**vars(notes)), time_s[_note_at(notes, time_s) > 0])


def _singing(data: Path) -> list[Clip]:
    return [
        Clip(path.read_bytes(), Reference(**vars(notes)), np.zeros(0))
        for path, notes in datasets.sung_notes(data, "valid")
    ]


def _remeasured(clip: Clip) -> Clip:
    """The labelled times, with swift-f0's median pitch between them."""
    notes = clip.notes
    time_s = np.linspace(notes.onset_s, notes.offset_s, 25)
    midi = np.median(teacher.pitch_at(datasets.samples_of(clip.sound), time_s)[0], axis=0)
    return replace(clip, notes=replace(notes, midi=midi))


def _within_notes(clip: Clip) -> Clip:
    """Without the windows that take in the start or the end of a note."""
    edges_s = np.append(clip.notes.onset_s, clip.notes.offset_s)
    clear = np.abs(clip.windows_s[:, None] - edges_s).min(axis=1) >= TREBLE.window / RATE_HZ / 2
    return replace(clip, windows_s=clip.windows_s[clear])


def _note_at(notes: Melody | Reference, time_s: Floats) -> Floats:
    """0 between notes."""
    time_s = time_s + 1e-6
    place = np.searchsorted(notes.onset_s, time_s)
    return np.append(0, notes.midi)[place] * (time_s < np.append(0, notes.offset_s)[place])


def _windows(clips: list[Clip], heard: list[Transcription]) -> str:
    right = [
        _note_at(found.melody(), clip.windows_s) == _note_at(clip.notes, clip.windows_s)
        for clip, found in zip(clips, heard, strict=True)
    ]
    return f"{np.concatenate(right).mean():.3f}"


def _f1(clips: list[Clip], heard: list[Transcription]) -> str:
    """Means over the clips, without offsets and with. A heard note's pitch is its number plus the tuning."""
    f1 = []
    for clip, found in zip(clips, heard, strict=True):
        scores = score_notes(found.melody(), replace(clip.notes, midi=clip.notes.midi - found.tuning_cents / 100))
        f1.append((scores.onset_pitch.f1, scores.onset_pitch_offset.f1))
    return "{:.3f} / {:.3f}".format(*np.mean(f1, axis=0))


def accuracy(data: Path, every: int) -> None:
    instruments, solos, singing = list(_instruments(data, every)), list(_solos(data, every)), _singing(data)
    named = [not teacher.disputes(datasets.samples_of(clip.sound), int(clip.notes.midi[0])) for clip in instruments]
    remeasured = [_remeasured(clip) for clip in singing]
    noises = datasets.noises(data, "valid")

    def column(method: str) -> dict[str, str]:
        played, soloed, sung = ([transcribe(c.sound, method) for c in clips] for clips in (instruments, solos, singing))
        return {
            f"Instrument windows, all {len(instruments)} notes": _windows(instruments, played),
            f"Instrument windows, {sum(named)} undisputed notes": _windows(
                list(compress(instruments, named)), list(compress(played, named))
            ),
            f"Solo windows, {len(solos)} solos": _windows(solos, soloed),
            "Solo windows that lie within one note": _windows([_within_notes(clip) for clip in solos], soloed),
            f"Solo F1, {sum(len(clip.notes.midi) for clip in solos):,} notes": _f1(solos, soloed),
            f"Singing F1, {sum(len(clip.notes.midi) for clip in singing):,} notes": _f1(singing, sung),
            "Singing F1, pitches remeasured": _f1(remeasured, sung),
            f"Everyday sounds with no notes, of {len(noises)}": str(
                sum(not transcribe(n, method).notes for n in noises)
            ),
        }

    columns = [column(method) for method in METHODS]
    print_table(["Measure", *METHODS], ([measure, *(one[measure] for one in columns)] for measure in columns[0]))


def cost(data: Path, every: int) -> None:
    hums = [path for path, _, _ in datasets.hums(data, split="valid")][:: 25 * every]
    times_ms = []
    for path in hums * 5:
        started = perf_counter()
        transcribe(path)
        times_ms.append(1000 * (perf_counter() - started))
    ours_ms, yardstick = median(times_ms), yardstick_ms(hums)
    hour_s, hour_mb = _an_hour(np.concatenate([datasets.samples_of(clip.sound) for clip in _singing(data)]))
    rows = [
        (f"8 s of humming, decoding included, median of {len(hums)}", f"{ours_ms:.1f} ms"),
        (f"Speed against the yardstick ({yardstick:.0f} ms)", f"{yardstick / ours_ms:.0f}×"),
        ("`humdex transcribe` on an hour of singing", f"{hour_s:.1f} s, {hour_mb:.0f} MB at most"),
    ]
    print_table(["auto", ""], rows)


def _an_hour(samples: Floats) -> tuple[float, float]:
    """Seconds and peak megabytes. The peak is sampled, as the kernel's own would count this process's before exec."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "hour.wav")
        wavfile.write(path, RATE_HZ, np.resize((samples.clip(-1, 1) * 32767).astype(np.int16), 3600 * RATE_HZ))
        started, peak_bytes = perf_counter(), 0
        process = psutil.Popen([HUMDEX, "transcribe", "--json", path], stdout=DEVNULL)
        while process.poll() is None:
            peak_bytes = max(peak_bytes, process.memory_info().rss)
            sleep(0.005)
        if process.returncode:
            raise RuntimeError("`humdex transcribe` failed")
        return perf_counter() - started, peak_bytes / 1e6


@click.command()
@click.option("--data", type=click.Path(exists=True, file_okay=False, path_type=Path), required=True)
@click.option("--every", default=1, help="Take only every so many instrument notes, solos and hums.")
@click.option("--only", type=click.Choice(["accuracy", "cost"]))
def main(data: Path, every: int, only: str | None) -> None:
    for part in (accuracy, cost):
        if only in (None, part.__name__):
            part(data, every)


if __name__ == "__main__":
    main()
