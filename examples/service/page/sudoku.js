// Sudoku's own board: boxes, pencil marks at keypad spots, and a keypad.

import { ARROWS, Board, element } from "./board.js";

const SYMBOLS = ".123456789ABCDEFGHIJKLMNOP";

export class SudokuBoard extends Board {
  help = "Choose a cell, then a digit. Pencil, or the space bar, switches to marks.";

  constructor(root, buttons, game, play) {
    super(root, buttons, game, play);
    root.classList.add("sudoku");
    root.style.setProperty("--pad", Math.ceil(Math.sqrt(game.rows)));
    this.cursor = Math.max(0, game.cells.findIndex(({ after }) => !after.digit));
  }

  get digits() {
    return Array.from({ length: this.game.rows }, (_, i) => i + 1);
  }

  paint({ position, after: { digit, given, marks, conflict } }) {
    const [[row, col], [high, wide], size] = [position, this.game.box, this.game.rows];
    const cell = this.cells[this.index(position)];
    const edge = (at, step) => high > 1 && wide > 1 && (at + 1) % step === 0 && at + 1 < size;
    const classes = { cell: true, given, conflict, "box-right": edge(col, wide), "box-below": edge(row, high) };
    for (const [name, isOn] of Object.entries(classes)) cell.classList.toggle(name, isOn);
    const spots = this.digits.map((d) => element("span", {}, marks.includes(d) ? SYMBOLS[d] : ""));
    cell.replaceChildren(digit ? SYMBOLS[digit] : marks.length ? element("div", { className: "marks" }, ...spots) : "");
  }

  async click(index) {
    this.cursor = index;
  }

  async press(key) {
    const digit = key.length === 1 ? SYMBOLS.indexOf(key.toUpperCase()) : -1;
    if (this.digits.includes(digit)) return this.write(digit);
    if (["delete", "0", "."].includes(key)) return this.write(null);
    if (key === " ") this.isPencil = !this.isPencil;
    if (key in ARROWS) this.moveCursor(key);
  }

  /** A digit, a mark or an erasure at the cursor. What would be no move does nothing. */
  write(digit) {
    const { position: [row, col], after: cell } = this.game.cells[this.cursor];
    const where = `r${row + 1}c${col + 1}`;
    if (cell.given || this.game.outcome) return;
    if (digit === null) return (cell.digit || cell.marks.length) && this.play(`${where}=.`);
    if (this.isPencil) return cell.digit || this.play(`${where}~${digit}`);
    return cell.digit === digit || this.play(`${where}=${digit}`);
  }

  controls() {
    return [
      ...this.digits.map((digit) => [SYMBOLS[digit], () => this.write(digit)]),
      ["Erase", () => this.write(null)],
      ["Pencil", () => this.press(" "), Boolean(this.isPencil)],
    ];
  }

  highlights() {
    return { chosen: [this.cursor] };
  }
}
