// A hint, shown a step at a time in the position that it was asked for.

const FIXED_ROLES = ["unit", "pattern", "placement", "elimination"];
const OTHER_COLORS = 3;

export class Hint {
  number = 0;

  constructor({ at, move, steps }) {
    Object.assign(this, { at, move, steps });
  }

  get #step() {
    return this.steps[this.number];
  }

  get isLast() {
    return this.number === this.steps.length - 1;
  }

  get text() {
    const count = this.steps.length > 1 ? `${this.number + 1}/${this.steps.length}. ` : "";
    return count + this.#step.explanation;
  }

  /** The cells whose marks the step replaces, or to which it adds one to point at. */
  looks({ palette, grid }) {
    const own = ([row, col]) => palette[grid[row][col]].look;
    const looks = new Map();
    const show = (at, marks) =>
      looks.set(String(at), { ...own(at), text: "", marks, name: "", isHinted: true });
    for (const { position, marks } of this.#step.marks) show(position, marks);
    for (const { position, mark } of [...this.#step.highlights, ...this.#step.links.flat()]) {
      const { marks = [] } = looks.get(String(position)) ?? own(position);
      if (mark && !marks.includes(mark)) show(position, [...marks, mark]);
    }
    return looks;
  }

  /** A role that has no style of its own takes the next spare colour. */
  get highlights() {
    const { highlights, links } = this.#step;
    const others = [...new Set(highlights.map(({ role }) => role))].filter(
      (role) => !FIXED_ROLES.includes(role),
    );
    const style = (role) =>
      FIXED_ROLES.includes(role) ? role : `other-${others.indexOf(role) % OTHER_COLORS}`;
    const spot = ({ position, mark, edge }) => ({ at: position, mark, edge });
    return [
      ...highlights.map((target) => ({ role: `hinted ${style(target.role)}`, ...spot(target) })),
      ...links.map(([start, end]) => ({ role: "link", ...spot(start), to: spot(end) })),
    ];
  }
}
