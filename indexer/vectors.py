"""The FAISS index of window embeddings. Its type and size follow from how many windows it must hold."""

import os
from concurrent.futures import ThreadPoolExecutor

import faiss
import numpy as np

from humdex.core.arrays import Floats, Ints
from humdex.core.matching.encoder import DIMENSIONS, embed_song
from humdex.core.matching.lines import Lines
from humdex.core.progress import Progress

STAGE = "Building the index"
CORES = os.cpu_count() or 1
MAX_EXACT_WINDOWS = 20_000
MAX_FAN_OUT = 180  # past this, finding each window's list would cost a build more than embedding it
SAMPLES_PER_LIST = 32
ENCODE_WINDOWS = 1024
ADD_WINDOWS = 2**19
ADDS_PER_LIST = 64  # at a time, in a large index: each visit to a list misses the processor's cache
PROBED_LISTS = 12
PROBED_GROUPS = 5


def exact_index() -> faiss.Index:
    return faiss.IndexIDMap(faiss.IndexFlatIP(DIMENSIONS))


def index_for(lines: Lines, windows: Ints, progress: Progress) -> faiss.Index:
    """An empty index, fitted to those windows."""
    if len(windows) <= MAX_EXACT_WINDOWS:
        return exact_index()
    progress(STAGE, 0, len(windows))
    faiss.omp_set_num_threads(CORES)
    fan_out = min(round(2.3 * len(windows) ** 0.25), MAX_FAN_OUT)
    sample = np.random.default_rng(0).choice(windows, fan_out**2 * SAMPLES_PER_LIST)
    return _inverted_index(_embedded(lines, sample), fan_out)


def add_windows(index: faiss.Index, lines: Lines, windows: Ints, progress: Progress) -> None:
    faiss.omp_set_num_threads(CORES)
    step = ADD_WINDOWS
    if isinstance(index, faiss.IndexIVFPQFastScan):
        step = max(step, ADDS_PER_LIST * index.nlist)
        index.pq.sync_transposed_centroids()  # FAISS encodes with SIMD only when it has these
    for start in range(0, len(windows), step):
        part = windows[start : start + step]
        index.add_with_ids(_embedded(lines, part), np.asarray(part, np.int64))
        progress(STAGE, start + len(part), len(windows))


def _embedded(lines: Lines, windows: Ints) -> Floats:
    batches = np.split(windows, range(ENCODE_WINDOWS, len(windows), ENCODE_WINDOWS))
    with ThreadPoolExecutor(CORES) as pool:
        return np.concatenate(list(pool.map(lambda batch: embed_song(lines, batch), batches)))


def _inverted_index(sample: Floats, fan_out: int) -> faiss.Index:
    """About `fan_out` groups of `fan_out` lists each, so that finding a window's list stays cheap at any size."""
    groups = faiss.IndexFlatIP(DIMENSIONS)
    groups.add(_centroids(sample, fan_out))
    group = groups.assign(sample, 1).ravel()
    members = (sample[group == number] for number in np.unique(group))
    centroids = np.concatenate([_centroids(part, 1 + len(part) // SAMPLES_PER_LIST) for part in members])
    lists = faiss.IndexIVFFlat(groups, DIMENSIONS, fan_out, faiss.METRIC_INNER_PRODUCT)
    lists.add(centroids)
    index = faiss.IndexIVFPQFastScan(lists, DIMENSIONS, len(centroids), DIMENSIONS, 4, faiss.METRIC_INNER_PRODUCT)
    index.pq.cp.min_points_per_centroid = 1
    index.train(sample)
    return index


def _centroids(points: Floats, count: int) -> Floats:
    means = faiss.Kmeans(DIMENSIONS, count, niter=10, spherical=True, min_points_per_centroid=1)
    means.train(points)
    return np.asarray(means.centroids)


def nearest(index: faiss.Index, embeddings: Floats, count: int, effort: float) -> tuple[Floats, Ints]:
    """Each embedding's `count` nearest windows and their likeness; -1 where there are no more."""
    faiss.omp_set_num_threads(1)  # this setting belongs to the calling thread
    if not isinstance(index, faiss.IndexIVF):
        return index.search(embeddings, count)
    groups, lists = faiss.SearchParametersIVF(), faiss.SearchParametersIVF()
    groups.nprobe, lists.nprobe = round(PROBED_GROUPS * effort**0.5), round(PROBED_LISTS * effort)
    lists.quantizer_params = groups
    return index.search(embeddings, count, params=lists)
