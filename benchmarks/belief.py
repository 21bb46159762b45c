"""The deep belief network as published, beside other classifiers, at other depths, and with fewer labels.

python -m benchmarks.belief --data DIR
"""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

import click
import numpy as np
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier

from benchmarks.harness import print_table
from humdex.core.arrays import Floats
from humdex.core.tagging import features
from humdex.core.tagging.classifier import Classifier
from humdex.core.tagging.excerpts import excerpts_of
from humdex.core.tagging.sound import Sound, audible
from humdex.training.tagging.belief import IMPROVED, PUBLISHED, Recipe
from humdex.training.tagging.datasets import Clip, genre_clips, instrument_clips
from humdex.training.tagging.fitting import Belief, Example

Split = tuple[list[Example], list[Example]]
Describe = Callable[[list[Floats]], Floats]
RIVALS = {"SVM": SVC(C=10), "Decision tree": DecisionTreeClassifier(random_state=0), "k-NN": KNeighborsClassifier()}
RIVAL_ROWS = 10_000  # an SVM's time grows with their square


def by_frame(describe: Callable[[Floats], Floats], count: int) -> Describe:
    """Describes `count` audible frames, evenly spread."""

    def rows(excerpts: list[Floats]) -> Floats:
        frames = features.framed(features.pre_emphasized(np.concatenate(excerpts)))
        values = describe(features.power_spectrum(frames))[audible(frames)]
        return values[np.linspace(0, len(values) - 1, count).astype(int)]

    return rows


def described(clips: list[list[Clip]], describe: Describe) -> Split:
    train, valid = ([Example([describe(excerpts_of(clip.samples))], clip.label) for clip in part] for part in clips)
    return train, valid


def belief(split: Split, recipe: Recipe, sixths: int = 6) -> float:
    """Pretrained on every training clip, and fine-tuned on so many sixths of each class."""
    train, valid = split
    labels = sorted({example.label for example in train})
    shuffled = [train[place] for place in np.random.default_rng(0).permutation(len(train))]
    ordered = enumerate(sorted(shuffled, key=lambda example: example.label))
    examples = [example if place % 6 < sixths else replace(example, label="") for place, example in ordered]
    model = Classifier("", "", (), Belief(recipe)(examples, labels))
    return float(np.mean([labels[model.logits(example.rows).argmax()] == example.label for example in valid]))


def rival(split: Split, learner: Any) -> float:
    """A clip takes the vote of its rows."""
    train, valid = split
    rows = np.concatenate([example.rows for example in train])
    labels = np.repeat([example.label for example in train], [len(example.rows) for example in train])
    some = np.random.default_rng(0).permutation(len(rows))[:RIVAL_ROWS]
    model = make_pipeline(StandardScaler(), learner).fit(rows[some], labels[some])
    votes = [np.unique(model.predict(example.rows), return_counts=True) for example in valid]
    winners = [found[counts.argmax()] for found, counts in votes]
    return float(np.mean(np.array(winners) == [example.label for example in valid]))


@click.command()
@click.option("--data", type=click.Path(exists=True, path_type=Path), required=True, help="The research data.")
def main(data: Path) -> None:
    songs, notes = ([read(data, part) for part in ("train", "valid")] for read in (genre_clips, instrument_clips))
    plain = [
        described(songs, by_frame(features.mel_phon, 40)),
        described(notes, by_frame(lambda power: features.with_deltas(features.mfcc(power)), 8)),
    ]
    textures = [described(clips, lambda excerpts: Sound(excerpts).textures) for clips in (songs, notes)]
    header = [f"Genre ({len(songs[1])} clips)", f"Instrument ({len(notes[1])} clips)"]

    def row(title: str, score: Callable[..., float], splits: list[Split], *settings: object) -> list[object]:
        return [title, *(score(split, *settings) for split in splits)]

    rows = [
        *(row(name, rival, plain, learner) for name, learner in RIVALS.items()),
        row("DBN, one hidden layer (117)", belief, plain, Recipe(PUBLISHED.hidden[:1])),
        row("DBN, two (117, 78)", belief, plain, Recipe(PUBLISHED.hidden[:2])),
        row("DBN as published (117, 78, 39)", belief, plain, PUBLISHED),
        row("… without pretraining", belief, plain, Recipe(pretraining_epochs=0)),
        row("DBN, improved", belief, textures, IMPROVED),
        row("SVM on the same inputs", rival, textures, RIVALS["SVM"]),
    ]
    print_table(["Accuracy", *header], rows)
    rows = [row(f"{sixths}/6", belief, plain, PUBLISHED, sixths) for sixths in range(1, 6)]
    print_table(["Labels used", *header], rows)


if __name__ == "__main__":
    main()
