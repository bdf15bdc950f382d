// Stores and loads solves for the other workers. On the page's thread, each would wait for several frames.

import "./build.js";
import { answer } from "./eigentone.js";
import { SOLVE_PREFIX, keep, load } from "./storage.js";
import { whenStarted } from "./worker-start.js";

/** @param {MessageEvent<import("./messages.js").Message>} event */
async function receive({ data: { topic, name, bytes, question } }) {
  if (topic === "keepSolve") return keep("solves", SOLVE_PREFIX + name, bytes).catch(console.error);
  answer(question, await load("solves", SOLVE_PREFIX + name).catch(() => new Uint8Array()));
}

whenStarted((port) => (port.onmessage = receive));
