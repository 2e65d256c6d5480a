// What the board points out: the selection, the cells on offer, and the last moves.

import { isBlank } from "./looks.js";

const MOST_OFFERED = 0.7; // Of the cells that look alike. Any more, and dots tell nothing.

const role = (name) => (at) => ({ role: name, at });

export function selection(controls, traits) {
  const { board, cursor } = controls;
  if (!controls.keypad) {
    return [
      ...controls.path.map(role("chosen")),
      ...offered(controls, traits).map(role("offered")),
      role("cursor")(cursor),
    ];
  }
  const written = (at) => !board.look(at).marks && board.look(at).text;
  const peers = written(cursor) ? board.geometry.cells.filter((at) => written(at) === written(cursor)) : [];
  return [...peers.map(role("peer")), role("chosen")(cursor), role("cursor")(cursor)];
}

/** The next cells of a path, the pieces that can move, or the empty cells that can be played. */
function offered({ board, modes, moves, path, view }, traits) {
  if (modes.hasEdges) return [];
  const next = moves.onward(path).filter((at) => board.geometry.has(at));
  if (path.length) return next;
  const blanks = next.filter((at) => isBlank(board.look(at)));
  if (!blanks.length) return next.filter((at) => moves.onward([at]).length);
  const kind = ([row, col]) => `${view.grid[row][col]} ${board.geometry.panelOf(col)}`;
  const kinds = new Set(blanks.map(kind));
  const alike = board.geometry.cells.filter((at) => kinds.has(kind(at)));
  return traits.sparse || blanks.length < MOST_OFFERED * alike.length ? blanks : [];
}

/** An outline for each gesture whose result is not known yet. */
export const sending = (gestures) =>
  gestures
    .filter(({ path }) => path?.length)
    .map(({ path, edge }) => ({ role: "sending", at: path.at(-1), edge }));

/** The last move, and those that the same player made just before it. */
export function lastMoves(log, playerCount) {
  const start = playerCount > 1 ? log.findLastIndex(({ player }) => player !== log.at(-1).player) + 1 : -1;
  return log
    .slice(start)
    .flatMap(({ cells, target, edge }) => [
      ...(edge ? [] : cells.map(role("changed"))),
      ...(target ? [{ role: "target", at: target, edge }] : []),
    ]);
}
