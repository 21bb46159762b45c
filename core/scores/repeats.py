"""The order in which written measures are played.

Real scores leave out opening signs and misnumber endings, so nothing here is an error: every measure is played
at least once.
"""

from collections.abc import Iterator, Sequence
from itertools import islice

from humdex.core.errors import HumdexError
from humdex.core.scores.limits import MAX_BARS, MAX_PLAYS
from humdex.core.scores.measure import Measure

Passage = list[Measure]


def played_order(measures: Passage, form: Sequence[str] = ()) -> Passage:
    """With repeats, endings and jumps played out. `form` lists labelled sections in the order that they are played."""
    limit = min(MAX_BARS, MAX_PLAYS * len(measures))
    played = list(islice(_in_form(measures, form, limit), limit + 1))
    if len(played) > limit:
        raise HumdexError("too_long", f"The score's repeats play out to more than {limit:,} bars.")
    return played


def _in_form(measures: Passage, form: Sequence[str], limit: int) -> Iterator[Measure]:
    sections: dict[str, Passage] = {}
    for measure in measures:
        sections.setdefault(measure.label if form else "", []).append(measure)
    listed = {"", *form}
    for label in ("", *form, *(label for label in sections if label not in listed)):
        if label in sections:
            yield from _with_jumps(sections[label], limit)


def _with_jumps(measures: Passage, limit: int) -> Iterator[Measure]:
    strains = list(_strains(measures))
    played = list(islice((measure for strain in strains for turn in _passes(strain) for measure in turn), limit + 1))
    last_time = {measure: place for place, measure in enumerate(played)}
    without_repeats = [measure for strain in strains for measure in _passes(strain)[-1]]
    segno = next((place for place, measure in enumerate(without_repeats) if measure.segno), 0)
    for place, measure in enumerate(played):
        yield measure
        if measure.jump and last_time[measure] == place:
            # After the replay, a coda is simply what comes next.
            for again in without_repeats[segno if measure.jump == "segno" else 0 :]:
                yield again
                if again.way_out or again is measure:
                    break


def _strains(measures: Passage) -> Iterator[list[Passage]]:
    """Each stretch that repeats or does not: its body, then its endings."""
    strain: list[Passage] = [[]]
    previous = None
    for measure in measures:
        if previous and _starts_strain(measure, previous, strain):
            yield strain
            strain = [[]]
        if measure.ending:
            strain.append([])
        strain[-1].append(measure)
        previous = measure
    if previous:
        yield strain


def _starts_strain(measure: Measure, previous: Measure, strain: list[Passage]) -> bool:
    body, endings = strain[0], len(strain) - 1
    if measure.opens_repeat:
        return True
    if measure.ending:
        return (previous.plays > 1 and not endings) or (previous.plays == 1 and endings > 1)
    # Where no sign opens a repeat, it goes back to the latest double bar.
    unopened = not endings and not body[0].opens_repeat
    return previous.plays > 1 or (measure.after_double_bar and (unopened or endings > 1))


def _passes(strain: list[Passage]) -> list[Passage]:
    body, *endings = strain
    if not endings:
        return [body] * body[-1].plays
    turns = sorted(((turn, ending) for ending in endings for turn in ending[0].ending), key=lambda pair: pair[0])
    passes = [body + ending for _, ending in turns[:MAX_PLAYS]]
    return [*passes, body] if len(endings) == 1 and endings[0][-1].plays > 1 else passes
