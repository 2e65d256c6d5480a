// One key's connection to a match: its latest state, and the entries that are on their way.
//
// An entry is a gesture with an id. It is stored before it is sent, and sent until the service has
// either played or refused it. The service plays an id once, so sending it again is always safe.

import { randomHex } from "./dom.js";
import { amend, forget, keep, recall, recallAll } from "./memory.js";
import { Failure, ask, backOff, listen } from "./net.js";
import { isSeated } from "./words.js";

const SLOW_MS = 2000;
const HIDDEN_POLL_MS = 3000;
const HINT_MS = 40000;
const SLOW = new Failure("the service is slow to answer");
const NO_LISTENERS = { onChange() {}, onAnswer() {}, onRefusal: null };

/** Sends the entries that are still stored for a game that is not open. */
export function sendLeftOvers(key) {
  if (!recallAll(`entry.${key}.`).length) return;
  const seat = new Seat(key, NO_LISTENERS);
  seat.close();
  seat.send();
}

export class Seat {
  /** The refusal that ended the connection for good, if there has been one. */
  lost = null;
  #troubles = {}; // The failure that is keeping each job from the service.
  #previews = null;
  #isSending = false;
  #isConfirmed = false;
  #isClosed = false;
  #stream = new AbortController();
  #wake = () => {};

  constructor(key, listeners) {
    Object.assign(this, { key }, listeners);
    this.#recallState();
  }

  start() {
    const { untold } = recall(`game.${this.key}`) ?? {};
    amend(`game.${this.key}`, { untold: null });
    if (untold) this.onRefusal(untold);
    this.#follow();
    this.send();
  }

  close() {
    this.#isClosed = true;
    Object.assign(this, NO_LISTENERS);
    this.#stream.abort();
  }

  /** A browser allows six connections to a host, so a hidden tab gives its stream up, and polls. */
  noticeVisibility() {
    document.hidden ? this.#stream.abort() : this.#wake();
  }

  /** Another tab has stored an entry or a state of this game. */
  noticeStorage() {
    this.#recallState();
    this.send();
    this.onChange();
  }

  get pending() {
    return recallAll(`entry.${this.key}.`).filter(({ id }) => !this.state?.entries.includes(id));
  }

  /** What each legal move would change, once the service has said. */
  get previews() {
    return this.#previews?.revision === this.state.revision ? this.#previews : { moves: [] };
  }

  /** What is keeping the page from the service; `null` if nothing is. */
  get trouble() {
    return (this.#troubles.send ?? this.#troubles.stream)?.message ?? null;
  }

  get elapsed() {
    const isRunning = !this.state.view.outcome && !this.lost;
    return this.state.elapsed + (isRunning ? Math.max(0, Date.now() - this.heardAt) / 1000 : 0);
  }

  enter(gesture) {
    const last = parseInt(recallAll(`entry.${this.key}.`).at(-1)?.id ?? 0);
    const id = `${Math.max(Date.now(), last + 1)}-${randomHex(4)}`;
    keep(`entry.${this.key}.${id}`, { id, ...gesture });
    this.send();
  }

  /** Sends an entry that is too weighty to play later, such as resigning. It is not kept. */
  async command(entry) {
    if (this.pending.length) throw new Failure("wait: your last move is still on its way");
    this.#take(await ask(`seats/${this.key}/moves`, { id: randomHex(8), ...entry }));
  }

  hint() {
    return ask(`seats/${this.key}/hint`, {}, HINT_MS);
  }

  /** Why a gesture is no move, in the rules' own words if the service can be asked. */
  async whyNot(gesture) {
    try {
      if (!this.trouble) await ask(`seats/${this.key}/check`, gesture);
    } catch (failure) {
      if (!failure.mayPass) return failure.message;
    }
    return "that is not a move now";
  }

  /** Sends the stored entries in order. It goes on after `close`, so leaving a game loses none. */
  async send() {
    if (this.#isSending) return;
    this.#isSending = true;
    for (let failures = 0, entry; !this.lost && (entry = recallAll(`entry.${this.key}.`)[0]);) {
      const { state, failure } = await this.#ask("send", `seats/${this.key}/moves`, entry);
      if (failure?.mayPass) {
        await backOff(failures++);
        continue;
      }
      failures = 0;
      if (state) this.#take(state);
      if (failure?.status === 404) this.lost = failure;
      else forget(`entry.${this.key}.${entry.id}`);
      this.onChange();
      if (failure && !this.lost) this.#tell(`your move was not played: ${failure.message}`);
    }
    this.#isSending = false;
    if (this.#troubles.send) this.#report("send", null); // Another tab has sent the entry.
  }

  /** If the game is not open, the player is told when it next is. */
  #tell(why) {
    if (this.onRefusal) this.onRefusal(why);
    else amend(`game.${this.key}`, { untold: why });
  }

  #recallState() {
    const { state, heardAt } = recall(`state.${this.key}`) ?? {};
    if (!state || state.revision <= this.state?.revision) return;
    [this.state, this.heardAt] = [state, heardAt];
    // An older page stored states without these keys.
    state.traits ??= {};
    for (const { view } of [state, state.public ?? state]) view.waiting_for ??= [view.player];
  }

  #take(state) {
    // Any answer shows that the service is there, whichever job last missed it.
    for (const [job, failure] of Object.entries(this.#troubles))
      if (!failure?.status) this.#troubles[job] = null;
    this.onAnswer();
    if (!this.#isConfirmed || state.revision >= this.state.revision) {
      [this.state, this.heardAt, this.#isConfirmed] = [state, Date.now(), true];
      this.#store(state);
      if (isSeated(state) && state.view.moves.length && !state.view.layout.keypad) this.#fetchPreviews(state);
    }
    this.onChange();
  }

  #store(state) {
    keep(`state.${this.key}`, { state, heardAt: this.heardAt });
    const { key, watch, invite, title, setup, opponent, at, view } = state;
    const standing = {
      isSeated: isSeated(state),
      isGone: false,
      isOver: Boolean(view.outcome),
      canRank: state.can_rank,
    };
    amend(`game.${key}`, {
      key,
      watch,
      title,
      setup,
      opponent,
      at,
      side: view.seat,
      ...standing,
      ...(invite && { invite }),
    });
  }

  async #fetchPreviews({ at, revision }) {
    if (this.#previews?.revision === revision || this.#isClosed) return;
    const asked = (this.#previews = { revision, moves: [] });
    const previews = await ask(`seats/${this.key}/previews`).catch(() => null);
    if (previews?.at === at) Object.assign(asked, previews);
    else if (this.#previews === asked) this.#previews = null; // The next state asks again.
    this.onChange();
  }

  async #follow() {
    for (let failures = 0; !this.#isClosed && !this.lost;) {
      const { signal } = (this.#stream = new AbortController());
      const onEvent = (state) => {
        failures = 0;
        this.#take(state);
      };
      const { state, failure } = await this.#ask("stream", `seats/${this.key}`);
      if (state) this.#take(state);
      if (state && !document.hidden) await listen(`seats/${this.key}/events`, onEvent, signal);
      if (failure && !failure.mayPass) {
        this.lost = failure;
        this.onChange();
        break;
      }
      if (document.hidden) await this.#doze();
      else if (!signal.aborted) await backOff(failures++);
    }
    if (this.lost?.status === 404) amend(`game.${this.key}`, { isGone: true });
  }

  /** Waits until the tab is shown again, or until it is time to ask what the others have done. */
  #doze() {
    return new Promise((resolve) => {
      this.#wake = resolve;
      const isAlone = this.state?.opponent === "here" && isSeated(this.state);
      if (!isAlone || this.trouble) setTimeout(resolve, HIDDEN_POLL_MS);
    });
  }

  /** Gives the `state` or the `failure` of a job's request, and reports any trouble that it meets. */
  async #ask(job, path, body) {
    const slow = setTimeout(() => this.#troubles[job] || this.#report(job, SLOW), SLOW_MS);
    try {
      const state = await ask(path, body);
      this.#troubles[job] = null;
      return { state };
    } catch (failure) {
      this.#report(job, failure.mayPass ? failure : null);
      return { failure };
    } finally {
      clearTimeout(slow);
    }
  }

  #report(job, failure) {
    this.#troubles[job] = failure;
    this.onChange();
  }
}
