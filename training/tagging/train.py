"""Fits every shipped tagger."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np
import torch

from humdex.core.progress import Progress, unreported
from humdex.core.tagging import style, timbre
from humdex.core.tagging.excerpts import excerpts_of
from humdex.training.export import export
from humdex.training.tagging import heads
from humdex.training.tagging.datasets import Clip, emotion_clips, genre_clips, instrument_clips, piano_pieces
from humdex.training.tagging.musicnn import Musicnn
from humdex.training.tagging.patches import Patches
from humdex.training.tagging.takes import read_takes
from humdex.training.tagging.timbre import TimbreNetwork, fit_timbre

STEPS = 4500
_SOLO_TAGS = {"guitar": 0, "piano": 9}  # places among MagnaTagATune's tags
_SOLO_PROBABILITY = 0.66


def train_taggers(
    data: Path, musicnn: Path, out: Path, steps: int = STEPS, progress: Progress = unreported
) -> list[Path]:
    """Learns from the research data, and returns the files written to `out`. `musicnn` is that package's folder.

    They take effect once copied over their namesakes in `humdex/core/tagging/weights`.
    """
    out.mkdir(parents=True, exist_ok=True)
    mel = torch.ones(2, style.FRAMES, style.BANDS)
    export(Musicnn(musicnn / "MSD_musicnn"), {"mel": mel}, out / style.NETWORK, free_axis=0)
    progress("reading the recordings", 0, None)
    genres, emotions, rng = genre_clips(data, "train"), emotion_clips(data, "train"), np.random.default_rng(0)
    songs = list(_by_players([*genres, *emotions], Musicnn(musicnn / "MTT_musicnn")))
    takes = read_takes(data, instrument_clips(data, "train"), songs, rng)

    progress("fitting the timbre network", 0, None)
    torch.manual_seed(0)
    fit_timbre(TimbreNetwork(), Patches(takes, rng), steps, out / timbre.NETWORK)

    progress("fitting the classifiers", 0, None)
    models = heads.song_models(genres, emotions, out) | heads.instrument_models(takes)
    for name, model in (models | heads.score_models(piano_pieces(data, "train"))).items():
        model.save(out / f"{name}.npz")
    return sorted(out.glob("*.onnx")) + sorted(out.glob("*.npz"))


@torch.no_grad()
def _by_players(songs: list[Clip], tagger: Musicnn) -> Iterator[Clip]:
    """The sets do not say which songs are solos, so a model that knows piano and guitar labels them."""
    for song in songs:
        tags = tagger(torch.from_numpy(style.spectrograms(excerpts_of(song.samples))))[2].sigmoid().mean(0)
        solos = (name for name, place in _SOLO_TAGS.items() if tags[place] >= _SOLO_PROBABILITY)
        yield replace(song, label=next(solos, "ensemble"))
