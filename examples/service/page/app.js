// The page: it talks to the service, and hands each diff's cells to the board.

import { ARROWS, Board, element } from "./board.js";
import { SudokuBoard } from "./sudoku.js";

const $ = (id) => document.getElementById(id);
const capital = (text) => text[0].toUpperCase() + text.slice(1);
const minutes = (seconds) => `${Math.floor(seconds / 60)}:${String(Math.floor(seconds % 60)).padStart(2, "0")}`;

let catalogue, game, board, heardAt;
let session = {}; // The game's id, what was asked for, and its rank. It outlives a reload.
let queue = Promise.resolve();

async function ask(path, body) {
  const post = { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) };
  for (let tries = 1; ; tries++) {
    // Every request is safe to send again: the service plays nothing twice.
    const reply = await fetch(`api/${path}`, body && post).catch(() => null);
    if (reply?.ok) return reply.json();
    if (tries === 3 || (reply && reply.status !== 429)) {
      const why = await reply?.json().then((refusal) => refusal.detail, () => "the service failed");
      throw Object.assign(new Error(why ?? "the service cannot be reached"), { status: reply?.status });
    }
    await new Promise((resolve) => setTimeout(resolve, 700));
  }
}

/** Input is taken strictly in turn, so a quick second tap is read against the first one's result. */
function act(action) {
  queue = queue.then(async () => {
    document.body.ariaBusy = "true";
    $("error").textContent = "";
    try {
      await action();
    } catch (error) {
      $("error").textContent = capital(error.message);
    }
    if (game) showStatus();
    document.body.ariaBusy = "false";
  });
}

function remember(changes) {
  Object.assign(session, changes);
  try {
    localStorage.gridkit = JSON.stringify(session);
  } catch {} // Without storage, the game just does not outlive a reload.
}

function showGame(view) {
  [game, heardAt] = [view, performance.now()];
  $("play").style.setProperty("--rows", game.rows);
  $("play").style.setProperty("--cols", game.cols);
  board = new (game.box ? SudokuBoard : Board)($("board"), $("buttons"), game, play);
  $("help").textContent = board.help;
  $("board").focus({ preventScroll: true });
}

async function play(move) {
  try {
    const { diffs, ...status } = await ask(`games/${game.id}/moves`, { at: game.at, moves: [move] });
    for (const change of diffs.flatMap((diff) => diff.changes)) {
      game.cells[board.index(change.position)] = change;
      board.paint(change);
    }
    Object.assign(game, status);
    heardAt = performance.now();
  } catch (error) {
    if (error.status !== 409) throw error;
    showGame(await ask(`games/${game.id}`)); // Another tab has moved.
  }
}

function statusText() {
  const { outcome, players, player, person } = game;
  if (!outcome) return players.length === 1 ? "Your move" : `${capital(player)} to move${person ? " (you)" : ""}`;
  if (outcome.is_draw) return `Draw: ${outcome.reason}`;
  if (!outcome.winner) return `Game over: ${outcome.reason}`;
  const isYou = players.length === 1 || outcome.winner === person;
  return `${isYou ? "You win" : `${capital(outcome.winner)} wins`}: ${outcome.reason}`;
}

function showStatus() {
  $("status").textContent = statusText() + (session.rank ? `. Ranked ${session.rank}.` : "");
  $("claim").hidden = !game.can_rank || Boolean(session.rank);
  board.refresh(act);
  showClock();
}

function showClock() {
  if (!game) return;
  const elapsed = game.elapsed + (game.outcome ? 0 : (performance.now() - heardAt) / 1000);
  $("clock").textContent = (game.score === null ? "" : `${game.score} points · `) + minutes(elapsed);
}

async function showScores() {
  const { computer, ...table } = session.deal;
  const title = catalogue.find(({ name }) => name === table.game).title;
  $("table").textContent = [title, table.preset, table.difficulty].filter(Boolean).join(" · ");
  const line = ({ rank, name, score, elapsed }) =>
    element("li", {}, element("span", {}, rank), element("bdi", {}, name), element("b", {}, score ?? minutes(elapsed)));
  $("scores").replaceChildren(...(await ask(`scores?${new URLSearchParams(table)}`)).map(line));
}

/** Fills the menus, keeping to `wanted` as far as the game allows. */
function showChoices(wanted) {
  const fill = (id, names, chosen, label = capital) => {
    $(id).replaceChildren(...names.map((name) => new Option(label(name), name, false, name === chosen)));
    $(id).hidden = !names.length;
  };
  const info = catalogue.find(({ name }) => name === wanted.game) ?? catalogue.find(({ name }) => name === "sudoku");
  const preset = info.presets.find((p) => p.name === wanted.preset) ?? info.presets.find((p) => p.is_default) ?? info.presets[0];
  fill("game", catalogue.map(({ name }) => name), info.name, (n) => catalogue.find(({ name }) => name === n).title);
  fill("preset", info.presets.map(({ name }) => name).filter(Boolean), preset.name);
  fill("difficulty", preset.difficulties, wanted.difficulty);
  $("opponent").hidden = info.players.length === 1;
  $("opponent").value = wanted.computer === false ? "person" : "computer";
}

function choices() {
  const [preset, difficulty] = [$("preset").value, $("difficulty").value];
  const computer = $("opponent").value === "computer";
  return { game: $("game").value, computer, ...(preset && { preset }), ...(difficulty && { difficulty }) };
}

async function newGame() {
  const deal = choices();
  $("status").textContent = "Dealing…";
  showGame(await ask("games", deal));
  remember({ id: game.id, deal, rank: null });
  await showScores();
}

$("game").onchange = () => showChoices({ ...choices(), preset: null });
$("preset").onchange = () => showChoices(choices());
$("new").onsubmit = (event) => (event.preventDefault(), act(newGame));
$("claim").onsubmit = (event) => {
  event.preventDefault();
  act(async () => {
    const { name, rank } = await ask(`games/${game.id}/score`, { name: $("name").value });
    remember({ name, rank });
    await showScores();
  });
};

$("board").onclick = $("board").oncontextmenu = (event) => {
  event.preventDefault();
  const [clicked, index] = [board, board.cells.indexOf(event.target.closest(".cell"))];
  $("board").classList.remove("keyboard");
  if (index >= 0) act(() => clicked === board && board.click(index, event.type === "contextmenu"));
};
$("play").onkeydown = (event) => {
  const key = event.key.toLowerCase().replace("arrow", "").replace("backspace", "delete");
  const isForButton = event.target.tagName === "BUTTON" && [" ", "enter"].includes(key);
  const isOurs = key.length === 1 || key in ARROWS || ["enter", "delete", "escape"].includes(key);
  if (!isOurs || isForButton || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  $("board").classList.add("keyboard");
  act(() => board.press(key));
};
$("board").onpointerdown = (start) => {
  document.onpointerup = (end) => {
    document.onpointerup = null;
    const [right, down] = [end.clientX - start.clientX, end.clientY - start.clientY];
    if (!$("board").classList.contains("swipes") || Math.hypot(right, down) < 30) return;
    const key = Math.abs(right) > Math.abs(down) ? (right > 0 ? "right" : "left") : down > 0 ? "down" : "up";
    act(() => board.press(key));
  };
};

setInterval(showClock, 250);
act(async () => {
  catalogue = await ask("catalogue");
  try {
    session = JSON.parse(localStorage.gridkit) ?? {};
  } catch {} // A first visit.
  $("name").value = session.name ?? "";
  showChoices(session.deal ?? {});
  // Only a game that is gone gives way to a new one: a passing fault must not lose it.
  const gone = (error) => ([404, 422].includes(error.status) ? null : Promise.reject(error));
  const resumed = session.id && (await ask(`games/${session.id}`).catch(gone));
  if (!resumed) return newGame();
  showGame(resumed);
  await showScores();
});
