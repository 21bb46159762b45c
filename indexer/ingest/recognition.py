"""Which song each wanted tune of a file already is: by its given id, else by its file and its place there."""

from collections import defaultdict, deque
from collections.abc import Callable, Container, Hashable, Iterator
from typing import NamedTuple

from humdex.core.errors import HumdexError
from humdex.indexer.analysis import Contents, Heading
from humdex.indexer.details import Details, fold
from humdex.indexer.ingest.ledger import File, Ledger, Origin
from humdex.indexer.ingest.survey import Entry, Source

# What a tune may keep when its book is edited, from the surest sign to the weakest.
LIKENESSES: tuple[Callable[[Heading], Hashable], ...] = (
    lambda heading: heading,
    lambda heading: (heading.fingerprint, heading.title),
    lambda heading: heading.fingerprint,
    lambda heading: (heading.title, heading.tune),
    lambda heading: heading.title or None,
)


class Wanted(NamedTuple):
    place: int  # among the file's headings
    entry: Entry | None
    given_id: str  # empty when the row gives none, or gives one to a whole book
    origin: Origin | None


class Recognized(NamedTuple):
    wanted: list[Wanted]
    faults: list[tuple[HumdexError, int]]  # each with its row's number, or 0


def recognize(source: Source, file: File, contents: Contents, ledger: Ledger, given_ids: Container[str]) -> Recognized:
    book_ids = {entry.id for entry in source.entries if contents.is_book and not entry.tune}
    unclaimed = [o for o in ledger.origins_in(file) if o.song_id not in given_ids or o.song_id in book_ids]
    free = _by_place(unclaimed, contents)
    found = Recognized([], [])
    listed: set[int] = set()
    for entry in sorted(source.entries, key=lambda entry: not entry.id):
        try:
            places = _picked(entry.tune, contents)
        except HumdexError as error:
            found.faults.append((error, entry.row))
            continue
        given_id = "" if entry.id in book_ids else entry.id
        if not given_id and entry.tune and places[0] in listed:
            found.faults.append((HumdexError("bad_row", "Another row lists the same tune."), entry.row))
        for place in places:
            if ledger.knows(given_id):
                found.wanted.append(Wanted(place, entry, given_id, ledger.origins.get(given_id)))
            elif given_id or place not in listed:
                found.wanted.append(Wanted(place, entry, given_id, free[place].pop() if free[place] else None))
        listed.update(places)
    if source.whole:
        found.wanted.extend(_unlisted(len(contents.headings), listed, free))
    if source.whole or not all(entry.tune for entry in source.entries):
        found.faults.extend((HumdexError(code, message), 0) for _, code, message in contents.faults)
    return found


def id_in_book(book_id: str, place: int, contents: Contents) -> str:
    """A book's first tune takes the id that was given to the book, and the others add their numbers to it."""
    return f"{book_id}-{contents.headings[place].tune}" if place else book_id


def shared_by_book(details: Details) -> Details:
    """A title given to a whole book names the book, not each of its tunes."""
    return {("book" if name == "title" else name): value for name, value in details.items()}


def _unlisted(count: int, listed: set[int], free: dict[int, list[Origin]]) -> Iterator[Wanted]:
    for place in range(count):
        yield from (Wanted(place, None, "", origin) for origin in free[place])
        if not free[place] and place not in listed:
            yield Wanted(place, None, "", None)


def _picked(tune: str, contents: Contents) -> list[int]:
    """The tunes that a `tune` cell stands for: all when it is empty, else one, by number or by title."""
    headings = contents.headings
    if not tune:
        return list(range(len(headings)))
    number = fold(tune).removesuffix(".0")  # as a column of numbers with gaps is often saved
    for faulty, code, message in contents.faults:
        if fold(faulty) == number:
            raise HumdexError(code, message)
    places = [place for place, heading in enumerate(headings) if fold(heading.tune or "1") == number]
    places = places or [place for place, heading in enumerate(headings) if fold(heading.title) == fold(tune)]
    if not places:
        raise HumdexError("not_found", f"No tune in the file has the number or title {tune!r}.")
    if len(places) > 1:
        raise HumdexError("bad_row", f"{len(places)} tunes in the file are called {tune!r}. Give its number instead.")
    return places


def _by_place(origins: list[Origin], contents: Contents) -> dict[int, list[Origin]]:
    """Where in the file each of these songs is now. A song whose tune has left the file is left out."""
    earlier: dict[Heading, list[Origin]] = defaultdict(list)
    for origin in origins:
        earlier[origin.heading].append(origin)
    placed: dict[int, list[Origin]] = defaultdict(list)
    if len(earlier) == 1 and not contents.is_book:
        placed[0] = origins
        return placed
    for likeness in LIKENESSES if earlier else ():
        vacant: dict[Hashable, deque[int]] = defaultdict(deque)
        for place, heading in enumerate(contents.headings):
            if place not in placed and (sign := likeness(heading)) is not None:
                vacant[sign].append(place)
        for heading in list(earlier):
            if places := vacant.get(likeness(heading)):
                placed[places.popleft()] = earlier.pop(heading)
    return placed
