"""Play a few moves of each bundled game, and show what each move changed."""

import gridkit
import gridkit_sudoku
from gridkit import Diff, Game


def show(diff: Diff[object, gridkit.Move]) -> None:
    changes = ", ".join(f"{at.notation} {old or '.'} -> {new or '.'}" for at, old, new in diff)
    print(f"  {diff.kind} {diff.move}: {changes}")


def start(name: str, preset: str) -> Game[object, gridkit.Move]:
    print(f"\n{gridkit.games()[name].title}")
    game = gridkit.create(name, preset, seed=1)
    game.subscribe(show)
    return game


def main() -> None:
    game = start("clicker", "5x5")
    while not game.is_over:
        game.play(game.legal_moves()[0])
    print(game.board)

    game = start("connect-four", "classic")
    for move in "4455667":
        game.play(move)
    print(game.board)
    if game.outcome:
        print(f"{game.outcome.winner} wins: {game.outcome.reason}")

    game = start("sudoku", "mini")
    for _ in range(3):
        hint = gridkit_sudoku.hint(game)
        print(f"  hint: {hint.explanation}")
        game.play(hint.move)
    game.undo()
    print(game.board)


if __name__ == "__main__":
    main()
