// The audio thread: the microphone's blocks go into the module, and the player's come out.

import { AudioThread, initSync } from "./eigentone.js";

const BLOCK = 128;

class Sound extends AudioWorkletProcessor {
  /** @param {{ processorOptions: import("./threads.js").Shared }} options */
  constructor({ processorOptions }) {
    super();
    initSync(processorOptions);
    this.thread = /** @type {AudioThread} */ (AudioThread.claim());
    // A view of shared memory stays valid as that grows, so no block needs a new one.
    const { buffer } = processorOptions.memory;
    this.left = new Float32Array(buffer, this.thread.channelsAddress(), BLOCK);
    this.right = new Float32Array(buffer, this.left.byteOffset + this.left.byteLength, BLOCK);
  }

  /**
   * @param {Float32Array[][]} inputs
   * @param {Float32Array[][]} outputs
   */
  process(inputs, outputs) {
    const input = inputs[0];
    if (input.length > 0) {
      this.left.set(input[0]);
      this.right.set(input[input.length > 1 ? 1 : 0]);
      this.thread.record();
    }
    this.thread.render();
    outputs[0][0].set(this.left);
    outputs[0][1].set(this.right);
    return true;
  }
}

registerProcessor("sound", Sound);
