// One open game: it joins a seat, the judge, the controls and the board, and draws every change.

import { Controls } from "./controls.js";
import { display } from "./display.js";
import { capital, sentence } from "./dom.js";
import { ARROWS } from "./geometry.js";
import { Hint } from "./hint.js";
import { Judge } from "./judge.js";
import { Replay } from "./replay.js";
import { ownRank } from "./scores.js";
import { Seat } from "./seat.js";
import { hindrance, isSeated } from "./words.js";

const REPLAY_KEYS = { left: -1, right: 1, home: -Infinity, end: Infinity };

export class Screen {
  replay = null;
  hint = null;
  /** The game's place on its leaderboard: `undefined` until asked for, and `null` if it has none. */
  rank;
  /** Why the player's last act came to nothing. */
  refusal = "";
  /** Something to tell the player until they next act. */
  remark = "";
  /** The state that was drawn last. */
  drawn = null;
  #refusalEnds = null; // Besides the player's next act: the service's next "answer", or the next "turn".
  #unveiled = null; // On a shared device, the player who has said that they hold it.
  #isClosed = false;

  constructor(key, board) {
    this.events = {
      onChange: () => this.#update(),
      onAnswer: () => this.#endRefusal("answer"),
      onRefusal: (why) => this.refuse(why, null),
    };
    Object.assign(this, {
      key,
      board,
      seat: new Seat(key, this.events),
      controls: new Controls(key, board, this),
    });
    this.judge = new Judge(this.seat, this);
    board.isZoomWanted = board.plan = null;
    this.#update();
    this.seat.start();
  }

  close() {
    this.#isClosed = true;
    this.controls.typing.cancel();
    this.replay?.stop();
    this.seat.close();
  }

  get moves() {
    return this.controls.moves;
  }

  get isVeiled() {
    const { state } = this.seat;
    return Boolean(state?.public) && !state.view.outcome && this.#unveiled !== state.view.seat;
  }

  get isPlaying() {
    const { state, lost } = this.seat;
    return Boolean(state) && !state.view.outcome && !lost && !this.isVeiled && isSeated(state);
  }

  /** It changes whenever a press on the same spot would come to mean something else. */
  get scene() {
    const { state } = this.seat;
    const turn = state?.view.players.length > 1 && state.at;
    return [this.key, turn, this.isPlaying, Boolean(this.replay), Boolean(this.hint)].join();
  }

  /** Runs what the player asked for, once there is a game to run it on. A new act clears the
   * messages about the last one, unless it `goesOn` with that or returns false. */
  act(action, goesOn = false) {
    if (!this.seat.state) return false;
    const earlier = [this.refusal, this.remark];
    if (!goesOn) this.refusal = this.remark = "";
    const result = action();
    if (result === false) [this.refusal, this.remark] = earlier;
    this.controls.save();
    this.draw();
    return result;
  }

  /** `why` is a reason, or the failure of a request. */
  refuse(why, ends = "turn") {
    const text = why.message ?? why;
    // A reason may begin with a move's notation, whose case matters.
    this.refusal = /^\S*\d/.test(text) ? `${text}.` : sentence(text);
    this.#refusalEnds = why.mayPass ? "answer" : ends;
    this.draw();
  }

  #endRefusal(event) {
    if (this.#refusalEnds === event) this.refusal = "";
  }

  press(key, isRepeat = false) {
    if (this.replay) {
      if (key in REPLAY_KEYS) this.replay.step(REPLAY_KEYS[key]);
      return key in REPLAY_KEYS;
    }
    if (isRepeat && !this.#mayRepeat(key)) return key in ARROWS || key === " ";
    return this.act(() => this.controls.press(key));
  }

  /** A key that is held down moves the cursor. Alone, it also steps and undoes, at the service's pace. */
  #mayRepeat(key) {
    if (key in ARROWS && !this.controls.modes.isSwiped) return true;
    return (
      (key in ARROWS || key === "undo") && this.seat.state?.view.players.length === 1 && !this.judge.isBusy
    );
  }

  /** Follows the mouse. `null` is when it has left the board. */
  hover(event) {
    const place = event && this.isPlaying && this.board.locate(event);
    if (this.seat.state) this.board.hover(place && this.controls.aim(place));
  }

  /** Why no move can be made now; `null` if one can. */
  hindrance() {
    const { state, pending, lost } = this.seat;
    if (lost) return "this game cannot go on";
    if (this.isVeiled) return `hand the device to ${capital(state.view.player)} first`;
    return hindrance(state, pending.length > 0);
  }

  attempt(gesture) {
    this.hint = null;
    this.judge.attempt(gesture);
  }

  unveil() {
    this.act(() => (this.#unveiled = this.seat.state.view.seat));
  }

  toggleReplay() {
    this.replay?.stop();
    this.act(() => (this.replay = this.replay ? null : new Replay(this.seat, this.events)));
  }

  async fetchHint() {
    this.act(() => (this.remark = "Looking for a hint…"));
    const found = await this.seat.hint().finally(() => (this.remark = ""));
    this.act(
      () => (this.hint = found.at === this.seat.state.at && !this.judge.isBusy ? new Hint(found) : null),
    );
  }

  playHint() {
    const gesture = this.moves.gestureOf(this.hint.move);
    if (!gesture) return this.refuse(`${this.hint.move} cannot be entered here`);
    this.controls.modes.cursor = gesture.path.at(-1) ?? this.controls.cursor;
    this.controls.make(gesture);
  }

  async refreshRank() {
    this.rank ??= null;
    this.rank = await ownRank(this.key, this.seat.state).catch(() => this.rank);
    this.draw();
  }

  draw() {
    if (this.#isClosed) return;
    display(this);
    this.drawn = this.seat.state;
  }

  #update() {
    const { state, lost } = this.seat;
    if (state) {
      if (state.at !== this.drawn?.at && state.view.players.length > 1) this.#endRefusal("turn");
      if (lost && this.replay) this.toggleReplay();
      if (this.hint?.at !== state.at || !this.isPlaying) this.hint = null;
      this.controls.update(state);
      this.judge.release();
      if (state.can_rank && this.rank === undefined && !lost) this.refreshRank();
    }
    this.draw();
  }
}
