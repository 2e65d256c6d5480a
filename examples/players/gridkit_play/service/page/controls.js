// From taps and keys to gestures, for any game. It keeps the selection and the modes.

import { capital, same } from "./dom.js";
import { ARROWS } from "./geometry.js";
import { keepModes, recallModes } from "./memory.js";
import { Moves, isPlain } from "./moves.js";
import { Typing } from "./typing.js";

const ARROW_SIGNS = { left: "←", up: "↑", down: "↓", right: "→" };

export class Controls {
  path = [];
  /** These outlive a reload. Those after `isPencil` are learnt from the legal moves, and never unlearnt,
   * so that controls stay where they are when a move is not legal for the moment. */
  modes = {
    cursor: null,
    tool: null,
    isPencil: false,
    tools: [],
    keyed: {},
    isSwiped: false,
    hasEdges: false,
    hasPaths: false,
    hasUndo: false,
  };

  /** `host.attempt(gesture)` is given every gesture, unless there is a `host.hindrance()`. */
  constructor(key, board, host) {
    Object.assign(this, { key, board, host });
    Object.assign(this.modes, recallModes(key));
    this.typing = new Typing(
      (digits) => this.#enterNumber(digits),
      (action) => host.act(action),
    );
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
    modes.hasPaths ||= this.moves.ways.some(({ path }) => path.length > 1);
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

  /** Dragging plays many cells only where a slip can be undone. */
  get canPaint() {
    return this.modes.hasUndo && !this.keypad && !this.modes.isSwiped && !this.modes.hasPaths;
  }

  get canDrag() {
    return this.canPaint || this.modes.hasPaths;
  }

  /** Takes the cells of `path` as clicked. */
  choose(path) {
    [this.path, this.modes.cursor] = [path, path.at(-1)];
  }

  /** `isOther` is a long press or a right click, which uses the game's tool, if it has one. */
  tap(at, { edge, isOther } = {}) {
    const { moves, modes } = this;
    this.endNumber();
    modes.cursor = at;
    if (this.keypad || (isOther && !modes.tools.length) || !this.#mayAct()) return;
    if (same(this.path.at(-1), at) && !moves.onward(this.path).some((next) => same(next, at)))
      return void (this.path = []);
    const path = [[...this.path, at], [at]].find((clicks) => moves.leadsOn(clicks)) ?? [...this.path, at];
    const inputs = moves.endingAt(path);
    const label = isOther ? (modes.tool ?? modes.tools[0]) : modes.tool;
    const onSide = inputs.find((input) => input.label === `${label} ${edge}`)?.label;
    if (label) return this.make({ path, label: onSide ?? label });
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
    if (this.typing.take(key, this.#largestNumber)) return true;
    this.endNumber();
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
    this.make({
      path: [this.cursor],
      ...(this.modes.isPencil ? { mark: symbol } : { key: symbol.toLowerCase() }),
    });
  }

  /** The largest number that can be typed: a place on a keypad that counts, or a column. */
  get #largestNumber() {
    if (this.keypad) return this.keypad[0] === "1" ? this.keypad.length : 0;
    return Object.keys(this.modes.keyed).some((key) => /^\d$/.test(key)) ? this.view.cols : 0;
  }

  #enterNumber(digits) {
    const symbol = this.keypad?.[digits - 1];
    const gesture =
      !this.keypad && (digits.length === 1 ? { path: [], key: digits } : this.moves.gestureOf(digits));
    if (symbol) this.#write(symbol);
    else if (gesture) this.make(gesture);
    else if (this.#mayAct()) this.host.refuse(`there is no ${digits} to play`);
  }

  /** Going on to something else enters a symbol, which can be changed, but drops a move. */
  endNumber() {
    this.keypad ? this.typing.finish() : this.typing.cancel();
  }

  #mayAct() {
    const why = this.host.hindrance();
    if (why) this.host.refuse(why);
    return !why;
  }

  make(gesture) {
    if (!this.#mayAct()) return;
    if (gesture.undo || this.moves.find(gesture) !== undefined) this.path = [];
    this.host.attempt(gesture);
  }

  /** The buttons: each has a label and an action, and may be pressed (a mode), idle or marked. */
  buttons() {
    const { moves, modes } = this;
    const move = (label, gesture, extras) => ({
      label,
      action: () => this.make(gesture),
      isIdle: moves.find(gesture) === undefined,
      ...extras,
    });
    const mode = (label, isPressed, change) => ({
      label,
      isPressed,
      action: () => Object.assign(modes, change),
    });
    const named = (path) => (input) =>
      move(input.label ?? capital(input.key ?? "done"), { path, key: input.key, label: input.label });
    const free = [
      ...Object.entries(modes.keyed).flatMap(([key, label]) => (label ? [move(label, { key })] : [])),
      ...moves
        .endingAt([])
        .filter(({ key }) => !key)
        .map(named([])),
      ...(modes.hasUndo ? [{ label: "Undo", action: () => this.press("undo") }] : []),
    ];
    if (this.keypad) {
      const look = this.board.look(this.cursor);
      const marks = (!look.isHinted && look.marks) || [];
      return [
        ...this.keypad.map((s) => ({
          label: s,
          action: () => this.#write(s),
          isMarked: marks.includes(s),
          kind: "symbol",
        })),
        { label: "Erase", action: () => this.press("delete") },
        mode("Pencil", modes.isPencil, { isPencil: !modes.isPencil }),
        ...free,
      ];
    }
    const arrows = Object.entries(modes.isSwiped ? ARROW_SIGNS : {});
    const chosen = this.path.length
      ? moves.endingAt(this.path).filter(({ label }) => !modes.tools.includes(label))
      : [];
    return [
      ...arrows.map(([key, sign]) => move(sign, { key }, { name: capital(key), kind: `arrow ${key}` })),
      ...modes.tools.map((tool) =>
        mode(tool, modes.tool === tool, { tool: modes.tool === tool ? null : tool }),
      ),
      ...free,
      ...chosen.map(named(this.path)),
    ];
  }

  /** How to use these controls. */
  get instructions() {
    const { modes } = this;
    if (this.keypad)
      return "Choose a cell, then a symbol. Pencil, or the space bar, switches to small marks.";
    if (modes.isSwiped) return "Swipe, or use the arrow keys or the buttons.";
    const tool = modes.tools.length
      ? ` For ${modes.tools[0]}, press and hold, right-click, or switch its button on.`
      : "";
    if (modes.hasEdges)
      return `Tap or click near a line${this.canPaint ? ", or drag along it" : ""}. Or use the arrow keys and Enter.${tool}`;
    const drag = modes.hasPaths ? ", then the next, or drag" : this.canPaint ? ", or drag along a line" : "";
    return `Tap or click a cell${drag}. Or use the arrow keys and Enter.${tool}`;
  }
}
