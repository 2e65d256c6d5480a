import functools
import math
import time

import attrs
import pytest

import gridkit
from gridkit import Game, IllegalMoveError, OptionsError, PluginError
from gridkit.agents import AlphaBetaAgent, MonteCarloAgent, PUCTAgent
from gridkit_connect_four import Drop, score_moves
from tests.agents.test_agents import Again
from tests.agents.toys import Cards, Gamble, Hands, Marathon, Nim, Podium
from tests.core.test_rules import Say
from tests.helpers import play_on, played, standing


def uniform(games):
    return [(None, 0.0) for _ in games]


def uct(simulations=300, **arguments):
    return MonteCarloAgent(simulations=simulations, backend="python", **arguments)


def puct(simulations=300, **arguments):
    return PUCTAgent(uniform, simulations=simulations, **arguments)


def alpha_beta(simulations=None, **arguments):
    return AlphaBetaAgent(depth=6, **arguments)


TREES = pytest.mark.parametrize("make", [uct, puct])
SEARCHES = pytest.mark.parametrize("make", [uct, puct, alpha_beta])


@SEARCHES
@pytest.mark.parametrize("name", ["connect-four", "tic-tac-toe", "2048"])
def test_a_search_repeats_and_leaves_the_game_alone(make, name):
    game = play_on(gridkit.create(name, seed=1, **{"size": 3} if name == "2048" else {}), 2)
    before = standing(game), game.history, game.key()
    found = make(20, seed=1).analyze(game)
    assert found == make(20, seed=1).analyze(game)
    assert (standing(game), game.history, game.key()) == before
    assert tuple(found.visits) == tuple(found.policy) == game.legal_moves()
    assert sum(found.policy.values()) == pytest.approx(1)
    assert (found.line[0], found.value) == (found.move, found.values[found.move])
    for move in found.line:
        game.play(move)


@SEARCHES
def test_a_finished_game_cannot_be_searched(make):
    with pytest.raises(IllegalMoveError, match="over"):
        make().choose(played("connect-four", "1", connect=1))


@TREES
def test_visits_add_up_to_the_simulations(make):
    found = make(100, seed=1).analyze(gridkit.create("connect-four"))
    assert sum(found.visits.values()) == 100
    assert found.visits[found.move] == max(found.visits.values())


@TREES
def test_a_threat_is_always_blocked_at_50_simulations(make):
    game = played("connect-four", list("12121"))
    assert {make(50, seed=seed).choose(game) for seed in range(20)} == {Drop(0)}


@SEARCHES
def test_wins_and_losses_are_proven_with_their_lines(make):
    won = make(2000, seed=1).analyze(game := Game(Nim(7)))
    assert (won.move, won.proven[won.move], won.policy[won.move]) == (Say("3"), 1, 1)
    for move in won.line:
        game.play(move)
    assert game.outcome.winner == "a"
    lost = make(2000, seed=1).analyze(Game(Nim(8)))
    assert (lost.value, set(lost.proven.values()), len(lost.line)) == (-1, {-1}, 4)


@SEARCHES
def test_every_proof_agrees_with_the_exact_solver(make):
    proofs = 0
    for seed in range(30):
        game = play_on(gridkit.create("connect-four", cols=4, rows=4, connect=3), 4, seed)
        exact = score_moves(game, backend="python")
        for move, value in make(150, seed=seed).analyze(game).proven.items():
            assert value == (exact[move] > 0) - (exact[move] < 0)
            proofs += 1
    assert proofs > 20


@pytest.mark.parametrize("seeds", [range(2), pytest.param(range(2, 60), marks=pytest.mark.slow)])
def test_tic_tac_toe_self_play_always_draws_at_1000_simulations(seeds):
    for seed in seeds:
        game, agent = gridkit.create("tic-tac-toe"), uct(1000, seed=seed)
        while not game.is_over:
            game.play(agent.choose(game))
        assert game.outcome.is_draw, seed


@SEARCHES
def test_repeated_turns_and_middle_ranks_count(make):
    for seed in range(5):
        assert make(seed=seed).choose(Game(Again())) == Say("again")
        found = make(seed=seed).analyze(Game(Podium()))
        assert (found.move, found.value) == (Say("second"), 0)


@TREES
def test_a_lucky_draw_proves_nothing_and_a_seen_one_is_used(make):
    for seed in range(5):
        found = make(seed=seed).analyze(Game(Gamble()))
        assert (found.move, found.proven) == (Say("draw"), {Say("draw"): 0})
        assert make(seed=seed).choose(Game(Gamble(may_look=True))) == Say("look")


@SEARCHES
def test_a_search_knows_its_own_secrets_and_not_the_others(make):
    def wins(whose):
        games = [Game(Cards(whose), seed=seed) for seed in range(40)]
        found = [make(30, seed=game.seed).analyze(game) for game in games]
        assert not any(each.proven for each in found)
        return sum(
            each.move.word == str(game.turn.state[whose])
            for game, each in zip(games, found, strict=True)
        )

    assert (wins(0), 3 < wins(1) < 20) == (40, True)


@SEARCHES
def test_a_sealed_move_is_not_seen_and_a_dominant_one_is_found(make):
    for seed in range(5):
        replies = {make(50, seed=seed).choose(played_on(Hands(), sign)) for sign in "012"}
        assert len(replies) == 1
        for before in ("", "1"):
            assert make(seed=seed).choose(played_on(Hands(well=True), *before)) == Say("3")


def played_on(rules, *moves):
    game = Game(rules, seed=1)
    for move in moves:
        game.play(move)
    return game


def test_the_first_of_two_simultaneous_movers_does_not_expect_to_be_seen():
    assert abs(uct(2000, seed=1).analyze(Game(Hands())).value) < 0.3


def test_rollouts_are_played_out_unless_the_caller_cuts_them():
    assert uct(9, seed=1).analyze(Game(Marathon())).values == {
        Say("bad"): -1,
        Say("good"): 1,
        Say("worse"): -1,
    }
    assert set(uct(9, rollout_moves=5).analyze(Game(Marathon())).values.values()) == {0}


@pytest.mark.parametrize("cut", [0, 1, 4])
def test_a_cut_rollout_is_evaluated_for_the_player_to_move(cut):
    def evaluate(game):
        assert game.turn.state > cut
        return 0.5 if (game.board[0, 0] == "worse") == (game.player == "a") else -0.5

    found = uct(20, rollout_moves=cut, evaluate=evaluate).analyze(Game(Marathon()))
    assert (found.move, found.value) == (Say("worse"), 0.5)


def test_an_endless_game_is_cut_short_after_one_long_rollout():
    moves = []

    @attrs.frozen
    class Counted(Marathon):
        def apply(self, turn, move):
            moves.append(move)
            return Marathon.apply(self, turn, move)

    uct(20).choose(Game(Counted(length=-1)))
    assert 10_000 < len(moves) < 15_000


def test_priors_and_values_steer_puct():
    game = gridkit.create("connect-four")
    for priors in ({Drop(5): 3}, [0, 0, 0, 0, 0, 0.2, 0]):
        agent = PUCTAgent(lambda games, priors=priors: [(priors, 0)] * len(games), simulations=4)
        assert agent.analyze(game).line == (Drop(5),) * 4

    def likes_the_corner(games):
        return [(None, {"X": (x := 0.9 * (g.board[5, 6] == "X")), "O": -x}) for g in games]

    assert PUCTAgent(likes_the_corner, simulations=60).choose(game) == Drop(6)


def test_a_batch_gives_what_single_searches_give_in_few_calls():
    games, sizes = [play_on(gridkit.create("connect-four"), 4, seed) for seed in range(6)], []

    def evaluator(leaves):
        sizes.append(len(leaves))
        return [(None, math.sin(len(str(leaf.board).strip(". \n")))) for leaf in leaves]

    together, alone = (PUCTAgent(evaluator, simulations=30, noise=0.25, seed=1) for _ in range(2))
    found = together.analyze_many(games)
    assert (len(sizes) <= 31, sizes[0]) == (True, 6)
    assert found == [alone.analyze(game) for game in games]
    assert together.analyze_many([]) == []


def test_noise_varies_the_search():
    game = gridkit.create("connect-four")
    assert len({puct(20, seed=seed).choose(game) for seed in range(9)}) == 1
    assert len({puct(20, seed=seed, noise=0.5).choose(game) for seed in range(9)}) > 2


@pytest.mark.parametrize(
    ("answer", "message"),
    [
        (None, "one pair"),
        ([], "one pair"),
        ([0.5], "one pair"),
        ([([1, 1], 0)], "2 priors for 7 legal moves"),
        ([([-1] + [1] * 6, 0)], "not negative"),
        ([([math.nan] * 7, 0)], "finite"),
        ([("abcdefg", 0)], "must be numbers"),
        ([({"4": 1}, 0)], "legal moves as keys"),
        ([(None, math.nan)], "must be a number"),
        ([(None, {"X": 1})], "a number for each"),
    ],
)
def test_a_wrong_answer_from_an_evaluator_is_explained(answer, message):
    with pytest.raises(OptionsError, match=message):
        PUCTAgent(lambda games: answer).choose(gridkit.create("connect-four"))


def test_an_evaluator_that_changes_its_games_is_told_so():
    def rollout(games):
        return [(None, play_on(game, 50).returns()) for game in games]

    game = gridkit.create("tic-tac-toe")
    with pytest.raises(OptionsError, match="evaluator changed a game"):
        PUCTAgent(rollout).choose(game)
    assert game.can_play(PUCTAgent(lambda gs: rollout(g.copy() for g in gs)).choose(game))


def minimax(game, depth, evaluate):
    """Through the engine, with no pruning and no table. Quicker wins are worth more."""
    if game.is_over:
        return 0 if game.outcome.is_draw else -1000 - depth
    if not depth:
        return evaluate(game)
    values = []
    for move in game.legal_moves():
        game.play(move)
        values.append(-minimax(game, depth - 1, evaluate))
        game.undo()
    return max(values)


@pytest.mark.parametrize("depth", [1, 2, 3, 5])
def test_alpha_beta_agrees_with_plain_minimax(depth):
    def evaluate(game):
        cells = enumerate(cell for _, cell in game.board.items())
        return sum(i * i % 7 * (1 if cell == game.player else -1) for i, cell in cells if cell)

    for seed in range(12):
        game = play_on(gridkit.create("connect-four", cols=4, rows=5), seed % 7, seed)
        found = AlphaBetaAgent(depth=depth, evaluate=evaluate, seed=seed).analyze(game)
        best = minimax(game, depth, evaluate)
        assert found.value == (best if abs(best) < 1000 else math.copysign(1, best))
        game.play(found.move)
        assert -minimax(game, depth - 1, evaluate) == best


def test_transpositions_let_alpha_beta_solve_a_long_game():
    found = AlphaBetaAgent(depth=40).analyze(Game(Nim(33)))
    assert (found.proven, sum(found.visits.values()) < 100_000) == ({Say("1"): 1}, True)
    assert set(AlphaBetaAgent(seconds=600).analyze(Game(Nim(4))).proven.values()) == {-1}
    assert AlphaBetaAgent(depth=9).analyze(gridkit.create("tic-tac-toe")).value == 0


@pytest.mark.parametrize("agent", [AlphaBetaAgent, functools.partial(PUCTAgent, uniform), uct])
def test_a_search_stops_at_its_time_even_within_one_simulation(monkeypatch, agent):
    ticks = iter(range(10**6))
    game = gridkit.create("connect-four", cols=300, rows=20)
    monkeypatch.setattr(time, "monotonic", lambda: next(ticks) / 100)
    assert game.can_play(agent(seconds=1).choose(game))
    assert 100 <= next(ticks) < 120


@pytest.mark.parametrize("make", [uct, alpha_beta])
def test_a_fault_is_blamed_on_the_rules_or_left_to_the_evaluation(make):
    @attrs.frozen
    class Faulty(Nim):
        def apply(self, turn, move):
            raise KeyError("oops")

    with pytest.raises(PluginError, match=r"rules of faulty .*oops"):
        make().choose(Game(Faulty()))
    cut = {"rollout_moves": 0} if make is uct else {}
    with pytest.raises(ZeroDivisionError):
        make(evaluate=lambda game: 1 / 0, **cut).choose(Game(Nim(50)))


@SEARCHES
@pytest.mark.parametrize("heap", [6, 9])
def test_rules_that_leave_no_move_and_no_outcome_are_told_so(make, heap):
    @attrs.frozen
    class Stuck(Nim):
        def legal_moves(self, turn):
            return Nim.legal_moves(self, turn) if turn.board[0, 0] > 6 else []

    with pytest.raises(PluginError, match="no move is legal, but the game is not over"):
        make().choose(Game(Stuck(heap)))


@pytest.mark.parametrize(
    "make",
    [
        lambda: MonteCarloAgent(rollout_moves=-1),
        lambda: MonteCarloAgent(evaluate=len),
        lambda: MonteCarloAgent(evaluate=1, rollout_moves=1),
        lambda: MonteCarloAgent(evaluate=len, rollout_moves=1, backend="compiled"),
        lambda: AlphaBetaAgent(depth=0),
        lambda: AlphaBetaAgent(seconds=-1),
        lambda: AlphaBetaAgent(evaluate="material"),
        lambda: PUCTAgent(None),
        lambda: puct(0),
        lambda: puct(noise=2),
        lambda: puct(exploration=math.nan),
        lambda: puct().choose(gridkit.create("connect-four").view("X")),
    ],
)
def test_wrong_arguments_are_refused(make):
    with pytest.raises(OptionsError):
        make()


@pytest.mark.parametrize(
    "agent_with",
    [
        lambda evaluate: AlphaBetaAgent(depth=2, evaluate=evaluate),
        lambda evaluate: MonteCarloAgent(simulations=20, rollout_moves=2, evaluate=evaluate),
        lambda evaluate: PUCTAgent(
            lambda games: [(None, evaluate(g)) for g in games], simulations=20
        ),
    ],
)
def test_an_evaluation_sees_a_whole_game_with_its_status_and_raises_its_own_errors(agent_with):
    discs = set()

    def evaluate(game):
        cells = [cell for _, cell in game.board.items()]
        assert dict(game.status) == {player: cells.count(player) for player in game.players}
        game.copy().play(game.legal_moves()[0])
        discs.add(sum(game.status.values()))
        return 0

    agent_with(evaluate).choose(gridkit.create("reversi"))
    assert max(discs) >= 6
    with pytest.raises(ZeroDivisionError):
        agent_with(lambda game: 1 / 0).choose(gridkit.create("reversi"))
