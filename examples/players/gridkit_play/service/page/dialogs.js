// The dialogs for a game's rules and links, and for a question that needs a yes.

import { $, element, write } from "./dom.js";
import { link } from "./panels.js";
import { isSeated } from "./words.js";

export function setUpDialogs(onClose) {
  for (const dialog of document.querySelectorAll("dialog")) {
    dialog.addEventListener(
      "click",
      ({ target }) => (target === dialog || target.matches(".close")) && dialog.close(),
    );
    dialog.addEventListener("close", onClose);
  }
}

export function showAbout(state, instructions) {
  const { help, rules } = state.view.layout;
  const paragraphs = [help, ...(rules ?? "").split(/\n\s*\n/), instructions].filter(Boolean);
  $("rules").replaceChildren(...paragraphs.map((text) => element("p", {}, text)));
  $("watch-link").value = link(state.watch);
  $("seat-link").value = link(state.key);
  $("seat-link").closest("label").hidden = !isSeated(state);
  $("about-dialog").showModal();
}

/** Resolves to whether the player pressed the button that is labelled `yes`. */
export function confirmed(question, yes) {
  const dialog = $("confirm-dialog");
  write("question", question);
  write("yes", yes);
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((resolve) => (dialog.onclose = () => resolve(dialog.returnValue === "yes")));
}
