// A view's legal moves, looked up by the cells that have been clicked.

import { same } from "./dom.js";

const FIELDS = ["key", "label", "edge", "mark"];
const SIDE_AT_END = / (top|right|bottom|left)$/;

export const isPlain = (input) => FIELDS.every((field) => !input[field]);

function notation(path, { move }) {
  const [row, col] = path.at(-1) ?? [];
  return move.join(`r${row + 1}c${col + 1}`);
}

export class Moves {
  constructor(groups) {
    this.inputs = groups.flatMap(({ inputs }) => inputs);
    this.ways = groups.flatMap(({ paths, inputs }) => paths.map((path) => ({ path, inputs })));
    this.byPath = new Map(this.ways.map(({ path, inputs }) => [String(path), inputs]));
  }

  /** The inputs that make a move once `path` has been clicked. */
  endingAt(path) {
    return this.byPath.get(String(path)) ?? [];
  }

  /** The longer paths that begin with `path`. */
  from(path) {
    const paths = this.ways.map((way) => way.path);
    return paths.filter(
      (longer) => longer.length > path.length && path.every((at, i) => same(at, longer[i])),
    );
  }

  /** The cells that can be clicked after `path`. */
  onward(path) {
    const next = this.from(path).map((longer) => longer[path.length]);
    return [...new Map(next.map((at) => [String(at), at])).values()];
  }

  /** Whether clicking `path` makes a move, or is the start of one. */
  leadsOn(path) {
    return this.endingAt(path).length > 0 || this.onward(path).length > 0;
  }

  /** The notation of the move that a gesture makes, if it makes one. The service matches alike. */
  find({ path = [], ...gesture }) {
    const fits = (input) =>
      isPlain(gesture) ? isPlain(input) : FIELDS.every((f) => !gesture[f] || gesture[f] === input[f]);
    const input = this.endingAt(path).find(fits);
    return input && notation(path, input);
  }

  /** A gesture that makes the move with this notation, if it is legal. */
  gestureOf(wanted) {
    for (const { path, inputs } of this.ways) {
      const { move, ...fields } = inputs.find((input) => notation(path, input) === wanted) ?? {};
      if (move) return { path, ...fields };
    }
    return undefined;
  }

  /** Whether clicks alone can make the move that this input makes. */
  isClickable({ move }) {
    return this.ways.some(({ path }) => path.length && this.find({ path }) === move.join(""));
  }

  /** The labels that are another way to use a cell that a click also plays, such as "Flag".
   * Where clicks play sides, the labels "Cross top" and "Cross left" are one tool, "Cross". */
  get tools() {
    const labels = (inputs) => inputs.filter(({ label, edge }) => label && !edge).map(({ label }) => label);
    const tools = ({ path, inputs }) => {
      if (!inputs.some(({ edge }) => edge)) return path.length && inputs.some(isPlain) ? labels(inputs) : [];
      return labels(inputs).map((label) => label.replace(SIDE_AT_END, ""));
    };
    return [...new Set(this.ways.flatMap(tools))];
  }
}
