// Presses that were not meant for what is now under the finger.

const DOUBLE_TAP = { ms: 600, px: 32 };
const CALM_MS = 800;
const GLIDE_MS = 250;

/** Swallows the second half of a double tap if `scene()` has changed since the first, as when the
 * turn has passed or a dialog has closed. Returns a function that says if a press is such an echo. */
export function guardDoubleTaps(scene) {
  let last = null;
  const isEcho = () => Boolean(last?.isRepeat) && last.scene !== scene();
  const note = ({ timeStamp, clientX: x, clientY: y }) => {
    const isRepeat =
      last &&
      timeStamp - last.timeStamp < DOUBLE_TAP.ms &&
      Math.hypot(x - last.x, y - last.y) < DOUBLE_TAP.px;
    last = { timeStamp, x, y, isRepeat, scene: isRepeat ? last.scene : scene() };
  };
  const swallow = (event) => {
    if (!event.detail || !isEcho()) return; // A click by the keyboard has no detail.
    event.preventDefault();
    event.stopPropagation();
  };
  addEventListener("pointerdown", note, true);
  addEventListener("click", swallow, true);
  return isEcho;
}

/** Keeps the pointer off a part that has just appeared, until the tapping has paused. */
export function guardUntilCalm(part) {
  let timer;
  const lift = () => {
    part.classList.remove("guarded");
    removeEventListener("pointerdown", wait, true);
  };
  const wait = () => {
    clearTimeout(timer);
    timer = setTimeout(lift, CALM_MS);
  };
  part.classList.add("guarded");
  addEventListener("pointerdown", wait, true);
  wait();
}

/** Returns a function that says if one of these was gliding at an event's time. A touch then only
 * stops it. A single jump, as when a cell is brought into sight, is no glide. */
export function watchGliding(...scrollers) {
  let [before, latest] = [-Infinity, -Infinity];
  const note = ({ timeStamp }) => ([before, latest] = [latest, timeStamp]);
  for (const scroller of scrollers) scroller.addEventListener("scroll", note);
  return ({ timeStamp }) => timeStamp - latest < GLIDE_MS && latest - before < GLIDE_MS;
}
