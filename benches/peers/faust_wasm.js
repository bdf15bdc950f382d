// Plays one blow on a Faust WebAssembly module: node faust_wasm.js FILE.wasm FREQ_HZ SECONDS.
// It writes stereo 32-bit floats at 48 kHz to standard output.
const fs = require("fs");
const [wasm, hz, seconds] = process.argv.slice(2);
const env = { _powf: Math.pow, _expf: Math.exp, _sinf: Math.sin, _cosf: Math.cos, _logf: Math.log };
const dsp = new WebAssembly.Instance(new WebAssembly.Module(fs.readFileSync(wasm)), { env }).exports;
// Until it is started, its memory begins with its description.
const bytes = Buffer.from(dsp.memory.buffer);
const { size, ui } = JSON.parse(bytes.toString("utf8", 0, bytes.indexOf(0)));

const [rate, block] = [48000, 120];
dsp.memory.grow(1);
const channels = [size + 8, size + 8 + 4 * block];
new Int32Array(dsp.memory.buffer, size, 2).set(channels);
const [left, right] = channels.map((at) => new Float32Array(dsp.memory.buffer, at, block));
const set = (label, value) => dsp.setParamValue(0, ui[0].items.find((item) => item.label === label).index, value);

dsp.init(0, rate);
set("freq", Number(hz));
set("gain", 1);
set("gate", 1);
const sound = new Float32Array(2 * rate * seconds);
for (let start = 0; start < sound.length; start += 2 * block) {
  dsp.compute(0, block, 0, size);
  left.forEach((sample, frame) => sound.set([sample, right[frame]], start + 2 * frame));
}
process.stdout.write(Buffer.from(sound.buffer));
