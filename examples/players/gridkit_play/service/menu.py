"""The games on offer. A client picks from this menu, so it can name no size, file or address."""

import functools
from typing import Any

import attrs
from fastapi import HTTPException

import gridkit
from gridkit import draw

Rules = gridkit.Rules[Any, Any]


@attrs.frozen
class Setup:
    """One choice from the menu."""

    game: str
    preset: str | None = None
    difficulty: str | None = None
    variant: str | None = None

    def rules(self) -> Rules:
        info = gridkit.default_registry.load(self.game)
        options = {}
        if self.variant is not None:
            _check("variants", self.variant, variants(info, self.preset))
            options["variant"] = self.variant
        if self.difficulty is not None:
            _check("difficulties", self.difficulty, difficulties(info, self.preset, self.variant))
            options["difficulty"] = self.difficulty
        return info.configure(self.preset, **options)

    @staticmethod
    def of(game: gridkit.Game[Any, Any]) -> "Setup":
        """The choice whose leaderboard a game is on, for one that was stored without its setup."""
        info = gridkit.default_registry.load(game.name)
        offered = (
            Setup(game.name, preset, difficulty)
            for preset in [*info.presets, None]
            for difficulty in [*difficulties(info, preset), None]
        )
        table = game.rules.score_table()
        return next((s for s in offered if s.rules().score_table() == table), Setup(game.name))


def _check(what: str, chosen: str, offered: list[str]) -> None:
    if chosen not in offered:
        raise HTTPException(400, f"the {what} on offer are: {', '.join(offered) or 'none'}")


def _is_large_sudoku(info: gridkit.GameInfo, preset: str | None) -> bool:
    """An expert or variant sudoku of this size takes too long to make on demand."""
    return info.name == "sudoku" and info.configure(preset).options["size"] > 9


def variants(info: gridkit.GameInfo, preset: str | None) -> list[str]:
    names = () if _is_large_sudoku(info, preset) else info.choices("variant", preset)
    return [name for name in names if isinstance(name, str)]


def difficulties(
    info: gridkit.GameInfo, preset: str | None, variant: str | None = None
) -> list[str]:
    def goes_with_variant(level: str) -> bool:
        try:
            return not variant or bool(info.configure(preset, variant=variant, difficulty=level))
        except gridkit.OptionsError:
            return False

    levels = filter(goes_with_variant, info.choices("difficulty", preset))
    return [level for level in levels if not (level == "expert" and _is_large_sudoku(info, preset))]


def catalogue() -> list[dict[str, Any]]:
    return [
        {
            "name": name,
            "title": info.title,
            "players": list(info.configure().players),
            "presets": [_preset(info, preset) for preset in info.presets or [None]],
        }
        for name, info in gridkit.games().items()
    ]


def _preset(info: gridkit.GameInfo, preset: str | None) -> dict[str, Any]:
    rules, usual = info.configure(preset), info.configure()
    extras = {
        "title": preset and info.preset_titles[preset] != preset and info.preset_titles[preset],
        "players": rules.players != usual.players and list(rules.players),
        "variants": {name: difficulties(info, preset, name) for name in variants(info, preset)},
    }
    return {
        "name": preset,
        "difficulties": difficulties(info, preset),
        "is_default": rules == usual,
    } | {key: value for key, value in extras.items() if value}


@functools.cache
def picture(info: gridkit.GameInfo) -> str:
    """A sample of a game as SVG: one that nobody is playing, some moves in."""
    game, random = gridkit.Game(info.configure(), seed=1), gridkit.Random(1)
    for _ in range(min(40, game.board.rows * game.board.cols // 2)):
        if not game.is_over:
            game.play(game.rules.finishing_move(game.turn) or random.choice(game.legal_moves()))
    if game.is_over and game.can_undo:
        game.undo()
    return draw.svg(game.view(game.players[0]), coordinates=False, last_move=False)
