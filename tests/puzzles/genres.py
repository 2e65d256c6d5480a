"""Genres that are not shipped, written to show that the vocabulary covers them."""

import itertools
import operator

import attrs

from gridkit import Board, Look, Position, option
from gridkit.puzzles import (
    AllDifferent,
    Area,
    Clues,
    Connected,
    Constraint,
    Count,
    Digits,
    Form,
    Genre,
    Given,
    Lines,
    Link,
    OneLoop,
    Scan,
    Shading,
    Table,
)


class Paired(Constraint):
    """Each tent can be given a tree of its own beside it."""

    def __init__(self, says, cells, trees):
        super().__init__(says, cells)
        self.trees = trees

    def allows(self, values):
        owners = {}

        def claims(tent, tried):
            for tree in self.trees:
                if abs(tree[0] - tent[0]) + abs(tree[1] - tent[1]) == 1 and tree not in tried:
                    tried.add(tree)
                    if tree not in owners or claims(owners[tree], tried):
                        owners[tree] = tent
                        return True
            return False

        return all(claims(at, set()) for at, v in zip(self.unknowns, values, strict=True) if v)


@attrs.frozen
class Tents(Genre):
    """Pitch a tent beside each tree. Tents do not touch, and the labels count them."""

    form = Form(cells="T", labels="[0-9]+")

    def unknowns(self, clues):
        return Shading([at for at in clues.positions if at not in clues.cells], "tent")

    def constraints(self, clues):
        for block in clues.blocks(2, 2):
            yield Count("tents must not touch", block, at_most=1)
        for (side, index), count in clues.labels.items():
            says = f"line {index + 1} from the {side} needs {count} tents"
            yield Count(says, clues.line(side, index), int(count), at=(side, index))
        for tree in clues.cells:
            yield Count(f"{tree.notation} needs a tent", clues.neighbors(tree), at_least=1)
        if clues.cells:
            yield Count("there are as many tents as trees", clues.positions, len(clues.cells))
            yield Paired("each tent needs its own tree", clues.positions, clues.cells)
            for at in clues.positions:
                if clues.cells.keys().isdisjoint(clues.neighbors(at)):
                    yield Count("a tent must be beside a tree", [at], 0)

    def derive(self, blank, solution, random):
        trees = {}
        for tent in filter(solution.get, blank.positions):
            if not (room := [at for at in blank.neighbors(tent) if at not in trees]):
                return None
            trees[random.choice(room)] = "T"
        places = itertools.product(["top", "left"], range(self.size))
        counts = {place: sum(solution[at] for at in blank.line(*place)) for place in places}
        return blank.replace(cells=trees, labels=counts)


def arms(at):
    """The links out of a cell, clockwise from the top, and then those that carry straight on."""
    beyond = [(-1, 0, "top"), (0, 1, "right"), (1, 0, "bottom"), (0, -1, "left")]
    return Link.around(at) + [Link((at.row + r, at.col + c), side) for r, c, side in beyond]


def is_white(up, right, down, left, *on):
    return (up and down and not (on[0] and on[2])) or (left and right and not (on[1] and on[3]))


def is_black(up, right, down, left, *on):
    return up != down and left != right and all(map(operator.le, (up, right, down, left), on))


PEARLS = {"w": is_white, "b": is_black}


@attrs.frozen
class Masyu(Genre):
    """Draw one loop through every pearl. It turns on black, and beside white."""

    form = Form(cells="[wb]")
    depths = (2, 3, 5)

    def unknowns(self, clues):
        return Lines(clues.links())

    def constraints(self, clues):
        yield OneLoop("the lines must form a single loop", clues.links())
        for at, pearl in clues.cells.items():
            yield Table(f"the pearl at {at.notation} must be met", arms(at), PEARLS[pearl], at=at)

    def derive(self, blank, solution, random):
        lines = {at: [solution.get(link, 0) for link in arms(at)] for at in blank.positions}
        pearls = {at: name for at in lines for name, fits in PEARLS.items() if fits(*lines[at])}
        return blank.replace(cells=pearls)

    def clue_look(self, position, cell):
        return Look(disc={"w": 0xFFFFFF, "b": 0}.get(cell.clue))


@attrs.frozen
class Nurikabe(Genre):
    """Shade one sea with no pool, which leaves an island of the right size for each number."""

    size: int = option(5, low=4, high=7)

    depths = (2, 3, 5)
    is_sparse = False

    def unknowns(self, clues):
        return Shading(at for at in clues.positions if at not in clues.cells)

    def constraints(self, clues):
        cells = clues.positions
        yield Connected("the sea must be joined", cells)
        for block in clues.blocks(2, 2):
            yield Count("the sea must have no pool", block, at_most=3)
        for at, size in clues.cells.items():
            says = f"the island at {at.notation} needs {size} cells"
            yield Area(says, cells, at, int(size), value=0, at=at)
        if clues.cells:
            yield Connected("each island needs one number", cells, value=0, roots=clues.cells)

    def wish(self, blank, unknown, random):
        return [1]

    def derive(self, blank, solution, random):
        land, sizes = [at for at in blank.positions if not solution[at]], {}
        while land:
            [island] = blank.grow({land[0]: "island"}, random, land)
            sizes[random.choice(island)] = len(island)
            land = [at for at in land if at not in island]
        return blank.replace(cells=sizes)


class Latin(Genre):
    def unknowns(self, clues):
        return Digits(clues.positions, range(1, clues.rows + 1))

    def constraints(self, clues):
        for name, line in clues.lines().items():
            yield AllDifferent(f"{name} needs each digit once", line)
        for at, digit in clues.cells.items():
            yield Given(at, int(digit))


@attrs.frozen
class Futoshiki(Latin):
    """Fill in a Latin square in which each sign points at the smaller digit."""

    size: int = option(5, low=4, high=9)

    form = Form(cells="[1-9]", paths="less")

    def constraints(self, clues):
        yield from super().constraints(clues)
        for pair in clues.paths:
            says = f"{pair[0].notation} must be less than {pair[1].notation}"
            yield Table(says, pair, operator.lt, at=pair)

    def derive(self, blank, solution, random):
        pairs = [*blank.blocks(1, 2), *blank.blocks(2, 1)]
        signs = {tuple(sorted(pair, key=solution.get)): "less" for pair in pairs}
        return blank.replace(cells=solution, paths=signs)

    def clue_look(self, position, cell):
        signs = {}
        for step, side, sign in zip(
            Board.ORTHOGONAL, ["top", "left", "right", "bottom"], "v><^", strict=True
        ):
            if (position, Position(*map(operator.add, position, step))) in self.clues.paths:
                signs[side] = sign
        return Look(signs=signs)


def look_past(seen, height):
    """From how many towers are seen and the tallest of them, to the same after one more."""
    return (seen[0] + 1, height) if height > seen[1] else seen


@attrs.frozen
class Skyscrapers(Latin):
    """Fill in a Latin square of heights. Each label says how many towers are seen from there."""

    size: int = option(5, low=4, high=7)

    form = Form(cells="[1-9]", labels="[1-9]")

    def constraints(self, clues):
        yield from super().constraints(clues)
        for place, count in clues.labels.items():
            says = f"{count} towers must be seen from the {place[0]} of line {place[1] + 1}"
            is_right = lambda seen, count=count: seen == (int(count), clues.rows)  # noqa: E731
            yield Scan(says, clues.line(*place), (0, 0), look_past, is_right, at=place)

    def derive(self, blank, solution, random):
        labels = {}
        for place in itertools.product(["top", "right", "bottom", "left"], range(self.size)):
            heights = [solution[at] for at in blank.line(*place)]
            labels[place] = len(set(itertools.accumulate(heights, max)))
        return Clues(self.size, self.size, cells=solution, labels=labels)


def sights(clues, at):
    """The cells in each direction, from the nearest."""
    row, col = clues.line("left", at.row), clues.line("top", at.col)
    return [row[at.col + 1 :], row[: at.col][::-1], col[at.row + 1 :], col[: at.row][::-1]]


def seeing(at, lines, count):
    starts = set(itertools.accumulate(map(len, lines)))

    def step(state, is_shaded):
        index, seen, is_open = state
        is_open = (is_open or index in starts) and not is_shaded
        return index + 1, seen + is_open, is_open

    says, cells = f"{at.notation} must see {count} cells", itertools.chain(*lines)
    return Scan(says, cells, (0, 1, True), step, lambda state: state[1] == count, at=at)


@attrs.frozen
class Kurodoko(Genre):
    """Shade cells that do not touch or part the rest, so that each number sees that many cells."""

    size: int = option(6, low=5, high=9)

    def unknowns(self, clues):
        return Shading(at for at in clues.positions if at not in clues.cells)

    def constraints(self, clues):
        for pair in [*clues.blocks(1, 2), *clues.blocks(2, 1)]:
            yield Count("shaded cells must not touch", pair, at_most=1)
        yield Connected("the unshaded cells must be joined", clues.positions, value=0)
        for at, count in clues.cells.items():
            yield seeing(at, sights(clues, at), int(count))

    def derive(self, blank, solution, random):
        def seen(line):
            return [*map(solution.get, line), 1].index(1)

        clear = [at for at in blank.positions if not solution[at]]
        return blank.replace(cells={at: 1 + sum(map(seen, sights(blank, at))) for at in clear})


@attrs.frozen
class YinYang(Genre):
    """Shade cells so that each colour is joined, and no square of four is all one colour."""

    size: int = option(6, low=4, high=9)

    form = Form(cells="[bw]")

    def unknowns(self, clues):
        return Shading(clues.positions)

    def constraints(self, clues):
        for block in clues.blocks(2, 2):
            yield Count("a square of four needs both colours", block, [1, 2, 3])
        yield Connected("the shaded cells must be joined", clues.positions)
        yield Connected("the unshaded cells must be joined", clues.positions, value=0)
        for at, colour in clues.cells.items():
            yield Given(at, "wb".index(colour))

    def derive(self, blank, solution, random):
        return blank.replace(cells={at: "wb"[value] for at, value in solution.items()})


def is_paired(cell, *beside):
    return not cell or sum(beside) == 1


@attrs.frozen
class Norinori(Genre):
    """Shade two cells in each region, so that the shaded cells form dominoes."""

    size: int = option(5, low=5, high=8)

    form = Form(regions=True)
    is_sparse = False

    def unknowns(self, clues):
        return Shading(clues.positions)

    def constraints(self, clues):
        for at in clues.positions:
            yield Table("shaded cells come in pairs", [at, *clues.neighbors(at)], is_paired)
        for cells in clues.regions:
            yield Count(f"the region at {cells[0].notation} needs 2 shaded cells", cells, 2)

    def derive(self, blank, solution, random):
        regions = blank.surround(filter(solution.get, solution), 2, random)
        return blank.replace(regions=regions) if regions else None


GENRES = [Tents, Masyu, Nurikabe, Futoshiki, Skyscrapers, Kurodoko, YinYang, Norinori]
