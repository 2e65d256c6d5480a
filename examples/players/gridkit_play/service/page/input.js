// The browser's pointer and key events, as taps, long presses, swipes and key names.

const HOLD_MS = 450;
const [STILL_PX, SWIPE_PX] = [10, 24];

/** `onTap(event, isOther)` gets the event at which the pointer went down. */
export function watchPointer(target, { onTap, onSwipe }) {
  let down, hold;
  const end = () => (clearTimeout(hold), (down = null));
  const tap = (isOther, event = down) => (end(), onTap(event, isOther));
  const travel = ({ clientX, clientY }) => [clientX - down.clientX, clientY - down.clientY];

  target.onpointerdown = (event) => {
    end();
    if (!event.isPrimary) return; // A second finger is a pinch.
    if (event.button === 2 || (event.button === 0 && event.ctrlKey)) return tap(true, event);
    if (event.button !== 0) return;
    down = event;
    if (event.pointerType !== "mouse") hold = setTimeout(() => (navigator.vibrate?.(15), tap(true)), HOLD_MS);
  };
  target.oncontextmenu = (event) => event.preventDefault();
  addEventListener("pointermove", (event) => down && Math.hypot(...travel(event)) > STILL_PX && clearTimeout(hold));
  addEventListener("pointercancel", end);
  addEventListener("pointerup", (event) => {
    if (!down) return;
    const [right, below] = travel(event);
    if (Math.hypot(right, below) < SWIPE_PX) return tap(false);
    end();
    onSwipe(Math.abs(right) > Math.abs(below) ? (right > 0 ? "right" : "left") : below > 0 ? "down" : "up");
  });
}

/** Keys work wherever the focus is, but for text fields and dialogs. `onKey` says if it took one. */
export function watchKeys(onKey) {
  // A click leaves the focus where it was, so that Space does not press the button again.
  addEventListener("mousedown", (event) => event.target.closest("button") && !event.target.closest("dialog, form") && event.preventDefault());
  addEventListener("keydown", (event) => {
    const name = event.key.toLowerCase().replace("arrow", "").replace("backspace", "delete");
    const isChord = event.ctrlKey || event.metaKey || event.altKey;
    const key = isChord ? name === "z" && !event.shiftKey && !event.altKey && "undo" : name;
    const isForButton = event.target.closest("button, a") && [" ", "enter"].includes(key);
    const isElsewhere = event.target.closest("input, select") || document.querySelector("dialog[open]");
    if (isForButton || isElsewhere || !key) return;
    if (onKey(key)) event.preventDefault();
  });
}
