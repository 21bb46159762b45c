"""The networks that place song windows and hum windows in one space, where the dot product measures likeness."""

import os
from functools import cache
from pathlib import Path

import xxhash
from onnxruntime import InferenceSession

from humdex.core.arrays import Floats, Ints
from humdex.core.matching.contour import Contour
from humdex.core.matching.lines import Lines
from humdex.core.matching.windows import DENSE, SPARSE, draw_hum_windows, draw_song_windows
from humdex.core.onnx import open_network

MODEL_VARIABLE = "HUMDEX_SEARCH_MODEL"
DIMENSIONS = 48
SONG_ENCODER = "song_encoder.onnx"
HUM_ENCODER = "hum_encoder.onnx"


def model_folder() -> Path:
    """Where the search models lie: those that ship, unless `HUMDEX_SEARCH_MODEL` names others."""
    return Path(os.environ.get(MODEL_VARIABLE) or Path(__file__).with_name("weights"))


@cache
def network(path: Path) -> InferenceSession:
    return open_network(path)


def encoder_hash() -> str:
    """Changes whenever stored window embeddings would."""
    return _hash(model_folder() / SONG_ENCODER)


@cache
def _hash(path: Path) -> str:
    return xxhash.xxh3_64_hexdigest(path.read_bytes() + repr((DENSE, SPARSE)).encode())


def embed_song(lines: Lines, windows: Ints) -> Floats:
    return network(model_folder() / SONG_ENCODER).run(None, {"windows": draw_song_windows(lines, windows)})[0]


def embed_hum(contour: Contour, windows: Ints) -> Floats:
    return network(model_folder() / HUM_ENCODER).run(None, {"windows": draw_hum_windows(contour, windows)})[0]
