// Compiling the module, and starting workers that share its memory.

import init from "./eigentone.js";

/** A page of WebAssembly's memory is 64 KiB, so these run from 4 GiB down to what a phone grants. */
const MAX_PAGES = [65536, 32768, 16384, 8192];
const STACK_BYTES = 4 << 20;
const MAX_ATTEMPTS = 4;
const RETRY_MS = 250;

/**
 * @typedef {object} Shared What each thread starts from.
 * @property {WebAssembly.Module} module
 * @property {WebAssembly.Memory} memory
 * @property {number} thread_stack_size
 */

/** @returns {Promise<Shared>} */
export async function loadModule() {
  const response = await fetch("eigentone_bg.wasm");
  // Some servers give the file no type, which streaming insists on.
  const typed = new Response(response.body, { headers: { "Content-Type": "application/wasm" } });
  const module = await WebAssembly.compileStreaming(typed);
  const memory = largestMemory();
  await init({ module_or_path: module, memory });
  return { module, memory, thread_stack_size: STACK_BYTES };
}

function largestMemory() {
  for (const maximum of MAX_PAGES) {
    try {
      return new WebAssembly.Memory({ initial: BUILD.firstPages, maximum, shared: true });
    } catch (error) {
      if (!(error instanceof RangeError)) throw error;
    }
  }
  throw new Error("the browser has too little memory free. Close some tabs, and reload.");
}

/**
 * Starts a worker, and replaces one that fails to start. One that fails later may have left the
 * shared memory locked or half written, so that is told as the failure of the whole page.
 *
 * @param {Shared} shared
 * @param {(message: import("./messages.js").Message) => void} receive
 * @param {(cause: string) => void} fail
 */
export function startWorker(shared, receive, fail, attempt = 1) {
  const worker = new Worker("worker.js", { type: "module" });
  let hasStarted = false;
  worker.onmessage = ({ data }) => {
    if (data === "started") hasStarted = true;
    else receive(data);
  };
  worker.onerror = (event) => {
    event.preventDefault();
    worker.terminate();
    if (hasStarted || attempt === MAX_ATTEMPTS) {
      fail(`a worker failed (${event.message ?? "it did not load"})`);
    } else {
      setTimeout(() => startWorker(shared, receive, fail, attempt + 1), RETRY_MS);
    }
  };
  worker.postMessage(shared);
}
