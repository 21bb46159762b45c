"""Notes from a bare pitch track, which tells of repeated notes only by its gaps."""

from humdex.core.melody.types import Melody, PitchTrack
from humdex.core.transcription.decoder import SILENCE, Evidence, decode_notes, distance_costs
from humdex.core.transcription.frames import NOTES, STEP_S
from humdex.core.transcription.tuning import tuning_cents

_MOST_DISTANCE_COST = 1.5
_START_COST = 4.5
_VOICING_COST = 9.0  # above the price of a rest and a new note, so that one unvoiced frame ends a note


def notes_from_pitch(track: PitchTrack) -> Melody:
    """Corrected for the singer's tuning."""
    voiced = track.midi > 0
    cost = distance_costs((track.midi - tuning_cents(track) / 100).clip(NOTES[0], NOTES[-1]), _MOST_DISTANCE_COST)
    cost *= track.step_s / STEP_S
    voicing_cost = _VOICING_COST * max(track.step_s / STEP_S, 1)
    cost[~voiced] = voicing_cost
    cost[:, SILENCE] = voiced * voicing_cost
    return decode_notes([Evidence.without_onsets(cost, _START_COST)], track.step_s)[0]
