// One thread of the module.

import { work } from "./eigentone.js";
import { listen } from "./messages.js";
import { whenStarted } from "./worker-start.js";

whenStarted((cachePort) => {
  listen((message) => {
    const isForCache = ["keepSolve", "loadSolve"].includes(message.topic);
    (isForCache ? cachePort : self).postMessage(message, { transfer: [message.bytes.buffer] });
  });
  work();
});
