// A service worker. It fetches the page's files as usual, and falls back on the last copies.

const PATIENCE_MS = 3000;
let awayUntil = 0; // After one failure, the rest of that load does not wait again.

async function fresh(request, cache) {
  const reply = await fetch(request.url, { signal: AbortSignal.timeout(PATIENCE_MS) });
  if (!reply.ok) throw new Error(reply.statusText);
  await cache.put(request.url.split("?")[0], reply.clone());
  return reply;
}

async function freshOrKept(request) {
  const cache = await caches.open("gridkit");
  const kept = await cache.match(request, { ignoreSearch: true });
  if (!kept) return fresh(request, cache).catch(() => fetch(request));
  if (request.mode !== "navigate" && Date.now() < awayUntil) return kept;
  try {
    const reply = await fresh(request, cache);
    awayUntil = 0;
    return reply;
  } catch {
    awayUntil = Date.now() + 10000;
    return kept;
  }
}

addEventListener("install", () => skipWaiting());
addEventListener("fetch", (event) => {
  if (event.request.method === "GET" && !event.request.url.includes("/api/"))
    event.respondWith(freshOrKept(event.request));
});
