// Giving the module what earlier visits kept.
//
// A recovery copy's key starts with the name of its tab, which holds a lock of that name. The
// browser frees the lock however the tab ends, so a copy with a free lock has no owner.

import { restoreFile, restoreRecovery, restoreSolve } from "./eigentone.js";
import { SOLVE_PREFIX, keys, load } from "./storage.js";
import { mayClaim, noteClaims } from "./tab.js";

/** How long a page that was reloaded may take to let go of its lock. */
const RELEASE_MS = 500;

/**
 * Takes a lock for as long as the page is open.
 *
 * @param {string} name
 * @returns {Promise<boolean>} Whether it was free.
 */
export function holdLock(name) {
  return new Promise((resolve) => {
    const hold = () => {
      resolve(true);
      return new Promise(() => {});
    };
    const signal = AbortSignal.timeout(RELEASE_MS);
    navigator.locks.request(name, { signal }, hold).catch(() => resolve(false));
  });
}

/** @returns {Promise<Uint8Array>} The settings. */
export async function restore() {
  const copies = await keys("recovery");
  const names = Array.from(new Set(copies.map((key) => key.split("/")[0]))).filter(mayClaim);
  const areFree = await Promise.all(names.map(holdLock));
  const claimed = names.filter((_, index) => areFree[index]);
  noteClaims(claimed);
  for (const key of copies.filter((key) => claimed.some((name) => key.startsWith(name)))) {
    restoreRecovery(key, await load("recovery", key));
  }
  for (const store of /** @type {const} */ (["files", "documents"])) {
    for (const name of await keys(store)) restoreFile(name, await load(store, name));
  }
  for (const key of await keys("solves")) {
    if (key.startsWith(SOLVE_PREFIX)) restoreSolve(key.slice(SOLVE_PREFIX.length));
  }
  return load("settings", "");
}
