// What the browser keeps. Each thing has an item of its own, so tabs never overwrite each other.
//
//   gridkit.game.KEY       a line of the list of games, and that game's selection and modes
//   gridkit.state.KEY      its last state, to show while the service is away
//   gridkit.entry.KEY.ID   a move that the service has not yet confirmed
//   gridkit.ranked.KEY     a game that is on a leaderboard
//   gridkit.joined.KEY     the seat that an invitation was exchanged for

const PREFIX = "gridkit.";
const KEPT_STATES = 12;
const KEPT_FINISHED = 20;
const unstored = new Map(); // When storage is full or forbidden, things last as long as the tab.

export function recall(name) {
  try {
    return unstored.get(name) ?? JSON.parse(localStorage.getItem(PREFIX + name));
  } catch {
    return null;
  }
}

export function keep(name, value) {
  try {
    localStorage.setItem(PREFIX + name, JSON.stringify(value));
    unstored.delete(name);
  } catch {
    unstored.set(name, value);
  }
}

export function forget(name) {
  unstored.delete(name);
  try {
    localStorage.removeItem(PREFIX + name);
  } catch {}
}

/** The values whose names start with `start`, in the order of their names. */
export function recallAll(start) {
  const names = new Set(unstored.keys());
  try {
    for (const name of Object.keys(localStorage))
      if (name.startsWith(PREFIX)) names.add(name.slice(PREFIX.length));
  } catch {}
  return [...names]
    .filter((name) => name.startsWith(start))
    .sort()
    .map(recall)
    .filter(Boolean);
}

export const amend = (name, changes) => keep(name, { ...recall(name), ...changes });

/** A game's selection and modes. The tab has a copy of its own, which another tab cannot change. */
export function keepModes(key, modes) {
  amend(`game.${key}`, { modes });
  try {
    sessionStorage.setItem(PREFIX + key, JSON.stringify(modes));
  } catch {}
}

export function recallModes(key) {
  try {
    return JSON.parse(sessionStorage[PREFIX + key]);
  } catch {
    return recall(`game.${key}`)?.modes;
  }
}

/** This browser's games, the one last opened first. */
export const games = () =>
  recallAll("game.")
    .filter((game) => game.title)
    .sort((a, b) => b.opened - a.opened);

export function forgetGame(key) {
  for (const { id } of recallAll(`entry.${key}.`)) forget(`entry.${key}.${id}`);
  forget(`state.${key}`);
  forget(`game.${key}`);
}

/** Makes room. A game in progress, or a win that has yet to be ranked, is never forgotten. */
export function tidy() {
  const all = games();
  for (const { key } of all.slice(KEPT_STATES))
    if (!recallAll(`entry.${key}.`).length) forget(`state.${key}`);
  const isDone = (game) => game.isGone || (game.isOver && !(game.canRank && !recall(`ranked.${game.key}`)));
  for (const { key } of all.filter(isDone).slice(KEPT_FINISHED)) forgetGame(key);
}

/** Release 1.0 kept one game and the player's name in the item "gridkit". Returns the game's key. */
export function adoptOldGame() {
  try {
    const { id, name } = JSON.parse(localStorage.getItem("gridkit"));
    if (name && !recall("name")) keep("name", name);
    return id;
  } catch {
    return null;
  }
}
