// Starting the studio, and doing what its messages ask.

import { startAudio } from "./audio.js";
import { hideMessage } from "./cover.js";
import { answer, repaint, startStudio, startThreads, warn } from "./eigentone.js";
import { download, pickFile, takeDropsAndLinks } from "./files.js";
import { listen } from "./messages.js";
import { closeMicrophone, microphones, openMicrophone } from "./microphone.js";
import { askForMidi, startMidi } from "./midi.js";
import { recentFailures, restart, takeCause } from "./restarting.js";
import { SOLVE_PREFIX, holdLock, restore } from "./restoring.js";
import { keep, load } from "./storage.js";
import { loadModule, startWorker } from "./threads.js";

/** The studio's shortcuts that a browser would also act on, and that eframe lets through. */
const SHORTCUT_KEYS = ["b", "e", "g"];

/** @typedef {(name: string, bytes: Uint8Array<ArrayBuffer>) => unknown} Handler */

/** @param {unknown} error */
function warnOfStorage(error) {
  warn(`The browser does not keep your work (${error}). Save it before you leave this page.`);
}

/**
 * What each topic does. A question's handler gives its answer, as text or as bytes.
 *
 * @type {Record<string, Handler>}
 */
const handlers = {
  download,
  keepDocument: (name, bytes) => keep("documents", name, bytes).catch(warnOfStorage),
  keepFile: (name, bytes) => keep("files", name, bytes),
  keepSettings: (name, bytes) => keep("settings", name, bytes),
  keepRecovery: (key, bytes) => keep("recovery", key, bytes).catch(warnOfStorage),
  keepSolve: (key, bytes) => keep("solves", SOLVE_PREFIX + key, bytes),
  loadSolve: (key) => load("solves", SOLVE_PREFIX + key),
  pickFile,
  wake: repaint,
  status: (status) => (document.body.dataset.status = status),
  title: (title) => (document.title = title),
  listMicrophones: async () => JSON.stringify((await microphones()).map((device) => device.label)),
  openMicrophone,
  closeMicrophone,
  askForMidi,
  report: (json) => dispatchEvent(new CustomEvent("report", { detail: JSON.parse(json) })),
  log: (text) => console.error(text),
  failed: restart,
};

/** @param {import("./messages.js").Message} message */
async function receive({ topic, name, bytes, question }) {
  let reply;
  try {
    reply = await handlers[topic](name, bytes);
  } catch (error) {
    console.error(topic, error);
  }
  if (question === 0) return;
  answer(question, reply instanceof Uint8Array ? reply : new TextEncoder().encode(`${reply ?? ""}`));
}

/**
 * The settings without the documents that were open, one of which may be what keeps failing.
 *
 * @param {Uint8Array} settings
 */
function withoutWindow(settings) {
  const rest = { ...JSON.parse(new TextDecoder().decode(settings) || "{}"), window: undefined };
  return new TextEncoder().encode(JSON.stringify(rest));
}

export async function start() {
  const shared = await loadModule();
  // The module is still in the middle of its call when it sends a message.
  listen((message) => queueMicrotask(() => receive(message)));
  handlers.startWorker = () => startWorker(shared, receive, restart);
  const threadsStarted = new Promise((resolve) => (handlers.ready = resolve));
  startThreads(navigator.hardwareConcurrency);

  const tab = crypto.randomUUID();
  const restored = restore().catch((error) => {
    warnOfStorage(error);
    return new Uint8Array();
  });
  const [settings] = await Promise.all([restored, holdLock(tab), threadsStarted, startAudio(shared)]);

  const canvas = /** @type {HTMLCanvasElement} */ (document.querySelector("canvas"));
  const keepsFailing = recentFailures().length > 1;
  await startStudio(canvas, tab, keepsFailing ? withoutWindow(settings) : settings, !keepsFailing);
  hideMessage();
  canvas.focus();
  canvas.addEventListener("webglcontextlost", () => restart("the browser took its graphics away"));
  addEventListener("error", ({ error }) => {
    if (error instanceof WebAssembly.RuntimeError) restart(`the window failed (${error.message})`);
  });
  addEventListener(
    "keydown",
    (event) => {
      if ((event.ctrlKey || event.metaKey) && SHORTCUT_KEYS.includes(event.key)) event.preventDefault();
    },
    true,
  );
  takeDropsAndLinks();
  startMidi().catch(console.error);
  const cause = takeCause();
  if (cause) warn(`The studio has started again with your work, because ${cause}.`);
}
