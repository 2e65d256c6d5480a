// Finding the key to open: from the address, a deal, an invitation or a rematch.
//
// A tab keeps its seat's key in its history entry, and never shows that key in its address.

import { randomHex } from "./dom.js";
import { adoptOldGame, amend, forget, forgetGame, games, keep, recall, tidy } from "./memory.js";
import { ask, insist } from "./net.js";
import { isSeated } from "./words.js";

const DEAL_MS = 40000;
const CHOICES = ["game", "preset", "difficulty", "variant", "opponent", "side"];

export class Lobby {
  /** `onOpen(key, remark)` shows a game. */
  constructor(onOpen) {
    this.onOpen = onOpen;
  }

  open(key, { isNew = true, remark = "" } = {}) {
    history[isNew ? "pushState" : "replaceState"]({ key }, "");
    amend(`game.${key}`, { key, opened: Date.now() });
    this.onOpen(key, remark);
    tidy();
  }

  /** Opens the game that the address names, from this browser's own seat if it has one. */
  openAddress() {
    if (history.state?.key) return this.open(history.state.key, { isNew: false });
    const named = encodeURIComponent(location.hash.slice(1));
    const own = games().find(
      (game) => game.isSeated && !game.isGone && [game.watch, game.invite].includes(named),
    );
    const usual = () => games().find((game) => !game.isGone)?.key ?? (games().length ? null : adoptOldGame());
    const key = own?.key ?? recall(`joined.${named}`)?.key ?? (named || usual());
    const remark =
      own?.invite === named ? "You have a seat in this game already. That link is for a friend." : "";
    if (key) this.open(key, { isNew: false, remark });
  }

  /** The choices in an address like `?game=go&preset=small`. They leave it, so a reload deals no more. */
  takeWantedGame() {
    const query = new URLSearchParams(location.search);
    if (!query.has("game")) return null;
    history.replaceState(null, "", location.pathname);
    return {
      opponent: "computer",
      ...Object.fromEntries([...query].filter(([name]) => CHOICES.includes(name))),
    };
  }

  async deal(choice) {
    const { key } = await ask("matches", choice, DEAL_MS);
    keep("deal", choice);
    this.open(key);
  }

  /** The token is stored first, so that a seat whose reply was lost can be asked for again. */
  async join(invite, onTrouble) {
    const token = recall(`joined.${invite}`)?.token ?? randomHex(16);
    keep(`joined.${invite}`, { token });
    const { key } = await insist(`seats/${invite}/join`, (failure) => failure && onTrouble(failure), {
      token,
    });
    keep(`joined.${invite}`, { token, key });
    this.open(key, { isNew: false });
    forgetGame(invite);
  }

  async leave(key) {
    const { key: invite } = await ask(`seats/${key}/leave`, {});
    this.open(invite, { isNew: false, remark: "The seat is free again." });
    forget(`joined.${invite}`);
    forgetGame(key);
  }

  /** A player always asks, as only the service knows whether an earlier rematch is still in play. */
  async rematch(state) {
    const { key } = isSeated(state) ? await ask(`seats/${state.key}/rematch`, {}, DEAL_MS) : state.rematch;
    this.open(key);
  }
}
