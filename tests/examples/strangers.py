"""Games that the page and the service have never heard of."""

import attrs

import gridkit


def install(monkeypatch, *games):
    """Make these rules classes the only installed games."""
    registry = gridkit.Registry()
    for rules in games:
        registry.register(rules, rules.name)
    for module in ("gridkit", "gridkit._registry.registry"):
        monkeypatch.setattr(f"{module}.default_registry", registry)


@attrs.frozen
class Stranger(gridkit.Rules):
    """It has no layout, and its one move is entered as the engine sees fit."""

    title = "<i>Strange</i>"

    def start(self, random):
        return gridkit.Start(gridkit.Board(1, 2, None), status={"<b>mood": "<u>calm"})

    def legal_moves(self, turn):
        return ["wave"]

    def apply(self, turn, move):
        return gridkit.Step({(0, 1): "<s>"}, outcome=gridkit.Outcome(turn.player, "<p>waved"))


@attrs.frozen
class NoRepeats(gridkit.Rules):
    """It has a keypad like sudoku's, but a digit that is on the board cannot be written again."""

    def start(self, random):
        return gridkit.Start(gridkit.Board(1, 3, None), layout=gridkit.Layout(keypad="123"))

    def legal_moves(self, turn):
        unused = sorted(set("123") - {cell for _, cell in turn.board.items()})
        return [f"{at.col}={n}" for at, cell in turn.board.items() if not cell for n in unused]

    def apply(self, turn, move):
        is_last = len(self.legal_moves(turn)) == 1
        outcome = gridkit.Outcome(turn.player, "full") if is_last else None
        return gridkit.Step({(0, int(move[0])): move[2]}, outcome=outcome)

    def gestures(self, move):
        return [gridkit.Gesture(path=[(0, int(move[0]))], key=move[2], label=move[2])]
