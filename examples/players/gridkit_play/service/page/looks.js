// Drawing one cell's look, and saying it.

import { hex, isDark, svg } from "./dom.js";
import { between } from "./geometry.js";

const SMALLEST_MARK_PX = 8;

const STAR = Array.from({ length: 10 }, (_, i) => {
  const [reach, angle] = [i % 2 ? 17 : 42, (i * Math.PI) / 5];
  return [reach * Math.sin(angle), 3 - reach * Math.cos(angle)];
});

const PIECES = {
  disc: (fill) => svg("circle", { r: 41, fill, class: "solid" }),
  dot: (fill) => svg("circle", { r: 11, fill }),
  ring: (stroke) => svg("circle", { r: 30, stroke, fill: "none", "stroke-width": 11 }),
  square: (fill) => svg("rect", { x: -38, y: -38, width: 76, height: 76, rx: 10, fill, class: "solid" }),
  diamond: (fill) => svg("polygon", { points: "0,-42 42,0 0,42 -42,0", fill, class: "solid" }),
  cross: (stroke) =>
    svg("path", { d: "M-24,-24L24,24M24,-24L-24,24", stroke, "stroke-width": 11, "stroke-linecap": "round" }),
  star: (fill) => svg("polygon", { points: STAR, fill, class: "solid" }),
};

export const isBlank = (look) =>
  !look.text && !look.marks && !look.split && !look.spokes && (look.disc === null || look.shape === "dot");

/** What stands on a cell, drawn around (0, 0). `pixels` is a cell's width on the screen. */
export function contents(look, { keypad, corners }, pixels) {
  const shape = look.shape ?? "disc";
  const isCovered = look.disc !== null && ["disc", "square", "diamond"].includes(shape);
  const fill = hex(
    look.ink ?? (isDark((isCovered ? look.disc : look.color) ?? 0xffffff) ? 0xffffff : 0x1c2333),
  );
  const parts = look.disc === null ? [] : [PIECES[shape](hex(look.disc))];
  if (look.split) parts.push(...split(look.split, fill));
  if (look.marks) {
    parts.push(...marks(look.marks, keypad ?? [], pixels, Boolean(corners), fill));
  } else if (look.text) {
    const size = Math.min(isCovered ? 48 : 60, (isCovered ? 105 : 128) / [...look.text].length);
    parts.push(svg("text", { "font-size": size, fill, class: look.italic ? "italic" : "bold" }, look.text));
  }
  if (look.alert) parts.push(svg("path", { d: "M-30,38l10,-7l10,7l10,-7l10,7l10,-7l10,7", class: "alert" }));
  return parts;
}

/** A diagonal, with a small text in the lower left half and one in the upper right. */
function split(texts, fill) {
  const half = (text, i) =>
    svg("text", { x: i ? 21 : -21, y: i ? -22 : 24, "font-size": 35, fill, class: "bold" }, text);
  return [svg("path", { d: "M-50,-50L50,50", stroke: fill, "stroke-width": 2 }), ...texts.map(half)];
}

/** What a look puts on or across its cell's sides. `sideOf(name)` gives a side's two ends. */
export function fringe(look, center, sideOf) {
  const each = (bySide, draw) =>
    Object.entries(bySide ?? {}).map(([side, value]) => draw(sideOf(side), value));
  const sign = ([x, y], text) =>
    svg("text", { x, y, class: "sign", stroke: hex(look.color) ?? "#fff" }, text);
  return {
    under: [
      ...each(look.edges, (points, rgb) => svg("polyline", { class: "edge", points, stroke: hex(rgb) })),
      ...each(look.spokes, (ends, rgb) =>
        svg("polyline", { class: "edge", points: [center, between(...ends)], stroke: hex(rgb) }),
      ),
    ],
    over: each(look.signs, (ends, text) => sign(between(...ends), text)),
  };
}

/** Marks keep to their keypad spots, unless that makes them too small to read: then they close up.
 * If there are still too many, a plus sign stands for the last ones. */
function marks(all, keypad, pixels, hasClues, fill) {
  const [room, shift] = hasClues ? [66, 9] : [86, 0];
  const width = (count) => Math.ceil(Math.sqrt(count));
  const most = Math.max(2, Math.floor((pixels * room) / 100 / SMALLEST_MARK_PX)) ** 2;
  const hasSpots = all.every((s) => keypad.includes(s)) && keypad.length <= most;
  const symbols = all.length > most ? [...all.slice(0, most - 1), "+"] : all;
  const spots = hasSpots ? keypad : symbols;
  const across = Math.max(2, width(spots.length));
  const [pitch, down] = [room / across, hasSpots ? across : Math.ceil(spots.length / across)];
  return symbols.map((symbol) => {
    const i = spots.indexOf(symbol);
    const [x, y] = [
      ((i % across) - (across - 1) / 2) * pitch,
      (Math.floor(i / across) - (down - 1) / 2) * pitch + shift,
    ];
    return svg("text", { x, y, "font-size": pitch * 1.04, fill, class: "mark" }, symbol);
  });
}

/** What a screen reader says for a cell. A game that names nothing has its cell values read out. */
export function spoken({ cell, look }, [row, col], layout) {
  const value =
    cell !== null &&
    look.disc !== null &&
    JSON.stringify(cell)
      .replace(/[^\p{L}\p{N}]+/gu, " ")
      .trim();
  const what =
    look.name ||
    (look.marks && `marks ${look.marks.join(" ")}`) ||
    look.text ||
    look.split?.join(" ").trim() ||
    value ||
    "empty";
  const where = `row ${layout.row_names?.[row] || row + 1}, column ${layout.col_names?.[col] || col + 1}`;
  const clues = [
    layout.corners?.find(([at]) => at[0] === row && at[1] === col)?.[1],
    ...Object.entries(layout.labels ?? {}).map(
      ([side, texts]) => texts[["top", "bottom"].includes(side) ? col : row],
    ),
  ];
  const extras = [
    look.alert && !look.name && "breaks a rule",
    ...clues.filter(Boolean).map((clue) => `clue ${clue}`),
  ];
  return [what, where, ...extras.filter(Boolean)].join(", ");
}
