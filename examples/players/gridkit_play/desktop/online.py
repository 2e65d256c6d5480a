"""Ranked sudoku and shared scores, from the example service."""

from typing import Any

import gridkit
import gridkit_sudoku as sudoku

from .app import App
from .score_window import show_scores
from .shelf import Sitting
from .wording import minutes

try:
    from gridkit_sudoku_service import DEFAULT_URL, ask
except ImportError:  # Without the provider package there is no Online menu.
    DEFAULT_URL = ""

__all__ = ["DEFAULT_URL", "play_ranked", "send_again", "shared_scores", "submit"]


def play_ranked(app: App, preset: str, difficulty: str) -> None:
    """The service deals and times the game. It is played here, and sent back at the end."""
    url = app.choice("service", DEFAULT_URL)

    def deal() -> Sitting:
        view = ask(url, "games", {"game": "sudoku", "preset": preset, "difficulty": difficulty})
        puzzle = sudoku.Puzzle((cell["after"]["digit"] or 0 for cell in view["cells"]), view["box"])
        game = gridkit.create("sudoku", puzzle=puzzle, clear_marks=True)
        return Sitting(game, ticket={"url": url, "id": view["id"]})

    def begin(sitting: Sitting) -> None:
        app.sit(sitting, lambda: play_ranked(app, preset, difficulty))
        app.note.set(
            "This game is ranked, and timed by the service. A hint takes it out of the ranking."
        )

    app.deal(deal, begin)


def submit(app: App, sitting: Sitting) -> None:
    """The game stays among the unfinished ones until the service has answered."""
    assert sitting.ticket is not None
    game, url, game_id = sitting.game, sitting.ticket["url"], sitting.ticket["id"]
    if game.assisted:
        sitting.is_settled = True
        app.note.set("You had help, so this game is not ranked.")
        return
    # Marks mean nothing to the ranking, and the service's game does not clear them as ours does.
    moves = [str(sudoku.Place(at, cell.digit)) for at, cell in game.board.items() if not cell.given]
    name = app.choice("name", "Player")

    def send() -> Any:
        ask(url, f"games/{game_id}/moves", {"at": 0, "moves": moves})
        return ask(url, f"games/{game_id}/score", {"name": name})

    def show(score: Any) -> None:
        sitting.is_settled = True
        app.shelf.discard(sitting)
        app.note.set(f"Ranked {score['rank']} on the service, in {minutes(score['elapsed'])}.")

    app.errands.start(send, show)


def send_again(app: App) -> None:
    """For when the service could not be reached at the end. It never ranks a game twice."""
    if app.table and app.table.game.is_over and app.table.sitting.ticket:
        submit(app, app.table.sitting)
    else:
        app.note.set("There is no finished ranked game to send.")


def shared_scores(app: App, preset: str, difficulty: str) -> None:
    url = app.choice("service", DEFAULT_URL)

    def show(scores: list[dict[str, Any]]) -> None:
        rows = [(s["rank"], s["name"], s["score"], s["elapsed"]) for s in scores]
        show_scores(app, f"Shared: {preset} sudoku, {difficulty}", rows)

    app.errands.start(
        lambda: ask(url, "scores", game="sudoku", preset=preset, difficulty=difficulty), show
    )
