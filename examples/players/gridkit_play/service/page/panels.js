// The parts of the screen around the board.

import { $, capital, element, same, sentence, write } from "./dom.js";
import { HOLDERS, holder, moveText } from "./words.js";

/** Replaces a list's items only when their data has changed. */
function fill(id, data, make) {
  if (!same($(id).data, data)) $(id).replaceChildren(...data.map(make));
  $(id).data = data;
}

export function showFacts(state, { view, log }) {
  const facts = Object.entries({ ...(view.score === null ? {} : { Score: view.score }), ...view.status });
  const fact = (label, value) => [label && `${label} `, element("b", {}, String(value))];
  // A fact whose label starts with a player's name goes beside that player.
  const seated = state.seats.length > 1 ? state.seats : [];
  const owner = ([label]) => seated.find(({ player }) => label.split(/[ ']/)[0].toLowerCase() === player.toLowerCase());
  fill("facts", facts.filter((entry) => !owner(entry)), ([label, value]) => element("li", {}, ...fact(capital(label), value)));
  const seats = seated.map((seat) => ({ ...seat, isToMove: seat.player === view.player, own: facts.filter((entry) => owner(entry) === seat) }));
  fill("seats", seats, ({ player, holder, isToMove, own }) => {
    const role = state.opponent === "here" && holder === "you" ? "" : ` ${HOLDERS[holder]}`;
    const counts = own.flatMap(([label, value]) => [" · ", ...fact(label.split(" ").slice(1).join(" "), value)]);
    return element("li", { className: `${holder} ${isToMove ? "to-move" : ""}` }, element("b", {}, capital(player)), role, ...counts);
  });
  const lines = view.players.length > 1 ? log.slice(-8).map((line) => sentence(moveText(state, line))) : [];
  fill("log", lines.toReversed(), (line) => element("li", {}, line));
}

/** The buttons stay the same elements while their labels do, so focus and a finger stay on them. */
export function showButtons(buttons, act) {
  const kinds = buttons.map(({ label, name, kind }) => ({ label, name, kind }));
  fill("buttons", kinds, ({ label, name = null, kind = "word" }) => element("button", { className: kind, ariaLabel: name }, label));
  const symbols = buttons.filter(({ kind }) => kind === "symbol").length;
  $("buttons").className = symbols ? "keypad" : buttons.some(({ kind }) => kind?.startsWith("arrow")) ? "arrows" : "";
  $("buttons").style.setProperty("--keys", symbols > 10 ? Math.ceil(symbols / 2) : symbols);
  $("buttons").style.setProperty("--half", Math.ceil(symbols / 2));
  $("buttons").style.setProperty("--pad", Math.ceil(Math.sqrt(symbols)));
  buttons.forEach(({ action, isPressed = null, isIdle, isMarked }, i) => {
    const button = Object.assign($("buttons").children[i], { ariaPressed: isPressed, onclick: () => act(action) });
    button.classList.toggle("idle", Boolean(isIdle));
    button.classList.toggle("marked", Boolean(isMarked));
  });
}

export const link = (key) => `${location.origin}${location.pathname}#${key}`;

export function showInvitation(state) {
  const isSeated = state.seats.some((seat) => seat.holder === "you");
  const free = state.seats.find((seat) => seat.holder === "free");
  $("invite").hidden = !(state.invite && isSeated);
  $("join").hidden = !(state.invite && !isSeated);
  if (!state.invite) return;
  $("invite-link").value = link(state.invite);
  write("join", `Play as ${capital(free.player)}`);
}

export function showResult(state, rank) {
  const { rematch, can_rank: canRank, seats } = state;
  const isSeated = seats.some((seat) => seat.holder === "you");
  const isOffered = rematch?.by && holder(state, rematch.by) !== "you";
  $("claim").hidden = !canRank || Boolean(rank);
  $("ranked").hidden = !rank;
  write("ranked", `Ranked ${rank}: see the leaderboard`);
  $("again").hidden = !isSeated && !rematch;
  $("again").classList.toggle("main", $("claim").hidden);
  const own = seats.length === 1 ? "Play again" : isOffered ? "Accept the rematch" : "Rematch";
  write("again", isSeated ? own : "Watch the rematch");
}

export function setUpCopyButtons() {
  for (const button of document.querySelectorAll("button.copy")) {
    button.onclick = async () => {
      button.previousElementSibling.select();
      // The clipboard API exists only on https and localhost.
      await (navigator.clipboard?.writeText(button.previousElementSibling.value) ?? Promise.reject()).catch(() => document.execCommand("copy"));
      button.textContent = "Copied";
      setTimeout(() => (button.textContent = "Copy"), 1500);
    };
  }
}
