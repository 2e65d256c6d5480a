// The page: it connects the buttons and the browser's events to the open game.
//
//   lobby, menus, scores, dialogs        choosing, opening and joining games
//   seat, net, memory, offline           the connection, and what the browser keeps
//   input, guards, controls, moves,      from the pointer and the keys to gestures
//     drags, typing
//   judge, outlook                       which gestures are entered, and how they show meanwhile
//   screen, replay, hint                 the open game
//   display, panels, words, highlights   what is shown of it
//   board, geometry, scenery, looks      any view as SVG: the part to copy into another page

import { Board } from "./board.js";
import { confirmed, setUpDialogs, showAbout } from "./dialogs.js";
import { showClock } from "./display.js";
import { $, capital, same, sentence, write } from "./dom.js";
import { startDrag } from "./drags.js";
import { guardDoubleTaps } from "./guards.js";
import { watchKeys, watchPointer } from "./input.js";
import { Lobby } from "./lobby.js";
import { games, keep, recall } from "./memory.js";
import { setCatalogue, showGames, showNewGame } from "./menus.js";
import { ask, insist } from "./net.js";
import { setUpCopyButtons } from "./panels.js";
import { showScores } from "./scores.js";
import { Screen } from "./screen.js";
import { sendLeftOvers } from "./seat.js";

const board = new Board($("frame"), $("board"));
const focusBoard = () => $("board").focus({ preventScroll: true });
const isEcho = guardDoubleTaps(() => `${screen?.scene} ${document.querySelector("dialog[open]")?.id}`);
let screen = null;

const lobby = new Lobby((key, remark) => {
  for (const dialog of document.querySelectorAll("dialog")) dialog.close();
  screen?.close();
  screen = new Screen(key, board);
  screen.remark = remark;
  screen.draw();
  focusBoard();
});

/** Runs a request that a button made, and keeps the button from making it twice. */
async function request(button, job, onFailure = (failure) => screen.refuse(failure)) {
  if (button.disabled) return;
  button.disabled = true;
  try {
    await job();
  } catch (failure) {
    onFailure(failure);
  }
  button.disabled = false;
}

function deal(choice) {
  write("new-error", "");
  return request(
    $("deal"),
    () => lobby.deal(choice),
    (failure) => {
      if (!$("new-dialog").open) showNewGame(deal);
      write("new-error", sentence(failure.inHindsight));
    },
  );
}

function showLeaderboard() {
  const { setup, assisted } = screen?.seat.state ?? {};
  showScores({ ...setup, assisted });
}

async function claim() {
  keep("name", $("name").value);
  await ask(`seats/${screen.key}/score`, { name: $("name").value });
  await screen.refreshRank();
  screen.act(showLeaderboard);
}

async function hint() {
  const question = "A hint marks this game as assisted. Everyone in it sees that, and it ranks apart.";
  const why = screen.hindrance() ?? (screen.judge.isBusy && "wait: your last move is still on its way");
  if (why) screen.refuse(why);
  else if (screen.seat.state.assisted || (await confirmed(question, "Show a hint"))) await screen.fetchHint();
}

async function restart() {
  const { seat } = screen;
  const question = "Take back every move? The clock runs on.";
  if (await confirmed(question, "Restart")) await seat.command({ restart: true });
}

async function resign() {
  const { seat } = screen;
  const { at, view, opponent } = seat.state;
  const isShared = opponent === "here" && view.players.length > 1; // The key resigns whoever is to move.
  const question = `${isShared ? `Resign as ${capital(view.seat)}` : "Resign"}? That ends the game for good.`;
  if (await confirmed(question, "Resign")) await seat.command({ resign: true, ...(isShared && { at }) });
}

function watchBoard() {
  const placeOf = (point) => (screen.seat.state && !screen.replay && !isEcho() ? board.locate(point) : null);
  const tap = (point, isOther) => {
    const place = placeOf(point);
    $("board").classList.remove("keyboard");
    board.hover(null);
    if (place) screen.act(() => screen.controls.tap(place.at, { edge: place.edge, isOther }));
  };
  watchPointer($("board"), $("frame"), {
    onTap: tap,
    onHold(point) {
      const hasTool = screen.controls.modes.tools.length > 0;
      if (hasTool) tap(point, true);
      return hasTool;
    },
    onDrag(from, to, isOther) {
      const [start, now] = [placeOf(from), board.locate(to)];
      const isUnderWay = start && (screen.controls.modes.hasEdges || !same(start.at, now?.at));
      const drag =
        isUnderWay && !screen.hindrance() && screen.act(() => startDrag(screen.controls, start, isOther));
      if (!drag) return null;
      return {
        over: (points) =>
          screen.isPlaying &&
          screen.act(() => points.forEach((point) => drag.over(board.locate(point))), true),
        drop: (point) => screen.act(() => drag.drop(board.locate(point)), true),
      };
    },
    onSwipe: (arrow) => (screen.controls.modes.isSwiped || screen.replay) && screen.press(arrow),
  });
  $("board").onpointermove = (event) =>
    event.pointerType === "mouse" && !event.buttons && screen.hover(event);
  $("board").onpointerleave = () => screen.hover(null);
  watchKeys((key, isRepeat) => {
    const isTaken = screen?.press(key, isRepeat);
    if (isTaken) $("board").classList.add("keyboard");
    return isTaken;
  });
}

function connectButtons() {
  const requests = {
    join: () => lobby.join(screen.key, (failure) => screen.refuse(failure)),
    leave: () => lobby.leave(screen.key),
    again: () => lobby.rematch(screen.seat.state),
    hint,
    restart,
    resign,
  };
  for (const [id, job] of Object.entries(requests)) $(id).onclick = () => request($(id), job);
  $("claim").onsubmit = (event) => {
    event.preventDefault();
    request($("claim").querySelector("button"), claim);
  };
  $("hint-back").onclick = () => screen.act(() => screen.hint.number--);
  $("hint-next").onclick = () => screen.act(() => screen.hint.number++);
  $("hint-play").onclick = () => screen.act(() => screen.playHint());
  $("hint-done").onclick = () => screen.act(() => (screen.hint = null));
  $("unveil").onclick = () => screen.unveil();
  $("watch-again").onclick = $("leave-replay").onclick = () => screen.toggleReplay();
  $("zoom").onclick = () => {
    board.isZoomWanted = !board.isZoomed;
    screen.draw();
    board.reveal(screen.controls.cursor, "center");
  };
  $("open-about").onclick = $("open-rules").onclick = () =>
    showAbout(screen.seat.state, screen.controls.instructions);
  $("open-games").onclick = () => showGames(screen?.key, (key) => lobby.open(key));
  $("open-new").onclick = () => showNewGame(deal);
  $("open-scores").onclick = $("ranked").onclick = () => {
    showLeaderboard();
    if (screen?.rank) screen.refreshRank();
  };
  setUpCopyButtons();
  setUpDialogs(focusBoard);
}

function watchBrowser() {
  addEventListener("popstate", () => lobby.openAddress());
  addEventListener("storage", ({ key }) => {
    if (["entry", "state"].some((kind) => key?.includes(`${kind}.${screen?.key}`)))
      screen.seat.noticeStorage();
  });
  document.addEventListener("visibilitychange", () => screen?.seat.noticeVisibility());
  new ResizeObserver(() => screen?.draw()).observe($("frame"));
  setInterval(() => screen && showClock(screen.seat), 250);
}

/** With a copy of the page's files, a reload works while the service is away. */
async function keepFiles() {
  await navigator.serviceWorker.register("offline.js");
  const loaded = performance.getEntriesByType("resource").map(({ name }) => name);
  const files = new Set(["./", ...loaded.filter((name) => !name.includes("/api/"))]);
  if (!navigator.serviceWorker.controller) await (await caches.open("gridkit")).addAll([...files]);
  await navigator.serviceWorker.ready;
  document.body.dataset.offline = "ready";
}

watchBoard();
connectButtons();
watchBrowser();
const wanted = lobby.takeWantedGame();
if (!wanted) lobby.openAddress();
for (const { key } of games()) if (key !== screen?.key) sendLeftOvers(key);
$("name").value = recall("name") ?? "";

const report = (failure) =>
  screen || write("notice", failure ? `${sentence(failure.message)} Trying again…` : "");
setCatalogue(await insist("catalogue", report));
$("open-new").disabled = $("open-scores").disabled = false;
if (wanted) await deal(wanted);
if (screen) screen.draw();
else {
  write("status", "Choose a game");
  document.body.ariaBusy = false;
  if (!wanted) showNewGame(deal);
}
keepFiles().catch(() => {}); // Browsers allow a service worker only on HTTPS and localhost.
