"""Genre, instrument and emotion: accuracy, calibration, what is left unnamed, and speed.

python -m benchmarks.tagging --data DIR [--only accuracy|speed]
"""

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from statistics import median
from time import perf_counter

import click
import numpy as np
from scipy.stats import binomtest
from sklearn.metrics import f1_score

from benchmarks.harness import print_table
from humdex.core.audio.decode import RATE_HZ
from humdex.core.audio.excerpt import excerpt
from humdex.core.scores.read import read_score
from humdex.core.tagging.circle import EMOTIONS, QUADRANT_OF_EMOTION, QUADRANTS, quadrant
from humdex.core.tagging.classify import classify
from humdex.core.tagging.excerpts import excerpts_of
from humdex.core.tagging.listener import Listener, label_sound
from humdex.core.tagging.score import tag_score
from humdex.core.tagging.sound import Sound
from humdex.core.tagging.tags import GENRES, SURE, Labels, Tag
from humdex.core.transcription.recording import read_recording
from humdex.indexer.analysis import analyse
from humdex.training.tagging import datasets, heads
from humdex.training.tagging.banks import performances
from humdex.training.tagging.datasets import Clip
from humdex.training.tagging.fitting import Example, cross_validate
from humdex.training.tagging.patches import in_a_room
from humdex.training.tagging.takes import coloured_noise
from humdex.training.transcription.datasets import index, noises, samples_of
from humdex.training.transcription.rendered import HELD_OUT_SOUNDFONT

NOT_IN_GENERAL_MIDI = ("bass_clarinet", "contrabassoon")
Heard = list[tuple[Clip, Sound]]


def share(right: Sequence[bool]) -> str:
    low, high = binomtest(int(sum(right)), len(right)).proportion_ci(method="wilson")
    return f"{np.mean(right):.3f} ({low:.3f}–{high:.3f})"


def macro_f1(truth: Sequence[str], found: Sequence[str]) -> str:
    pairs, rng = np.array([truth, found]), np.random.default_rng(0)
    again = [f1_score(*rng.choice(pairs, len(truth), axis=1), average="macro") for _ in range(300)]
    return f"{f1_score(*pairs, average='macro'):.3f} ({np.quantile(again, 0.025):.3f}–{np.quantile(again, 0.975):.3f})"


def calibration_error(best: list[Tag], right: list[bool]) -> float:
    """The mean gap between confidence and accuracy, over five bins of equal count."""
    confidence = np.array([tag.probability for tag in best])
    gaps = (confidence - right)[np.argsort(confidence)]
    return float(np.mean([abs(part.mean()) for part in np.array_split(gaps, 5)]))


def hear(clips: list[Clip]) -> Heard:
    return [(clip, Sound(excerpts)) for clip in clips if (excerpts := excerpts_of(clip.samples))]


def elsewhere(clips: list[Clip]) -> list[Clip]:
    """In an echoing room, over noise 25 dB down."""
    rng, moved = np.random.default_rng(1), []
    for clip in clips:
        samples = in_a_room(clip.samples, rng)
        noise = np.resize(coloured_noise(rng), len(samples))
        moved.append(replace(clip, samples=samples + noise * (samples.std() / noise.std() * 10 ** (-25 / 20))))
    return moved


def naming(title: str, kind: str, heard: Heard) -> list[object]:
    best = [[getattr(label_sound(sound, belief), kind)[0] for _, sound in heard] for belief in (False, True)]
    right = [[tag.label == clip.label for tag, (clip, _) in zip(tags, heard, strict=True)] for tags in best]
    return [title, len(heard), share(right[0]), calibration_error(best[0], right[0]), float(np.mean(right[1]))]


def feeling(title: str, truth: list[str], labels: list[Labels]) -> list[object]:
    by_signs = [quadrant(each.valence, each.arousal) for each in labels]
    by_label = [QUADRANTS[QUADRANT_OF_EMOTION[EMOTIONS.index(each.emotion[0].label)]] for each in labels]
    return [title, len(truth), macro_f1(truth, by_signs), macro_f1(truth, by_label)]


def random_split(clips: Heard) -> list[object]:
    """The default's recipe, refitted in ten folds that ignore artists."""
    examples = [Example(sound.style, clip.label, clip.row["file"]) for clip, sound in clips]
    logits, classes = cross_validate(heads.GENRE, examples, GENRES, 10)
    return ["Genre, clips split at random", len(clips), share(list(logits.argmax(axis=1) == classes)), "", ""]


def accuracy(data: Path) -> None:
    songs, notes = datasets.genre_clips(data, "valid"), datasets.instrument_clips(data, "valid")
    every = performances(HELD_OUT_SOUNDFONT, np.random.default_rng(4))
    played = [each for each in every if each[0] not in NOT_IN_GENERAL_MIDI]
    singles = [Clip(samples, label) for label, found, _ in played for samples in found]
    phrases = [Clip(samples, label) for label, _, found in played for samples in found]
    voices = [
        Clip(samples_of(data / folder / row["file"]), "voice")
        for folder, step in (("hums", 10), ("mixes", 4))
        for row in index(data / folder, split="valid")[::step]
    ]
    genres, moods, sung = hear(songs), hear(datasets.emotion_clips(data, "valid")), hear(voices)
    rows = [
        naming("Genre, unseen artists", "genre", genres),
        naming("… in a noisy room", "genre", hear(elsewhere(songs))),
        naming(
            "… the first 6 s", "genre", hear([replace(clip, samples=clip.samples[: 6 * RATE_HZ]) for clip in songs])
        ),
        random_split(genres + hear(datasets.genre_clips(data, "train"))),
        naming("Instrument, within the collection", "instrument", hear(notes)),
        naming("… in a noisy room", "instrument", hear(elsewhere(notes))),
        naming("Instrument, unseen soundfont: notes", "instrument", hear(singles)),
        naming("… phrases", "instrument", hear(phrases)),
        naming("Voice, unseen singers", "instrument", sung),
    ]
    print_table(["Accuracy", "Clips", "auto (95% interval)", "Calibration error", "dbn"], rows)

    pieces, truth = datasets.piano_pieces(data, "valid"), [clip.label for clip, _ in moods]
    rows = [
        feeling("Audio, auto", truth, [label_sound(sound) for _, sound in moods]),
        feeling("Audio, dbn", truth, [label_sound(sound, belief=True) for _, sound in moods]),
    ]
    for texture in heads.TEXTURES:
        tunes = [replace(tune, parts=(heads.notes_as(tune, texture),)) for tune, _ in pieces]
        rows.append(feeling(f"MIDI, {texture}", [row["quadrant"] for _, row in pieces], list(map(tag_score, tunes))))
    print_table(["Emotion quadrant, macro F1", "Clips", "By valence and arousal", "By the first label"], rows)

    rng = np.random.default_rng(2)
    others = {
        "Songs": genres + moods,
        "Lone voices": sung,
        "Speech": hear([Clip(samples, "") for samples in datasets.speech("valid", each=40)]),
        "Everyday sounds": hear([Clip(samples_of(path), "") for path in noises(data, "valid")]),
        "Coloured noise": hear([Clip(coloured_noise(rng, 10), "") for _ in range(20)]),
    }
    rows = []
    for title, heard in others.items():
        labels = [label_sound(sound) for _, sound in heard]
        sure = [(each.genre[0].probability >= SURE, each.instrument[0].probability >= SURE) for each in labels]
        rows.append([title, len(heard), *np.sum(sure, axis=0)])
    print_table([f"Named at {SURE} or more", "Clips", "With a genre", "With an instrument"], rows)


def time_ms(work: Callable[..., object], *arguments: object, runs: int = 5) -> float:
    times_ms = []
    for _ in range(runs + 1):
        started = perf_counter()
        work(*arguments)
        times_ms.append(1000 * (perf_counter() - started))
    return median(times_ms[1:])


def speed(data: Path) -> None:
    def tag(samples: np.ndarray) -> None:
        listener = Listener()
        listener.hear(samples)
        listener.tags()

    song = data / "songs" / index(data / "songs")[0]["file"]
    rows = []
    for content in (excerpt(song, 30, 60), song.read_bytes()):
        samples = samples_of(content)
        reading_ms, tagging_ms = time_ms(read_recording, content, 600, runs=2), time_ms(tag, samples)
        whole_ms = [round(time_ms(classify, content, model)) for model in ("auto", "dbn")]
        rows.append([f"{len(samples) / RATE_HZ:.0f} s", *whole_ms, round(tagging_ms), f"{tagging_ms / reading_ms:.0%}"])
    print_table(["Recording", "classify, ms", "with dbn", "Without decoding", "Added to finding its melody"], rows)

    rows = []
    for folder in ("mirex", "pop909"):
        contents = [path.read_bytes() for path in sorted((data / "scores" / folder).glob("*.mid"))]
        indexing_ms = np.mean([time_ms(analyse, content, "tune.mid", runs=3) for content in contents])
        tagging_ms = np.mean([time_ms(tag_score, read_score(content)[0], runs=3) for content in contents])
        rows.append([f"{len(contents)} of {folder}", float(indexing_ms), float(tagging_ms)])
    print_table(["MIDI files", "Reading and tagging one, ms", "Tagging alone"], rows)


@click.command()
@click.option("--data", type=click.Path(exists=True, path_type=Path), required=True, help="The research data.")
@click.option("--only", type=click.Choice(["accuracy", "speed"]))
def main(data: Path, only: str | None) -> None:
    for part in (accuracy, speed):
        if only in (None, part.__name__):
            part(data)


if __name__ == "__main__":
    main()
