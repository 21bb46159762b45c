"""A piano roll as a picture."""

import io
from math import ceil
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection
from matplotlib.figure import Figure

from humdex.core.melody.key import C_MAJOR
from humdex.core.melody.types import Melody
from humdex.core.notation.reference import Reference

ROW_S = 30
MAX_ROWS = 8  # a longer recording gets longer rows
BLACK_KEYS = (1, 3, 6, 8, 10)


def roll_png(heard: Melody, reference: Reference | None, caption: str) -> bytes:
    """Time runs along rows. Heard notes are solid, and a reference's are outlined over them."""
    drawn: list[Melody | Reference] = [heard] if reference is None else [heard, reference]
    end_s = max(notes.offset_s.max(initial=1) for notes in drawn) * 1.01
    pitches = np.concatenate([notes.midi for notes in drawn])
    lowest, highest = (int(pitches.min()) - 1, int(pitches.max()) + 1) if len(pitches) else (60, 72)
    rows = min(ceil(end_s / ROW_S), MAX_ROWS)
    figure = Figure((14, 0.8 + rows * np.clip(0.17 * (highest - lowest), 2.5, 6)), dpi=100, layout="constrained")
    figure.suptitle(caption)
    for row, axes in enumerate(figure.subplots(rows, squeeze=False)[:, 0]):
        _draw_keys(axes, lowest, highest)
        axes.set_xlim(end_s * row / rows, end_s * (row + 1) / rows)
        _draw_notes(axes, heard, label="heard", facecolors="#56b4e9", edgecolors="#0072b2", linewidths=0.5)
        if reference is not None:
            _draw_notes(axes, reference, label="reference", facecolors="none", edgecolors="#a33500", linewidths=1.2)
    axes.set_xlabel("seconds")
    if reference is not None:
        figure.legend(handles=axes.collections[-2:], loc="outside upper right", ncols=2, frameon=False)
    file = io.BytesIO()
    figure.savefig(file, format="png")
    return file.getvalue()


def _draw_keys(axes: Axes, lowest: int, highest: int) -> None:
    keys = range(lowest, highest + 1)
    black = [midi for midi in keys if midi % 12 in BLACK_KEYS]
    for midi in black:
        axes.axhspan(midi - 0.5, midi + 0.5, color="#f0f0f0", linewidth=0, zorder=0)
    named = [midi for midi in keys if (midi % 12 == 0 if len(keys) > 40 else midi not in black)]
    axes.set_yticks(named, [C_MAJOR.spell(midi).name for midi in named], fontsize=8)
    axes.set_ylim(lowest - 0.5, highest + 0.5)


def _draw_notes(axes: Axes, notes: Melody | Reference, **style: Any) -> None:
    x = np.stack([notes.onset_s, notes.offset_s, notes.offset_s, notes.onset_s], axis=1)
    y = notes.midi[:, None] + [-0.4, -0.4, 0.4, 0.4]
    corners = list(np.stack([x, y], axis=2))
    axes.add_collection(PolyCollection(corners, **style))
