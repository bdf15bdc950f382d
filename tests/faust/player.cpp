// A Faust architecture that plays one key through Faust's own polyphony, as a plug-in would.
// player KEY VELOCITY HOLD_S SECONDS writes stereo 32-bit floats at 48 kHz to standard output.
// Two more arguments, wheel or freq and SEMITONES, bend the note over 0.2 to 0.3 s: by MIDI's pitch
// wheel, or by moving the voice's freq as Faust's LV2 and VST plug-ins do.
#include <cstdio>
#include <cstdlib>
#include <cstring>

#include "faust/dsp/poly-dsp.h"
#include "faust/gui/MidiUI.h"

<<includeIntrinsic>>
<<includeclass>>

std::list<GUI*> GUI::fGuiList;
ztimedmap GUI::gTimedZoneMap;

int main(int count, char** arguments) {
    const int rate_hz = 48000, block = 120, key = atoi(arguments[1]);
    const int held = atof(arguments[3]) * rate_hz / block, blocks = atof(arguments[4]) * rate_hz / block;
    // These outlive the voices, which unregister themselves as they are destroyed.
    midi_handler midi;
    MidiUI controls(&midi);
    mydsp_poly voices(new mydsp(), 4, true, false);
    voices.init(rate_hz);
    voices.buildUserInterface(&controls);
    MapUI* voice = voices.keyOn(0, key, atoi(arguments[2]));
    float left[block], right[block], *outputs[] = {left, right};
    for (int done = 0; done < blocks; done++) {
        if (done == held) voices.keyOff(0, key, 0);
        if (count > 6) {
            const double share = std::min(std::max((double(done * block) / rate_hz - 0.2) / 0.1, 0.0), 1.0);
            const double semitones = share * atof(arguments[6]);
            if (strcmp(arguments[5], "wheel") == 0) {
                controls.pitchWheel(0, 0, int(8191 + 4096 * semitones));
            } else {
                voice->setParamValue("freq", 440 * pow(2, (key + semitones - 69) / 12));
            }
        }
        voices.compute(block, nullptr, outputs);
        for (int frame = 0; frame < block; frame++) {
            const float both[] = {left[frame], right[frame]};
            fwrite(both, sizeof both, 1, stdout);
        }
    }
}
