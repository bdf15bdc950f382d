// One thread of the module.

import { initSync, work } from "./eigentone.js";
import { listen } from "./messages.js";

listen((message) => postMessage(message, { transfer: [message.bytes.buffer] }));

/** @param {MessageEvent<import("./threads.js").Shared>} event */
self.onmessage = ({ data }) => {
  const exports = /** @type {{ may_wait: WebAssembly.Global }} */ (
    /** @type {unknown} */ (initSync(data))
  );
  exports.may_wait.value = 1;
  postMessage("started");
  work();
};
