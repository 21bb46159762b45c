"""Two recurrent encoders, and the episodic memory of DMN+ (Xiong, Merity and Socher, 2016) that joins them."""

import torch
from torch import Tensor, nn

from humdex.core.lyrics.features import CHUNK, NOTE_FEATURES, PLACE, STRESS, VOWEL, WORD, Vocabulary
from humdex.core.lyrics.pronunciation import VOWELS
from humdex.core.lyrics.setting import SETTING_FEATURES

EMBEDDING, LYRICS_STATE, MELODY_STATE = 64, 80, 48
CODE = 32  # of a syllable or a note: their dot product is their affinity
MEMORY, HOPS = 32, 3


class LyricsEncoder(nn.Module):
    def __init__(self, vocabulary: Vocabulary) -> None:
        super().__init__()
        sizes = {WORD: len(vocabulary.words) + 1, CHUNK: len(vocabulary.chunks) + 1, VOWEL: len(VOWELS), STRESS: 3}
        self.tables = nn.ModuleList(nn.Embedding((sizes | {PLACE: 4})[column], EMBEDDING) for column in range(5))
        for weights in self.tables.parameters():
            nn.init.normal_(weights, std=0.1)
        self.recurrent = nn.LSTM(EMBEDDING, LYRICS_STATE, batch_first=True, bidirectional=True)
        self.code = nn.Linear(2 * LYRICS_STATE, CODE)
        self.guess = nn.ModuleList(nn.Linear(LYRICS_STATE, EMBEDDING) for _ in ("next", "last"))
        self.fluency = nn.Sequential(nn.Linear(2 * LYRICS_STATE + 2, 32), nn.ReLU(), nn.Linear(32, 1))

    def read(self, syllables: Tensor) -> tuple[Tensor, Tensor, Tensor, Tensor, Tensor]:
        """Codes and fluency; then each syllable's embedding, and the guesses at it from before and from after."""
        embedded = torch.stack([table(syllables[..., column]) for column, table in enumerate(self.tables)]).sum(0)
        states = self.recurrent(nn.functional.dropout(embedded, 0.2, self.training))[0]
        from_before = nn.functional.pad(self.guess[0](states[:, :-1, :LYRICS_STATE]), (0, 0, 1, 0))
        from_after = nn.functional.pad(self.guess[1](states[:, 1:, LYRICS_STATE:]), (0, 0, 0, 1))
        expected = torch.stack([(guess * embedded).sum(-1) for guess in (from_before, from_after)], -1)
        fluency = self.fluency(torch.cat([states, expected], -1))[..., 0]
        return self.code(states), fluency, embedded, from_before, from_after

    def forward(self, syllables: Tensor) -> tuple[Tensor, Tensor]:
        """Each syllable's code, and its share of the log odds that the words are in their own order."""
        return self.read(syllables)[:2]


class MelodyEncoder(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.entry = nn.Sequential(nn.Linear(NOTE_FEATURES, MELODY_STATE), nn.ReLU())
        self.recurrent = nn.LSTM(MELODY_STATE, MELODY_STATE, batch_first=True, bidirectional=True)
        self.code = nn.Linear(2 * MELODY_STATE, CODE)

    def forward(self, notes: Tensor) -> Tensor:
        return self.code(self.recurrent(self.entry(notes))[0])


class GatedGRU(nn.Module):
    """A GRU whose update gate is the attention. The gate goes in as one more input, wired straight to that place."""

    def __init__(self) -> None:
        super().__init__()
        self.inputs, self.states = nn.Linear(MEMORY, 2 * MEMORY), nn.Linear(MEMORY, 2 * MEMORY)

    def forward(self, facts: Tensor, attention: Tensor) -> Tensor:
        def wired(learned: Tensor, update: Tensor) -> Tensor:
            return torch.cat([learned[:MEMORY], update, learned[MEMORY:]])

        unused = torch.zeros(MEMORY, MEMORY)
        # Torch's gate is the share of the old state that is kept, hence the minus.
        gate = wired(torch.zeros(2 * MEMORY, 1), -torch.ones(MEMORY, 1))
        weights = [torch.cat([wired(self.inputs.weight, unused), gate], 1), wired(self.states.weight, unused)]
        weights += [wired(layer.bias, unused[0]) for layer in (self.inputs, self.states)]
        steps = torch.cat([facts, attention.logit(1e-6)], -1)
        start = torch.zeros_like(facts[None, :, 0])
        return torch.gru(steps, start, weights, True, 1, 0.0, self.training, False, True)[1][0]


class EpisodicMemory(nn.Module):
    """A fact is a syllable on its note, and the question is the gist of the words and of the tune."""

    def __init__(self) -> None:
        super().__init__()
        self.fact = nn.Sequential(nn.Linear(3 * CODE + 1 + SETTING_FEATURES, MEMORY), nn.Tanh())
        self.question = nn.Sequential(nn.Linear(2 * CODE, MEMORY), nn.Tanh())
        self.attend = nn.Sequential(nn.Linear(4 * MEMORY, MEMORY // 2), nn.Tanh(), nn.Linear(MEMORY // 2, 1))
        self.episode = GatedGRU()
        self.updates = nn.ModuleList(nn.Sequential(nn.Linear(3 * MEMORY, MEMORY), nn.ReLU()) for _ in range(HOPS))
        self.answer = nn.Sequential(nn.Linear(2 * MEMORY + 3, MEMORY), nn.ReLU(), nn.Linear(MEMORY, 3))
        self.evidence = nn.Linear(MEMORY, 1)
        self.trust = nn.Parameter(torch.tensor([1.0, 0.3]))

    def forward(self, words: Tensor, notes: Tensor, setting: Tensor) -> Tensor:
        """Log odds that the words are in their own order, have this tune's rhythm, and share its emotion.

        `setting` holds each syllable's fluency, then its `setting_features`.
        """
        fluency = setting[..., 0]
        products = words * notes
        affinity = products.sum(-1)
        facts = self.fact(torch.cat([words, notes, products, affinity[..., None], setting[..., 1:]], -1))
        memory = question = self.question(torch.cat([words.mean(1), notes.mean(1)], -1))
        asked = [facts * question[:, None], (facts - question[:, None]).abs()]
        for update in self.updates:
            likeness = torch.cat([*asked, facts * memory[:, None], (facts - memory[:, None]).abs()], -1)
            episode = self.episode(facts, self.attend(likeness).softmax(1))
            memory = update(torch.cat([memory, episode, question], -1))
        size = torch.ones_like(fluency).sum(1, keepdim=True)
        # Attention averages, but evidence of order and of rhythm grows with every syllable.
        sums = torch.stack([fluency.sum(1), (affinity + self.evidence(facts)[..., 0]).sum(1)], -1)
        answer = self.answer(torch.cat([memory, question, sums / size, size.log() - 3], -1))
        return answer + nn.functional.pad(sums * self.trust, (0, 1))


class Network(nn.Module):
    def __init__(self, vocabulary: Vocabulary) -> None:
        super().__init__()
        self.lyrics, self.melody, self.memory = LyricsEncoder(vocabulary), MelodyEncoder(), EpisodicMemory()
