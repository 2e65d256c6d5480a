// Choosing a game from the catalogue, and the list of this browser's games.

import { $, capital, element, plural } from "./dom.js";
import { forgetGame, games, recall } from "./memory.js";

let catalogue = [];

export const setCatalogue = (list) => (catalogue = list);
const find = (name) => catalogue.find((game) => game.name === name);

/** The choices besides the game itself. */
export function setupName({ game, preset, variant, difficulty }) {
  const size = find(game)?.presets.find(({ name }) => name && name === preset)?.title ?? preset;
  return [size, variant, difficulty].filter(Boolean).map(capital).join(" · ");
}

/** The setup as the service takes it, without the choices that a game does not have. */
export const compact = (setup) => Object.fromEntries(Object.entries(setup).filter(([, value]) => value));

function fill(select, choices, chosen) {
  select.replaceChildren(
    ...choices.map(([value, label]) => new Option(label, value, false, value === chosen)),
  );
  select.closest("label").hidden = choices.length < 2;
}

/** The fields `game`, `preset`, `variant` and `difficulty` of a form. */
export class SetupFields {
  constructor(form) {
    this.fields = form.elements;
  }

  get value() {
    return compact(
      Object.fromEntries(
        ["game", "preset", "variant", "difficulty"].map((name) => [name, this.fields[name].value]),
      ),
    );
  }

  /** Fills the menus, keeping to `wanted` as far as its game allows. Returns the players. */
  show(wanted) {
    const { fields } = this;
    const game = find(wanted.game) ?? catalogue[0];
    const usual = game.presets.find((p) => p.is_default);
    const presets = usual ? game.presets : [{ name: null, difficulties: [] }, ...game.presets];
    const preset = presets.find(({ name }) => name === wanted.preset) ?? usual ?? presets[0];
    const named = (names) => names.map((name) => [name, capital(name)]);
    if (fields.game.options)
      fill(
        fields.game,
        catalogue.map(({ name, title }) => [name, title]),
        game.name,
      );
    fields.game.value = game.name;
    fill(
      fields.preset,
      presets.map((p) => [p.name ?? "", capital(p.title ?? p.name ?? "standard")]),
      preset.name,
    );
    fill(fields.variant, [["", "Classic"], ...named(Object.keys(preset.variants ?? {}))], wanted.variant);
    fill(
      fields.difficulty,
      named(preset.variants?.[fields.variant.value] ?? preset.difficulties),
      wanted.difficulty,
    );
    return preset.players ?? game.players;
  }
}

export function showNewGame(onDeal) {
  const form = $("new");
  const setup = new SetupFields(form);
  const tile = ({ name, title }) =>
    element(
      "label",
      { className: "tile" },
      element("input", { type: "radio", name: "game", value: name }),
      element("img", {
        src: `api/pictures/${encodeURIComponent(name)}`,
        alt: "",
        loading: "lazy",
        onerror: ({ target }) => target.remove(),
      }),
      element("span", {}, title),
    );
  if (!$("tiles").children.length) $("tiles").append(...catalogue.map(tile));
  const { opponent, side } = form.elements;
  const show = (wanted) => {
    const players = setup.show(wanted);
    opponent.closest("label").hidden = players.length === 1;
    fill(
      side,
      players.length > 1 && opponent.value !== "here" ? players.map((p) => [p, capital(p)]) : [],
      side.value,
    );
  };
  const last = recall("deal") ?? { game: "sudoku" };
  opponent.value = last.opponent ?? "computer";
  show(last);
  form.onchange = ({ target }) => show(target.name === "game" ? { game: target.value } : setup.value);
  form.onsubmit = (event) => (
    event.preventDefault(),
    onDeal(compact({ ...setup.value, opponent: opponent.value, side: side.value }))
  );
  $("new-error").textContent = "";
  $("new-dialog").showModal();
  form.querySelector(":checked[name=game]")?.focus();
}

function standing({ key, isGone, isOver, isSeated, canRank, at, opponent, side }) {
  if (isGone) return "Dropped after a day with no move";
  const against = !isSeated
    ? "watching"
    : { computer: "against the computer", link: `by link, as ${capital(side ?? "")}` }[opponent];
  const progress = !isOver
    ? `In progress, ${plural(at, "move")}`
    : canRank && !recall(`ranked.${key}`)
      ? "Finished, not yet ranked"
      : "Finished";
  return [progress, against].filter(Boolean).join(" · ");
}

export function showGames(openKey, onOpen) {
  const line = (game) => {
    const name = [game.title, setupName(game.setup)].filter(Boolean).join(" · ");
    const open = element(
      "button",
      { className: "row", ariaCurrent: game.key === openKey },
      element("b", {}, name),
      element("span", {}, standing(game)),
    );
    const remove = element("button", { ariaLabel: `Remove ${name}`, disabled: game.key === openKey }, "✕");
    open.onclick = () => onOpen(game.key);
    remove.onclick = () => {
      if (
        !game.isOver &&
        !game.isGone &&
        game.isSeated &&
        !confirm(`Remove ${name}? You cannot come back to it.`)
      )
        return;
      forgetGame(game.key);
      showGames(openKey, onOpen);
    };
    return element("li", {}, open, remove);
  };
  $("games").replaceChildren(...games().map(line));
  if (!$("games-dialog").open) $("games-dialog").showModal();
}
