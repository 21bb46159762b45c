"""Five emotions on a circle, where neighbours are similar and the others opposed.

The circle lies in the plane of valence (to the right) and arousal (upwards), each from -1 to 1.
"""

import numpy as np

from humdex.core.arrays import Floats

EMOTIONS = ("happy", "tense", "sad", "calm", "tender")
# Anticlockwise from positive valence, evenly spaced, each inside the quadrant that it is learned from.
ANGLES_DEGREES = (58, 130, 202, 274, 346)
PLACES: Floats = np.stack([np.cos(np.radians(ANGLES_DEGREES)), np.sin(np.radians(ANGLES_DEGREES))], axis=1)

QUADRANTS = ("Q1", "Q2", "Q3", "Q4")
QUADRANT_OF_EMOTION = np.array([0, 1, 2, 3, 3])  # calm and tender share the pleasant, quiet quadrant
_SIGNS = np.array([(1, 1), (-1, 1), (-1, -1), (1, -1)])[QUADRANT_OF_EMOTION]


def steps_apart(first: str, second: str) -> int:
    """0 for one emotion, 1 for similar ones, 2 for opposed ones."""
    steps = abs(EMOTIONS.index(first) - EMOTIONS.index(second))
    return min(steps, len(EMOTIONS) - steps)


OPPOSED = np.array([[steps_apart(first, second) == 2 for second in EMOTIONS] for first in EMOTIONS])


def of_quadrants(quadrants: Floats, tender_share: float | None = None) -> Floats:
    """The five emotions' probabilities from the four quadrants'.

    Unless told how to share the last, it goes to tender as far as the piece is more clearly pleasant than quiet.
    """
    happy, tense, sad, gentle = quadrants.tolist()
    if tender_share is None:
        tender_share = (happy + 1e-9) / (happy + sad + 2e-9)
    return np.array([happy, tense, sad, gentle * (1 - tender_share), gentle * tender_share])


def valence_and_arousal(probabilities: Floats) -> Floats:
    """From the five emotions' probabilities: each is the chance of its positive half less that of its negative."""
    return probabilities @ _SIGNS


def quadrant(valence: float, arousal: float) -> str:
    return QUADRANTS[int(valence < 0) if arousal >= 0 else 2 + int(valence >= 0)]
