"""Leads, sung and played, each with backings that keep to its time and key."""

import multiprocessing
from collections import defaultdict
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import symusic
from numpy.random import Generator
from scipy.ndimage import maximum_filter1d

from humdex.core.arrays import Floats
from humdex.core.audio.decode import RATE_HZ
from humdex.core.melody.types import Melody
from humdex.core.progress import Progress
from humdex.core.transcription.frames import STEP_S
from humdex.core.transcription.hearing import hear
from humdex.core.transcription.segment import notes_from_pitch
from humdex.training.mixes import band, karaoke
from humdex.training.transcription import datasets, rendered, simulated
from humdex.training.transcription.takes import LABEL_S, Take

TRAINING_TUNES = slice(2048, None, 20)  # past the MIREX set; the benchmark takes others
PLAYED_S = 24
# MuseScore's is the uncompressed one: unpacking a band's samples takes five times as long as playing them.
SOUNDFONTS = (rendered.SOUNDFONTS[0], Path("/usr/share/sounds/sf2/MuseScore_General_Full.sf2"))
_HUMS_IN_A_ROW = 4
_FILL_AFTER_S = 1.2


@dataclass(frozen=True, eq=False)
class Stem:
    kind: str
    lead: Take
    backings: list[Floats]  # as long as the lead; a `voice` has its real accompaniment first


Job = Callable[[Generator], Stem]


def read_stems(data: Path, pieces: int, progress: Progress) -> list[Stem]:
    """All the `train` singing, and about that many played pieces. Uses every core."""
    jobs = list(_jobs(data, pieces))
    stems = []
    with ProcessPoolExecutor(mp_context=multiprocessing.get_context("spawn")) as pool:
        for future in [pool.submit(job, np.random.default_rng(seed)) for seed, job in enumerate(jobs)]:
            stems.append(future.result())
            progress("rendering bands", len(stems), len(jobs))
    return stems


def _jobs(data: Path, pieces: int) -> Iterator[Job]:
    left_out = {song for songs in karaoke.same_songs(data).values() for song in songs}
    yield from (partial(_voice, clips) for song, clips in karaoke.songs(data, "train").items() if song not in left_out)
    yield from (partial(_singing, *clip) for clip in datasets.sung_notes(data, "train"))
    hums = defaultdict(list)
    for row in datasets.index(data / "hums", split="train", fold="A"):
        hums[row["singer"]].append(data / "hums" / row["file"])
    for paths in hums.values():
        yield from (partial(_hums, paths[at : at + _HUMS_IN_A_ROW]) for at in range(0, len(paths), _HUMS_IN_A_ROW))
    tunes, arrangements = datasets.tunes(data, TRAINING_TUNES), sorted((data / "scores" / "pop909").glob("*.mid"))
    for piece in range(pieces):
        yield (
            partial(_arranged, arrangements[piece // 4 % len(arrangements)])
            if piece % 4 == 3
            else partial(played, tunes[piece * 7919 % len(tunes)])
        )
    yield from [simulated_lead] * (pieces // 25)


def _voice(clips: list[karaoke.Clip], rng: Generator) -> Stem:
    sounds = [clip.sounds() for clip in clips]
    takes = [_heard(voice) for voice, _ in sounds]
    for take, clip in zip(takes, clips, strict=True):
        midi = clip.pitch_at(take.time_s)
        take.labels["midi"], take.labels["voiced"] = np.where(midi > 0, midi, np.nan), midi > 0
    real = np.concatenate([backing[: len(take.samples)] for take, (_, backing) in zip(takes, sounds, strict=True)])
    lead = Take(np.concatenate([take.samples for take in takes]), np.concatenate([take.labels for take in takes]))
    return _stem("voice", lead, [real, *_bands(lead, 3, rng)])


def _singing(path: Path, notes: Melody, rng: Generator) -> Stem:
    take = _heard(datasets.samples_of(path))
    take.labels[["sounding", "onset"]] = Take.of_notes(take.samples, notes).labels[["sounding", "onset"]]
    return _stem("singing", take, _bands(take, 3, rng))


def _hums(paths: list[Path], rng: Generator) -> Stem:
    take = Take.joined(_heard(datasets.samples_of(path)) for path in paths)
    return _stem("hums", take, _bands(take, 1, rng))


def simulated_lead(rng: Generator) -> Stem:
    take = Take.joined(simulated.performances(rng, 7))
    return _stem("simulated", take, _bands(take, 1, rng))


def _heard(samples: Floats) -> Take:
    """Labelled by the pitch network, which hears a bare voice well."""
    take, hearing = Take.unpitched(samples), hear([samples])
    frames = take.time_s / STEP_S
    for name in ("voiced", "sounding", "onset"):
        take.labels[name] = np.interp(frames, np.arange(len(hearing.midi)), getattr(hearing, name))
    nearest = np.rint(frames).astype(int).clip(max=len(hearing.midi) - 1)
    take.labels["midi"] = np.where((hearing.voiced > 0.5) & (hearing.certainty > 0.6), hearing.midi, np.nan)[nearest]
    return take


def _bands(take: Take, count: int, rng: Generator) -> list[Floats]:
    tune, duration_s = notes_from_pitch(take.track()), len(take.samples) / RATE_HZ
    return [band.play(band.arrange(tune, duration_s, rng), _soundfont(rng), duration_s, rng) for _ in range(count)]


def played(tune: Melody, rng: Generator) -> Stem:
    """A tune at any pace, with a pause in it, over a made-up band."""
    pace = np.exp(rng.uniform(np.log(0.16), np.log(0.6))) / np.median(tune.step_s)
    held = rng.choice([1, 1, 1, 0.95, 0.9, 0.75])
    onset_s = pace * tune.onset_s + rng.uniform(0, 3)
    onset_s[onset_s > rng.uniform(5, 2 * PLAYED_S)] += rng.uniform(1, 7)
    tune = Melody(tune.midi, onset_s, onset_s + (tune.offset_s - tune.onset_s) * pace * held).between(0, PLAYED_S)
    program, middle = band.lead_player(rng)
    tune = replace(tune, midi=tune.midi + middle + rng.integers(-5, 6) - int(np.median(tune.midi)))
    return _performed(tune, program, band.arrange(tune, PLAYED_S, rng, program), rng)


def _arranged(path: Path, rng: Generator) -> Stem:
    """A passage of a pop song as a person arranged it, on other instruments."""
    score: Any = symusic.Score(path, ttype="second")
    tracks = {track.name: track.notes.numpy() for track in score.tracks}
    start_s = rng.choice(tracks["MELODY"]["time"][:-30]) - rng.uniform(0, 3)

    def part(name: str, program: int, velocity: float) -> band.Part:
        onset_s = tracks[name]["time"].astype(float) - start_s
        kept = (onset_s >= 0) & (onset_s < PLAYED_S)
        offset_s = onset_s + tracks[name]["duration"].clip(0.12)
        return band.Part(program, tracks[name]["pitch"][kept].astype(int), onset_s[kept], offset_s[kept], velocity)

    program, middle = band.lead_player(rng) if rng.random() < 0.8 else (0, 72)
    lead = part("MELODY", program, 0)
    tune = Melody.top_voice(lead.midi + 12 * round((middle - np.median(lead.midi)) / 12), lead.onset_s, lead.offset_s)
    parts = [part("PIANO", band.comping_player(rng) if program else 0, 80)]
    parts += [part("BRIDGE", band.lead_player(rng)[0] if program else 0, rng.uniform(45, 75))]
    parts += [drums for drums in band.arrange(tune, PLAYED_S, rng) if drums.is_drum and program]
    stem = _performed(tune, program, parts, rng)
    _allow_fills(stem.lead)
    return stem


def _performed(tune: Melody, program: int, parts: list[band.Part], rng: Generator) -> Stem:
    soundfont = _soundfont(rng)
    lead = band.play([band.Part(program, **vars(tune), velocity=rng.uniform(75, 115))], soundfont, PLAYED_S, rng)
    take = rendered.with_releases(Take.of_notes(lead, tune), tune)
    return _stem("played", take, [band.play(parts, soundfont, PLAYED_S, rng)])


def _soundfont(rng: Generator) -> Path:
    return SOUNDFONTS[rng.integers(len(SOUNDFONTS))]


def _allow_fills(take: Take) -> None:
    """In a long rest, whatever the band plays may count as the lead."""
    far = ~maximum_filter1d(take.labels["voiced"] > 0.5, 2 * round(_FILL_AFTER_S / LABEL_S))
    for event in ("voiced", "sounding", "onset"):
        take.labels[event][far] = np.nan


def _stem(kind: str, lead: Take, backings: list[Floats]) -> Stem:
    """At a mean power of 1, in half the memory."""
    if kind != "played":
        _allow_fills(lead)
    samples, *backings = ((sound / (sound.std() + 1e-9)).astype(np.float16) for sound in (lead.samples, *backings))
    return Stem(kind, replace(lead, samples=samples), backings)
