// Making elements, and small pieces of wording. Text stays text: nothing is ever parsed as HTML.

export const $ = (id) => document.getElementById(id);

export function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

export function svg(tag, attributes = {}, ...children) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) if (value != null) made.setAttribute(name, value);
  made.append(...children);
  return made;
}

/** Sets an element's text only if it differs, so that a screen reader does not say it again. */
export function write(id, text) {
  if ($(id).textContent !== text) $(id).textContent = text;
}

export const capital = (text) => text.charAt(0).toUpperCase() + text.slice(1);
export const sentence = (text) => capital(text) + (/[.?!…]$/.test(text) ? "" : ".");
export const plural = (count, word) => `${count} ${word}${count === 1 ? "" : "s"}`;
export const ordinal = (n) =>
  n + (["", "st", "nd", "rd"][n % 100 >= 11 && n % 100 <= 13 ? 0 : n % 10] || "th");
export const minutes = (seconds) =>
  `${Math.floor(seconds / 60)}:${String(Math.floor(seconds % 60)).padStart(2, "0")}`;
export const hex = (rgb) => (rgb == null ? null : `#${rgb.toString(16).padStart(6, "0")}`);
export const isDark = (rgb) => 0.3 * (rgb >> 16) + 0.59 * ((rgb >> 8) & 255) + 0.11 * (rgb & 255) < 140;
export const same = (a, b) => JSON.stringify(a) === JSON.stringify(b);

export const randomHex = (bytes) =>
  Array.from(crypto.getRandomValues(new Uint8Array(bytes)), (byte) =>
    byte.toString(16).padStart(2, "0"),
  ).join("");
