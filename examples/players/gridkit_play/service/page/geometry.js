// Where a layout's cells are on the screen. A cell is 100 units wide, and a position is [row, col].

const RADIUS = 100 / Math.sqrt(3);
const SQUARE = {
  corners: [
    [-50, -50],
    [50, -50],
    [50, 50],
    [-50, 50],
  ],
  steps: [
    [-1, 0],
    [0, 1],
    [1, 0],
    [0, -1],
  ],
};
const HEXAGON = {
  corners: [
    [0, -RADIUS],
    [50, -RADIUS / 2],
    [50, RADIUS / 2],
    [0, RADIUS],
    [-50, RADIUS / 2],
    [-50, -RADIUS / 2],
  ],
  steps: [
    [-1, 1],
    [0, 1],
    [1, 0],
    [1, -1],
    [0, -1],
    [-1, 0],
  ],
};

const MINOR = 0.42; // The scale of a panel that is not in play, on a small screen.

export const SIDES = ["top", "right", "bottom", "left"];
export const ARROWS = { up: [0, -1], down: [0, 1], left: [-1, 0], right: [1, 0] };
export const between = (a, b, part = 0.5) => a.map((value, i) => value + (b[i] - value) * part);

const distance = (a, b) => Math.hypot(a[0] - b[0], a[1] - b[1]);
const least = (items, cost) =>
  items.reduce((best, item) => (cost(item) < cost(best) ? item : best), items[0]);

export class Geometry {
  /** `isFlipped` turns the board half way round. `isTall` stacks its panels, for an upright screen.
   * `focus` is the first and last column in play: if they are in one panel, the others shrink. */
  constructor({ rows, cols, layout }, { isFlipped = false, isTall = false, focus = null } = {}) {
    Object.assign(this, { rows, cols, layout, isFlipped });
    this.isHex = layout.grid === "hexagons";
    this.shape = this.isHex ? HEXAGON : SQUARE;
    const missing = new Set((layout.missing ?? []).map(String));
    const all = Array.from({ length: rows * cols }, (_, i) => [Math.floor(i / cols), i % cols]);
    this.cells = all.filter((at) => !missing.has(String(at)));
    this.present = new Set(this.cells.map(String));
    // A panel is a run of columns between empty ones, such as each player's own grid.
    const used = new Set(this.cells.map(([, col]) => col));
    this.panels = [...used].filter((col) => !used.has(col - 1)).sort((a, b) => a - b);
    const isLoose = !this.isHex && !layout.labels && this.panels.length > 1;
    this.isStacked = isTall && isLoose;
    const inPlay = new Set(isLoose && focus ? focus.map((col) => this.panelOf(col)) : []);
    this.scales = this.panels.map((_, panel) => (inPlay.size === 1 && !inPlay.has(panel) ? MINOR : 1));
  }

  scale([, col]) {
    return this.scales[this.panelOf(col)];
  }

  has(at) {
    return this.present.has(String(at));
  }

  panelOf(col) {
    return Math.max(
      0,
      this.panels.findLastIndex((start) => start <= col),
    );
  }

  turn([x, y]) {
    return this.isFlipped ? [-x, -y] : [x, y];
  }

  /** The middle of a cell, or a point some rows and columns away from it. */
  center([row, col], down = 0, right = 0) {
    const { panels, scales, layout } = this;
    const panel = this.panelOf(col);
    const [scale, heading] = [
      scales[panel],
      0.3 + (layout.captions ? 0.6 : 0) + (layout.col_names ? 0.5 : 0),
    ];
    const offset = (size) => scales.slice(0, panel).reduce((sum, _, i) => sum + size(i), 0);
    const top = this.isStacked ? offset((i) => this.rows * scales[i] + heading) : 0;
    const left = this.isStacked ? 0 : offset((i) => (panels[i + 1] - panels[i] - 1) * scales[i] + 1);
    [row, col] = [top + (row + 0.5) * scale + down, left + (col - panels[panel] + 0.5) * scale + right];
    return this.turn(this.isHex ? [100 * col + 50 * row, 1.5 * RADIUS * row] : [100 * col, 100 * row]);
  }

  corners(at, part = 1) {
    const [[x, y], scale] = [this.center(at), part * this.scale(at)];
    return this.shape.corners
      .map((corner) => this.turn(corner))
      .map(([dx, dy]) => [x + dx * scale, y + dy * scale]);
  }

  /** A cell's sides, clockwise, each with its two ends and the position across it. */
  sides(at) {
    const corners = this.corners(at);
    return this.shape.steps.map(([down, right], i) => ({
      ends: [corners[i], corners[(i + 1) % corners.length]],
      across: [at[0] + down, at[1] + right],
    }));
  }

  side(at, name) {
    return this.sides(at)[SIDES.indexOf(name)].ends;
  }

  /** The line that a move on a side draws: along it, or across it to the next cell. */
  stroke(at, name) {
    const [ends, center] = [this.side(at, name), this.center(at)];
    return this.layout.spokes ? [center, between(center, between(...ends), 2)] : ends;
  }

  /** The cell under a point, with its nearest side, that side's middle and the gap to it; `null` off the board. */
  locate(point) {
    const at = least(this.cells, (cell) => distance(this.center(cell), point));
    const [x, y] = this.center(at);
    if (Math.max(Math.abs(x - point[0]), Math.abs(y - point[1])) > (this.layout.grid === "dots" ? 80 : 60))
      return null;
    const middleOf = (name) => between(...this.side(at, name)).map(Math.round);
    const edge = least(SIDES, (name) => distance(middleOf(name), point));
    return { at, edge, middle: middleOf(edge), gap: distance(middleOf(edge), point) };
  }

  /** The next cell in an arrow's direction on the screen, or the same one at the board's edge. */
  step(from, arrow) {
    const [[x, y], [dx, dy]] = [this.center(from), ARROWS[arrow]];
    const cost = (at) => {
      const [ox, oy] = [this.center(at)[0] - x, this.center(at)[1] - y];
      const [ahead, aside] = [ox * dx + oy * dy, Math.abs(ox * dy - oy * dx)];
      return ahead > aside + 1 ? ahead + 2 * aside : Infinity;
    };
    return least([from, ...this.cells], cost);
  }
}
