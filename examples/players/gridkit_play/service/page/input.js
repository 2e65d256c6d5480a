// The browser's pointer and key events, as taps, long presses, drags, swipes and key names.

import { watchGliding } from "./guards.js";

const HOLD_MS = 450;
const [STILL_PX, SWIPE_PX, TRACE_PX] = [14, 24, 4];

/** Points are `{clientX, clientY}`, and `isOther` is the right button.
 *
 * `onTap(point, isOther)` gets the point where the pointer went down. `onHold(point)` says whether
 * it used a long press; if not, that is a slow tap. `onDrag(start, now, isOther)` may return a drag,
 * which gets each point on the way; if it never does, a long way is a swipe. */
export function watchPointer(target, frame, { onTap, onHold, onDrag, onSwipe }) {
  const isGliding = watchGliding(frame, visualViewport);
  let press = null;
  const end = () => {
    clearTimeout(press?.hold);
    press = null;
  };
  const hold = () => {
    if (!onHold(press.down)) return;
    navigator.vibrate?.(15);
    end();
  };
  const travel = ({ clientX, clientY }) => [clientX - press.down.clientX, clientY - press.down.clientY];

  target.oncontextmenu = (event) => event.preventDefault();
  target.onpointerdown = (event) => {
    end();
    const isMouse = event.pointerType === "mouse";
    // A second finger is a pinch.
    if (!event.isPrimary || ![0, 2].includes(event.button) || (!isMouse && isGliding(event))) return;
    press = { down: event, last: event, isOther: event.button === 2 || event.ctrlKey };
    if (!isMouse) press.hold = setTimeout(hold, HOLD_MS);
  };
  addEventListener("pointercancel", end);
  addEventListener("pointermove", (event) => {
    if (!press || (!press.drag && Math.hypot(...travel(event)) < STILL_PX)) return;
    clearTimeout(press.hold);
    press.drag ??= onDrag(press.down, event, press.isOther);
    if (!press.drag) return;
    press.drag.over(trace(press.last, event));
    press.last = event;
  });
  addEventListener("pointerup", (event) => {
    if (!press) return;
    const [{ down, drag, isOther }, [right, below]] = [press, travel(event)];
    end();
    if (drag) drag.drop(event);
    else if (Math.hypot(right, below) < SWIPE_PX) onTap(down, isOther);
    else if (Math.abs(right) > Math.abs(below)) onSwipe(right > 0 ? "right" : "left");
    else onSwipe(below > 0 ? "down" : "up");
  });
}

/** Points along a straight line, so that a quick pointer skips no cell. */
function trace(from, to) {
  const [right, below] = [to.clientX - from.clientX, to.clientY - from.clientY];
  const count = Math.ceil(Math.hypot(right, below) / TRACE_PX);
  const point = (part) => ({ clientX: from.clientX + right * part, clientY: from.clientY + below * part });
  return Array.from({ length: count }, (_, i) => point((i + 1) / count));
}

/** Keys work wherever the focus is, but for text fields and dialogs.
 * `onKey(name, isRepeat)` says whether it took one. */
export function watchKeys(onKey) {
  // A click leaves the focus where it was, so that Space does not press the button again.
  addEventListener("mousedown", (event) => {
    if (event.target.closest("button") && !event.target.closest("dialog, form")) event.preventDefault();
  });
  addEventListener("keydown", (event) => {
    if (["Shift", "CapsLock"].includes(event.key)) return;
    const name = event.key.toLowerCase().replace("arrow", "").replace("backspace", "delete");
    const isChord = event.ctrlKey || event.metaKey || event.altKey;
    const key = isChord ? name === "z" && !event.shiftKey && !event.altKey && "undo" : name;
    const isForButton = event.target.closest("button, a") && [" ", "enter"].includes(key);
    const isElsewhere = event.target.closest("input, select") || document.querySelector("dialog[open]");
    if (isForButton || isElsewhere || !key) return;
    if (onKey(key, event.repeat)) event.preventDefault();
  });
}
