// What the page says about a state.

import { capital, ordinal, plural, sentence } from "./dom.js";

export const holder = (state, player) => state.seats.find((seat) => seat.player === player)?.holder;

/** The one player that this key plays; `null` for a spectator or a shared device. */
export function ownPlayer({ seats }) {
  const own = seats.filter((seat) => seat.holder === "you");
  return own.length === 1 ? own[0].player : null;
}

function who(state, player) {
  if (player === ownPlayer(state)) return "you";
  return holder(state, player) === "computer" && state.seats.length === 2 ? "the computer" : capital(player);
}

function ending(state, { winner, is_draw: isDraw, ranks }) {
  const own = ownPlayer(state);
  if (isDraw) return "Draw";
  if (!own) return winner ? `${capital(winner)} wins` : "Game over";
  if (winner === own) return "You win";
  const place = ranks?.[own];
  if (!place || state.seats.length < 3) return "You lost";
  const isShared = Object.values(ranks).filter((other) => other === place).length > 1;
  return `You came ${isShared ? "joint " : ""}${ordinal(place)}`;
}

export function headline(state, view, isSending) {
  const { outcome, player } = view;
  if (outcome) return `${ending(state, outcome)}: ${outcome.reason}`;
  if (isSending && view.players.length > 1) return "Sending your move…";
  if (player === ownPlayer(state)) return "Your move";
  if (holder(state, player) === "computer") return `${capital(who(state, player))} is thinking…`;
  if (holder(state, player) === "free") return `Waiting for someone to play ${capital(player)}`;
  return ownPlayer(state) ? `Waiting for ${capital(player)}` : `${capital(player)} to move`;
}

export function moveText(state, { player, move, hidden }) {
  const name = capital(who(state, player));
  if (hidden) return `${name} ${move === "sealed" ? "has chosen a move" : move}`;
  return move.toLowerCase() === "pass" ? `${name} passed` : `${name} played ${move}`;
}

/** What happened while the player was waiting, and what the rules now force them to do. */
export function news(state, { log, view }, forced) {
  if (view.players.length === 1 || !log.length) return "";
  const last = log.at(-1);
  if (view.outcome) return sentence(moveText(state, last));
  const isAgain = last.player === view.player && holder(state, last.player) === "you" && last.cells.length;
  const told = last.player !== ownPlayer(state) ? moveText(state, last) : isAgain ? "you move again" : "";
  return [told, forced].filter(Boolean).map(sentence).join(" ");
}

/** Why this key cannot move now; `null` if it can. */
export function hindrance(state, isSending) {
  const { outcome, player, players } = state.view;
  if (!state.seats.some((seat) => seat.holder === "you")) return "you are watching this game";
  if (outcome) return "the game is over";
  if (isSending && players.length > 1) return "wait: your last move is still on its way";
  if (holder(state, player) === "computer") return "wait: the computer is thinking";
  return holder(state, player) === "you" ? null : `wait: it is ${capital(player)}'s turn`;
}

export function notice(seat) {
  const waiting = seat.pending.length;
  if (seat.lost?.status === 404) return "This game is gone. The service drops a game after a day with no move.";
  if (seat.lost) return seat.lost.status === 422 ? "This link is incomplete. Ask for it again." : sentence(seat.lost.message);
  if (!seat.trouble) return "";
  const kept = `${plural(waiting, "move")} ${waiting === 1 ? "is" : "are"} kept here, and will be sent when it is back.`;
  return `${sentence(seat.trouble)} ${waiting ? kept : "Trying again…"}`;
}

export const HOLDERS = { you: "you", computer: "computer", free: "free seat", present: "connected", away: "away" };
