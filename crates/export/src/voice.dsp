import("stdfaust.lib");

freq = hslider("freq [unit:Hz]", FIRST_HZ, 1, 24000, 0.001);
gain = hslider("gain", 0.8, 0, 1, 0.001);
gate = button("gate");
pedal = hslider("pedal [midi:ctrl 64]", 0, 0, 1, 1);
bend = hslider("bend [midi:pitchwheel] [unit:semitones]", 0, -2, 2, 0.001);
volume = hslider("volume [unit:dB]", 0, -60, 24, 0.1);

process = par(layer, LAYERS, body(layer)) :> *(ba.db2linear(volume)), *(ba.db2linear(volume));

blow = gate > gate';
// Some hosts bend a note by moving freq, so the key is the one that was nearest at the blow.
key = int(max(0, min(127, ba.hz2midikey(freq) + 0.5))) : ba.sAndH(blow);
hz = freq * pow(2, bend / 12);
isDamped = (gate == 0) & (pedal < 0.5);
// Works a signal out only when what it depends on has moved, and holds it in between.
held(x) = control(x, blow | (hz != hz') | (isDamped != isDamped'));

body(layer) = par(rank, MODES, mode(int(entry(0)), hz / entry(1), rank)) :> _, _
with {
    entry(column) = keys, 2 * (LAYERS * key + layer) + column : rdtable;
};

// A complex state that turns and shrinks at each sample, which keeps its pitch in single precision.
mode(index, ratio, rank) = blow * level : (step ~ si.bus(2)) : !, _ <: *(ear(0)), *(ear(1))
with {
    entry(column) = modes, 10 * (MODES * index + rank) + column : rdtable;
    turn = 2 * ma.PI * entry(0) * ratio / ma.SR;
    shrink = min(exp(0 - entry(1 + isDamped) / ma.SR), 0.9999998);
    ear(side) = held(entry(3 + side) * (turn < ma.PI));
    below = int(max(0, min(3, 4 * gain)));
    level = held(it.interpolate_linear(4 * gain - below, entry(5 + below), entry(6 + below)));
    // A voice that is given another key starts from rest.
    step(re, im, kick) = kick + kept * (c * re - s * im), kept * (s * re + c * im)
    with {
        kept = key == key';
        c = held(shrink * cos(turn));
        s = held(shrink * sin(turn));
    };
};
