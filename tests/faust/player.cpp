// A Faust architecture that plays one key through Faust's own polyphony, as a plug-in would.
// player KEY VELOCITY HOLD_S SECONDS writes stereo 32-bit floats at 48 kHz to standard output.
#include <cstdio>
#include <cstdlib>

#include "faust/dsp/poly-dsp.h"

<<includeIntrinsic>>
<<includeclass>>

std::list<GUI*> GUI::fGuiList;
ztimedmap GUI::gTimedZoneMap;

int main(int, char** arguments) {
    const int rate_hz = 48000, block = 120, key = atoi(arguments[1]);
    const int held = atof(arguments[3]) * rate_hz / block, blocks = atof(arguments[4]) * rate_hz / block;
    mydsp_poly voices(new mydsp(), 4, true, false);
    voices.init(rate_hz);
    voices.keyOn(0, key, atoi(arguments[2]));
    float left[block], right[block], *outputs[] = {left, right};
    for (int done = 0; done < blocks; done++) {
        if (done == held) voices.keyOff(0, key, 0);
        voices.compute(block, nullptr, outputs);
        for (int frame = 0; frame < block; frame++) {
            const float both[] = {left[frame], right[frame]};
            fwrite(both, sizeof both, 1, stdout);
        }
    }
}
