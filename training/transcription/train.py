"""Fits every transcription model."""

from pathlib import Path

import numpy as np
import torch

from humdex.core.progress import Progress, unreported
from humdex.core.transcription import bayes, hearing, svm
from humdex.training.transcription.corpus import Corpus, read_takes
from humdex.training.transcription.fit_classifiers import draw_windows, fit_bayes, fit_svm
from humdex.training.transcription.fit_network import fit_network
from humdex.training.transcription.network import PitchNetwork, export_pitch
from humdex.training.transcription.takes import Take

STEPS = 13_000


def train_transcriber(data: Path, out: Path, steps: int = STEPS, progress: Progress = unreported) -> list[Path]:
    """Learns from the research data in `data`, and returns the files written to `out`.

    They take effect once copied over their namesakes in `humdex/core/transcription`.
    """
    out.mkdir(parents=True, exist_ok=True)
    return fit_models(read_takes(data, np.random.default_rng(0), progress), out, steps, progress)


def fit_models(takes: dict[str, Take], out: Path, steps: int, progress: Progress) -> list[Path]:
    network_path, bayes_path, svm_path = paths = [out / model.WEIGHTS.name for model in (hearing, bayes, svm)]

    torch.manual_seed(0)
    network = PitchNetwork()
    fit_network(network, Corpus(takes, np.random.default_rng(1)), steps, progress)
    export_pitch(network, network_path)

    progress("fitting the classifiers", 0, None)
    rng = np.random.default_rng(2)
    spectrum, classes = draw_windows(Corpus(takes, rng), excerpts=steps // 2)
    fit_bayes(spectrum, classes, bayes_path)
    fit_svm(spectrum, classes, rng, svm_path)
    return paths
