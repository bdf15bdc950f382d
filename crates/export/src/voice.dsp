import("stdfaust.lib");

freq = hslider("freq [unit:Hz]", FIRST_HZ, 1, 24000, 0.001);
gain = hslider("gain", 0.8, 0, 1, 0.001);
gate = button("gate");
pedal = hslider("pedal [midi:ctrl 64]", 0, 0, 1, 1);
volume = hslider("volume [unit:dB]", 0, -60, 24, 0.1);

process = par(layer, LAYERS, body(layer)) :> *(ba.db2linear(volume)), *(ba.db2linear(volume));

key = int(max(0, min(127, ba.hz2midikey(freq) + 0.5)));
blow = gate > gate';
isDamped = (gate == 0) & (pedal < 0.5);

body(layer) = par(rank, MODES, mode(int(entry(0)), freq / entry(1), rank)) :> _, _
with {
    entry(column) = keys, 2 * (LAYERS * key + layer) + column : rdtable;
};

// A complex state that turns and shrinks at each sample, which keeps its pitch in single precision.
mode(index, ratio, rank) = blow * level : (step ~ si.bus(2)) : !, _ <: *(entry(3)), *(entry(4))
with {
    entry(column) = modes, 10 * (MODES * index + rank) + column : rdtable;
    turn = 2 * ma.PI * entry(0) * ratio / ma.SR;
    shrink = min(exp(0 - entry(1 + isDamped) / ma.SR), 0.9999998);
    below = int(max(0, min(3, 4 * gain)));
    // Signs alternate, so that the partials do not add up to a click.
    level = it.interpolate_linear(4 * gain - below, entry(5 + below), entry(6 + below))
        * (turn < ma.PI) * (1 - 2 * (rank % 2));
    // A voice that is given another key starts from rest.
    step(re, im, kick) = kick + kept * (c * re - s * im), kept * (s * re + c * im)
    with {
        kept = key == key';
        c = shrink * cos(turn);
        s = shrink * sin(turn);
    };
};
