// A view's legal moves, looked up by the cells that have been clicked.

import { same } from "./dom.js";

const FIELDS = ["key", "label", "edge", "mark"];

export const isPlain = (input) => FIELDS.every((field) => !input[field]);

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

  /** The cells that can be clicked after `path`. */
  onward(path) {
    const longer = this.ways.filter((way) => way.path.length > path.length && path.every((at, i) => same(at, way.path[i])));
    return [...new Map(longer.map((way) => [String(way.path[path.length]), way.path[path.length]])).values()];
  }

  /** Whether clicking `path` makes a move, or is the start of one. */
  leadsOn(path) {
    return this.endingAt(path).length > 0 || this.onward(path).length > 0;
  }

  /** The notation of the move that a gesture makes, if it makes one. The service matches alike. */
  find({ path = [], ...gesture }) {
    const fits = (input) => (isPlain(gesture) ? isPlain(input) : FIELDS.every((f) => !gesture[f] || gesture[f] === input[f]));
    const [row, col] = path.at(-1) ?? [];
    return this.endingAt(path).find(fits)?.move.join(`r${row + 1}c${col + 1}`);
  }

  /** Whether clicks alone can make the move that this input makes. */
  isClickable({ move }) {
    return this.ways.some(({ path }) => path.length && this.find({ path }) === move.join(""));
  }

  /** The labels that are another way to use a cell that a plain click also plays, such as "Flag". */
  get tools() {
    const shared = this.ways.filter(({ path, inputs }) => path.length && inputs.some(isPlain));
    return [...new Set(shared.flatMap(({ inputs }) => inputs.filter((i) => i.label && !i.edge).map((i) => i.label)))];
  }
}
