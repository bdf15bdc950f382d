// What the site's scripts use, and TypeScript's own libraries do not declare.

/** Set by `build.js`, which `eigentone-site` writes. */
declare var BUILD: { hash: string; files: string[]; firstPages: number };

declare class AudioWorkletProcessor {}
declare function registerProcessor(name: string, processor: unknown): void;

interface Navigator {
  audioSession?: { type: string };
}
