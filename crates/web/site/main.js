// The page's start.

import "./build.js";
import { showMessage } from "./cover.js";
import { isolate } from "./isolation.js";
import { start } from "./studio.js";

try {
  await isolate();
  await start();
} catch (error) {
  console.error(error);
  const cause = error instanceof Error ? error.message : String(error);
  showMessage(`eigentone cannot start: ${cause}`);
}
