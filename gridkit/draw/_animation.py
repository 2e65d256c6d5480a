"""A replay as one SVG file. Each figure is written once, with the times at which it shows."""

from collections import defaultdict
from collections.abc import Iterator

from gridkit._engine.internal import frame_of, game_of
from gridkit._values.errors import OptionsError
from gridkit.draw._drawing import Drawing
from gridkit.draw._figures import Figure
from gridkit.draw._subject import Source, result
from gridkit.draw._svg import captioned, document, element, positive

_END_FRAMES = 4  # How long the final position stays before the replay starts again.


def animation(
    source: Source, *, seconds: float = 0.7, coordinates: bool = True, cell_size: float = 48
) -> str:
    """Draw the moves of a game or a view as an SVG file that plays in a loop.

    A program that does not animate SVG shows the final position.

    Args:
        source: A game or a view.
        seconds: The time for each move.
        coordinates: Whether to name the rows and columns.
        cell_size: The width of a cell, in pixels.
    """
    seconds, drawing = positive(seconds, "seconds"), Drawing(source, coordinates=coordinates)
    frames = list(_frames(drawing))
    total = len(frames) + _END_FRAMES
    # Figures are grouped by their layer, and by the frames where they come and go.
    groups: defaultdict[tuple[int, int, int], list[Figure]] = defaultdict(list)
    showing: dict[object, tuple[int, list[Figure]]] = {}

    def retire(part: object, end: int) -> None:
        start, figures = showing.pop(part, (0, []))
        for figure in figures:
            groups[figure.layer, start, end].append(figure)

    for number, frame in enumerate(frames):
        for part, figures in frame.items():
            retire(part, number)
            showing[part] = number, figures
    for part in list(showing):
        retire(part, total)

    elements = []
    for (_, start, end), figures in sorted(groups.items()):
        body = "".join(map(element, figures))
        if (start, end) != (0, total):
            body = (
                f'<g display="{"inline" if end == total else "none"}">'
                '<animate attributeName="display" values="none;inline;none" calcMode="discrete"'
                f' keyTimes="0;{start / total:.6f};{end / total:.6f}" dur="{total * seconds:.3f}s"'
                f' repeatCount="indefinite"/>{body}</g>'
            )
        elements.append(body)
    width, height = drawing.size
    _, height = captioned(["One line"], width, height)
    return document(elements, width, height, cell_size, f"{drawing._subject.title}: a replay")


def _frames(drawing: Drawing) -> Iterator[dict[object, list[Figure]]]:
    """For the start and for each move, the new figures of the parts that change."""
    subject = drawing._subject
    if subject.game is None:
        raise OptionsError("a board has no moves to replay; pass its game or a view")
    board, diffs = subject.game.replay()
    looks = {at: subject.look_of(at, cell) for at, cell in board.items()}
    yield {"fixed": drawing.fixed()} | {at: drawing._cell(at, looks[at]) for at in looks}
    moves = frame_of(game_of(subject.game)).chain()[1:]
    for number, (diff, move) in enumerate(zip(diffs, moves, strict=True), 1):
        played = [] if move.is_ending else subject.played_in(move, diff.positions)
        looks |= {at: subject.look_of(at, cell) for at, _, cell in diff}
        parts = [] if move.is_ending else [f"Move {number}: {diff.move}"]
        if diff.outcome is not None:
            parts.append(result(diff.outcome, len(subject.game.players)))
        caption = " \N{MIDDLE DOT} ".join(parts)
        frame: dict[object, list[Figure]] = {
            "caption": captioned([caption], *drawing.size)[0],
            "marks": drawing._marked(played, diff.outcome, looks.__getitem__),
        }
        yield frame | {at: drawing._cell(at, looks[at]) for at in diff.positions}
