// Starting the studio, and doing what its messages ask.

import { startAudio } from "./audio.js";
import { hideMessage } from "./cover.js";
import { answer, repaint, restoreFile, startStudio, startThreads, warn } from "./eigentone.js";
import { download, pickFile, takeDropsAndLinks } from "./files.js";
import { atRisk } from "./leaving.js";
import { listen } from "./messages.js";
import { closeMicrophone, microphones, openMicrophone } from "./microphone.js";
import { askForMidi, startMidi } from "./midi.js";
import { recentFailures, restart, takeCause } from "./restarting.js";
import { holdLock, restore } from "./restoring.js";
import { keep } from "./storage.js";
import { TAB, noteSolving, noteWindow, settingsOfTab, takeKilledInSolve } from "./tab.js";
import { loadModule, startWorker } from "./threads.js";

/** The studio's shortcuts that a browser would also act on, and that eframe lets through. */
const SHORTCUT_KEYS = ["b", "e", "g"];

/** @typedef {(name: string, bytes: Uint8Array<ArrayBuffer>) => unknown} Handler */

/** @param {unknown} error */
function warnOfStorage(error) {
  atRisk.hasStorageFailed = true;
  warn(`The browser does not keep your work (${error}). Save it before you leave this page.`);
}

/** Each tab hears of the others' documents, so that it does not replace one unasked. */
const otherTabs = new BroadcastChannel("documents");
/** @type {Promise<boolean> | undefined} */
let persistence;

/**
 * @param {"documents" | "recovery"} store
 * @param {string} key
 * @param {Uint8Array} bytes
 */
function keepWork(store, key, bytes) {
  // Unless it is asked not to, a browser clears a site's storage when the disk is short of room.
  if (bytes.length > 0) persistence ??= navigator.storage.persist().catch(() => false);
  if (store === "documents") otherTabs.postMessage([key, bytes]);
  return keep(store, key, bytes).catch(warnOfStorage);
}

/**
 * What each topic does. A question's handler gives its answer as text.
 *
 * @type {Record<string, Handler>}
 */
const handlers = {
  download,
  keepDocument: (name, bytes) => keepWork("documents", name, bytes),
  keepFile: (name, bytes) => keep("files", name, bytes),
  keepSettings: (name, bytes) => {
    noteWindow(bytes);
    return keep("settings", name, bytes);
  },
  keepRecovery: (key, bytes) => keepWork("recovery", key, bytes),
  pickFile,
  wake: repaint,
  status: (status) => {
    document.body.dataset.status = status;
    noteSolving(status === "solving");
  },
  task: (task) => (atRisk.hasRunningTask = task !== ""),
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
  answer(question, new TextEncoder().encode(`${reply ?? ""}`));
}

/**
 * Whether an error came out of the module, which has then stopped drawing.
 *
 * @param {unknown} error
 */
function isFromModule(error) {
  const names = ["RuntimeError", "PanicError", "RangeError"];
  return error instanceof Error
    ? names.includes(error.name)
    : String(error).includes("WebAssembly");
}

export async function start() {
  const shared = await loadModule();
  // The module is still in the middle of its call when it sends a message.
  listen((message) => queueMicrotask(() => receive(message)));
  const cacheWorker = startWorker("cache-worker.js", shared, restart);
  handlers.startWorker = async () => {
    const worker = await startWorker("worker.js", shared, restart);
    const { port1, port2 } = new MessageChannel();
    (await cacheWorker).postMessage(null, [port1]);
    worker.onmessage = ({ data }) => receive(data);
    worker.postMessage(null, [port2]);
  };
  const threadsStarted = new Promise((resolve) => (handlers.ready = resolve));
  startThreads(navigator.hardwareConcurrency);

  otherTabs.onmessage = ({ data: [name, bytes] }) => restoreFile(name, bytes);
  const restored = restore().catch((error) => {
    warnOfStorage(error);
    return new Uint8Array();
  });
  const [settings] = await Promise.all([
    restored,
    holdLock(TAB),
    threadsStarted,
    startAudio(shared),
  ]);

  const canvas = /** @type {HTMLCanvasElement} */ (document.querySelector("canvas"));
  // One of the documents that were open may be what keeps failing.
  const reopens = !(await takeKilledInSolve()) && recentFailures().length < 2;
  addEventListener("pagehide", () => noteSolving(false));
  await startStudio(canvas, TAB, settingsOfTab(settings, reopens), reopens);
  hideMessage();
  canvas.focus();
  canvas.addEventListener("webglcontextlost", () => restart("the browser took its graphics away"));
  addEventListener("error", ({ error }) => {
    if (isFromModule(error)) restart(`the window failed (${error})`);
  });
  addEventListener(
    "keydown",
    (event) => {
      if ((event.ctrlKey || event.metaKey) && SHORTCUT_KEYS.includes(event.key))
        event.preventDefault();
    },
    true,
  );
  takeDropsAndLinks();
  startMidi().catch(console.error);
  const cause = takeCause();
  if (!reopens) warn("The studio stopped while it was working, so your documents are not opened.");
  else if (cause) warn(`The studio has started again with your work, because ${cause}.`);
}
