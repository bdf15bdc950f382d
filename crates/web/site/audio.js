// Sound out, which a browser lets start only at a touch, a click or a key.

import { prepareAudio } from "./eigentone.js";

const GESTURES = ["pointerdown", "pointerup", "touchend", "keydown"];
/** A worklet that fails this often is not replaced again. */
const MAX_FAILURES = 5;

/** @type {AudioWorkletNode | undefined} */
export let soundNode;

/** @param {import("./threads.js").Shared} shared */
export async function startAudio(shared) {
  const context = new AudioContext({ latencyHint: "interactive" });
  const showState = () => (document.body.dataset.audio = context.state);
  // A phone suspends the sound for a call or a locked screen, so every gesture resumes it.
  for (const gesture of GESTURES) {
    addEventListener(gesture, () => context.state === "running" || context.resume(), true);
  }
  setAudioSession("playback");
  try {
    await context.audioWorklet.addModule("worklet.js");
  } catch (error) {
    return prepareAudio(context.sampleRate, false, `the browser refused the sound (${error})`);
  }
  startWorklet(context, shared, 0);
  context.onstatechange = showState;
  showState();
}

/**
 * @param {AudioContext} context
 * @param {import("./threads.js").Shared} shared
 * @param {number} failures
 */
function startWorklet(context, shared, failures) {
  soundNode?.disconnect();
  if (failures === MAX_FAILURES) {
    return prepareAudio(context.sampleRate, false, "the sound keeps failing; reload the page");
  }
  prepareAudio(context.sampleRate, failures > 0);
  soundNode = new AudioWorkletNode(context, "sound", {
    outputChannelCount: [2],
    processorOptions: shared,
  });
  soundNode.onprocessorerror = () => startWorklet(context, shared, failures + 1);
  soundNode.connect(context.destination);
}

/**
 * Says what the page does with sound. An iPhone's silent switch mutes a page that does not say.
 *
 * @param {"playback" | "play-and-record"} type
 */
export function setAudioSession(type) {
  if (navigator.audioSession) navigator.audioSession.type = type;
}
