// The parts of the screen around the board.

import { $, capital, element, ordinal, same, sentence, write } from "./dom.js";
import { HOLDERS, holder, isMessage, isSeated, mayMove, moveText } from "./words.js";

/** Replaces a list's items only when their data has changed. */
function fill(id, data, make) {
  if (!same($(id).data, data)) $(id).replaceChildren(...data.map(make));
  $(id).data = data;
}

export function showFacts(state, { view, log }, moveCount) {
  const facts = Object.entries({
    ...(view.score !== null && { score: view.score }),
    ...(view.players.length === 1 && { moves: moveCount }),
    ...view.status,
    ...(state.assisted && { "": "Assisted" }),
  }).filter((entry) => !isMessage(entry));
  const fact = (label, value) => [label && `${label} `, element("b", {}, String(value))];
  // A fact whose label starts with a player's name goes beside that player.
  const seated = state.seats.length > 1 ? state.seats : [];
  const owner = ([label]) =>
    seated.find(({ player }) => label.split(/[ ']/)[0].toLowerCase() === player.toLowerCase());
  fill(
    "facts",
    facts.filter((entry) => !owner(entry)),
    ([label, value]) => element("li", {}, ...fact(capital(label), value)),
  );
  const seats = seated.map((seat) => ({
    ...seat,
    isToMove: view.waiting_for.includes(seat.player),
    place: view.outcome?.ranks?.[seat.player],
    own: facts.filter((entry) => owner(entry) === seat),
  }));
  fill("seats", seats, ({ player, holder, isToMove, place, own }) => {
    const role = state.opponent === "here" && holder === "you" ? "" : ` ${HOLDERS[holder]}`;
    const counts = own.flatMap(([label, value]) => [
      " · ",
      ...fact(label.split(" ").slice(1).join(" "), value),
    ]);
    return element(
      "li",
      { className: `${holder} ${isToMove ? "to-move" : ""}` },
      place ? `${ordinal(place)} ` : "",
      element("b", {}, capital(player)),
      role,
      ...counts,
    );
  });
  const lines = view.players.length > 1 ? log.slice(-8).map((line) => sentence(moveText(state, line))) : [];
  fill("log", lines.toReversed(), (line) => element("li", {}, line));
}

/** The buttons stay the same elements while their labels do, so focus and a finger stay on them. */
export function showButtons(buttons, act) {
  const kinds = buttons.map(({ label, name, kind }) => ({ label, name, kind }));
  fill("buttons", kinds, ({ label, name = null, kind = "word" }) =>
    element("button", { className: kind, ariaLabel: name }, label),
  );
  const symbols = buttons.filter(({ kind }) => kind === "symbol").length;
  $("buttons").className = symbols
    ? "keypad"
    : buttons.some(({ kind }) => kind?.startsWith("arrow"))
      ? "arrows"
      : "";
  $("buttons").style.setProperty("--keys", symbols > 10 ? Math.ceil(symbols / 2) : symbols);
  $("buttons").style.setProperty("--half", Math.ceil(symbols / 2));
  $("buttons").style.setProperty("--pad", Math.ceil(Math.sqrt(symbols)));
  buttons.forEach(({ action, isPressed = null, isIdle, isMarked }, i) => {
    const button = Object.assign($("buttons").children[i], {
      ariaPressed: isPressed,
      onclick: () => act(action),
    });
    button.classList.toggle("idle", Boolean(isIdle));
    button.classList.toggle("marked", Boolean(isMarked));
  });
}

export const link = (key) => `${location.origin}${location.pathname}#${key}`;

export function showInvitation(state, isLost) {
  const free = state.seats.find((seat) => seat.holder === "free");
  $("invite").hidden = isLost || !state.invite || !isSeated(state);
  $("join").hidden = isLost || !state.invite || isSeated(state);
  if (!state.invite) return;
  $("invite-link").value = link(state.invite);
  write("join", `Play as ${capital(free.player)}`);
}

/** The buttons for what is no move; while a hint is open, those that step through it. */
export function showExtras(state, isPlaying, hint) {
  $("extras").hidden = !isPlaying || Boolean(hint);
  $("hint").classList.toggle("idle", !mayMove(state));
  $("restart").hidden = !state.allows_undo;
  $("restart").classList.toggle("idle", !state.at);
  $("leave").hidden = !state.can_leave;
  $("hinting").hidden = !hint;
  if (!hint) return;
  $("hint-back").hidden = $("hint-next").hidden = hint.steps.length === 1;
  $("hint-back").disabled = hint.number === 0;
  $("hint-next").disabled = hint.isLast;
}

function rematchLabel(state) {
  const { rematch, seats } = state;
  if (!isSeated(state)) return "Watch the rematch";
  if (!rematch) return seats.length === 1 ? "Play again" : "Rematch";
  if (rematch.by && holder(state, rematch.by) !== "you") return "Accept the rematch";
  return seats.length === 1 ? "Go to the next game" : "Go to the rematch";
}

export function showResult(state, rank) {
  $("claim").hidden = !state.can_rank || Boolean(rank);
  $("ranked").hidden = !rank;
  write("ranked", `Ranked ${rank}${state.assisted ? " with hints" : ""}: see the leaderboard`);
  $("again").hidden = !isSeated(state) && !state.rematch;
  $("again").classList.toggle("main", $("claim").hidden);
  write("again", rematchLabel(state));
}

export function setUpCopyButtons() {
  for (const button of document.querySelectorAll("button.copy")) {
    button.onclick = async () => {
      button.previousElementSibling.select();
      // The clipboard API exists only on https and localhost.
      await (navigator.clipboard?.writeText(button.previousElementSibling.value) ?? Promise.reject()).catch(
        () => document.execCommand("copy"),
      );
      button.textContent = "Copied";
      setTimeout(() => (button.textContent = "Copy"), 1500);
    };
  }
}
