"""Report on any installed game: `python examples/report.py hex --plot hex.png`.

It surveys balance and length, in play by a random agent and by a tree search. Then it solves the
smallest boards, for as long as each is quick. The plot needs matplotlib.
"""

import argparse
import itertools
from collections.abc import Iterator
from typing import Any, NamedTuple

import gridkit
from gridkit import analysis
from gridkit.agents import Agent, MonteCarloAgent, RandomAgent
from gridkit.compiled import warm_up

Game = gridkit.Game[Any, Any]

SIZE_OPTIONS = ("size", "rows", "cols")
MOST_MOVES = 1000


class Solved(NamedTuple):
    rows: int
    cols: int
    result: str


def small_games(name: str) -> Iterator[Game]:
    """The game on ever larger boards, up to 8 a side, if it has options for its size."""
    options = [option for option in SIZE_OPTIONS if option in gridkit.games()[name].options]
    sides = itertools.product(range(2, 9), repeat=len(options))
    for chosen in sorted(sides, key=lambda each: (max(each, default=0), sum(each))):
        size: dict[str, Any] = dict(zip(options, chosen, strict=True))
        try:
            game = gridkit.create(name, seed=1, **size)
        except gridkit.OptionsError:
            continue
        if not game.is_over:
            yield game


def result_of(game: Game, seconds: float) -> str:
    if len(game.players) == 1:
        moves = analysis.shortest(game, seconds=seconds)
        return "no win" if moves is None else f"won in {len(moves)}"
    value = analysis.solve(game, seconds=seconds).value
    rival = next(player for player in game.players if player != game.player)
    return f"{game.player if value > 0 else rival} wins" if value else "draw"


def solve_small_boards(name: str, seconds: float) -> list[Solved]:
    """A board is left out once one that fits inside it has taken too long."""
    solved: list[Solved] = []
    too_large: list[tuple[int, int]] = []
    for game in small_games(name):
        rows, cols = game.board.rows, game.board.cols
        if any(rows >= r and cols >= c for r, c in too_large):
            continue
        try:
            solved.append(Solved(rows, cols, result_of(game, seconds)))
            print(f"{rows} rows, {cols} columns: {solved[-1].result}")
        except gridkit.BudgetError as error:
            too_large.append((rows, cols))
            print(f"{rows} rows, {cols} columns: {error}")
        except gridkit.OptionsError as error:
            print(error)
            break
    return solved


def plot(title: str, surveys: dict[str, analysis.Survey], solved: list[Solved], path: str) -> None:
    from matplotlib.figure import Figure

    figure = Figure(figsize=(14, 4.4), layout="constrained")
    figure.suptitle(title)
    balance, length, boards = figure.subplots(1, 3)
    for i, (label, found) in enumerate(surveys.items()):
        shares = {f"{player} wins": share for player, share in found.wins.items()}
        shares |= {"draws": found.draws, "unfinished": found.unfinished}
        errors = [[100 * abs(s.interval[end] - s.value) for s in shares.values()] for end in (0, 1)]
        places = [place + 0.4 * i - 0.2 for place in range(len(shares))]
        balance.bar(places, [100 * s.value for s in shares.values()], 0.4, yerr=errors, label=label)
        balance.set_xticks(range(len(shares)), shares)
    balance.set(title="Balance, with 95% intervals", ylabel="% of games", ylim=(0, 100))
    balance.legend()

    lengths = [found.lengths for found in surveys.values()]
    least, most = min(map(min, lengths)), max(map(max, lengths))
    step = 1 + (most - least) // 20
    length.hist(lengths, [edge - 0.5 for edge in range(least, most + step + 1, step)])
    length.set(title="Length", xlabel="moves", ylabel="games")

    results = sorted({each.result for each in solved})
    for rows, cols, result in solved:
        box = {"color": f"C{(2 + results.index(result)) % 10}", "alpha": 0.35}
        boards.bar(cols, 0.94, 0.94, bottom=rows - 0.47, **box)
        boards.text(cols, rows, result.replace(" ", "\n", 1), ha="center", va="center", fontsize=8)
    boards.set(title="Perfect play", xlabel="columns", ylabel="rows")
    boards.set_xticks(sorted({each.cols for each in solved}))
    boards.set_yticks(sorted({each.rows for each in solved}))
    if not solved:
        boards.text(0.5, 0.5, "no board was solved", ha="center")
    figure.savefig(path)


def main() -> None:
    parser = argparse.ArgumentParser(description="Report on a game's balance and length.")
    parser.add_argument("name", help="an installed game")
    parser.add_argument("--preset", help="the options to survey")
    parser.add_argument("--games", type=int, default=100, help="for each agent")
    parser.add_argument("--simulations", type=int, default=100, help="for each searched move")
    parser.add_argument("--seconds", type=float, default=2, help="to solve each board")
    parser.add_argument("--plot", metavar="FILE", help="a picture to write, such as report.png")
    given = parser.parse_args()
    try:
        game = gridkit.create(given.name, given.preset)
        agents: dict[str, Agent] = {
            "random play": RandomAgent(),
            "tree search": MonteCarloAgent(simulations=given.simulations, rollout_moves=MOST_MOVES),
        }
        warm_up(game.rules)
        surveys = {}
        for label, agent in agents.items():
            found = analysis.survey(game, agent, games=given.games, max_moves=MOST_MOVES, seed=1)
            print(f"{game.rules.title}, by {label}: {found}\n", flush=True)
            surveys[label] = found
        print("Perfect play")
        solved = solve_small_boards(game.name, given.seconds)
        if given.plot:
            plot(game.rules.title, surveys, solved, given.plot)
    except (gridkit.GridkitError, OSError, ValueError, ImportError) as error:
        parser.exit(1, f"{error}\n")


if __name__ == "__main__":
    main()
