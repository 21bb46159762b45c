"""Floors a little under the measured figures, on every fifth `valid` hum among 2,048 songs."""

import numpy as np
import pytest

from benchmarks import degradations as made
from benchmarks.harness import make_catalog
from benchmarks.queries import Catalog, heard, hit_rates, share, valid_hums
from humdex.core.audio.decode import decode
from humdex.indexer.library import Library
from humdex.training.search.recordings import noise_files


@pytest.fixture(scope="module")
def catalog(data, tmp_path_factory):
    folder = tmp_path_factory.mktemp("real")
    with Library(folder / "library", create=True) as library:
        library.index(make_catalog(data, folder / "catalog", 2048))
    return Catalog.open(folder / "library")


@pytest.fixture(scope="module")
def hums(data):
    return valid_hums(data)[::5]


def test_real_hums_find_their_songs_and_no_others(catalog, hums):
    queries = [(heard(hum.path.read_bytes()), hum.answers) for hum in hums]
    there = [catalog.search(*query) for query in queries]
    top1, top10 = hit_rates(there)
    assert (top1 >= 0.93, top10 >= 0.97) == (True, True)
    assert share(outcome.match and outcome.rank == 1 for outcome in there) >= 0.82
    assert share(catalog.search(*query, absent=True).match for query in queries) <= 0.06


def test_real_hums_are_found_in_noise(data, catalog, hums):
    rng = np.random.default_rng(0)
    noises = [decode(path.read_bytes(), 60).samples for path in noise_files(data, for_testing=True)]
    noisy = (made.with_noise(decode(hum.path.read_bytes(), 60).samples, noises, 10, rng) for hum in hums)
    outcomes = [catalog.search(heard(made.wav(sound)), hum.answers) for sound, hum in zip(noisy, hums, strict=True)]
    assert hit_rates(outcomes)[1] >= 0.95


def test_noise_is_no_match(data, catalog):
    assert not any(catalog.search(heard(path.read_bytes()), []).match for path in noise_files(data, for_testing=True))
