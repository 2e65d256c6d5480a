"""What a client may send."""

from typing import Annotated, Literal

import fastapi
from pydantic import BaseModel, ConfigDict, Field

from .match import Opponent

KEY = "^[0-9a-f]{32}$"
Key = Annotated[str, fastapi.Path(pattern=KEY)]
Word = Annotated[str, Field(max_length=64)]
At = Annotated[int, Field(ge=0, description="How many moves the client knows to be played.")]
Cell = Annotated[list[int], Field(min_length=2, max_length=2)]


class Body(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True)


class Choice(Body):
    game: Word
    preset: Word | None = None
    difficulty: Word | None = None
    variant: Word | None = None


class Deal(Choice):
    computer: bool = False


class NewMatch(Choice):
    opponent: Opponent = "link"
    side: Annotated[Word | None, Field(description="By default the first player.")] = None


class Moves(Body):
    at: At
    moves: list[Word]


class Gesture(Body):
    """The cells that were clicked, and the key, button, edge or mark that followed them."""

    path: Annotated[list[Cell], Field(max_length=64)] = []
    key: Word | None = None
    label: Word | None = None
    edge: Literal["top", "right", "bottom", "left"] | None = None
    mark: Word | None = None


class Entry(Gesture):
    """A move, as its notation or its gesture; or a request to undo, restart or resign."""

    id: Annotated[Word, Field(min_length=1, description="An entry with this id is played once.")]
    at: At | None = None
    move: Word | None = None
    undo: bool = False
    restart: Annotated[bool, Field(description="Undo every move. The clock runs on.")] = False
    resign: bool = False


class Join(Body):
    token: Annotated[
        Word, Field(min_length=16, description="Random text. The same token gets the same seat.")
    ]


class Claim(Body):
    name: Word
