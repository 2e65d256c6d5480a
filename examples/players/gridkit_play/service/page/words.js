// What the page says about a state.

import { capital, ordinal, plural, sentence } from "./dom.js";

const LONGEST_FACT = 20; // In characters.

export const isSeated = ({ seats }) => seats.some((seat) => seat.holder === "you");
export const isInvitation = (state) => !isSeated(state) && state.key !== state.watch;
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
  const first = Object.keys(ranks ?? {})
    .filter((player) => ranks[player] === 1)
    .map(capital);
  if (!own && winner) return `${capital(winner)} wins`;
  if (!own) return first.length > 1 ? `${first.join(" and ")} share first place` : "Game over";
  if (winner === own) return "You win";
  const place = ranks?.[own];
  if (!place || state.seats.length < 3) return "You lost";
  const isShared = Object.values(ranks).filter((other) => other === place).length > 1;
  return `You came ${isShared ? "joint " : ""}${ordinal(place)}`;
}

/** Whether the game is waiting for this key, which it may be together with others. */
export const mayMove = (state) => state.view.waiting_for.some((player) => holder(state, player) === "you");

/** Whether the player to move has yet to make a move, and so may not know how. */
export const isNewcomer = (state) =>
  state.seats.length > 1 && mayMove(state) && !state.log.some(({ player }) => player === state.view.seat);

export function headline(state, isSending) {
  const { outcome, player, players } = state.view;
  if (outcome) return `${ending(state, outcome)}: ${outcome.reason}`;
  if (isSending && players.length > 1) return "Sending your move…";
  if (ownPlayer(state) && mayMove(state)) return "Your move";
  if (holder(state, player) === "computer") return `${capital(who(state, player))} is thinking…`;
  if (holder(state, player) === "free") return `Waiting for someone to play ${capital(player)}`;
  return ownPlayer(state) ? `Waiting for ${capital(player)}` : `${capital(player)} to move`;
}

/** In a game with secrets, a move finds something out, so the name of its cell is told with it. */
export function moveText(state, { player, move, hidden, found }) {
  const name = capital(who(state, player));
  if (hidden) return `${name} ${move === "sealed" ? "has chosen a move" : move}`;
  if (move.toLowerCase() === "pass") return `${name} passed`;
  return `${name} played ${move}${found ? `: ${found}` : ""}`;
}

/** Whether an entry of the status is a sentence to read, rather than a figure to glance at. */
export const isMessage = ([, value]) => String(value).length > LONGEST_FACT;

/** What happened while the player was waiting, what the game says, and what is `forced` now. */
export function news(state, picture, { forced, isLive }) {
  const { view } = picture;
  const messages = Object.entries(view.status)
    .filter(isMessage)
    .map(([label, value]) => `${label}: ${value}`);
  const told =
    view.players.length === 1
      ? [...messages, brokenRules(view)]
      : [...lastNews(state, picture), places(view.outcome), ...messages];
  const parts = [isLive && seating(state), ...told, forced];
  return parts.filter(Boolean).map(sentence).join(" ");
}

function seating(state) {
  const by = state.rematch?.by;
  if (by && state.seats.length > 1 && holder(state, by) !== "you") return `${capital(by)} wants a rematch`;
  if (!isInvitation(state)) return null;
  if (state.invite) return "you are invited to play";
  return state.view.outcome
    ? "this invitation is to a game that is over"
    : "every seat is taken, so you are watching";
}

function lastNews(state, { log, view }) {
  const [before, last] = [log.at(-2), log.at(-1)];
  if (!last) return [];
  if (last.found) return [before?.found && moveText(state, before), moveText(state, last)];
  if (view.outcome || last.player !== ownPlayer(state)) return [moveText(state, last)];
  return last.player === view.player && last.cells.length ? ["you move again"] : [];
}

function places(outcome) {
  const ranks = Object.entries(outcome?.ranks ?? {}).sort((a, b) => a[1] - b[1]);
  return (
    ranks.length > 2 && ranks.map(([player, place]) => `${ordinal(place)} ${capital(player)}`).join(", ")
  );
}

function brokenRules({ grid, palette, outcome }) {
  const count = outcome ? 0 : grid.flat().filter((number) => palette[number].look.alert).length;
  return count && `${plural(count, "cell")} with a red zigzag ${count === 1 ? "breaks" : "break"} a rule`;
}

/** Why this key cannot move now; `null` if it can. */
export function hindrance(state, isSending) {
  const { outcome, player, players } = state.view;
  if (!isSeated(state)) return state.invite ? "take a seat first" : "you are watching this game";
  if (outcome) return "the game is over";
  if (isSending && players.length > 1) return "wait: your last move is still on its way";
  if (mayMove(state)) return null;
  return holder(state, player) === "computer"
    ? "wait: the computer is thinking"
    : `wait: it is ${capital(player)}'s turn`;
}

export function notice(seat) {
  const waiting = seat.pending.length;
  if (seat.lost?.status === 404)
    return "This game is gone. The service drops a game after a day with no move.";
  if (seat.lost)
    return seat.lost.status === 422
      ? "This link is incomplete. Ask for it again."
      : sentence(seat.lost.message);
  if (!seat.trouble) return "";
  const kept = `${plural(waiting, "move")} ${waiting === 1 ? "is" : "are"} kept here, and will be sent when it is back.`;
  return `${sentence(seat.trouble)} ${waiting ? kept : "Trying again…"}`;
}

export const HOLDERS = {
  you: "you",
  computer: "computer",
  free: "free seat",
  present: "connected",
  away: "away",
};
