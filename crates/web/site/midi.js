// MIDI in, where the browser has Web MIDI.

import { setMidiPorts, takeMidi } from "./eigentone.js";

/** @type {MIDIAccess | undefined} */
let access;

/** Listens at once if the user has allowed that before. Otherwise the MIDI menu asks. */
export async function startMidi() {
  if (!navigator.requestMIDIAccess) {
    return setMidiPorts([], "this browser has no Web MIDI; Chrome, Edge and Firefox have it");
  }
  const permission = await navigator.permissions.query({ name: "midi" });
  if (permission.state === "granted") await askForMidi();
}

export async function askForMidi() {
  if (access || !navigator.requestMIDIAccess) return;
  try {
    access = await navigator.requestMIDIAccess();
  } catch {
    return setMidiPorts([], "the browser may not use MIDI; allow that in the site's settings");
  }
  access.onstatechange = listenToPorts;
  listenToPorts();
}

function listenToPorts() {
  /** @type {string[]} */
  const names = [];
  access?.inputs.forEach((input) => {
    if (input.state !== "connected") return;
    const given = input.name ?? "MIDI";
    const name = names.includes(given) ? `${given} ${names.length + 1}` : given;
    names.push(name);
    input.onmidimessage = ({ data }) => data && takeMidi(name, data);
  });
  setMidiPorts(names);
}
