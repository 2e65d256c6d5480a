// The parts of the picture that no move changes: the grid, regions, cages, clues and coordinates.

import { hex, isDark, svg } from "./dom.js";
import { SIDES, between } from "./geometry.js";

const OUTWARD = { top: [-1, 0], right: [0, 1], bottom: [1, 0], left: [0, -1] };
const CLUE_PITCH = 0.62; // Of a cell.

const lines = (list, attributes) =>
  svg("path", { d: list.map((points) => `M${points.join("L")}`).join(""), ...attributes });

/** The groups to draw under and over the pieces, the clues by side, and the box that holds all. */
export function scenery(geometry, { colorOf, hasNames }) {
  const { layout, cells } = geometry;
  const reach = cells.flatMap((at) => geometry.corners(at));
  const text = (words, [x, y], className, size) => {
    reach.push([x - size * 0.6, y - size * 0.6], [x + size * 0.6, y + size * 0.6]);
    return svg("text", { x, y, class: className, "font-size": size }, words);
  };
  const under = [...grid(geometry), ...sides(geometry, reach)];
  for (const line of layout.lines ?? [])
    under.push(lines([line.map((at) => geometry.center(at))], { class: "line" }));
  for (const group of layout.regions ?? []) under.push(lines(border(geometry, group), { class: "region" }));
  for (const group of layout.cages ?? []) under.push(lines(cage(geometry, group), { class: "cage" }));
  const over = [...(hasNames ? names(geometry, text) : []), ...captions(geometry, text)];
  for (const [at, clue] of layout.corners ?? []) {
    const [[x, y], ground] = [geometry.center(at), colorOf(at) ?? 0xffffff];
    const colors = { stroke: hex(ground), fill: isDark(ground) ? "#ffffffd0" : "#1c2333" };
    under.push(
      svg(
        "text",
        { x: x - 44, y: y - 33, class: "corner", "font-size": layout.keypad ? 26 : 19, ...colors },
        clue,
      ),
    );
  }
  const clues = Object.keys(layout.labels ?? {}).map((side) => [side, labels(geometry, side, text)]);
  const span = (axis) =>
    reach.reduce(([low, high], p) => [Math.min(low, p[axis]), Math.max(high, p[axis])], [1e9, -1e9]);
  const [[left, right], [top, bottom]] = [span(0), span(1)];
  const margin = layout.grid === "dots" ? 24 : 6;
  return {
    under,
    over,
    clues,
    box: [left - margin, top - margin, right - left + 2 * margin, bottom - top + 2 * margin],
  };
}

/** The sides of a group's cells that face out of the group. */
function border(geometry, group) {
  const inside = new Set(group.map(String));
  return group.flatMap((at) =>
    geometry
      .sides(at)
      .filter(({ across }) => !inside.has(String(across)))
      .map(({ ends }) => ends),
  );
}

function grid(geometry) {
  const { cells, layout } = geometry;
  if (layout.grid === "dots") {
    const dots = new Set(cells.flatMap((at) => geometry.corners(at)).map(String));
    return [
      lines(
        [...dots].map((dot) => [dot, dot]),
        { class: "dots" },
      ),
    ];
  }
  const onward = cells.flatMap((at) => geometry.sides(at).map((side) => ({ at, ...side })));
  const inner = onward.filter(
    ({ at, across }) => geometry.has(across) && (across[0] - at[0] || across[1] - at[1]) > 0,
  );
  if (layout.grid === "crossings") {
    return [
      lines(
        inner.map(({ at, across }) => [geometry.center(at), geometry.center(across)]),
        { class: "crossings" },
      ),
    ];
  }
  return [
    lines(
      inner.map(({ ends }) => ends),
      { class: "grid" },
    ),
    lines(border(geometry, cells), { class: "frame" }),
  ];
}

/** A border moved inwards. Each piece is cut short at an outer corner, and runs on at an inner one. */
function cage(geometry, group) {
  const inside = new Set(group.map(String));
  return group.flatMap((at) => {
    const [all, inner] = [geometry.sides(at), geometry.corners(at, 0.84)];
    const isOpen = (i) => inside.has(String(all.at(i % all.length).across));
    return all.flatMap((_, i) => {
      if (isOpen(i)) return [];
      const [from, to] = [inner[i], inner[(i + 1) % all.length]];
      const runOn = (next) => {
        if (!isOpen(next)) return 0;
        const diagonal = all[i].across.map(
          (value, axis) => value + all.at(next % all.length).across[axis] - at[axis],
        );
        return (inside.has(String(diagonal)) ? 16 : 8) / 84;
      };
      return [[between(from, to, -runOn(i - 1)), between(from, to, 1 + runOn(i + 1))]];
    });
  });
}

function sides(geometry, reach) {
  const { rows, cols, cells, layout } = geometry;
  const facing = ([row, col]) => SIDES[[row < 0, col >= cols, row >= rows, col < 0].indexOf(true)];
  return Object.entries(layout.sides ?? {}).flatMap(([side, color]) => {
    const ends = cells
      .flatMap((at) => geometry.sides(at))
      .filter(({ across }) => facing(across) === side)
      .map((s) => s.ends);
    reach.push(
      ...ends.flat().flatMap(([x, y]) => [
        [x - 6, y - 6],
        [x + 6, y + 6],
      ]),
    );
    return [lines(ends, { class: "side rim" }), lines(ends, { class: "side", stroke: hex(color) })];
  });
}

/** Coordinates go on the top and the left, or opposite if clues are there. */
function names(geometry, text) {
  const { rows, cols, layout, panels } = geometry;
  const far = geometry.isHex ? 1 : 0.78;
  const [top, left] = [
    layout.labels?.top ? [rows - 1, far] : [0, -far],
    layout.labels?.left ? [cols - 1, far] : [0, -far],
  ];
  const isFull = (col) => geometry.scale([0, col]) === 1;
  const starts = geometry.isStacked || !panels.every(isFull) ? panels.filter(isFull) : [left[0]];
  const rowName = (name, row) =>
    starts.map((col) => text(name, geometry.center([row, col], 0, left[1]), "name", 34));
  const colName = (name, col) =>
    name && isFull(col) ? text(name, geometry.center([top[0], col], top[1], 0), "name", 34) : [];
  return [...(layout.row_names ?? []).flatMap(rowName), ...(layout.col_names ?? []).flatMap(colName)];
}

function captions(geometry, text) {
  const { layout } = geometry;
  return (layout.captions ?? []).map(([at, words]) => {
    const half = geometry.scale(at) / 2;
    const isOverNames = at[0] === 0 && layout.col_names && half === 0.5;
    return text(words, geometry.center(at, -half - (isOverNames ? 0.8 : 0.35), -half), "caption", 44);
  });
}

/** One side's clues, each read towards the grid from the top or left, on a band of background. */
function labels(geometry, side, text) {
  const [down, right] = OUTWARD[side];
  const texts = geometry.layout.labels[side].map((words) => words.split(" ").filter(Boolean));
  const edge = (i) => (down ? [down < 0 ? 0 : geometry.rows - 1, i] : [i, right < 0 ? 0 : geometry.cols - 1]);
  const out = (i, far, along = 0) =>
    geometry.center(edge(i), down * far + (right ? along : 0), right * far + (down ? along : 0));
  const depth = 0.65 + CLUE_PITCH * Math.max(...texts.map((clues) => clues.length));
  const band = (i) =>
    svg("polygon", {
      class: i % 2 ? "band" : "band odd",
      points: [out(i, 0.54, -0.5), out(i, depth, -0.5), out(i, depth, 0.5), out(i, 0.54, 0.5)],
    });
  const clues = texts.flatMap((line, i) =>
    (down + right < 0 ? line.toReversed() : line).map((clue, n) =>
      text(clue, out(i, 0.9 + CLUE_PITCH * n), "clue", clue.length > 1 ? 46 : 52),
    ),
  );
  return svg("g", { class: "clues", "aria-hidden": true }, ...texts.map((_, i) => band(i)), ...clues);
}
