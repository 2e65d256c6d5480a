"""The table of click paths that a compiled vector environment fills as it meets actions."""

from itertools import takewhile

from gridkit._arrays.batch_tables import END, GOLDEN, UNKNOWN, ClickIndex


def paths_of(index, action):
    """Look an action up as the kernel does."""
    slot = action * GOLDEN % 2**64 >> index.shift
    while index.keys[slot] != action and index.rows[slot] != UNKNOWN:
        slot = (slot + 1) % len(index.keys)
    if (row := index.rows[slot]) == UNKNOWN:
        return None
    lines = map(list, index.paths[row:])
    return [tuple(line[: line.index(END)]) for line in takewhile(lambda x: x[0] != END, lines)]


def test_it_keeps_every_path_and_is_seldom_rebuilt():
    wanted = {37 * n - 1: [(n, 7), tuple(range(1 + n // 500))][: 1 + n % 2] for n in range(3000)}
    clicks, rebuilds = ClickIndex({}), 0
    for action, paths in wanted.items():
        before = clicks.index
        assert paths_of(before, action) is None
        clicks.add(action, paths)
        rebuilds += clicks.index is not before
    assert rebuilds < 30
    for index in (clicks.index, ClickIndex(wanted).index):
        assert {action: paths_of(index, action) for action in wanted} == wanted
