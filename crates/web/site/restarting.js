// Starting the page again after a failure that the module cannot outlive. The user's work is in
// storage, and comes back as after any reload.

import { showMessage } from "./cover.js";
import { atRisk } from "./leaving.js";

const FAILURES = "failures";
const CAUSE = "cause of failure";
/** Failures that are closer together than this probably have one cause. */
const RECENT_MS = 60_000;
const MAX_RECENT = 3;
/** How long the last recovery copies are given to reach storage. */
const SETTLING_MS = 500;

let hasFailed = false;

/** @returns {number[]} The time of each recent failure of this tab. */
export function recentFailures() {
  const times = /** @type {number[]} */ (JSON.parse(sessionStorage.getItem(FAILURES) ?? "[]"));
  return times.filter((timeMs) => Date.now() - timeMs < RECENT_MS);
}

/** Why the page has just started again, if it has. It is given once. */
export function takeCause() {
  const cause = sessionStorage.getItem(CAUSE);
  sessionStorage.removeItem(CAUSE);
  return cause;
}

/** @param {string} cause */
export function restart(cause) {
  if (hasFailed) return;
  hasFailed = true;
  atRisk.hasRunningTask = false;
  if (atRisk.hasStorageFailed) {
    return showMessage(`eigentone has stopped: ${cause}. The browser did not keep your work.`);
  }
  const failures = [...recentFailures(), Date.now()];
  sessionStorage.setItem(FAILURES, JSON.stringify(failures));
  if (failures.length >= MAX_RECENT) {
    return showMessage(`eigentone has stopped: ${cause}. Your work is kept. Reload to try again.`);
  }
  sessionStorage.setItem(CAUSE, cause);
  showMessage("Starting again…");
  setTimeout(() => location.reload(), SETTLING_MS);
}
