// Threads share memory only in a page that came with two headers. A plain file server sends
// neither, so the service worker adds them, and the first visit loads the page a second time.

const HAS_RELOADED = "has reloaded for isolation";

/** Returns once the page is isolated. If that takes a reload, it never returns. */
export async function isolate() {
  if (!isSecureContext) {
    throw new Error("a browser gives it sound and threads only over https, or from localhost.");
  }
  if (crossOriginIsolated) {
    sessionStorage.removeItem(HAS_RELOADED);
    // This only looks for a newer build, which is not there to be had offline.
    register().catch(() => {});
    return;
  }
  if (sessionStorage.getItem(HAS_RELOADED)) {
    sessionStorage.removeItem(HAS_RELOADED);
    throw new Error("this browser gives it no threads here. Open it in a tab of its own.");
  }
  const registration = await register();
  if (!registration.active) {
    await activation(
      /** @type {ServiceWorker} */ (registration.installing ?? registration.waiting),
    );
  }
  sessionStorage.setItem(HAS_RELOADED, "yes");
  location.reload();
  await new Promise(() => {});
}

async function register() {
  if (!navigator.serviceWorker) {
    throw new Error(
      "it needs a service worker, which this window forbids. Try an ordinary window.",
    );
  }
  return navigator.serviceWorker.register("service-worker.js", { updateViaCache: "none" });
}

/** @param {ServiceWorker} worker */
function activation(worker) {
  return new Promise((resolve, reject) => {
    worker.addEventListener("statechange", () => {
      if (worker.state === "activated") resolve(undefined);
      if (worker.state === "redundant") {
        reject(new Error("its files could not be fetched and kept. Reload the page to try again."));
      }
    });
  });
}
