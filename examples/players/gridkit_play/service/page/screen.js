// One open game: it joins a seat, the board and the controls, and draws them after every change.

import { Controls } from "./controls.js";
import { $, capital, minutes, sentence, write } from "./dom.js";
import { setupName } from "./menus.js";
import { showButtons, showFacts, showInvitation, showResult } from "./panels.js";
import { Replay } from "./replay.js";
import { ownRank } from "./scores.js";
import { Seat } from "./seat.js";
import { headline, hindrance, holder, news, notice, ownPlayer } from "./words.js";

export class Screen {
  replay = null;
  /** The game's place on its leaderboard: `undefined` until asked for, and `null` if it has none. */
  rank;
  #refusal = "";
  #unveiled = null; // On a shared device, the player who has said that they hold it.
  #isClosed = false;

  constructor(key, board) {
    this.events = { onChange: () => this.draw(), onRefusal: (why) => this.refuse(why) };
    Object.assign(this, { key, board, seat: new Seat(key, this.events), controls: new Controls(key, board, this) });
    board.isZoomWanted = board.plan = null;
    this.draw();
    this.seat.start();
  }

  close() {
    this.#isClosed = true;
    this.replay?.stop();
    this.seat.close();
  }

  /** Runs what the player asked for, once there is a game to run it on. */
  act(action) {
    if (!this.seat.state) return false;
    const earlier = this.#refusal;
    this.#refusal = "";
    const result = action();
    if (result === false) this.#refusal = earlier;
    this.controls.save();
    this.draw();
    return result;
  }

  refuse(why) {
    // A reason may begin with a move's notation, whose case matters.
    this.#refusal = /^\S*\d/.test(why) ? `${why}.` : sentence(why);
    this.draw();
  }

  press(key) {
    const by = { left: -1, right: 1, home: -Infinity, end: Infinity }[key];
    if (!this.replay) return this.act(() => this.controls.press(key));
    if (by) this.replay.step(by);
    return Boolean(by);
  }

  /** Follows the mouse. `null` is when it has left the board. */
  hover(event) {
    const place = event && this.seat.state && !this.#isVeiled && this.board.locate(event);
    if (this.seat.state) this.board.hover(place && this.controls.aim(place));
  }

  mayAct() {
    const { state, pending, lost } = this.seat;
    const veil = this.#isVeiled && `hand the device to ${capital(state.view.player)} first`;
    const why = (lost && "this game cannot go on") || veil || hindrance(state, pending.length > 0);
    if (why) this.refuse(why);
    return !why;
  }

  /** While entries are waiting, the legal moves shown are out of date, so the service must judge. */
  attempt(gesture, isLegal) {
    if (isLegal || this.seat.pending.length) this.seat.enter(gesture);
    else if (this.seat.previews.must_capture) this.refuse("you must capture, with a piece that has a ring");
    else this.seat.explain(gesture);
  }

  unveil() {
    this.act(() => (this.#unveiled = this.seat.state.view.seat));
  }

  toggleReplay() {
    this.replay?.stop();
    this.act(() => (this.replay = this.replay ? null : new Replay(this.seat, this.events)));
  }

  get #isVeiled() {
    return Boolean(this.seat.state.public) && this.#unveiled !== this.seat.state.view.seat;
  }

  draw() {
    if (this.#isClosed) return;
    const { state, pending, lost } = this.seat;
    write("notice", notice(this.seat));
    document.body.classList.toggle("empty", !state);
    document.body.ariaBusy = !lost && (!state || pending.length > 0 || holder(state, state.view.player) === "computer");
    if (!state) return write("status", lost ? "No game" : "Loading…");
    if (history.state?.key === this.key && location.hash !== `#${state.watch}`) {
      history.replaceState(history.state, "", `#${state.watch}`); // So the address gives no seat away.
    }
    if (state.at !== this.drawnAt && state.view.players.length > 1) this.#refusal = "";
    const picture = this.replay?.picture ?? (this.#isVeiled ? state.public : state);
    const isPlaying = !state.view.outcome && !lost && !this.#isVeiled && state.seats.some((seat) => seat.holder === "you");
    this.controls.update(state);
    this.#drawPanels(state, picture, pending);
    this.#drawBoard(state, picture, isPlaying ? pending : [], isPlaying);
    showButtons(isPlaying ? this.controls.buttons() : [], (action) => this.act(action));
    this.drawnAt = state.at;
    if (state.can_rank && this.rank === undefined) this.refreshRank();
  }

  async refreshRank() {
    this.rank ??= null;
    this.rank = await ownRank(this.key, this.seat.state.setup).catch(() => this.rank);
    this.draw();
  }

  drawClock() {
    if (this.seat.state) write("clock", minutes(this.seat.elapsed));
  }

  #drawPanels(state, picture, pending) {
    const { view } = state;
    const status = this.replay ? `Move ${picture.at} of ${state.at}` : headline(state, view, pending.length > 0);
    write("status", this.seat.lost ? "No game" : status);
    write("title", state.title);
    write("setup", setupName(state.setup));
    document.title = `${status} · ${state.title}`;
    const { ways, inputs } = this.controls.moves;
    const button = ways.length === 1 && !ways[0].path.length && inputs.length === 1 && inputs[0].label;
    const forced = button ? `there is no other move, so press ${button}` : this.seat.previews.must_capture && "you must capture";
    const offer = state.rematch?.by && holder(state, state.rematch.by) !== "you" && `${capital(state.rematch.by)} wants a rematch.`;
    write("error", this.#refusal);
    write("news", (!this.replay && view.players.length > 1 && offer) || news(state, picture, !this.replay && !pending.length && forced));
    write("goal", (!view.outcome && view.layout.help) || "");
    write("instructions", this.controls.instructions);
    showFacts(state, picture);
    showInvitation(state);
    showResult(state, this.rank);
    $("result").hidden = !view.outcome || Boolean(this.replay);
    $("replay").hidden = !this.replay;
    $("unveil").hidden = !this.#isVeiled;
    write("unveil", `I am ${capital(view.seat ?? "")}: show my view`);
    this.drawClock();
  }

  #drawBoard(state, { view, log }, pending, isPlaying) {
    const { board, controls } = this;
    const { looks, highlights } = controls.foresee(pending, this.seat.previews.moves);
    const isFlipped = Boolean(view.layout.flipped?.includes(ownPlayer(state)));
    board.show(view, { isFlipped, isSwiped: controls.modes.isSwiped, focus: isPlaying ? controls.modes.focus : null, looks });
    if (view.players.length > 1 ? !pending.length : this.replay) highlights.push(...lastMoves(log, view.players.length));
    if (isPlaying && (view.players.length === 1 || !pending.length)) highlights.push(...controls.highlights());
    highlights.push(...(view.outcome?.positions ?? []).map((at) => ({ role: "decisive", at })));
    $("board").classList.toggle("lost", Boolean(ownPlayer(state)) && view.outcome?.winner !== ownPlayer(state));
    board.highlight(highlights);
    $("board").setAttribute("aria-activedescendant", `cell-${controls.cursor.join("-")}`);
    $("zoom").hidden = !board.canZoom;
    $("zoom").ariaPressed = board.isZoomed;
    const followed = state.at !== this.drawnAt && view.players.length > 1 && board.geometry.panels.length === 1 && log.at(-1)?.cells[0];
    if (followed || this.drawnAt === undefined) board.reveal(followed || controls.cursor, followed ? "nearest" : "center");
  }
}

/** The last move, and those that the same player made just before it. */
function lastMoves(log, playerCount) {
  const start = playerCount > 1 ? log.findLastIndex(({ player }) => player !== log.at(-1).player) + 1 : -1;
  return log.slice(start).flatMap(({ cells, target, edge }) => [
    ...(edge ? [] : cells.map((at) => ({ role: "changed", at }))),
    ...(target ? [{ role: "target", at: target, edge }] : []),
  ]);
}
