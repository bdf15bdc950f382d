// The microphone, with nothing done to its sound.

import { setAudioSession, soundNode } from "./audio.js";

/** These are made for speech: they take a steady partial for noise, and bend its decay. */
const UNPROCESSED = { echoCancellation: false, noiseSuppression: false, autoGainControl: false };

/** @type {Record<string, string>} */
const CAUSES = {
  NotAllowedError: "the browser may not use it; allow that in the site's settings",
  NotFoundError: "none was found",
  NotReadableError: "another program is using it",
};

/** @type {MediaStreamAudioSourceNode | undefined} */
let source;
/** @type {Promise<WakeLockSentinel | void> | undefined} */
let screenLock;

/** The microphones that have names. A browser names none until one has been allowed. */
export async function microphones() {
  const devices = await navigator.mediaDevices.enumerateDevices();
  return devices.filter((device) => device.kind === "audioinput" && device.label);
}

/**
 * Connects the microphone of a name, or the default if the name is empty.
 *
 * @param {string} name
 * @returns {Promise<string>} Why that failed, or an empty string.
 */
export async function openMicrophone(name) {
  closeMicrophone();
  if (!soundNode) return "the page has no sound";
  try {
    const chosen = (await microphones()).find((device) => device.label === name);
    if (name && !chosen) return `none is named "${name}"`;
    setAudioSession("play-and-record");
    const deviceId = chosen && { exact: chosen.deviceId };
    const stream = await navigator.mediaDevices.getUserMedia({
      audio: { ...UNPROCESSED, deviceId },
    });
    source = /** @type {AudioContext} */ (soundNode.context).createMediaStreamSource(stream);
    source.connect(soundNode);
    stream.getAudioTracks()[0].onended = closeMicrophone;
    // A phone that locks its screen stops listening, and the maker's hands are at the sander.
    screenLock = navigator.wakeLock?.request("screen").catch(console.error);
    return "";
  } catch (error) {
    closeMicrophone();
    return CAUSES[/** @type {Error} */ (error).name] ?? `it could not be opened (${error})`;
  }
}

export function closeMicrophone() {
  source?.disconnect();
  source?.mediaStream.getTracks().forEach((track) => track.stop());
  source = undefined;
  screenLock?.then((lock) => lock?.release());
  screenLock = undefined;
  setAudioSession("playback");
}
