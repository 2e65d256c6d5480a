// From taps and keys to gestures, for any game. It keeps the selection and the modes.

import { capital, same } from "./dom.js";
import { ARROWS } from "./geometry.js";
import { isBlank } from "./looks.js";
import { keepModes, recallModes } from "./memory.js";
import { Moves, isPlain } from "./moves.js";

const ARROW_SIGNS = { left: "←", up: "↑", down: "↓", right: "→" };
const FEW_PIECES = 6;

export class Controls {
  path = [];
  /** These outlive a reload. Those after `isPencil` are learnt from the legal moves, and never unlearnt,
   * so that controls stay where they are when a move is not legal for the moment. */
  modes = { cursor: null, tool: null, isPencil: false, tools: [], keyed: {}, isSwiped: false, hasEdges: false, hasDots: false, hasUndo: false };

  /** `host.attempt(gesture, isLegal)` is given every gesture; `host.mayAct()` says whether to make one. */
  constructor(key, board, host) {
    Object.assign(this, { key, board, host });
    Object.assign(this.modes, recallModes(key));
  }

  update({ view, allows_undo: allowsUndo }) {
    if (view === this.view) return;
    const { modes } = this;
    Object.assign(this, { view, moves: new Moves(view.seat ? view.moves : []), keypad: view.layout.keypad });
    if (!this.moves.leadsOn(this.path)) this.path = [];
    const free = this.moves.endingAt([]);
    modes.tools = [...new Set([...modes.tools, ...this.moves.tools])];
    modes.isSwiped ||= free.some(({ key }) => key in ARROWS);
    modes.hasEdges ||= this.moves.inputs.some(({ edge }) => edge);
    modes.hasUndo ||= allowsUndo;
    for (const input of free.filter(({ key }) => key && !(key in ARROWS))) {
      modes.keyed[input.key] = input.label ?? (this.moves.isClickable(input) ? null : capital(input.key));
    }
    const columns = this.moves.onward([]).map(([, col]) => col);
    if (columns.length) modes.focus = [Math.min(...columns), Math.max(...columns)];
    modes.cursor ??= this.moves.onward([])[0];
    this.save();
  }

  save() {
    keepModes(this.key, this.modes);
  }

  get cursor() {
    return this.modes.cursor ?? this.board.geometry.cells[0];
  }

  /** `isOther` is a long press or a right click, which uses the game's tool, if it has one. */
  tap(at, { edge, isOther } = {}) {
    const { moves, modes } = this;
    modes.cursor = at;
    if (this.keypad || !this.host.mayAct()) return;
    if (same(this.path.at(-1), at) && !moves.onward(this.path).some((next) => same(next, at))) return void (this.path = []);
    const path = [[...this.path, at], [at]].find((clicks) => moves.leadsOn(clicks)) ?? [...this.path, at];
    const inputs = moves.endingAt(path);
    const label = isOther ? (modes.tool ?? modes.tools[0]) : modes.tool;
    if (label) return this.make({ path, label });
    if (modes.hasEdges && edge && !inputs.some(isPlain)) return this.make({ path, edge });
    const needsMore = !inputs.some(isPlain) && inputs.some((input) => !modes.tools.includes(input.label));
    if (moves.onward(path).length || needsMore) this.path = path;
    else this.make({ path });
  }

  /** What a click here would take, if it leads anywhere: the cell, or one of its sides. */
  aim({ at, edge }) {
    const { moves, modes } = this;
    if (modes.hasEdges) return moves.find({ path: [at], edge }) === undefined ? null : { at, edge };
    return moves.leadsOn([...this.path, at]) || moves.leadsOn([at]) ? { at } : null;
  }

  /** Returns whether the key means anything here. */
  press(key) {
    const { moves, modes } = this;
    if (this.keypad && this.#pressKeypad(key)) return true;
    const path = [this.path, [this.cursor], []].find((p) => moves.find({ path: p, key }) !== undefined);
    if (path || key in modes.keyed || (modes.isSwiped && key in ARROWS)) this.make({ path: path ?? [], key });
    else if (key in ARROWS) this.board.reveal((modes.cursor = this.board.geometry.step(this.cursor, key)));
    else if (key === "enter" || key === " ") this.tap(this.cursor);
    else if (key === "undo" && modes.hasUndo) this.make({ undo: true });
    else if (key === "escape") this.path = [];
    else return false;
    return true;
  }

  #pressKeypad(key) {
    const symbol = this.keypad.find((s) => s.toLowerCase() === key);
    if (symbol) this.#write(symbol);
    else if (["delete", "0", "."].includes(key)) this.make({ path: [this.cursor], key: "delete" });
    else if (key === " ") this.modes.isPencil = !this.modes.isPencil;
    else return false;
    return true;
  }

  #write(symbol) {
    this.make({ path: [this.cursor], ...(this.modes.isPencil ? { mark: symbol } : { key: symbol.toLowerCase() }) });
  }

  make(gesture) {
    if (!this.host.mayAct()) return;
    const isLegal = gesture.undo || this.moves.find(gesture) !== undefined;
    if (isLegal) this.path = [];
    this.host.attempt(gesture, isLegal);
  }

  /** The buttons: each has a label and an action, and may be pressed (a mode), idle or marked. */
  buttons() {
    const { moves, modes } = this;
    const move = (label, gesture, extras) => ({ label, action: () => this.make(gesture), isIdle: moves.find(gesture) === undefined, ...extras });
    const mode = (label, isPressed, change) => ({ label, isPressed, action: () => Object.assign(modes, change) });
    const named = (path) => (input) => move(input.label ?? capital(input.key ?? "done"), { path, key: input.key, label: input.label });
    const free = [
      ...Object.entries(modes.keyed).flatMap(([key, label]) => (label ? [move(label, { key })] : [])),
      ...moves.endingAt([]).filter(({ key }) => !key).map(named([])),
      ...(modes.hasUndo ? [{ label: "Undo", action: () => this.press("undo") }] : []),
    ];
    if (this.keypad) {
      const { marks = [] } = this.board.look(this.cursor);
      return [
        ...this.keypad.map((s) => ({ label: s, action: () => this.#write(s), isMarked: marks.includes(s), kind: "symbol" })),
        { label: "Erase", action: () => this.press("delete") },
        mode("Pencil", modes.isPencil, { isPencil: !modes.isPencil }),
        ...free,
      ];
    }
    const arrows = Object.entries(modes.isSwiped ? ARROW_SIGNS : {});
    const chosen = this.path.length ? moves.endingAt(this.path).filter(({ label }) => !modes.tools.includes(label)) : [];
    return [
      ...arrows.map(([key, sign]) => move(sign, { key }, { name: capital(key), kind: `arrow ${key}` })),
      ...modes.tools.map((tool) => mode(tool, modes.tool === tool, { tool: modes.tool === tool ? null : tool })),
      ...free,
      ...chosen.map(named(this.path)),
    ];
  }

  highlights() {
    const role = (name) => (at) => ({ role: name, at });
    if (!this.keypad) return [...this.path.map(role("chosen")), ...this.#offered().map(role("offered")), role("cursor")(this.cursor)];
    const written = (at) => !this.board.look(at).marks && this.board.look(at).text;
    const peers = written(this.cursor) ? this.board.geometry.cells.filter((at) => written(at) === written(this.cursor)) : [];
    return [...peers.map(role("peer")), role("chosen")(this.cursor), role("cursor")(this.cursor)];
  }

  /** The cells to point out. A game where nearly any cell like them would do needs none. */
  #offered() {
    const { board, modes, view } = this;
    const next = this.moves.onward(this.path).filter((at) => board.geometry.has(at));
    if (this.path.length || modes.hasEdges) return modes.hasEdges ? [] : next;
    const blanks = next.filter((at) => isBlank(board.look(at)));
    if (!blanks.length) return next.length > FEW_PIECES ? [] : next.filter((at) => this.moves.onward([at]).length);
    const kind = ([row, col]) => `${view.grid[row][col]} ${board.geometry.panelOf(col)}`;
    const kinds = new Set(blanks.map(kind));
    const share = blanks.length / board.geometry.cells.filter((at) => kinds.has(kind(at))).length;
    modes.hasDots ||= share < 0.3;
    return modes.hasDots || share < 0.7 ? blanks : [];
  }

  /** How the board will look once the pending entries are played, as far as that can be told. */
  foresee(pending, previews) {
    const [looks, highlights] = [new Map(), []];
    const standing = pending.reduce((kept, entry) => (entry.undo ? kept.slice(0, -1) : [...kept, entry]), []);
    for (const entry of standing) {
      const at = entry.path?.at(-1);
      const preview = entry === pending[0] && previews.find(({ move }) => move === this.moves.find(entry));
      if (preview) {
        for (const { position, look } of preview.cells) looks.set(String(position), { ...look, isPending: true });
      } else if (at && this.keypad) {
        const before = looks.get(String(at)) ?? this.view.palette[this.view.grid[at[0]][at[1]]].look;
        if (this.moves.endingAt([at]).length) looks.set(String(at), this.#written(before, entry));
      } else if (at) {
        highlights.push({ role: "sending", at, edge: entry.edge });
      }
    }
    return { looks, highlights };
  }

  #written(before, { key, mark }) {
    const blank = { text: "", color: before.color, disc: null, ink: 0x2456b3, isPending: true };
    if (!mark) return { ...blank, text: this.keypad.find((s) => s.toLowerCase() === key) ?? "", italic: true };
    if (before.text && !before.marks) return before;
    return { ...blank, marks: this.keypad.filter((s) => (s === mark) !== (before.marks ?? []).includes(s)) };
  }

  /** How to use these controls. */
  get instructions() {
    const { modes } = this;
    if (this.keypad) return "Choose a cell, then a symbol. Pencil, or the space bar, switches to small marks.";
    if (modes.isSwiped) return "Swipe, or use the arrow keys or the buttons.";
    if (modes.hasEdges) return "Tap or click near a line. Or use the arrow keys and Enter.";
    const tool = modes.tools.length ? ` For ${modes.tools[0]}, press and hold, right-click, or switch its button on.` : "";
    return `Tap or click a cell. Or use the arrow keys and Enter.${tool}`;
  }
}
