// The board of any game, as SVG in a frame that scrolls when it is zoomed in.

import { hex, isDark, same, svg } from "./dom.js";
import { Geometry } from "./geometry.js";
import { contents, fringe, isBlank, spoken } from "./looks.js";
import { scenery } from "./scenery.js";

// A cell's width in pixels: the most, when zoomed in, to offer zooming, and to start zoomed in.
const [LARGEST, ZOOMED, SMALL, TINY] = [128, 42, 34, 19];

const isTint = ({ role, edge, mark }) =>
  !edge && !mark && ["changed", "chosen", "peer", "hinted unit"].includes(role);

export class Board {
  /** `null` leaves it to the size of the cells. */
  isZoomWanted = null;

  constructor(frame, root) {
    Object.assign(this, { frame, root });
    frame.onscroll = () => this.#pinClues();
  }

  /** Shows a view with `looks` laid over it, painting only the cells that differ from before. */
  show(view, { isFlipped, isSwiped, focus, needsNames, looks }) {
    const scales = view.layout.missing && new Geometry(view, { focus }).scales;
    const plan = [
      view.rows,
      view.cols,
      view.layout,
      isFlipped,
      isSwiped,
      scales,
      needsNames,
      this.frame.offsetWidth,
      this.frame.offsetHeight,
      this.isZoomWanted,
    ];
    const isNew = !same(plan, this.plan);
    if (isNew) this.#build(view, { isFlipped, isSwiped, focus, needsNames });
    this.plan = plan;
    for (const at of this.geometry.cells) {
      const entry = view.palette[view.grid[at[0]][at[1]]];
      const shown = looks.has(String(at)) ? { ...entry, look: looks.get(String(at)) } : entry;
      const cell = this.cells.get(String(at));
      if (cell.entry !== shown && !same(cell.entry, shown)) this.#paint(cell, at, shown, !isNew);
      cell.entry = shown;
    }
  }

  look(at) {
    return this.cells.get(String(at)).entry.look;
  }

  /** Draws highlights, each `{role, at, edge?, mark?, to?}`. None of them covers a piece or its text. */
  highlight(highlights) {
    const shown = highlights.filter(({ at }) => this.geometry.has(at));
    this.tints.replaceChildren(...shown.filter(isTint).map((each) => this.#highlight(each)));
    this.rings.replaceChildren(...shown.filter((each) => !isTint(each)).map((each) => this.#highlight(each)));
  }

  /** Shows what a click would take: `{at, edge?}`, or nothing. */
  hover(place) {
    this.hovered.replaceChildren(...(place ? [this.#highlight({ role: "hover", ...place })] : []));
  }

  /** The cell under a pointer event, with its nearest side. A cell under a pinned clue is out of reach. */
  locate({ clientX, clientY }) {
    const hit = document.elementFromPoint(clientX, clientY);
    if (!this.root.contains(hit) || hit.closest(".clues")) return null;
    const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(this.root.getScreenCTM().inverse());
    return this.geometry.locate([x, y]);
  }

  reveal(at, block = "nearest") {
    if (this.isZoomed) this.cells.get(String(at))?.group.scrollIntoView({ block, inline: block });
  }

  /** The arrangement with the largest cells, and how many pixels wide they are. */
  #arrange(view, { hasNames = true, ...options }) {
    const ways = [false, true].map((isTall) => {
      const geometry = new Geometry(view, { ...options, isTall });
      const drawn = scenery(geometry, {
        colorOf: ([row, col]) => view.palette[view.grid[row][col]].look.color,
        hasNames,
      });
      const fit =
        100 * Math.min(this.frame.offsetWidth / drawn.box[2], this.frame.offsetHeight / drawn.box[3]);
      return { geometry, ...drawn, fit };
    });
    return ways[Number(ways[1].fit > ways[0].fit)];
  }

  #build(view, { isFlipped, isSwiped, focus, needsNames }) {
    // Where room is short, the panel in play grows, and coordinates go unless they are needed.
    const roomy = this.#arrange(view, { isFlipped });
    const tight = () =>
      this.#arrange(view, {
        isFlipped,
        focus: roomy.fit < SMALL ? focus : null,
        hasNames: needsNames,
      });
    const { geometry, under, over, clues, box, fit } = roomy.fit < ZOOMED ? tight() : roomy;
    this.canZoom = fit < SMALL;
    this.isZoomed = this.canZoom && (this.isZoomWanted ?? (fit < TINY && !isSwiped));
    this.pixels = this.isZoomed ? ZOOMED : Math.min(fit, LARGEST);
    Object.assign(this, {
      geometry,
      clues,
      cells: new Map(),
      tints: svg("g"),
      rings: svg("g"),
      hovered: svg("g"),
    });

    const [grounds, edges, signs] = [
      svg("g", { class: `grounds ${view.layout.grid ?? "squares"}` }),
      svg("g"),
      svg("g"),
    ];
    const rows = Array.from({ length: view.rows }, () => svg("g", { role: "row" }));
    for (const at of geometry.cells) {
      const [x, y] = geometry.center(at);
      const cell = {
        ground: grounds.appendChild(svg("polygon", { points: geometry.corners(at) })),
        edges: edges.appendChild(svg("g")),
        signs: signs.appendChild(svg("g")),
        group: svg("g", {
          role: "gridcell",
          id: `cell-${at[0]}-${at[1]}`,
          transform: `translate(${x} ${y}) scale(${geometry.scale(at)})`,
        }),
      };
      rows[at[0]].append(cell.group);
      this.cells.set(String(at), cell);
    }
    const silent = (...children) => svg("g", { "aria-hidden": true }, ...children);
    this.root.replaceChildren(
      silent(grounds, this.tints, edges, ...under),
      ...rows,
      silent(signs, this.rings, this.hovered, ...over),
      ...clues.map(([, g]) => g),
    );
    this.root.setAttribute("viewBox", box.join(" "));
    this.root.style.width = `${Math.floor((box[2] * this.pixels) / 100)}px`;
    this.root.style.height = `${Math.floor((box[3] * this.pixels) / 100)}px`;
    this.frame.classList.toggle("zoomed", this.isZoomed);
    this.frame.classList.toggle("swiped", isSwiped && !this.isZoomed);
    this.#pinClues();
  }

  #paint(cell, at, entry, isAnimated) {
    const { look } = entry;
    const { layout } = this.geometry;
    const color = look.alert && look.color === null ? "#fde7e7" : (hex(look.color) ?? "#fff");
    cell.ground.setAttribute("fill", color);
    cell.ground.setAttribute("stroke", color);
    const classes = [
      isAnimated && !look.marks && !cell.entry.look.isPending && !same(look, cell.entry.look) && "arriving",
      look.isPending && "pending",
    ];
    const piece = svg(
      "g",
      { class: classes.filter(Boolean).join(" ") },
      ...contents(look, layout, this.pixels),
    );
    cell.group.replaceChildren(
      svg("rect", { x: -50, y: -50, width: 100, height: 100, fill: "transparent" }),
      piece,
    );
    cell.group.setAttribute("aria-label", spoken(entry, at, layout));
    const { under, over } = fringe(look, this.geometry.center(at), (side) => this.geometry.side(at, side));
    cell.edges.replaceChildren(...under);
    cell.signs.replaceChildren(...over);
  }

  /** The middle and the radius of a cell's small mark. A mark that is not drawn counts as the cell. */
  #spot({ at, mark }) {
    const [[x, y], scale] = [this.geometry.center(at), this.geometry.scale(at)];
    const drawn = [...this.cells.get(String(at)).group.querySelectorAll(".mark")].find(
      (text) => text.textContent === mark,
    );
    if (!drawn) return { cx: x, cy: y, r: 30 * scale };
    const [right, down, size] = ["x", "y", "font-size"].map((name) => drawn.getAttribute(name) * scale);
    return { cx: x + right, cy: y + down, r: 0.56 * size };
  }

  #highlight(highlight) {
    const [{ geometry }, { role, at, edge, mark, to }] = [this, highlight];
    const [[cx, cy], look] = [geometry.center(at), this.look(at)];
    if (to) return arrow(this.#spot(highlight), this.#spot(to));
    if (mark) return svg("circle", { class: `${role} small`, ...this.#spot(highlight) });
    if (edge) return svg("polyline", { class: `${role} bar`, points: geometry.stroke(at, edge) });
    if (role === "offered" && isBlank(look)) {
      return svg("circle", {
        class: `offered dot ${isDark(look.color ?? 0xffffff) ? "light" : ""}`,
        cx,
        cy,
        r: 13 * geometry.scale(at),
      });
    }
    const isRound = look.disc !== null && !look.shape && ["target", "decisive", "offered"].includes(role);
    if (isRound) return svg("circle", { class: role, cx, cy, r: 44 * geometry.scale(at) });
    return svg("polygon", { class: role, points: geometry.corners(at, isTint(highlight) ? 1 : 0.93) });
  }

  /** Clues stay in sight while a zoomed board scrolls under them. */
  #pinClues() {
    const { scrollLeft, scrollTop } = this.frame;
    for (const [side, group] of this.clues ?? []) {
      const shift = { top: [0, scrollTop], left: [scrollLeft, 0] }[side] ?? [0, 0];
      group.setAttribute(
        "transform",
        `translate(${shift.map((pixels) => (pixels * 100) / this.pixels).join(" ")})`,
      );
    }
  }
}

/** From the rim of one circle to the rim of another. */
function arrow(start, end) {
  const length = Math.hypot(end.cx - start.cx, end.cy - start.cy);
  const degrees = (Math.atan2(end.cy - start.cy, end.cx - start.cx) * 180) / Math.PI;
  const d = `M${start.r},0H${length - end.r}m-10,-6l10,6l-10,6`;
  return svg("path", {
    class: "link",
    d,
    transform: `translate(${start.cx} ${start.cy}) rotate(${degrees})`,
  });
}
