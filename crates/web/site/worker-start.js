// What every worker does first.

import { initSync } from "./eigentone.js";

/**
 * Waits for the module, and then takes each port that the page sends.
 *
 * @param {(port: MessagePort) => void} takePort
 */
export function whenStarted(takePort) {
  /** @param {MessageEvent<import("./threads.js").Shared>} event */
  self.onmessage = ({ data }) => {
    const exports = /** @type {unknown} */ (initSync(data));
    /** @type {{ may_wait: WebAssembly.Global }} */ (exports).may_wait.value = 1;
    self.onmessage = ({ ports }) => takePort(ports[0]);
    postMessage("started");
  };
}
