import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sqlalchemy import select

from benchmarks.listeners import TOP, Town, by_popularity
from humdex import HumdexError, Library, Melody
from humdex.core.recommendation.content import DIMENSIONS
from humdex.core.recommendation.factors import LEARNED
from humdex.core.recommendation.space import Space
from humdex.core.recommendation.taste import Taste
from humdex.core.synthesis.midi import midi_bytes
from humdex.indexer import schema
from tests.library.processes import wait_for
from tests.library.tunes import write

# Each style's intervals and durations.
STYLES = [
    ([-2, -1, 1, 2], [0.15]),
    ([-7, -5, -4, 4, 5, 7], [0.4, 0.8]),
    ([-2, 0, 0, 0, 2], [0.25, 0.75]),
    ([-3, -2, 2, 3], [1.0, 1.0, 2.0]),
]


def styled(number, shift=0):
    """Its style is its number, modulo four."""
    random, (intervals, durations_s) = np.random.default_rng(number), STYLES[number % len(STYLES)]
    step_s = random.choice(durations_s, 30)
    pitch = 66 + np.cumsum(random.choice(intervals, 30)).clip(-30, 30) + shift
    return midi_bytes(Melody(pitch, np.cumsum(step_s) - step_s, np.cumsum(step_s)))


def stocked(library, folder, count):
    for number in range(count):
        write(folder / f"{number}.mid", styled(number))
    library.index(write(folder / "list.csv", "id,file\n" + "".join(f"{n},{n}.mid\n" for n in range(count))))
    return library


@pytest.fixture
def shop(library, music):
    return stocked(library, music, 16)


def styles(results):
    return [int(result.id) % len(STYLES) for result in results]


def test_with_no_feedback_content_serves_and_names_the_song_behind_each(humdex, shop):
    assert styles(shop.similar("1", top=3)) == [1, 1, 1]
    status, [line] = humdex("recommend", "--like", "0", "3", "--dismiss", "4", "--top", "5")
    assert status == 0
    pairs = {(each["id"], each["because"]["id"]) for each in line["results"]}
    assert pairs == {("8", "0"), ("12", "0"), ("7", "3"), ("11", "3"), ("15", "3")}
    assert humdex("recommend", "--like", "0", "--like", "x")[1][0]["error"]["code"] == "not_found"


def test_copies_appear_once_and_changes_show_at_once(shop):
    assert len(shop.recommend("0", top=100)) == 15
    for song_id, number, shift in ("0 again", 0, 2), ("4 again", 4, 3), ("new", 16, 0):
        shop.add(styled(number, shift), "x.mid", id=song_id)
    shop.remove("8")
    assert {each.id for each in shop.recommend("0", top=3)} in ({"4", "12", "new"}, {"4 again", "12", "new"})
    assert len(shop.recommend("0", top=100)) == 15
    assert shop.similar("0", top=1)[0].id == "0 again"


def test_a_new_opinion_counts_at_once_however_long_the_history(shop):
    ann = shop.listener("ann")
    assert shop.recommend(listener=ann) == []
    shop.import_plays([("ann", "0", 500), ("ann", "4", 300)])
    assert styles(shop.recommend(listener=ann, top=2)) == [0, 0]
    ann.rate("3", "like")
    assert 3 in styles(shop.recommend(listener=ann, top=3))
    ann.rate("7", "dismiss")
    assert not {"0", "4", "3", "7"} & {each.id for each in shop.recommend(listener=ann, top=100)}
    ann.rate("3", "none")
    assert styles(shop.recommend(listener=ann, top=2)) == [0, 0]


def test_a_history_is_one_listeners_own_and_can_be_erased(shop):
    name = "a name as long as a browser's key"
    ann, browser = shop.listener(name), shop.listener(name, secret=True)
    ann.rate("1", "like")
    ann.rate("2", "dismiss")
    browser.rate("3", "like")
    report = shop.import_plays([(name, "1", 2), (name, "5", 9), (name, "5", 7), (name, "6", 0), (name, "gone", 1)])
    assert (report.imported, report.unknown_songs) == (3, ["gone"])
    history = [(song.id, song.opinion, song.plays) for song in ann.history().songs]
    assert history == [("2", "dismiss", 0), ("1", "like", 2), ("5", "none", 7)]
    shop.remove("2")
    assert ann.history(limit=1).total == 2
    ann.erase()
    assert (ann.history().total, [song.id for song in browser.history().songs]) == (0, ["3"])
    with shop._database.reading() as connection:
        assert len(connection.execute(select(schema.feedback)).all()) == 1


def test_bad_feedback_is_refused_and_changes_nothing(library):
    library.add(styled(0), "0.mid", id="0")
    ann = library.listener("ann")
    for code, attempt in [
        ("not_found", lambda: ann.rate("a\0b", "like")),
        ("invalid", lambda: ann.rate("0", "love")),
        ("invalid", lambda: library.listener("guessable", secret=True)),
        ("invalid", lambda: library.import_plays([("ann", "0", 1), ("", "0", 1)])),
        ("invalid", lambda: library.import_plays([("ann", "0", 1), ("bob", "0", 2**40)])),
        ("invalid", lambda: library.recommend()),
    ]:
        with pytest.raises(HumdexError) as refusal:
            attempt()
        assert refusal.value.code == code
    assert (ann.history().total, library.recommend("0"), library.similar("0")) == (0, [], [])


def test_feedback_is_learned_from_unasked_and_every_server_shares_it(shop, open_library):
    """Songs 0 and 1 are nothing alike, but the same people play them."""
    other = open_library("other")
    assert other.recommend("0", top=1)[0].id != "1"
    pairs = [("0", "1"), ("2", "7"), ("5", "10")]
    shop.import_plays((f"fan {n}", song, 5) for n in range(30) for song in pairs[n % 3])
    wait_for(lambda: other.recommend("0", top=1)[0].id == "1")


def test_on_simulated_listeners_it_beats_popularity_and_on_unplayed_songs_chance(tmp_path, music, analysed):
    count = 240
    town = Town(np.arange(count) % len(STYLES), seed=0)
    listeners, liked = town.likes(200)
    with Library(tmp_path / "library", create=True) as library:
        stocked(library, music, count).import_plays((str(a), str(b), 6) for a, b in zip(listeners, liked, strict=True))
        library.learn()

        def ours(likes, offered):
            songs = np.array([int(each.id) for each in library.recommend(map(str, likes), top=count)])
            return songs[offered[songs]][:TOP]

        outcomes = town.judge({"ours": ours, "popularity": by_popularity(liked, count)}, newcomers=60)
    assert outcomes["ours"].hit_rate > 1.3 * outcomes["popularity"].hit_rate
    assert outcomes["ours"].unplayed_lift > 1.3  # chance is 1


def test_the_regression_places_a_song_that_nobody_has_played():
    """Fans of songs like 0 also like songs like 1. Song 4 resembles 1 and song 5 resembles 2; neither has a play."""
    vectors = np.eye(DIMENSIONS)[[0, 1, 2, 3, 1, 2]]
    learned = np.zeros(4, LEARNED)
    learned["song"], learned["listeners"] = range(4), 50
    learned["direction"][range(4), [0, 0, 1, 1]] = 1
    picks = Space.of(np.arange(6), np.arange(6), vectors, learned).recommend(Taste(np.array([0]), np.ones(1)), 2)
    assert [pick.song for pick in picks] == [1, 4]


@given(
    tunes=st.lists(st.integers(0, 8), min_size=1, max_size=30),
    history=st.dictionaries(st.integers(0, 35), st.tuples(st.integers(-1, 1), st.integers(0, 10**9)), min_size=1),
)
def test_any_history_gives_every_other_tune_once_and_best_first(tunes, history):
    tunes, songs = np.array(tunes), np.array(list(history))
    vectors = np.random.default_rng(0).random((len(tunes), DIMENSIONS))
    taste = Taste.of(songs, *np.array(list(history.values())).T, np.arange(len(songs)))
    picks = Space.of(np.arange(len(tunes)), tunes, vectors, np.empty(0, LEARNED)).recommend(taste, 100)
    fond = {song for song, (opinion, plays) in history.items() if song < len(tunes) and (opinion or plays) > 0}
    expected = set(tunes) - set(tunes[songs[songs < len(tunes)]]) if fond else set()
    assert sorted(tunes[pick.song] for pick in picks) == sorted(expected)
    assert {pick.because for pick in picks} <= fond
    assert [pick.score for pick in picks] == sorted((pick.score for pick in picks), reverse=True)


def test_hundreds_of_copies_do_not_crowd_out_other_tunes():
    tunes = np.minimum(np.arange(3000), 20)
    vectors = np.random.default_rng(0).random((21, DIMENSIONS))[tunes]
    assert len(Space.of(np.arange(3000), tunes, vectors, np.empty(0, LEARNED)).similar(2999, 10)) == 10
