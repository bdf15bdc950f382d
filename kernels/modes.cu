// One hop of some bodies' modes. Each mode is a complex state z; at each sample it gains
// input × impulse, the ears hear Re(ear × z), and it is multiplied by its step.
//
// The body is linear, so a hop is its free decay plus the response of a still body to the force.
// No thread reads what another of its launch writes, and none uses an atomic: every sum has a fixed
// order, so the output repeats to the bit, and the same source runs on a host one thread at a time.

constexpr unsigned TAPS = 8;
// The samples that one thread of `sample` keeps in registers.
constexpr unsigned TILE = 16;

struct Complex {
    double re, im;
};

struct Mode {
    Complex step;
    Complex ears[2];
    double input;
};

// What a mode adds to the spectrum, as real and imaginary parts.
struct Line {
    float taps[TAPS][2];
    float ears[2][2];
};

// How a mode crosses a whole hop, and when its state is zeroed.
struct Leap {
    Complex factor;
    double lifetime_hops;
    double min_state;
};

// One of the bodies that decay through the spectrum in this hop. Their runs are numbered on from each
// other's, and so are their lines. One more entry follows the last body, and holds only those totals.
struct Ringing {
    const Line* lines;
    const Leap* leaps;
    Complex* states;
    // Each run's first line, and then the count of lines.
    const unsigned* run_starts;
    // The runs whose lowest bin is slot s are those from slot_runs[s] to slot_runs[s + 1].
    const unsigned* slot_runs;
    unsigned long long first_run, first_line, free_hops;
};

// The body that holds a run or a line, of which `first` names each body's first.
static __device__ const Ringing& holder(
    const Ringing* bodies, unsigned count, unsigned long long Ringing::*first, unsigned number
) {
    unsigned low = 0;
    for (unsigned high = count; high - low > 1;) {
        const unsigned middle = (low + high) / 2;
        (bodies[middle].*first <= number ? low : high) = middle;
    }
    return bodies[low];
}

static __device__ unsigned thread_index() {
    return blockIdx.x * blockDim.x + threadIdx.x;
}

static __device__ Complex operator*(Complex a, Complex b) {
    return {a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re};
}

static __device__ Complex operator*(Complex a, double b) {
    return {a.re * b, a.im * b};
}

static __device__ Complex power(Complex base, unsigned exponent) {
    Complex product = {1.0, 0.0};
    for (; exponent != 0; exponent >>= 1, base = base * base) {
        if (exponent & 1) product = product * base;
    }
    return product;
}

// Free decay through the spectrum: spread, gather, leap. Each is launched once for all bodies, and the host
// does the one inverse FFT.

// A thread for each tap of each run, which is some neighbouring lines that share their bins.
// sums: [runs][TAPS][ear][part].
extern "C" __global__ void spread(const Ringing* bodies, unsigned count, float* sums) {
    const unsigned index = thread_index(), tap = index % TAPS;
    if (index / TAPS >= bodies[count].first_run) return;
    const Ringing body = holder(bodies, count, &Ringing::first_run, index / TAPS);
    const unsigned run = index / TAPS - body.first_run;
    float sum[2][2] = {};
    for (unsigned mode = body.run_starts[run], end = body.run_starts[run + 1]; mode < end; ++mode) {
        const Line& line = body.lines[mode];
        const float x = float(body.states[mode].re), y = float(body.states[mode].im);
        const float re = x * line.taps[tap][0] - y * line.taps[tap][1];
        const float im = x * line.taps[tap][1] + y * line.taps[tap][0];
        for (unsigned ear = 0; ear < 2; ++ear) {
            sum[ear][0] += re * line.ears[ear][0] - im * line.ears[ear][1];
            sum[ear][1] += re * line.ears[ear][1] + im * line.ears[ear][0];
        }
    }
    for (unsigned part = 0; part < 4; ++part) sums[4ull * index + part] = sum[part / 2][part % 2];
}

// A thread for each number in bins: [slots][ear][part].
extern "C" __global__ void gather(
    const Ringing* bodies, unsigned count, const float* sums, unsigned slots, double* bins
) {
    const unsigned index = thread_index(), slot = index / 4, part = index % 4;
    if (slot >= slots) return;
    double sum = 0.0;
    for (const Ringing* body = bodies; body < bodies + count; ++body) {
        const unsigned* slot_runs = body->slot_runs;
        for (unsigned tap = 0; tap < TAPS && tap <= slot; ++tap) {
            for (unsigned run = slot_runs[slot - tap], end = slot_runs[slot - tap + 1]; run < end; ++run) {
                sum += sums[4 * ((body->first_run + run) * TAPS + tap) + part];
            }
        }
    }
    bins[index] += sum;
}

// A thread for each line. The state stays in f64, where an hour of hops moves its phase by nanoradians.
extern "C" __global__ void leap(const Ringing* bodies, unsigned count) {
    const unsigned index = thread_index();
    if (index >= bodies[count].first_line) return;
    const Ringing body = holder(bodies, count, &Ringing::first_line, index);
    const Leap& mode = body.leaps[index - body.first_line];
    Complex& z = body.states[index - body.first_line];
    const bool is_spent = body.free_hops >= mode.lifetime_hops || fabs(z.re) + fabs(z.im) < mode.min_state;
    z = is_spent ? Complex{0.0, 0.0} : z * mode.factor;
}

// Free decay sample by sample, for modes that die too fast for the spectrum: sample, total, coast.
// `damping` multiplies every step.

// A thread for each tile of the hop and each chunk of the modes. sums: [chunks][hop][ear].
// With `of_inputs` it gives the response to a unit impulse instead, and reads no state.
extern "C" __global__ void sample(
    const Mode* modes, const Complex* states, unsigned count, unsigned of_inputs, unsigned chunks,
    unsigned hop, double damping, double* sums
) {
    const unsigned index = thread_index(), chunk = index / (hop / TILE), tile = index % (hop / TILE);
    if (chunk >= chunks) return;
    double sum[TILE][2] = {};
    for (unsigned mode = chunk; mode < count; mode += chunks) {
        const Mode loaded = modes[mode];
        const Complex step = loaded.step * damping;
        Complex z = (of_inputs ? Complex{loaded.input, 0.0} : states[mode]) * power(step, tile * TILE);
#pragma unroll
        for (unsigned frame = 0; frame < TILE; ++frame, z = z * step) {
            for (unsigned ear = 0; ear < 2; ++ear) {
                sum[frame][ear] += loaded.ears[ear].re * z.re;
                sum[frame][ear] -= loaded.ears[ear].im * z.im;
            }
        }
    }
#pragma unroll
    for (unsigned part = 0; part < 2 * TILE; ++part) sums[2 * TILE * index + part] = sum[part / 2][part % 2];
}

// A thread for each number in sound: [hop][ear].
extern "C" __global__ void total(const double* sums, unsigned chunks, unsigned hop, double* sound) {
    const unsigned index = thread_index();
    if (index >= 2 * hop) return;
    double sum = 0.0;
    for (unsigned chunk = 0; chunk < chunks; ++chunk) sum += sums[2 * hop * chunk + index];
    sound[index] += sum;
}

// A thread for each mode.
extern "C" __global__ void coast(
    const Mode* modes, unsigned count, unsigned hop, double damping, Complex* states
) {
    const unsigned mode = thread_index();
    if (mode < count) states[mode] = states[mode] * power(modes[mode].step * damping, hop);
}

// The force: convolve, push. `impulses` are those of the samples from `first` to before `end`.

// A thread for each number in sound. response: [hop][ear].
extern "C" __global__ void convolve(
    const double* impulses, unsigned first, unsigned end, const double* response, unsigned hop,
    double* sound
) {
    const unsigned index = thread_index();
    if (index >= 2 * hop) return;
    double sum = 0.0;
    for (unsigned frame = first; frame < end && 2 * frame <= index; ++frame) {
        sum += impulses[frame - first] * response[index - 2 * frame];
    }
    sound[index] += sum;
}

// A thread for each mode. It adds what is left of the force at the end of the hop.
extern "C" __global__ void push(
    const double* impulses, unsigned first, unsigned end, const Mode* modes, unsigned count,
    unsigned hop, double damping, Complex* states
) {
    const unsigned mode = thread_index();
    if (mode >= count) return;
    const Complex step = modes[mode].step * damping;
    Complex z = {0.0, 0.0};
    for (unsigned frame = first; frame < end; ++frame) {
        z = Complex{z.re + impulses[frame - first], z.im} * step;
    }
    z = z * power(step, hop - end) * modes[mode].input;
    states[mode] = {states[mode].re + z.re, states[mode].im + z.im};
}
