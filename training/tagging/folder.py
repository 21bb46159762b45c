"""A classifier of the user's own classes, from a folder with a subfolder for each."""

import unicodedata
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

import xxhash
from scipy.stats import binomtest

from humdex.core.audio.decode import AUDIO_SUFFIXES
from humdex.core.errors import HumdexError
from humdex.core.progress import Progress, unreported
from humdex.core.tagging.classify import read_sound
from humdex.core.tagging.sound import BLOCKS
from humdex.training.tagging.belief import IMPROVED
from humdex.training.tagging.fitting import Belief, Example, Learner, Ridge, fit_classifier

UNLABELLED = ("unlabelled", "unlabeled")
MIN_FILES = 2
FOLDS = 5
METHODS: dict[str, tuple[str, Learner]] = {
    "auto": ("everything", Ridge(0.3, says=(1, 1, 0.5, 0.7, 0.7, 1.5, 1))),
    "dbn": ("textures", Belief(IMPROVED)),
}


@dataclass(frozen=True)
class Failure:
    file: str
    error: dict[str, str]


@dataclass(frozen=True)
class Report:
    """The figures are cross-validated by file. `confusion` has a row for each true label."""

    model: str
    labels: tuple[str, ...]
    files: int
    unlabelled: int
    accuracy: float
    interval: tuple[float, float]
    confusion: list[list[int]]
    failed: list[Failure]


def train_folder(folder: Path, path: Path, kind: str, method: str = "auto", progress: Progress = unreported) -> Report:
    """Writes the model to `path`. Files that cannot be used are left out, and named in the report."""
    features, learner = METHODS[method]
    labels = _labelled_files(folder)
    _count(Counter(labels.values()))
    examples, failed = {}, []
    for done, (file, label) in enumerate(labels.items()):
        progress("listening", done, len(labels))
        try:
            example = _example(file, label, features)
            if example.group in examples:
                raise HumdexError("duplicate", "Another file holds the same sound.")
            examples[example.group] = example
        except HumdexError as error:
            failed.append(Failure(str(file), error.as_json()))
    progress("listening", len(labels), len(labels))
    counts = Counter(dict.fromkeys(labels.values(), 0))
    counts.update(example.label for example in examples.values())
    fewest = _count(counts, failed)

    model, confusion = fit_classifier(kind, features, learner, list(examples.values()), min(FOLDS, fewest))
    model.save(path)
    right, files = int(confusion.trace()), int(confusion.sum())
    low, high = (round(float(end), 3) for end in binomtest(right, files).proportion_ci(method="wilson"))
    accuracy = round(right / files, 3)
    return Report(str(path), model.labels, files, counts[""], accuracy, (low, high), confusion.tolist(), failed)


def _labelled_files(folder: Path) -> dict[Path, str]:
    """Labelled files come first, so that of two copies it is the unlabelled one that is left out."""
    labels = {}
    for entry in sorted(folder.iterdir()):
        label = "" if entry.is_file() or entry.name.casefold() in UNLABELLED else entry.name
        for file in sorted(entry.rglob("*")) if entry.is_dir() else [entry]:
            hidden = any(part.startswith((".", "__MACOSX")) for part in file.relative_to(folder).parts)
            if file.suffix.lower() in AUDIO_SUFFIXES and file.is_file() and not hidden:
                labels[file] = unicodedata.normalize("NFC", label)
    return dict(sorted(labels.items(), key=lambda pair: not pair[1]))


def _example(file: Path, label: str, features: str) -> Example:
    try:
        sound = read_sound(file)
    except OSError as error:
        raise HumdexError("unreadable", error.strerror or str(error)) from error
    if not sound:
        raise HumdexError("silent", "The recording is silent.")
    digest = xxhash.xxh64_hexdigest(b"".join(excerpt.tobytes() for excerpt in sound.excerpts))
    return Example(BLOCKS[features](sound), label, digest)


def _count(counts: Counter[str], failed: list[Failure] | None = None) -> int:
    """The files of the rarest label, if they are enough."""
    labelled = {label: count for label, count in counts.items() if label}
    if len(labelled) < 2:
        raise HumdexError("invalid", "Training needs two subfolders or more, each with the recordings of one label.")
    label = min(labelled, key=labelled.__getitem__)
    if labelled[label] < MIN_FILES:
        cause = f" {failed[0].file} was left out: {failed[0].error['message']}" if failed else ""
        raise HumdexError(
            "invalid", f"Each label needs {MIN_FILES} usable files; {label!r} has {labelled[label]}.{cause}"
        )
    return labelled[label]
