// The page: it opens games, and connects the buttons and events to the open one.
//
// A tab keeps its seat's key in its history entry, and shows only the watch key in its address.

import { Board } from "./board.js";
import { $, randomHex, sentence, write } from "./dom.js";
import { watchKeys, watchPointer } from "./input.js";
import { adoptOldGame, amend, forgetGame, games, keep, recall, tidy } from "./memory.js";
import { setCatalogue, showGames, showNewGame } from "./menus.js";
import { ask, insist } from "./net.js";
import { link, setUpCopyButtons } from "./panels.js";
import { showScores } from "./scores.js";
import { Screen } from "./screen.js";
import { sendLeftOvers } from "./seat.js";

const DEAL_MS = 40000;

const board = new Board($("frame"), $("board"));
let screen = null;

function open(key, { isNew = true } = {}) {
  history[isNew ? "pushState" : "replaceState"]({ key }, "");
  for (const dialog of document.querySelectorAll("dialog")) dialog.close();
  screen?.close();
  amend(`game.${key}`, { key, opened: Date.now() });
  screen = new Screen(key, board);
  $("board").focus({ preventScroll: true });
  tidy();
}

/** Opens the game that the address names, from this browser's own seat if it has one. */
function openAddress() {
  const named = encodeURIComponent(location.hash.slice(1));
  const own = games().find((game) => game.isSeated && game.watch === named)?.key;
  const usual = () => games().find((game) => !game.isGone)?.key ?? (games().length ? null : adoptOldGame());
  const key = history.state?.key ?? own ?? recall(`joined.${named}`)?.key ?? (named || usual());
  if (key) open(key, { isNew: false });
  return key;
}

/** Runs a request that a button made, and keeps the button from making it twice. */
async function request(button, job, onFailure = (why) => screen.refuse(why)) {
  if (button.disabled) return;
  button.disabled = true;
  try {
    await job();
  } catch (failure) {
    onFailure(failure.message);
  }
  button.disabled = false;
}

function deal(choice) {
  keep("deal", choice);
  write("new-error", "");
  const job = async () => open((await ask("matches", choice, DEAL_MS)).key);
  return request($("deal"), job, (why) => write("new-error", sentence(why)));
}

/** The token is stored first, so that a seat whose reply was lost can be asked for again. */
async function join() {
  const invite = screen.key;
  const token = recall(`joined.${invite}`)?.token ?? randomHex(16);
  keep(`joined.${invite}`, { token });
  const { key } = await insist(`seats/${invite}/join`, (failure) => failure && screen.refuse(failure.message), { token });
  keep(`joined.${invite}`, { token, key });
  open(key, { isNew: false });
  forgetGame(invite);
}

async function claim() {
  const { key, seat } = screen;
  keep("name", $("name").value);
  await ask(`seats/${key}/score`, { name: $("name").value });
  await screen.refreshRank();
  screen.act(() => showScores(seat.state.setup));
}

function showAbout() {
  const { state } = screen.seat;
  write("about-goal", `${state.view.layout.help ?? ""} ${screen.controls.instructions}`);
  $("watch-link").value = link(state.watch);
  $("seat-link").value = link(state.key);
  $("seat-link").closest("label").hidden = !state.seats.some(({ holder }) => holder === "you");
  $("about-dialog").showModal();
}

watchKeys((key) => {
  const isTaken = screen?.press(key);
  if (isTaken) $("board").classList.add("keyboard");
  return isTaken;
});
watchPointer($("board"), {
  onTap(event, isOther) {
    $("board").classList.remove("keyboard");
    board.hover(null);
    const place = board.locate(event);
    if (place && !screen.replay) screen.act(() => screen.controls.tap(place.at, { edge: place.edge, isOther }));
  },
  onSwipe: (arrow) => (screen.controls.modes.isSwiped || screen.replay) && screen.press(arrow),
});
$("board").addEventListener("pointermove", (event) => event.pointerType === "mouse" && screen.hover(event));
$("board").addEventListener("pointerleave", () => screen.hover(null));
setUpCopyButtons();
$("join").onclick = () => request($("join"), join);
$("claim").onsubmit = (event) => (event.preventDefault(), request($("claim").querySelector("button"), claim));
$("again").onclick = () =>
  request($("again"), async () => open((screen.seat.state.rematch ?? (await ask(`seats/${screen.key}/rematch`, {}, DEAL_MS))).key));
$("unveil").onclick = () => screen.unveil();
$("watch-again").onclick = $("leave-replay").onclick = () => screen.toggleReplay();
$("zoom").onclick = () => {
  board.isZoomWanted = !board.isZoomed;
  screen.draw();
  board.reveal(screen.controls.cursor, "center");
};
$("open-about").onclick = showAbout;
$("open-games").onclick = () => showGames(screen?.key, open);
for (const dialog of document.querySelectorAll("dialog")) {
  dialog.addEventListener("click", ({ target }) => (target === dialog || target.matches(".close")) && dialog.close());
  dialog.onclose = () => $("board").focus({ preventScroll: true });
}
addEventListener("popstate", openAddress);
addEventListener("storage", ({ key }) => key?.includes(`entry.${screen?.key}`) && (screen.seat.send(), screen.draw()));
document.addEventListener("visibilitychange", () => screen?.seat.notice());
new ResizeObserver(() => screen?.draw()).observe($("frame"));
setInterval(() => screen?.drawClock(), 250);

openAddress();
for (const { key } of games()) if (key !== screen?.key) sendLeftOvers(key);
$("name").value = recall("name") ?? "";
const report = (failure) => screen || write("notice", failure ? `${sentence(failure.message)} Trying again…` : "");
setCatalogue(await insist("catalogue", report));
$("open-new").onclick = () => showNewGame(deal);
$("open-scores").onclick = $("ranked").onclick = () => {
  showScores(screen?.seat.state?.setup ?? {});
  if (screen?.rank) screen.refreshRank();
};
$("open-new").disabled = $("open-scores").disabled = false;
if (screen) screen.draw();
else (write("status", "Choose a game"), (document.body.ariaBusy = false), showNewGame(deal));

// With a copy of the page's files, a reload works while the service is away.
navigator.serviceWorker?.register("offline.js").then(async () => {
  const files = performance.getEntriesByType("resource").map(({ name }) => name).filter((name) => !name.includes("/api/"));
  if (!navigator.serviceWorker.controller) await (await caches.open("gridkit")).addAll([...new Set(["./", ...files])]);
  await navigator.serviceWorker.ready;
  document.body.dataset.offline = "ready";
}).catch(() => {});
