"""Making the emotion lexicon. VADER's raters say how pleasant a word is, and MiniLM which emotion it is nearest."""

from pathlib import Path

import numpy as np
from huggingface_hub import hf_hub_download
from tokenizers import Padding, Tokenizer
from vaderSentiment.vaderSentiment import SentimentIntensityAnalyzer

from humdex.core.arrays import Floats
from humdex.core.lyrics.mood import LEXICON_FILE
from humdex.core.lyrics.pronunciation import dictionary
from humdex.core.onnx import open_network
from humdex.core.tagging.circle import EMOTIONS, PLACES

TEXT_MODEL = "Xenova/all-MiniLM-L6-v2"
SEEDS = {
    "happy": "happy joy fun laugh laughing dance dancing party celebrate excited glad smile sunshine great win alive",
    "tense": "angry rage hate fear afraid fight kill war scream panic danger blood burn storm crazy hell evil",
    "sad": "sad cry crying tears lonely alone sorrow grief goodbye broken lost miss hurt pain sorry gone empty die",
    "calm": "calm peace peaceful quiet rest sleep serene relax easy safe silent slow breeze hush comfort heaven",
    "tender": "tender love loving darling kiss sweet gentle embrace dear adore care sweetheart honey caress beautiful",
}
SEED_STRENGTH = 2.0  # on VADER's scale, which runs to 4
MIN_STRENGTH = 1.6  # weaker words, such as "like" and "no", mostly do other work in a song
TEMPERATURE = 0.03


def write_lexicon(folder: Path) -> Path:
    rated = {word: valence for word, valence in SentimentIntensityAnalyzer().lexicon.items() if word in dictionary()}
    words = sorted(word for word, valence in rated.items() if abs(valence) >= MIN_STRENGTH)
    valences = np.array([rated[word] for word in words])[:, None]
    seeds = [SEEDS[emotion].split() for emotion in EMOTIONS]
    centres = _unit(np.array([_meanings(group).mean(0) for group in seeds]))
    odds = np.exp(_meanings(words) @ centres.T / TEMPERATURE) * ((valences > 0) == (PLACES[:, 0] > 0))
    strengths = dict(zip(words, np.abs(valences) * odds / odds.sum(1, keepdims=True), strict=True))
    for only, group in zip(np.eye(len(EMOTIONS)), seeds, strict=True):
        strengths |= {word: only * max(abs(rated.get(word, 0)), SEED_STRENGTH) for word in group}
    table = np.array(list(strengths.values()), np.float16)
    np.savez_compressed(path := folder / LEXICON_FILE, words=list(strengths), strengths=table)
    return path


def _meanings(words: list[str]) -> Floats:
    tokenizer = Tokenizer.from_file(hf_hub_download(TEXT_MODEL, "tokenizer.json")).compile()
    tokens = tokenizer.encode_batch(words, padding=Padding())
    ids, mask = np.array([one.ids for one in tokens]), np.array([one.attention_mask for one in tokens])
    network = open_network(Path(hf_hub_download(TEXT_MODEL, "onnx/model.onnx")))
    states = network.run(None, {"input_ids": ids, "attention_mask": mask, "token_type_ids": 0 * ids})[0]
    return _unit((states * mask[..., None]).sum(1))


def _unit(vectors: Floats) -> Floats:
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)
