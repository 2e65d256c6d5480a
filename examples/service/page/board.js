// The board of any game, and entering moves by the gestures that the service lists.

export const ARROWS = { up: [-1, 0], down: [1, 0], left: [0, -1], right: [0, 1] };

export function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children); // Text stays text: nothing here is ever parsed as HTML.
  return made;
}

const hex = (rgb) => (rgb === null ? "" : `#${rgb.toString(16).padStart(6, "0")}`);
const isDark = (rgb) => 0.3 * (rgb >> 16) + 0.59 * ((rgb >> 8) & 255) + 0.11 * (rgb & 255) < 140;

export class Board {
  help = "Click or tap a cell. Or use the arrow keys and Enter.";

  /** `play` takes a move's notation; `game` is kept up to date by the caller. */
  constructor(root, buttons, game, play) {
    Object.assign(this, { root, buttons, game, play, path: [], cursor: 0, tool: null, marked: [] });
    root.className = "";
    this.cells = game.cells.map((_, index) => element("div", { role: "gridcell", id: `cell-${index}` }));
    const row = (_, r) => element("div", { role: "row" }, ...this.cells.slice(r * game.cols, (r + 1) * game.cols));
    root.replaceChildren(...Array.from({ length: game.rows }, row));
    game.cells.forEach((cell) => this.paint(cell));
    if (game.gestures.length && game.gestures.every((gesture) => !gesture.path.length) && this.key("up", "down")) {
      root.classList.add("swipes");
      this.help = "Swipe, or use the arrow keys or the buttons.";
    }
  }

  index([row, col]) {
    return row * this.game.cols + col;
  }

  /** Paints one cell, from the first view or from a diff. */
  paint({ position, look }) {
    const cell = this.cells[this.index(position)];
    const ground = look.disc ?? look.color ?? 0xffffff;
    cell.classList.add("cell");
    cell.style.background = hex(look.color);
    cell.style.color = hex(look.ink ?? (isDark(ground) ? 0xffffff : 0x1c2333));
    cell.style.setProperty("--scale", Math.min(0.5, 1.15 / (look.text.length || 1)));
    const disc = look.disc === null ? null : element("div", { className: "disc" }, look.text);
    if (disc) disc.style.background = hex(look.disc);
    cell.replaceChildren(disc ?? look.text);
  }

  /** The gestures that begin with these clicks: those that end there, and the cells to go on to. */
  after(path) {
    const begun = this.game.gestures.filter((g) => path.every((at, i) => g.path[i] && this.index(g.path[i]) === at));
    const next = begun.filter((g) => g.path.length > path.length).map((g) => this.index(g.path[path.length]));
    return { ended: begun.filter((g) => g.path.length === path.length), next: [...new Set(next)] };
  }

  key(...keys) {
    const paths = [this.path, [this.cursor], []];
    return paths.flatMap((path) => this.after(path).ended).find((g) => keys.includes(g.key));
  }

  /** The other button, or the chosen tool, takes a cell's labelled move, such as a flag. */
  async click(index, isOther = false) {
    this.cursor = index;
    for (const path of [[...this.path, index], [index]]) {
      const { ended, next } = this.after(path);
      const plain = ended.find((g) => !g.label && !g.key);
      const labelled = ended.find((g) => g.label && (isOther || g.label === this.tool));
      const gesture = labelled ?? (next.length ? null : plain);
      if (gesture) return this.enter(gesture.move);
      if (next.length || ended.length) return void (this.path = path);
    }
    this.path = [];
  }

  async press(key) {
    const gesture = this.key(key);
    if (gesture) return this.enter(gesture.move);
    if (key === "enter" || key === " ") return this.click(this.cursor);
    if (key === "escape") this.path = [];
    if (key in ARROWS && !this.root.classList.contains("swipes")) this.moveCursor(key);
  }

  moveCursor(arrow) {
    const { rows, cols } = this.game;
    const [down, right] = ARROWS[arrow];
    const [row, col] = [Math.floor(this.cursor / cols) + down, (this.cursor % cols) + right];
    this.cursor = this.index([(row + rows) % rows, (col + cols) % cols]);
  }

  enter(move) {
    this.path = [];
    return this.play(move);
  }

  /** The buttons, each as a label, what it does, and whether it is pressed if it is a toggle. */
  controls() {
    const here = [...new Set([...this.after([]).ended, ...this.after(this.path).ended])];
    const moves = here.filter((g) => g.label || (this.path.length && !g.key));
    const clicks = new Set(this.game.gestures.filter((g) => !g.label && !g.key).map((g) => `${g.path}`));
    const tools = this.game.gestures.filter((g) => g.label && clicks.has(`${g.path}`)).map((g) => g.label);
    return [
      ...moves.map((g) => [g.label ?? g.move, () => this.enter(g.move)]),
      ...[...new Set(tools)].map((tool) => [tool, () => (this.tool = this.tool === tool ? null : tool), this.tool === tool]),
    ];
  }

  /** Marks, which are classes, so cells are not painted again for them. */
  highlights() {
    const { next } = this.after(this.path);
    const isWorthShowing = this.path.length || 4 * next.length <= this.cells.length;
    return { chosen: this.path, offered: isWorthShowing ? next : [] };
  }

  refresh(act) {
    const decisive = (this.game.outcome?.positions ?? []).map((at) => this.index(at));
    const marks = this.game.outcome ? { decisive } : { ...this.highlights(), cursor: [this.cursor] };
    for (const [index, name] of this.marked) this.cells[index].classList.remove(name);
    this.marked = Object.entries(marks).flatMap(([name, indexes]) => indexes.map((index) => [index, name]));
    for (const [index, name] of this.marked) this.cells[index].classList.add(name);
    this.root.setAttribute("aria-activedescendant", `cell-${this.cursor}`);

    const controls = this.game.outcome ? [] : this.controls();
    if (`${controls.map(([label]) => label)}` !== `${[...this.buttons.children].map((b) => b.textContent)}`) {
      this.buttons.replaceChildren(...controls.map(([label]) => element("button", {}, label)));
    }
    controls.forEach(([, action, ariaPressed = null], i) => {
      Object.assign(this.buttons.children[i], { ariaPressed, onclick: () => act(action) });
    });
  }
}
