"""Remixing stems into new excerpts, a batch at a time, on the device that trains."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from humdex.core.audio.decode import RATE_HZ
from humdex.core.transcription.frames import BASS, BASS_FILTER, HOP, STEP_S, TREBLE, Analysis, tables
from humdex.training.mixes.stems import Stem
from humdex.training.precision import quick_precision
from humdex.training.transcription.rooms import Rooms
from humdex.training.transcription.takes import LABEL_HOP, Take

FRAMES = 256
SHARES = {"voice": 0.27, "voice over its own": 0.2, "singing": 0.14, "hums": 0.07, "simulated": 0.02, "played": 0.3}
_SAMPLES = FRAMES * HOP
_FASTEST = 1.7
_REACH = round(_FASTEST * _SAMPLES) + HOP  # what an excerpt may read, transposed upwards
_LABELS = ("midi", "voiced", "sounding", "onset")


class Spectra(nn.Module):
    """`band_power` for a batch."""

    def __init__(self, analysis: Analysis) -> None:
        super().__init__()
        taper, octaves = tables(analysis, 0)
        rows = analysis.padded // 2 + 1
        weights = np.hstack([np.pad(part, ((bins.start, rows - bins.stop), (0, 0))) for bins, part in octaves])
        self.analysis, self.decimation = analysis, RATE_HZ // analysis.rate_hz
        self.taper, self.weights = nn.Buffer(torch.from_numpy(taper)), nn.Buffer(torch.from_numpy(weights))
        self.filter = nn.Buffer(torch.from_numpy(BASS_FILTER)[None, None])

    def forward(self, samples: Tensor) -> Tensor:
        frames, window = samples.shape[1] // HOP, self.analysis.window
        if self.decimation > 1:
            samples = functional.conv1d(samples[:, None], self.filter, None, self.decimation, len(BASS_FILTER) // 2)
        windows = functional.pad(samples.flatten(1), (window // 2, window)).unfold(1, window, HOP // self.decimation)
        spectra = torch.fft.rfft(windows[:, :frames] * self.taper, self.analysis.padded, norm="ortho")
        with quick_precision(samples.device.type):
            return ((spectra.real.square() + spectra.imag.square()) @ self.weights).float()


class Studio(nn.Module):
    """Every sound lies on one tape, the leads first, so that a place on it is a place in the labels too."""

    def __init__(self, stems: Sequence[Stem], noises: Take) -> None:
        super().__init__()
        stems = [stem for stem in stems if len(stem.lead.samples) > _REACH]
        pairs = [(lead, place, sound) for lead, stem in enumerate(stems) for place, sound in enumerate(stem.backings)]
        noise = np.resize(noises.samples / noises.samples.std(), max(len(noises.samples), _REACH)).astype(np.float16)
        sounds = [*(stem.lead.samples for stem in stems), *(sound for *_, sound in pairs), noise]
        starts = np.cumsum([0, *map(len, sounds)])
        leads = np.array([lead for lead, *_ in pairs])
        kinds = np.array([stems[lead].kind for lead in leads], object)
        kinds[(kinds == "voice") & np.array([not place for _, place, _ in pairs])] = "voice over its own"
        lengths = np.diff(starts)[leads]
        chances = sum(share * lengths * (kinds == k) / max(lengths @ (kinds == k), 1) for k, share in SHARES.items())

        self.tape = nn.Buffer(torch.from_numpy(np.concatenate([*sounds, np.zeros(_REACH, np.float16)])))
        labels = np.concatenate([stem.lead.labels for stem in stems])
        self.labels = nn.Buffer(torch.from_numpy(np.column_stack([labels[name] for name in _LABELS])))
        # A row for each pair of lead and backing.
        self.lead_start = nn.Buffer(torch.from_numpy(starts[leads]))
        self.backing_start = nn.Buffer(torch.from_numpy(starts[len(stems) : -2]))
        self.length = nn.Buffer(torch.from_numpy(lengths))
        self.chance = nn.Buffer(torch.from_numpy(chances))
        self.real = nn.Buffer(torch.from_numpy(kinds == "voice over its own"))
        self.played = nn.Buffer(torch.from_numpy(kinds == "played"))
        self.simulated = nn.Buffer(torch.from_numpy(kinds == "simulated"))
        self.noise_start, self.noise_places = int(starts[-2]), len(noise) - _REACH + 1

        rooms = Rooms(np.random.default_rng(0), noises, noises)
        self.hz = nn.Buffer(torch.fft.rfftfreq(_SAMPLES, 1 / RATE_HZ))
        self.echoes = nn.Buffer(torch.fft.rfft(torch.fft.irfft(torch.from_numpy(np.array(rooms.echoes))), _SAMPLES))
        colours = torch.from_numpy(np.array(rooms.colours))[None]
        self.colours = nn.Buffer(functional.interpolate(colours, len(self.hz), mode="linear")[0])
        self.spectra = nn.ModuleList([Spectra(TREBLE), Spectra(BASS)])

    @torch.no_grad()
    def draw(self, batch: int) -> tuple[Tensor, Tensor, Tensor]:
        """Band power, the lead's pitch, and the network's events; NaN where not known."""
        samples, midi, events = self.mix(batch)
        return torch.cat([spectra(samples) for spectra in self.spectra], 2), midi, events

    def mix(self, batch: int) -> tuple[Tensor, Tensor, Tensor]:
        dice = _Dice(batch, self.tape.device)
        pair, offset = self._pick(self.chance, dice)
        played, real = self.played[pair], self.real[pair]
        semitones = dice.between(-4, 4) + dice.between(-3, 4)
        semitones = torch.where(played, semitones / 2, semitones)

        # A wandering speed makes new contours of old ones, and leaves the lead close to its backing's time.
        wander = dice.wander(dice.between(0, 0.5) * dice.chance(0.6), 24)
        wander += dice.vibrato(dice.between(0, 0.6) * dice.chance(0.25))
        start = self.lead_start[pair] + offset
        lead, places = self._read(start, semitones + wander)
        labels = self.labels[(start + places.long() + LABEL_HOP // 2) // LABEL_HOP]
        midi = labels[..., 0] + semitones + wander
        lead = self._treat(lead + _shadow(lead, played, dice), 0.45, dice)

        # Some leads get another's backing, mostly a real one, in another key but the same tuning.
        swapped = dice.chance(0.25) & ~played | dice.chance(0.08)
        other, other_offset = self._pick(self.chance * (1 + 4 * self.real), dice)
        start = torch.where(swapped, self.backing_start[other] + other_offset, self.backing_start[pair] + offset)
        backing, _ = self._read(start, semitones + swapped * dice.between(-4, 3).round())
        backing = self._treat(backing + self._rival(semitones, played, dice), 0.2, dice)

        alone = dice.chance(0.08)
        absent = dice.chance(0.05) & (real | alone)
        balance_db = torch.where(played, 1 + 3.4 * dice.normal(), 4 * dice.normal()).clamp(-10, 20)
        balance_db += 15 * dice.between(0, 1) * dice.chance(0.12)
        spectrum = lead * ~absent + backing * _gain(-balance_db) * ~alone
        samples = self._record(spectrum, alone, dice)

        voiced, sounding, onset = labels[..., 1:].unbind(2)
        sung = torch.where(self.simulated[pair], torch.nan, voiced.nan_to_num() * ~played)
        events = torch.stack([voiced, sounding, onset], 2)
        events = torch.where(absent[..., None], torch.where(alone, 0, torch.nan)[..., None], events)
        accompanied = (~alone).expand(-1, FRAMES)
        events = torch.cat([events, torch.stack([torch.where(absent, 0, sung), accompanied], 2)], 2)
        return samples, torch.where(absent, torch.nan, midi), events

    def _pick(self, chance: Tensor, dice: _Dice) -> tuple[Tensor, Tensor]:
        """Pairs, and a place in each; both of shape (batch, 1)."""
        limits = chance.cumsum(0)
        pair = torch.searchsorted(limits, dice.between(0, 1) * limits[-1:]).clamp(max=len(chance) - 1)
        return pair, (dice.between(0, 1) * (self.length[pair] - _REACH)).long()

    def _cut(self, start: Tensor, length: int) -> Tensor:
        return self.tape.unfold(0, length, 1)[start[:, 0]].float()

    def _read(self, start: Tensor, semitones: Tensor) -> tuple[Tensor, Tensor]:
        """The tape played that much higher and faster in each frame, and the place of each frame from `start`."""
        speed = (2 ** (semitones / 12)).clamp(max=_FASTEST).expand(-1, FRAMES)
        places = HOP * (speed.double().cumsum(1) - speed).float()
        scale = 2 / (_REACH - 1)
        grid = speed.new_zeros(len(start), FRAMES, HOP, 2)
        within = torch.arange(HOP, device=start.device)
        grid[..., 0] = torch.addcmul(places[..., None] * scale - 1, speed[..., None] * scale, within)
        samples = functional.grid_sample(self._cut(start, _REACH)[:, None, None], grid, "bicubic", "border", True)
        return samples.flatten(1), places

    def _rival(self, semitones: Tensor, played: Tensor, dice: _Dice) -> Tensor:
        """A second band, or a solo instrument, to which a voice must not yield."""
        soloist = dice.chance(0.6) & ~played
        solo, solo_offset = self._pick(self.chance * self.played, dice)
        other, offset = self._pick(self.chance, dice)
        start = torch.where(soloist, self.lead_start[solo] + solo_offset, self.backing_start[other] + offset)
        vibrato = dice.vibrato(dice.between(0, 0.4) * dice.chance(0.3) * soloist)
        rival, _ = self._read(start, semitones + dice.between(-4, 2).round() + vibrato)
        return rival * _gain(dice.between(-14, -1)) * (dice.between(0, 1) < torch.where(played, 0.05, 0.3))

    def _treat(self, samples: Tensor, echo_chance: float, dice: _Dice) -> Tensor:
        """A spectrum, equalized and in a room, at the same power."""
        dry = torch.fft.rfft(samples)
        wet = dry * torch.where(dice.chance(0.7), dice.row(self.colours), 1)
        wet *= 1 + (dice.row(self.echoes) - 1) * (dice.between(0.3, 1) * dice.chance(echo_chance))
        return wet * (_norm(dry) / (_norm(wet) + 1e-6))

    def _record(self, spectrum: Tensor, alone: Tensor, dice: _Dice) -> Tensor:
        noise = self._cut(self.noise_start + dice.between(0, self.noise_places).long(), _SAMPLES)
        noise = torch.where(dice.chance(0.5), noise, torch.randn_like(noise))
        noise = torch.fft.rfft(noise) * (1 + self.hz / 200) ** dice.between(-1.2, 0) * dice.row(self.colours)
        noisy = dice.between(0, 1) < torch.where(alone, 0.8, 0.15)
        noise_db = torch.where(noisy, dice.between(-30, -3) + 5 * alone, dice.between(-90, -40))
        spectrum = spectrum + noise * (_gain(noise_db) * _SAMPLES / 2**0.5 / (_norm(noise) + 1e-6))
        spectrum = spectrum / (1 + (dice.between(60, 350) * dice.chance(0.2) / (self.hz + 1)) ** 8).sqrt()
        spectrum = spectrum * (self.hz < torch.where(dice.chance(0.25), dice.between(3400, 7800), RATE_HZ))
        samples = torch.fft.irfft(spectrum)
        drive = torch.where(dice.chance(0.2), dice.between(0.1, 0.7), 0.01) / (samples.std(1, keepdim=True) + 1e-6)
        return (samples * drive).tanh()


class _Dice:
    """Each throw has shape (batch, 1), and none leaves the device."""

    def __init__(self, batch: int, device: torch.device) -> None:
        self.batch, self.device = batch, device

    def between(self, low: float, high: float) -> Tensor:
        return torch.empty(self.batch, 1, device=self.device).uniform_(low, high)

    def normal(self) -> Tensor:
        return torch.randn(self.batch, 1, device=self.device)

    def chance(self, probability: float) -> Tensor:
        return self.between(0, 1) < probability

    def row(self, table: Tensor) -> Tensor:
        return table[torch.randint(len(table), (self.batch,), device=self.device)]

    def wander(self, semitones: Tensor, turns: int) -> Tensor:
        """Shape (batch, FRAMES). It is the slope of a bounded curve, so it never adds up to much."""
        knots = torch.randn(self.batch, turns + 1, device=self.device).diff() * (semitones / 2)
        return functional.interpolate(knots[:, None], FRAMES, mode="linear")[:, 0]

    def vibrato(self, semitones: Tensor) -> Tensor:
        time_s = torch.arange(FRAMES, device=self.device) * STEP_S
        return (2 * torch.pi * self.between(4.5, 7) * time_s).sin() * self.wander(2 * semitones, 6).abs().clamp(max=0.9)


def _shadow(lead: Tensor, played: Tensor, dice: _Dice) -> Tensor:
    """The lead again: double-tracked, as a delay's echo, or from further back like a second singer."""
    kind = dice.between(0, 1)
    doubled, echoed = kind < 0.08, kind < 0.18
    delay_s = torch.where(doubled, dice.between(0.005, 0.03), torch.where(echoed, 1, 6) * dice.between(0.1, 0.45))
    gain_db = torch.where(doubled, dice.between(-9, -2), dice.between(-20, -7))
    delays = functional.pad(lead, (_SAMPLES, 0)).unfold(1, _SAMPLES, 1)
    shadow = delays[torch.arange(len(lead), device=lead.device), _SAMPLES - (delay_s[:, 0] * RATE_HZ).long()]
    return shadow * (_gain(gain_db) * (kind < torch.where(played, 0.12, 0.25)))


def _gain(level_db: Tensor) -> Tensor:
    return 10 ** (level_db / 20)


def _norm(spectrum: Tensor) -> Tensor:
    return torch.view_as_real(spectrum).flatten(1).norm(dim=1, keepdim=True)
