// Keeps one whole build of the site for use offline, and adds the headers that threads need.
// A newer build takes over once every tab of the older one has closed, so that builds never mix.

importScripts("build.js");

const worker = /** @type {ServiceWorkerGlobalScope} */ (/** @type {unknown} */ (self));
const PREFIX = `eigentone ${worker.registration.scope} `;
const CACHE = PREFIX + BUILD.hash;

worker.addEventListener("install", (event) => event.waitUntil(keepFiles()));
worker.addEventListener("activate", (event) => event.waitUntil(removeOtherBuilds()));
worker.addEventListener("fetch", (event) => event.respondWith(respond(event.request)));

async function keepFiles() {
  const cache = await caches.open(CACHE);
  const names = ["./", "build.js", ...BUILD.files];
  await cache.addAll(names.map((name) => new Request(name, { cache: "no-cache" })));
}

async function removeOtherBuilds() {
  const others = (await caches.keys()).filter((name) => name.startsWith(PREFIX) && name !== CACHE);
  await Promise.all(others.map((name) => caches.delete(name)));
}

/** @param {Request} request */
async function respond(request) {
  const kept = await caches.match(request, {
    cacheName: CACHE,
    ignoreSearch: true,
    ignoreVary: true,
  });
  const response = kept ?? (await fetch(request));
  // A redirect has no headers to add to.
  if (response.status === 0) return response;
  const headers = new Headers(response.headers);
  headers.set("Cross-Origin-Opener-Policy", "same-origin");
  headers.set("Cross-Origin-Embedder-Policy", "require-corp");
  return new Response(response.body, { status: response.status, headers });
}
