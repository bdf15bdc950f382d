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
 * @param {string} script
 * @param {Shared} shared
 * @param {(cause: string) => void} fail
 * @returns {Promise<Worker>} The worker, once it has the module.
 */
export function startWorker(script, shared, fail, attempt = 1) {
  const worker = new Worker(script, { type: "module" });
  worker.postMessage(shared);
  return new Promise((resolve) => {
    let hasStarted = false;
    worker.onmessage = () => {
      hasStarted = true;
      resolve(worker);
    };
    worker.onerror = (event) => {
      event.preventDefault();
      worker.terminate();
      if (hasStarted || attempt === MAX_ATTEMPTS) {
        fail(`a worker failed (${event.message ?? "it did not load"})`);
      } else {
        setTimeout(() => resolve(startWorker(script, shared, fail, attempt + 1)), RETRY_MS);
      }
    };
  });
}
