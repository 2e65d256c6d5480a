import math
import multiprocessing
import random
import threading
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor

import pytest

import gridkit
from gridkit import GridkitError, OptionsError
from gridkit.agents import (
    AlphaBetaAgent,
    MatchResult,
    MonteCarloAgent,
    RandomAgent,
    play_games,
    play_match,
    round_robin,
)
from gridkit.agents._ratings import fit
from tests.agents.toys import Gamble, Hands, Podium, registry_of
from tests.helpers import played


class Nth:
    def __init__(self, index):
        self.index = index

    def choose(self, game):
        return game.legal_moves()[self.index]


def test_repeats_of_one_game_do_not_narrow_the_interval():
    result = play_match("connect-four", [Nth(0), Nth(-1)], games=100)
    assert (result.games, result.distinct) == (100, 2)
    assert result.interval == MatchResult(1, 0, 1).interval
    assert str(result).endswith("only 2 distinct")


def test_the_same_moves_with_other_luck_are_another_game():
    result = play_match("gamble", [Nth(0)] * 2, games=20, registry=registry_of(Gamble))
    assert result.distinct == 20


def test_a_random_opening_is_played_from_every_seat_and_replays():
    arguments = {"games": 40, "opening_moves": 4, "seed": 1}
    records = list(play_games("tic-tac-toe", [Nth(0), Nth(-1)], **arguments))
    assert MatchResult.of(records).distinct == 40
    for one, other in zip(records[::2], records[1::2], strict=True):
        assert (one.moves[:4], one.players) == (other.moves[:4], other.players[::-1])
        returns = played("tic-tac-toe", one.moves).returns()
        assert one.returns == tuple(returns[player] for player in one.players)


def test_an_opening_never_ends_the_game():
    records = play_games("tic-tac-toe", [Nth(0)] * 2, games=40, opening_moves=7)
    assert min(len(record.moves) for record in records) > 7
    for moves, message in ((9, "nearly always over"), (-1, "must be")):
        with pytest.raises(OptionsError, match=message):
            play_match("tic-tac-toe", [Nth(0)] * 2, opening_moves=moves)


def test_a_solo_match_reports_scores():
    arguments = {"games": 10, "options": {"size": 2}, "seed": 1}
    result = play_match("2048", [RandomAgent()], **arguments)
    scores = tuple(record.score for record in play_games("2048", [RandomAgent()], **arguments))
    assert (result.scores, result.mean_score) == (scores, sum(scores) / 10)
    assert f"mean score {sum(scores) / 10:.1f}" in str(result)
    assert "lost" not in str(result)
    assert play_match("2048", [RandomAgent()], games=1, max_moves=3).score_interval is None


@pytest.mark.parametrize(("count", "t"), [(2, 12.706), (6, 2.571), (30, 2.045)])
def test_the_interval_of_scores_is_students(count, t):
    result = MatchResult(0, 0, count, scores=(0, 2) * (count // 2))
    reach = t / math.sqrt(count - 1)
    assert result.score_interval == pytest.approx((1 - reach, 1 + reach), abs=0.002)


def test_a_middle_rank_earns_part_of_the_points():
    result = play_match("podium", [Nth(1)] * 3, games=3, registry=registry_of(Podium))
    assert (result, result.points) == (MatchResult(1, 0, 2), 0.5)


def test_simultaneous_moves_are_played():
    result = play_match("hands", [Nth(1), Nth(0)], games=4, registry=registry_of(Hands))
    assert result.wins == 4


class Holder:
    """It notes which model it had at each game's first move, and how many moves it had made."""

    seen = None

    def __init__(self, model):
        self.model, self.moves = model, []

    def choose(self, game):
        if len(game.history) < 2:
            self.seen.append((self.model, len(self.moves)))
        self.moves.append(game.legal_moves()[0])
        return self.moves[-1]


class Wrapper:
    def __init__(self, inner):
        self.inner = inner

    def choose(self, game):
        return self.inner.choose(game)


@pytest.mark.parametrize("wrap", [lambda agent: agent, Wrapper])
@pytest.mark.parametrize(
    ("make", "is_shared"),
    [
        (threading.Lock, True),
        (lambda: {"weights": [bytearray(2**19) for _ in range(3)]}, True),
        (lambda: pytest.importorskip("numpy").zeros(2**18)[1:], True),
        (lambda: [1, 2, 3], False),
    ],
)
def test_each_game_has_a_fresh_agent_that_shares_what_is_large_or_uncopyable(
    monkeypatch, wrap, make, is_shared
):
    monkeypatch.setattr(Holder, "seen", [])
    agent = Holder(make())
    play_match("tic-tac-toe", [wrap(agent), RandomAgent()], games=4)
    assert [(model is agent.model, moves) for model, moves in Holder.seen] == [(is_shared, 0)] * 4
    assert agent.moves == []


@pytest.mark.parametrize("method", ["__deepcopy__", "__reduce_ex__", "__del__"])
def test_an_agent_that_cannot_be_taken_apart_plays_as_itself(monkeypatch, method):
    def refuse(self, *arguments):
        if arguments:
            raise RuntimeError("no copies")

    monkeypatch.setattr(Holder, "seen", [])
    agent = type("Whole", (Holder,), {method: refuse})(threading.Lock())
    assert play_match("tic-tac-toe", [agent, RandomAgent()], games=4).games == 4
    assert len(agent.moves) >= 8


def test_an_agent_that_leaves_the_live_game_changed_is_told_so():
    class Meddler:
        def choose(self, game):
            game.play(game.legal_moves()[0])
            return game.legal_moves()[0]

    with pytest.raises(GridkitError, match=r"Meddler.choose changed the game"):
        play_match("connect-four", [Meddler(), RandomAgent()])


def tournament(executor=None, progress=None):
    agents = {
        "random": RandomAgent(),
        "deep": AlphaBetaAgent(depth=3),
        "few": MonteCarloAgent(simulations=1),
    }
    return round_robin(
        "tic-tac-toe", agents, games=20, seed=1, executor=executor, progress=progress
    )


def test_a_round_robin_rates_every_agent():
    done = []
    standings = tournament(progress=done.append)
    assert (list(standings.ratings), sum(done)) == (["deep", "few", "random"], 60)
    assert sum(standings.ratings.values()) == pytest.approx(0, abs=1e-6)
    assert standings.intervals["deep"][0] > standings.intervals["random"][1]
    assert standings.results["deep", "few"].wins == standings.results["few", "deep"].losses
    assert [line.split()[0] for line in str(standings).splitlines()[1:]] == list(standings.ratings)


def test_a_round_robin_is_the_same_on_any_executor():
    with ThreadPoolExecutor(3) as threads:
        assert tournament(threads) == tournament()
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as processes:
        assert tournament(processes) == tournament()


def test_repeats_of_one_game_do_not_narrow_a_rating():
    few, many = (round_robin("connect-four", {"a": Nth(0), "b": Nth(-1)}, games=n) for n in (2, 50))
    assert few.intervals == many.intervals


def test_a_round_robin_seats_every_group_of_a_game_for_three():
    agents = {"wise": Nth(1), "a": Nth(0), "b": Nth(0), "c": Nth(0)}
    standings = round_robin("podium", agents, games=3, registry=registry_of(Podium))
    assert standings.results["a", "b"].games == 6
    assert standings.ratings["wise"] > 0


def test_two_ratings_have_the_closed_form():
    (elo, error), (other, _) = fit(2, {(0, 1): (75 / 100, 100)})
    p = 75.5 / 101
    assert (elo - other, other) == pytest.approx((400 * math.log10(p / (1 - p)), -elo))
    assert 2 * error == pytest.approx(400 / math.log(10) / math.sqrt(101 * p * (1 - p)))
    assert math.isfinite(fit(2, {(0, 1): (1.0, 10**6)})[0][0])


def test_rating_intervals_cover_the_truth_19_times_in_20():
    rng, true, covered = random.Random(1), [-150, -50, 0, 200], 0
    for _ in range(250):
        results = {}
        for a in range(4):
            for b in range(a + 1, 4):
                p = 1 / (1 + 10 ** ((true[b] - true[a]) / 400))
                results[a, b] = sum(rng.random() < p for _ in range(50)) / 50, 50
        for (elo, error), truth in zip(fit(4, results), true, strict=True):
            covered += abs(elo - truth) < 1.96 * error
    assert 930 < covered < 975


@pytest.mark.parametrize(
    ("name", "agents", "message"),
    [
        ("connect-four", [Nth(0), Nth(0)], "map names"),
        ("connect-four", {"a": Nth(0)}, "at least 2"),
        ("connect-four", {"a": Nth(0), "b": RandomAgent}, "each with a choose"),
        ("2048", {"a": Nth(0), "b": Nth(0)}, "solo game"),
    ],
)
def test_a_round_robin_that_cannot_be_played_is_refused(name, agents, message):
    with pytest.raises(OptionsError, match=message):
        round_robin(name, agents)


def test_matches_take_a_name_a_rules_class_or_a_rules_object_alike():
    rules = gridkit.create("connect-four", cols=4).rules
    agents = {"a": RandomAgent(), "b": RandomAgent()}

    def results(game, **options):
        common = {"games": 4, "seed": 1, "options": options}
        records = list(play_games(game, list(agents.values()), **common))
        return records, round_robin(game, agents, **common).ratings

    assert results("connect-four", cols=4) == results(type(rules), cols=4) == results(rules)
    assert results(rules, cols=7) == results("connect-four") != results(rules)
