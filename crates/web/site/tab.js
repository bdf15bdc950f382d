// What a tab remembers across its own reloads, so that two tabs do not take each other's work.

const EARLIER_NAMES = "earlier names";
const WINDOW = "window";
const SOLVING = "solving ";

/** The start of the key of each recovery copy that this page makes. */
export const TAB = crypto.randomUUID();

/**
 * Whether the page may take up the recovery copies that a closed page left under some name. A tab
 * that was reloaded takes its own. A new one takes any, unless it was opened for a link.
 *
 * @param {string} name
 */
export function mayClaim(name) {
  const names = sessionStorage.getItem(EARLIER_NAMES);
  return names === null ? !location.hash.startsWith("#open=") : names.includes(name);
}

/** @param {string[]} names Those of the recovery copies that the page has taken up. */
export function noteClaims(names) {
  sessionStorage.setItem(EARLIER_NAMES, [TAB, ...names].join());
}

/** @param {Uint8Array} settings */
function parse(settings) {
  return JSON.parse(new TextDecoder().decode(settings) || "{}");
}

/** @param {Uint8Array} settings */
export function noteWindow(settings) {
  sessionStorage.setItem(WINDOW, JSON.stringify(parse(settings).window));
}

/**
 * The settings that all tabs share, with the documents that were open in this tab, or with none.
 *
 * @param {Uint8Array} settings
 * @param {boolean} reopens
 */
export function settingsOfTab(settings, reopens) {
  const shared = parse(settings);
  const window = JSON.parse(sessionStorage.getItem(WINDOW) ?? "null") ?? shared.window;
  return new TextEncoder().encode(JSON.stringify({ ...shared, window: reopens ? window : {} }));
}

/**
 * Leaves a mark during each solve. A phone that runs out of memory kills the page without a word.
 *
 * @param {boolean} isSolving
 */
export function noteSolving(isSolving) {
  if (isSolving) localStorage.setItem(SOLVING + TAB, "");
  else localStorage.removeItem(SOLVING + TAB);
}

/** Whether an earlier page was killed in a solve. It is told once. */
export async function takeKilledInSolve() {
  const { held = [] } = await navigator.locks.query();
  const isLeft = (/** @type {string} */ key) =>
    key.startsWith(SOLVING) && !held.some((lock) => SOLVING + lock.name === key);
  const marks = Object.keys(localStorage).filter(isLeft);
  marks.forEach((key) => localStorage.removeItem(key));
  return marks.length > 0;
}
