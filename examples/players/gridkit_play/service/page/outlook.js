// What the board will show once the waiting entries are played, as far as the service has said.
//
// The page knows no rules. It knows an entry's result only from these:
//   - a preview of a legal move, which holds in the confirmed position alone;
//   - the cells that undoing the last confirmed moves puts back;
//   - that undoing a waiting move brings back the picture before it;
//   - in a game with `free_writing`, that a listed symbol or mark goes into its cell.

const PENCIL_INK = 0x2456b3;

const byPosition = (cells) => new Map(cells.map(({ position, look }) => [String(position), look]));
const hasSymbol = (look) => Boolean(look.text) && !look.marks;

export class Outlook {
  #undone = 0; // How many confirmed moves the entries take back.
  #restored = new Map(); // The looks that this puts back.
  #standing = []; // The waiting moves that are not undone, each with its `looks` if they are known.

  /** `moves` and `previews` are those of the confirmed `state`. */
  constructor(state, moves, previews, waiting) {
    Object.assign(this, { state, moves, previews, isSettled: !waiting.length });
    for (const entry of waiting) {
      if (!entry.undo) this.#standing.push({ entry, looks: this.#result(entry) });
      else if (!this.#standing.pop()) {
        this.#restored = new Map([...this.#restored, ...byPosition(this.#nextUndo ?? [])]);
        this.#undone++;
      }
    }
  }

  /** How many moves will have been played. */
  get at() {
    return this.state.at - this.#undone + this.#standing.length;
  }

  /** The looks that differ from the confirmed ones, by position. */
  get looks() {
    return new Map(
      [this.#restored, ...this.#standing.map(({ looks }) => looks ?? [])].flatMap((map) => [...map]),
    );
  }

  /** The waiting moves whose results only the service can tell. */
  get unknown() {
    return this.#standing.filter(({ looks }) => !looks).map(({ entry }) => entry);
  }

  /** Whether the page knows that the service will take this gesture next, and what it will do. */
  foresees(gesture) {
    if (this.#mayBeOver) return false;
    return Boolean(gesture.undo ? this.#standing.length || this.#nextUndo : this.#result(gesture));
  }

  /** Whether a gesture writes a symbol or a mark, which means the same after any other move. */
  isWriting({ path, key, mark }) {
    return Boolean(this.state.traits.free_writing && path?.length === 1 && (mark || this.#symbol(key)));
  }

  get #nextUndo() {
    return this.state.foresight?.undo[this.#undone];
  }

  /** A move that ends the game has no preview, but a symbol in the last empty cell may end it. */
  get #mayBeOver() {
    if (this.unknown.length) return true;
    if (!this.#standing.some(({ entry }) => this.isWriting(entry))) return false;
    const { looks } = this;
    return this.moves.onward([]).every((at) => hasSymbol(this.#look(at, looks)));
  }

  #symbol(key) {
    return this.state.view.layout.keypad?.find((symbol) => symbol.toLowerCase() === key);
  }

  #look([row, col], looks) {
    const { palette, grid } = this.state.view;
    return looks.get(String([row, col])) ?? palette[grid[row][col]].look;
  }

  /** The looks that a gesture would change; `null` if that is unknown, or it may be no move. */
  #result(gesture) {
    const notation = this.moves.find(gesture);
    if (notation === undefined) return null;
    if (this.isWriting(gesture)) return this.#written(gesture);
    const previews = [...this.previews, ...(this.state.foresight?.moves ?? [])];
    const cells = previews.find(({ move }) => move === notation)?.cells;
    if (!cells) return null;
    if (!this.#standing.length && !this.#undone) return byPosition(cells);
    // Where writing is free, what a move does to its own cell depends on that cell alone.
    const own = String(gesture.path);
    if (!this.state.traits.free_writing || gesture.path?.length !== 1 || this.looks.has(own)) return null;
    return byPosition(cells.filter(({ position }) => String(position) === own));
  }

  #written({ path: [at], key, mark }) {
    const [before, symbol] = [this.#look(at, this.looks), this.#symbol(key)];
    if (hasSymbol(before) && (mark || before.text === symbol)) return null;
    const marks = this.state.view.layout.keypad.filter(
      (s) => (s === mark) !== (before.marks ?? []).includes(s),
    );
    const written = mark ? marks.length && { marks } : { text: symbol, italic: true };
    return new Map([
      [String(at), { text: "", color: before.color, disc: null, ink: PENCIL_INK, ...written }],
    ]);
  }
}
