import shutil
from dataclasses import replace

import numpy as np
import pytest

from humdex.core.audio.decode import RATE_HZ, Audio
from humdex.core.onnx import open_network
from humdex.core.progress import unreported
from humdex.core.transcription.frames import band_power
from humdex.core.transcription.pitch import track_pitch
from humdex.training.mixes import band, stems
from humdex.training.transcription import rendered, simulated
from humdex.training.transcription.takes import Take

torch = pytest.importorskip("torch")


@pytest.fixture(scope="module")
def studio():
    from humdex.training.mixes.studio import Studio

    random = np.random.default_rng(0)
    take = Take.joined(simulated.performances(random, count=4))
    quiet = random.normal(0, 1e-3, len(take.samples))
    lead = Take(take.samples / take.samples.std(), take.labels)
    torch.manual_seed(0)
    return Studio([stems.Stem(kind, lead, [quiet]) for kind in ("voice", "played")], Take.unpitched(quiet))


def test_labels_follow_a_remix(studio):
    samples, midi, _ = studio.mix(8)
    errors = np.array([track_pitch(Audio(row)).midi for row in samples.numpy()]) - midi.numpy()
    assert np.nanmedian(np.abs(errors)) < 0.1


def test_training_sees_the_spectrum_that_serving_does(studio):
    samples = np.random.default_rng(0).normal(size=RATE_HZ * 4).astype(np.float32)
    power = torch.cat([spectra(torch.from_numpy(samples)[None]) for spectra in studio.spectra], 2)
    np.testing.assert_allclose(power[0], band_power(samples)[:, :-1], rtol=0.02, atol=1e-7)


def test_the_exported_network_is_the_trained_one(studio, tmp_path):
    from humdex.training.mixes.network import LeadNetwork, export_lead
    from humdex.training.mixes.train import fit_lead

    network = LeadNetwork()
    fit_lead(network, studio, 1, 1, unreported)
    export_lead(network, tmp_path / "lead.onnx")
    power = band_power(studio.mix(1)[0][0].numpy())[:200]
    heard = open_network(tmp_path / "lead.onnx").run(None, {"power": power})[0]
    *_, events = network.eval()(torch.from_numpy(power)[None])
    assert np.median(np.abs(heard[2:] - events[0].T.sigmoid().detach().numpy())) < 1e-4


@pytest.mark.parametrize("seed", range(10))
def test_a_band_plays_through_in_the_key_of_its_tune(seed):
    random = np.random.default_rng(seed)
    tune = rendered.random_tune(random, 0, 13, 20)
    scale = np.array([60, 62, 64, 65, 67, 69, 71, 72, 74, 76, 77, 79, 81, 83])
    parts = band.arrange(replace(tune, midi=scale[tune.midi]), 25, random)
    assert np.isin(np.concatenate([part.midi for part in parts if not part.is_drum]) % 12, scale % 12).mean() > 0.8
    assert max(part.offset_s.max() for part in parts) > 23
    assert all((part.offset_s > part.onset_s).all() for part in parts)


@pytest.mark.skipif(not shutil.which("fluidsynth") or not rendered.HELD_OUT_SOUNDFONT.exists(), reason="no FluidSynth")
def test_a_part_sounds_at_its_time_and_pitch():
    flute = band.Part(73, np.array([72, 76]), np.array([0.5, 1.5]), np.array([1.5, 2.5]), 100)
    track = track_pitch(Audio(band.play([flute], rendered.HELD_OUT_SOUNDFONT, 3, np.random.default_rng(0))))
    assert track.midi[[15, 45, 85, 105, 150]] == pytest.approx([0, 72, 72, 76, 76], abs=0.3)
