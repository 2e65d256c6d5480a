// Talking to the service.

const REQUEST_MS = 8000;
const SILENCE_MS = 12000; // The service pings every five seconds.

/** A request that failed. If it `mayPass`, the same request is worth sending again. */
export class Failure extends Error {
  constructor(message, status = 0) {
    super(message);
    this.status = status;
    this.mayPass = [0, 408, 429].includes(status) || status > 500;
  }

  /** The reason, for a message that stays on show after the service is back. */
  get inHindsight() {
    return this.status ? this.message : "no answer came; try again";
  }
}

export async function ask(path, body, patience = REQUEST_MS) {
  const post = body && {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify(body),
  };
  let reply, answer;
  try {
    reply = await fetch(`api/${path}`, { ...post, cache: "no-store", signal: AbortSignal.timeout(patience) });
    answer = await reply.json();
  } catch {
    throw new Failure("the service is not answering");
  }
  if (!reply.ok) throw new Failure(String(answer.detail), reply.status);
  return answer;
}

/** Waits a little longer after each failure, up to two seconds. */
export const backOff = (failures) =>
  new Promise((resolve) =>
    setTimeout(resolve, Math.min(2000, 250 * 2 ** failures) * (0.5 + Math.random() / 2)),
  );

/** Asks until there is an answer or a refusal. `report` is told of each failure, then of `null`. */
export async function insist(path, report, body) {
  for (let failures = 0; ; failures++) {
    try {
      const answer = await ask(path, body);
      report(null);
      return answer;
    } catch (failure) {
      if (!failure.mayPass) throw failure;
      report(failure);
      await backOff(failures);
    }
  }
}

/** Passes on each pushed event, and resolves when the stream breaks, falls silent or is stopped. */
export function listen(path, onEvent, signal) {
  return new Promise((resolve) => {
    const source = new EventSource(`api/${path}`);
    let timer;
    const end = () => (
      clearTimeout(timer),
      source.close(),
      signal.removeEventListener("abort", end),
      resolve()
    );
    const alive = () => (clearTimeout(timer), (timer = setTimeout(end, SILENCE_MS)));
    source.onmessage = ({ data }) => (alive(), onEvent(JSON.parse(data)));
    source.addEventListener("ping", alive);
    source.onerror = end;
    signal.addEventListener("abort", end);
    signal.aborted ? end() : alive();
  });
}
