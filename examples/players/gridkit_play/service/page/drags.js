// Dragging on the board: carrying a piece to its cell, or painting a run of cells or edges.
//
// A drag has `over(place)` for each place that the pointer passes, and `drop(place)` at its end.

import { same } from "./dom.js";

const ON_EDGE = 26; // How near the pointer must pass to the middle of a side, in hundredths of a cell.

/** The drag that starts at a place; `null` if dragging means nothing there. */
export function startDrag(controls, start, isOther) {
  const { moves, path, modes } = controls;
  const chosen = same(path.at(-1), start.at) ? path : [start.at];
  if (!isOther && moves.onward(chosen).length) return carry(controls, chosen);
  if (!controls.canPaint || (isOther && !modes.tools.length)) return null;
  return modes.hasEdges ? paintEdges(controls, isOther) : paintCells(controls, start.at, isOther);
}

/** The piece may be dropped on its next cell, or where the only move that ends there ends. */
function carry(controls, path) {
  controls.choose(path);
  return {
    over: (place) => controls.board.hover(place && { at: place.at }),
    drop(place) {
      controls.board.hover(null);
      if (!place || same(place.at, path.at(-1))) return;
      const ways = controls.moves.from(path).filter((way) => same(way.at(-1), place.at));
      const isNext = controls.moves.leadsOn([...path, place.at]);
      if (!isNext && ways.length > 1)
        return controls.host.refuse("several moves end there, so go a step at a time");
      if (!isNext && ways.length) controls.choose(ways[0].slice(0, -1));
      controls.tap(place.at);
    },
  };
}

/** It keeps to one row or column, and taps each cell that held what the first one did, once. */
function paintCells(controls, start, isOther) {
  const { view } = controls;
  const content = ([row, col]) => view.palette[view.grid[row][col]].cell;
  const painted = new Set();
  let fixed; // 0 for a row, 1 for a column.
  const paint = (at) => {
    if (painted.has(String(at)) || !controls.board.geometry.has(at) || !same(content(at), content(start)))
      return;
    painted.add(String(at));
    controls.tap(at, { isOther });
  };
  paint(start);
  return {
    over(place) {
      if (!place || same(place.at, start)) return;
      fixed ??= Number(Math.abs(place.at[0] - start[0]) > Math.abs(place.at[1] - start[1]));
      paint(fixed ? [place.at[0], start[1]] : [start[0], place.at[1]]);
    },
    drop() {},
  };
}

/** It taps each side that it runs along or crosses, and that looked as the first one did, once. */
function paintEdges(controls, isOther) {
  const { view } = controls;
  const content = ({ at: [row, col], edge }) => {
    const { edges, spokes, signs } = view.palette[view.grid[row][col]].look;
    return String([edges?.[edge], spokes?.[edge], signs?.[edge]]);
  };
  const painted = new Set();
  let first;
  return {
    over(place) {
      if (!place || place.gap > ON_EDGE || painted.has(String(place.middle))) return;
      first ??= place;
      painted.add(String(place.middle));
      if (content(place) === content(first)) controls.tap(place.at, { edge: place.edge, isOther });
    },
    drop() {},
  };
}
