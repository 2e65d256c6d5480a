// The leaderboards. They are fetched whenever they are shown, so a rank is never stale.

import { $, element, minutes, same, sentence } from "./dom.js";
import { keep, recall, recallAll } from "./memory.js";
import { SetupFields, compact } from "./menus.js";
import { ask } from "./net.js";

const [FEW, MANY, MOST_OWN] = [10, 100, 20];

function fetchScores(setup, keys, count) {
  return ask(
    `scores?${new URLSearchParams([...Object.entries({ ...compact(setup), count }), ...keys.map((key) => ["own", key])])}`,
  );
}

/** A game's place on its leaderboard; `null` if it is not there. */
export async function ownRank(key, { setup, assisted }) {
  const row = (await fetchScores({ ...setup, assisted }, [key], 1)).find(({ own }) => own === key);
  if (row && !recall(`ranked.${key}`)) keep(`ranked.${key}`, { key, game: setup.game, when: Date.now() });
  return row?.rank ?? null;
}

export function showScores(wanted) {
  const fields = new SetupFields($("table"));
  const line = ({ rank, name, score, elapsed, own }) => {
    const result = score === null ? minutes(elapsed) : String(score);
    return element(
      "li",
      { className: own ? "own" : "" },
      element("span", {}, String(rank)),
      element("bdi", {}, name),
      element("b", {}, result),
    );
  };
  const table = () => ({ ...fields.value, assisted: $("assisted").value });
  const show = async (chosen, count = FEW) => {
    fields.show(chosen);
    const setup = table();
    const own = recallAll("ranked.")
      .filter(({ game }) => game === setup.game)
      .sort((a, b) => b.when - a.when);
    $("scores").ariaBusy = true;
    const rows = await fetchScores(
      setup,
      own.slice(0, MOST_OWN).map(({ key }) => key),
      count,
    ).catch((failure) => failure);
    if (!same(setup, table())) return;
    const hasFailed = rows instanceof Error;
    $("scores").replaceChildren(...(hasFailed ? [] : rows.map(line)));
    $("scores-note").textContent = hasFailed
      ? sentence(rows.inHindsight)
      : rows.length
        ? ""
        : "No scores yet.";
    $("more").hidden = hasFailed || count === MANY || rows.length < FEW;
    $("scores").ariaBusy = false;
    if (count === FEW) $("scores").querySelector(".own")?.scrollIntoView({ block: "nearest" });
  };
  $("table").onchange = ({ target }) => show(target.name === "game" ? { game: target.value } : fields.value);
  $("more").onclick = () => show(fields.value, MANY);
  $("scores").replaceChildren();
  $("assisted").value = wanted.assisted ? "true" : "";
  show(wanted);
  $("scores-dialog").showModal();
}
