// Decides what becomes of each gesture, in the order in which they were made.
//
// A gesture is *entered* only if the service is known to take it next. If that depends on an entry
// that is still on its way, the gesture is *held* until the reply comes. If the service is slow or
// away, it is refused instead, so nothing is played later that the board did not show.

import { Outlook } from "./outlook.js";

const UNKNOWN = "that was not entered: it needs the service";

export class Judge {
  held = [];
  #question = null; // The last gesture that was no move, and the service's reason.

  /** `host` has the game's `moves`, `hindrance()` to say why none can be made, and `refuse(why)`. */
  constructor(seat, host) {
    Object.assign(this, { seat, host });
  }

  get outlook() {
    const { state, previews, pending } = this.seat;
    return new Outlook(state, this.host.moves, previews.moves, pending);
  }

  get isBusy() {
    return this.held.length > 0 || this.seat.pending.length > 0;
  }

  attempt(gesture) {
    this.held.push(gesture);
    this.release();
  }

  /** Judges the held gestures, as far as they can be judged now. */
  release() {
    while (this.held.length) {
      const [{ outlook, seat }, gesture, hindrance] = [this, this.held[0], this.host.hindrance()];
      const isForeseen = !hindrance && outlook.foresees(gesture);
      if (!hindrance && !isForeseen && !outlook.isSettled && !seat.trouble) return;
      this.held.shift();
      if (hindrance) this.host.refuse(hindrance);
      else if (isForeseen) this.#enter(gesture, outlook);
      else if (!outlook.isSettled) this.host.refuse(UNKNOWN);
      else if (gesture.undo) this.host.refuse("there is no move to take back");
      else if (this.host.moves.find(gesture) === undefined) this.#explain(gesture);
      // A legal move with an unknown result is shown as an outline on its cell, if that tells enough.
      else if (!seat.trouble || (gesture.path?.length && !seat.state.view.layout.keypad))
        this.#enter(gesture, outlook);
      else this.host.refuse(UNKNOWN);
    }
  }

  /** With `at`, an entry counts only in the position that the player was looking at. */
  #enter(gesture, outlook) {
    this.#question = null;
    this.seat.enter(outlook.isWriting(gesture) ? gesture : { ...gesture, at: outlook.at });
  }

  /** The service is asked once for the reason, by a route that cannot play the gesture. */
  async #explain(gesture) {
    const { seat } = this;
    if (seat.previews.must_capture) return this.host.refuse("you must capture, with a piece that has a ring");
    const about = JSON.stringify([seat.state.revision, gesture]);
    if (this.#question?.about !== about) this.#question = { about, reason: seat.whyNot(gesture) };
    const question = this.#question;
    const reason = await question.reason;
    if (question === this.#question) this.host.refuse(reason);
  }
}
