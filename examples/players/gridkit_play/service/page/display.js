// Draws a screen: the address, the messages, the panels and the board. It changes no game.

import { $, capital, minutes, write } from "./dom.js";
import { guardUntilCalm } from "./guards.js";
import { lastMoves, selection, sending } from "./highlights.js";
import { setupName } from "./menus.js";
import { showButtons, showExtras, showFacts, showInvitation, showResult } from "./panels.js";
import { headline, holder, isInvitation, isNewcomer, news, notice, ownPlayer } from "./words.js";

export function display(screen) {
  const { seat, judge, controls } = screen;
  const { state, lost } = seat;
  write("notice", notice(seat));
  document.body.classList.toggle("empty", !state);
  document.body.ariaBusy =
    !lost && (!state || judge.isBusy || holder(state, state.view.player) === "computer");
  if (!state) return write("status", lost ? "No game" : "Loading…");
  const picture = screen.replay?.picture ?? (screen.isVeiled ? state.public : state);
  const outlook = screen.isPlaying ? judge.outlook : null;
  showAddress(state);
  showMessages(screen, picture);
  showFacts(state, picture, outlook?.at ?? picture.at ?? state.at);
  showActions(screen);
  showBoard(screen, picture, outlook);
  showButtons(screen.isPlaying ? controls.buttons() : [], (action) =>
    screen.act(() => (controls.endNumber(), action())),
  );
  showClock(seat);
}

export function showClock(seat) {
  if (seat.state) write("clock", minutes(seat.elapsed));
}

/** The address gives no seat away. An invitation stays there, so that it can be passed on. */
function showAddress(state) {
  const address = `#${isInvitation(state) ? state.key : state.watch}`;
  if (history.state?.key === state.key && location.hash !== address)
    history.replaceState(history.state, "", address);
}

function showMessages(screen, picture) {
  const { seat, replay, controls, hint } = screen;
  const { state } = seat;
  const isSending = seat.pending.length > 0;
  const standing = replay ? `Move ${picture.at} of ${state.at}` : headline(state, isSending);
  const status = seat.lost ? "No game" : standing;
  write("status", status);
  write("title", state.title);
  write("setup", setupName(state.setup));
  document.title = `${status} · ${state.title}`;
  const { digits } = controls.typing;
  const typed = digits && `${digits}… Type another digit, or press Enter.`;
  const forced = screen.isPlaying && !isSending && forcedMove(screen);
  write("error", screen.refusal);
  write("advice", hint?.text ?? "");
  write("news", seat.lost ? "" : typed || screen.remark || news(state, picture, { forced, isLive: !replay }));
  write("goal", (!state.view.outcome && !seat.lost && state.view.layout.help) || "");
  $("goal").classList.toggle("needed", isNewcomer(state) && Boolean($("news").textContent));
  write("instructions", controls.instructions);
}

function forcedMove({ moves: { ways, inputs }, seat }) {
  const button = ways.length === 1 && !ways[0].path.length && inputs.length === 1 && inputs[0].label;
  return button
    ? `there is no other move, so press ${button}`
    : seat.previews.must_capture && "you must capture";
}

function showActions(screen) {
  const { state, lost } = screen.seat;
  showInvitation(state, Boolean(lost));
  showExtras(state, screen.isPlaying, screen.hint);
  showResult(state, screen.rank);
  if (state.view.outcome && screen.drawn && !screen.drawn.view.outcome) guardUntilCalm($("result"));
  $("result").hidden = !state.view.outcome || Boolean(screen.replay || lost);
  $("replay").hidden = !screen.replay;
  $("unveil").hidden = !screen.isVeiled || Boolean(lost);
  write("unveil", `I am ${capital(state.view.seat ?? "")}: show my view`);
}

function showBoard(screen, { view, log }, outlook) {
  const { board, controls, hint, drawn } = screen;
  const { state } = screen.seat;
  const [own, isSolo, isSending] = [
    ownPlayer(state),
    view.players.length === 1,
    outlook && !outlook.isSettled,
  ];
  const foreseen = [...(outlook?.looks ?? [])].map(([at, look]) => [at, { ...look, isPending: true }]);
  board.show(view, {
    isFlipped: Boolean(view.layout.flipped?.includes(own)),
    isSwiped: controls.modes.isSwiped,
    focus: outlook ? controls.modes.focus : null,
    needsNames: !isSolo || Boolean(hint), // The news and hints speak of cells by name.
    looks: hint?.looks(view) ?? new Map(foreseen),
  });
  board.highlight([
    ...((isSolo ? screen.replay : !isSending) ? lastMoves(log, view.players.length) : []),
    ...(outlook ? sending([...outlook.unknown, ...screen.judge.held]) : []),
    ...(hint?.highlights ?? (outlook && (isSolo || !isSending) ? selection(controls, state.traits) : [])),
    ...(view.outcome?.positions ?? []).map((at) => ({ role: "decisive", at })),
  ]);
  $("frame").classList.toggle("dragged", screen.isPlaying && controls.canDrag);
  $("board").classList.toggle("lost", Boolean(own) && view.outcome?.winner !== own);
  $("board").setAttribute("aria-activedescendant", `cell-${controls.cursor.join("-")}`);
  $("zoom").hidden = !board.canZoom;
  $("zoom").ariaPressed = board.isZoomed;
  const followed =
    state.at !== drawn?.at && !isSolo && board.geometry.panels.length === 1 && log.at(-1)?.cells[0];
  if (followed) board.reveal(followed);
  else if (!drawn) board.reveal(controls.cursor, "center");
}
