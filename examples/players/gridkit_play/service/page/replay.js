// Stepping and seeking through a finished game.

import { $, write } from "./dom.js";
import { ask } from "./net.js";

const STEP_MS = 700;

export class Replay {
  #pictures = new Map();
  #isFetching = false;
  #timer = null;

  constructor(seat, { onChange, onRefusal }) {
    Object.assign(this, { seat, onChange, onRefusal, last: seat.state.at, picture: seat.state });
    $("seek").max = this.last;
    $("seek").oninput = () => this.step(Number($("seek").value) - this.wanted);
    $("back").onclick = () => this.step(-1);
    $("forward").onclick = () => this.step(1);
    $("run").onclick = () => (this.#timer ? this.stop() : this.#run());
    this.#seek(0);
  }

  step(by) {
    this.stop();
    this.#seek(this.wanted + by);
  }

  stop() {
    clearInterval(this.#timer);
    this.#timer = null;
    write("run", "Play");
  }

  #run() {
    if (this.wanted === this.last) this.#seek(0);
    this.#timer = setInterval(
      () => (this.wanted < this.last ? this.#seek(this.wanted + 1) : this.stop()),
      STEP_MS,
    );
    write("run", "Pause");
  }

  /** One request is made at a time, for the move most lately asked for. */
  async #seek(at) {
    $("seek").value = this.wanted = Math.max(0, Math.min(this.last, at));
    if (this.#isFetching) return;
    this.#isFetching = true;
    try {
      for (let shown; shown !== this.wanted;) {
        shown = this.wanted;
        if (!this.#pictures.has(shown))
          this.#pictures.set(shown, await ask(`seats/${this.seat.key}/replay?at=${shown}`));
        this.picture = this.#pictures.get(shown);
        this.onChange();
      }
    } catch (failure) {
      this.stop();
      this.onRefusal(failure);
    }
    this.#isFetching = false;
  }
}
