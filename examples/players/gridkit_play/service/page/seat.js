// One key's connection to a match: its latest state, and the entries that are on their way.
//
// An entry is a gesture with an id. It is stored before it is sent, and sent until the service has
// either played or refused it. The service plays an id once, so sending it again is always safe.

import { randomHex } from "./dom.js";
import { amend, forget, keep, recall, recallAll } from "./memory.js";
import { ask, backOff, listen } from "./net.js";

const SLOW_MS = 1500;

/** Sends the entries that are still stored for a game that is not open. */
export function sendLeftOvers(key) {
  if (!recallAll(`entry.${key}.`).length) return;
  const seat = new Seat(key, {});
  seat.close();
  seat.send();
}

export class Seat {
  /** What is keeping the page from the service, by the job that met it. */
  troubles = {};
  /** The refusal that ended the connection for good, if there has been one. */
  lost = null;
  #previews = null;
  #isSending = false;
  #isConfirmed = false;
  #isClosed = false;
  #stream = new AbortController();
  #wake = () => {};

  constructor(key, { onChange, onRefusal }) {
    Object.assign(this, { key, onChange, onRefusal });
    const stored = recall(`state.${key}`);
    [this.state, this.heardAt] = [stored?.state, stored?.heardAt];
  }

  start() {
    this.#follow();
    this.send();
  }

  close() {
    this.#isClosed = true;
    this.onChange = this.onRefusal = () => {};
    this.#stream.abort();
  }

  /** A browser allows six connections to a host, so a tab that is out of sight gives its one up. */
  notice() {
    document.hidden ? this.#stream.abort() : this.#wake();
  }

  get pending() {
    return recallAll(`entry.${this.key}.`).filter(({ id }) => !this.state?.entries.includes(id));
  }

  /** What each legal move would change, once the service has said. */
  get previews() {
    return this.#previews?.revision === this.state.revision ? this.#previews : { moves: [] };
  }

  get trouble() {
    return this.troubles.send ?? this.troubles.stream ?? null;
  }

  get elapsed() {
    return this.state.elapsed + (this.state.view.outcome || this.lost ? 0 : Math.max(0, Date.now() - this.heardAt) / 1000);
  }

  /** Against others, an entry counts only in the position that the player was looking at. */
  get #condition() {
    return this.state.view.players.length > 1 ? { at: this.state.at } : {};
  }

  enter(gesture) {
    const last = parseInt(recallAll(`entry.${this.key}.`).at(-1)?.id ?? 0);
    const id = `${Math.max(Date.now(), last + 1)}-${randomHex(4)}`;
    keep(`entry.${this.key}.${id}`, { id, ...this.#condition, ...gesture });
    this.send();
    this.onChange();
  }

  /** Asks the rules why a gesture is no move. */
  async explain(gesture) {
    try {
      this.take(await ask(`seats/${this.key}/moves`, { id: randomHex(8), ...this.#condition, ...gesture }));
    } catch (failure) {
      this.onRefusal(failure.mayPass ? "that is not a move now" : failure.message);
    }
  }

  /** Sends the stored entries in order. It goes on after `close`, so leaving a game loses none. */
  async send() {
    if (this.#isSending) return;
    this.#isSending = true;
    for (let failures = 0, entry; !this.lost && (entry = recallAll(`entry.${this.key}.`)[0]); ) {
      const slow = setTimeout(() => this.#report("send", "the service is slow to answer"), failures ? 1e6 : SLOW_MS);
      try {
        this.take(await ask(`seats/${this.key}/moves`, entry).finally(() => clearTimeout(slow)));
      } catch (failure) {
        if (failure.mayPass) {
          this.#report("send", failure.message);
          await backOff(failures++);
          continue;
        }
        if (failure.status === 404) this.lost = failure;
        else if (!this.state?.view.outcome) this.onRefusal(failure.message);
      }
      failures = 0;
      if (!this.lost) forget(`entry.${this.key}.${entry.id}`);
      this.onChange();
    }
    this.#isSending = false;
    this.#report("send", null);
  }

  take(state) {
    if (this.#isConfirmed && state.revision < this.state.revision) return;
    [this.state, this.heardAt, this.#isConfirmed] = [state, Date.now(), true];
    keep(`state.${this.key}`, { state, heardAt: this.heardAt });
    const { key, watch, title, setup, opponent, at, view } = state;
    const isSeated = state.seats.some(({ holder }) => holder === "you");
    const standing = { isSeated, isGone: false, isOver: Boolean(view.outcome), canRank: state.can_rank };
    amend(`game.${key}`, { key, watch, title, setup, opponent, at, side: view.seat, ...standing });
    if (isSeated && view.moves.length && !view.layout.keypad) this.#fetchPreviews(state);
    this.onChange();
  }

  async #fetchPreviews({ at, revision }) {
    if (this.#previews?.revision === revision || this.#isClosed) return;
    const asked = (this.#previews = { revision, moves: [] });
    const previews = await ask(`seats/${this.key}/previews`).catch(() => null); // They are only a nicety.
    if (previews?.at === at) Object.assign(asked, previews);
    this.onChange();
  }

  async #follow() {
    for (let failures = 0; !this.#isClosed && !this.lost; ) {
      const { signal } = (this.#stream = new AbortController());
      const slow = setTimeout(() => this.#report("stream", "the service is slow to answer"), failures ? 1e6 : SLOW_MS);
      try {
        this.take(await ask(`seats/${this.key}`).finally(() => clearTimeout(slow)));
        this.#report("stream", null);
        if (document.hidden) this.#stream.abort();
        else await listen(`seats/${this.key}/events`, (state) => ((failures = 0), this.take(state)), signal);
      } catch (failure) {
        if (!failure.mayPass) this.lost = failure;
        this.#report("stream", failure.message);
      }
      if (document.hidden) await new Promise((resolve) => (this.#wake = resolve));
      else if (!signal.aborted) await backOff(failures++);
    }
    if (this.lost?.status === 404) amend(`game.${this.key}`, { isGone: true });
  }

  #report(job, trouble) {
    this.troubles[job] = trouble;
    this.onChange();
  }
}
