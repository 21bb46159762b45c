"""Training the matcher on true verses and three kinds of counterexample: shuffled, fluent and opposed."""

from collections import Counter
from collections.abc import Iterable
from itertools import islice
from math import ceil
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy

from humdex.core.arrays import Ints
from humdex.core.lyrics.features import CHUNK, WORD, Vocabulary, entry
from humdex.core.lyrics.matcher import LYRICS_FILE, MELODY_FILE, MEMORY_FILE, WEIGHTS
from humdex.core.lyrics.mood import LEXICON_FILE, Lexicon
from humdex.core.lyrics.setting import SETTING_FEATURES, note_counts, set_syllables, setting_features
from humdex.core.progress import Progress, unreported
from humdex.core.tagging.circle import EMOTIONS, OPPOSED
from humdex.training.descent import descent
from humdex.training.export import export
from humdex.training.lyrics.batches import BATCH_VERSES, UNLABELLED, Batch, Batches
from humdex.training.lyrics.corpus import Song, read_songs
from humdex.training.lyrics.network import CODE, Network

STEPS = 5000
LEARNING_RATE = 0.01
MIN_SONGS = 4  # that a word or chunk must occur in: a rarer one would only help to learn its song by heart
MAX_WORDS, MAX_CHUNKS = 5000, 2500
FORGOTTEN_SHARES = {WORD: 0.12, CHUNK: 0.05}


def vocabulary_of(songs: list[Song]) -> Vocabulary:
    def common(by_song: Iterable[set[str]], most: int) -> list[str]:
        counts = Counter(name for names in by_song for name in sorted(names))
        return [name for name, count in counts.most_common(most) if count >= MIN_SONGS]

    words = ({entry(word.key) for word in song.words} for song in songs)
    chunks = ({entry(word.key[sound.letters]) for word in song.words for sound in word.sounds} for song in songs)
    return Vocabulary.of(common(words, MAX_WORDS), common(chunks, MAX_CHUNKS))


def losses(network: Network, batch: Batch) -> dict[str, Tensor]:
    syllables = torch.tensor(batch.syllables)
    for column, share in FORGOTTEN_SHARES.items():
        syllables[..., column] *= torch.rand(syllables.shape[:2]) > share
    words, fluency, embedded, *guesses = network.lyrics.read(syllables)
    notes = network.melody(torch.from_numpy(batch.notes))
    offered, tunes = _paired(words), notes.repeat(3, 1, 1)
    first_notes, setting = _settings(batch, offered.detach() @ tunes.detach().mT)
    answers = network.memory(offered, _at(tunes, first_notes), torch.cat([_paired(fluency)[..., None], setting], -1))
    order, rhythm, emotion = answers.view(3, BATCH_VERSES, 3).unbind(-1)
    # Every verse's words on every tune, syllable by syllable, teach the encoders far more than one verdict a pair.
    affinities = _crossed(words[:BATCH_VERSES], _at(notes, batch.true_notes))
    before, after = (_own_first(_crossed(guess[:BATCH_VERSES], embedded[:BATCH_VERSES])) for guess in guesses)
    return {
        "order": _telling(order[0], order[1]),
        "rhythm": _telling(rhythm[0], rhythm[2]),
        "emotion": _emotion_loss(emotion[2], batch.emotions),
        "fluency": _telling(*fluency.sum(1).chunk(2)),
        "syllables": 4 * _own_first(affinities),
        "verses": 0.3 * _own_first(0.5 * affinities.sum(0, keepdim=True)),
        "guesses": before + after,
    }


def _paired(rows: Tensor) -> Tensor:
    """Each tune meets its own words, the same shuffled, and the words of the verse before."""
    return torch.cat([rows, rows[:BATCH_VERSES].roll(1, 0)])


def _settings(batch: Batch, affinities: Tensor) -> tuple[Ints, Tensor]:
    """True pairs too are set as a user's would be, so the memory never sees the data's alignment."""
    firsts, features = [], []
    offered = _paired(torch.from_numpy(batch.syllables)).numpy()
    pairs = zip(affinities.numpy(), offered, 3 * batch.timings, 3 * list(batch.notes), strict=True)
    for affinity, syllables, timing, notes in pairs:
        firsts.append(set_syllables(affinity[:, : len(timing.length)], syllables, timing))
        features.append(setting_features(syllables, notes, firsts[-1], note_counts(firsts[-1], len(timing.length))))
    return np.array(firsts), torch.from_numpy(np.array(features))


def _at(notes: Tensor, places: Ints) -> Tensor:
    return notes.gather(1, torch.from_numpy(places)[..., None].expand(-1, -1, CODE))


def _crossed(first: Tensor, second: Tensor) -> Tensor:
    """At each syllable, the dot products of every verse with every verse."""
    return torch.einsum("asc,bsc->sab", first, second)


def _own_first(scores: Tensor) -> Tensor:
    """The loss of picking each verse's own partner, both ways round."""
    own = torch.arange(BATCH_VERSES).expand(len(scores), -1)
    return (cross_entropy(scores, own) + cross_entropy(scores.mT, own)) / 2


def _telling(true: Tensor, false: Tensor) -> Tensor:
    return (nn.functional.softplus(-true).mean() + nn.functional.softplus(false).mean()) / 2


def _emotion_loss(answers: Tensor, emotions: Ints) -> Tensor:
    """Opposed against kindred words, both another song's, or the rhythm would give the answer away.

    The two sides weigh the same for each emotion of the words, which would otherwise give it away too.
    """
    offered, own = np.roll(emotions, 1), emotions
    shares = np.bincount(emotions[emotions != UNLABELLED], minlength=len(EMOTIONS)) + 0.5
    chance = (OPPOSED @ shares / shares.sum())[offered]
    opposed = OPPOSED[offered, own]
    weights = (offered != UNLABELLED) * (own != UNLABELLED) / np.where(opposed, chance, 1 - chance) / 2
    return binary_cross_entropy_with_logits(answers, torch.tensor(~opposed).float(), torch.tensor(weights).float())


def fit(batches: Batches, network: Network, steps: int, progress: Progress) -> None:
    optimizer = torch.optim.AdamW(network.parameters(), weight_decay=0.05, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimizer, LEARNING_RATE, total_steps=steps, pct_start=0.08)

    def loss() -> Tensor:
        return torch.stack(list(losses(network, batches.draw()).values())).sum()

    for step, _ in enumerate(islice(descent(network, [schedule], loss, max_gradient=2), steps), 1):
        progress("training", step, steps)


def save(network: Network, batch: Batch, out: Path) -> list[Path]:
    network.eval()
    codes = torch.zeros(1, 8, CODE)
    examples = {
        LYRICS_FILE: (network.lyrics, {"syllables": torch.from_numpy(batch.syllables[:1])}),
        MELODY_FILE: (network.melody, {"notes": torch.from_numpy(batch.notes[:1])}),
        MEMORY_FILE: (
            network.memory,
            {"words": codes, "notes": codes + 1, "setting": torch.ones(1, 8, 1 + SETTING_FEATURES)},
        ),
    }
    for name, (part, inputs) in examples.items():
        export(part, inputs, out / name)
    return [out / name for name in examples]


def train_lyrics(
    data: Path, out: Path, scale: float = 1, relabel: bool = False, progress: Progress = unreported
) -> list[Path]:
    """Learns from the `train` songs in `data`, and returns the files written to `out`.

    They take effect once copied over their namesakes in `humdex/core/lyrics/weights`.
    """
    songs = read_songs(data, "train")
    out.mkdir(parents=True, exist_ok=True)
    if relabel:
        from humdex.training.lyrics.lexicon import write_lexicon

        write_lexicon(out)
    else:
        (out / LEXICON_FILE).write_bytes((WEIGHTS / LEXICON_FILE).read_bytes())
    torch.manual_seed(0)
    vocabulary = vocabulary_of(songs)
    batches, network = Batches(songs, vocabulary, Lexicon.load(out), np.random.default_rng(0)), Network(vocabulary)
    fit(batches, network, ceil(scale * STEPS), progress)
    return [out / LEXICON_FILE, vocabulary.save(out), *save(network, batches.draw(), out)]
