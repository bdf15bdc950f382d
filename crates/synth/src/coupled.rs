//! The coupled kernel, for modes that are being touched or that push each other. All of them go
//! through each sample in turn.

use num_complex::Complex64;
use pulp::{Arch, Simd, WithSimd};

use crate::coupled_hop::CoupledHop;
use crate::coupled_state::CoupledState;
use crate::direct::{ComplexLanes, Lanes, WIDTH, add_sound};
use crate::junction::{DrivingPoint, Junction};
use crate::travel::Travel;
use crate::{Touch, Voice};

/// The touches that one body takes at once, or within one hop.
const MAX_JUNCTIONS: usize = 8;
/// A state below this is zeroed, before a damper can make it a slow, subnormal number.
pub(crate) const MIN_STATE: f64 = 1e-100;

/// The coupled kernel of one body: the touches on it, and whatever couples its modes.
pub(crate) struct CoupledKernel {
    junctions: Vec<Junction>,
    /// How far each mode moves the playing place, the damper's place, and each extra place.
    places: Vec<Vec<Lanes>>,
    /// The mobility Σφ² at each place, in 1/kg.
    mobilities: Vec<f64>,
    travel: Travel,
    parts: Vec<ComplexLanes>,
    pub(crate) coupled_state: CoupledState,
    recoil_per_kg: Option<f64>,
    seed: u64,
    /// The touches so far, each of which has another seed.
    touches: u64,
}

impl CoupledKernel {
    /// Starts untouched. `indices` are those of the voice's partials, in the order of the states.
    pub(crate) fn new(voice: &Voice, indices: &[usize], rate_hz: f64) -> Self {
        let groups = indices.len().div_ceil(WIDTH);
        let places = 2 + voice.extra_inputs.len();
        let partials = || indices.iter().map(|&index| voice.partials[index]);
        let mut coupled = Self {
            junctions: Vec::with_capacity(MAX_JUNCTIONS),
            places: vec![vec![[0.0; WIDTH]; groups]; places],
            mobilities: vec![0.0; places],
            travel: Travel::new(voice, indices, rate_hz),
            parts: vec![[[0.0; WIDTH]; 2]; groups],
            coupled_state: CoupledState::new(voice, indices, rate_hz),
            recoil_per_kg: voice.struck_mass_kg.is_finite().then_some(voice.recoil_per_kg),
            // Bodies that are rubbed together must not share their noise.
            seed: partials().next().map_or(0, |partial| (partial.hz() as f32).to_bits().into()),
            touches: 0,
        };
        coupled.set_place(0, partials().map(|partial| partial.input));
        coupled.set_place(1, partials().map(|partial| partial.damper_input));
        for (inputs, place) in voice.extra_inputs.iter().zip(2..) {
            coupled.set_place(place, indices.iter().map(|&index| inputs[index]));
        }
        coupled
    }

    pub(crate) fn set_place(&mut self, place: usize, inputs: impl Iterator<Item = f64>) {
        let weights = self.places[place].as_flattened_mut();
        weights.iter_mut().zip(inputs).for_each(|(weight, input)| *weight = input);
        self.mobilities[place] = weights.iter().map(|input| input * input).sum();
    }

    /// Starts a touch `start` samples into the coming hop, and returns whether it did. A mallet at
    /// the playing place is refused if the body is rigid to it, or if there is no room. Any other
    /// touch then replaces the oldest damper, or else the oldest touch.
    pub(crate) fn add(&mut self, start: usize, place: usize, touch: Touch, rate_hz: f64) -> bool {
        let mut there = self.junctions.iter_mut().filter(|junction| junction.aimed_place == place);
        if there.any(|junction| junction.renew(start, touch)) {
            return true;
        }
        let is_full = self.junctions.len() == MAX_JUNCTIONS;
        if matches!(touch, Touch::Swing(_))
            && place == 0
            && (is_full || self.recoil_per_kg.is_none())
        {
            return false;
        } else if is_full {
            let damper = self.junctions.iter().position(Junction::is_damper);
            self.junctions.remove(damper.unwrap_or(0));
        }
        self.touches += 1;
        let junction = Junction::new(
            start,
            place,
            touch,
            rate_hz,
            self.recoil_per_kg,
            self.seed + self.touches,
        );
        self.junctions.push(junction);
        true
    }

    /// The first sample of the coming hop that needs this kernel.
    pub(crate) fn start(&self) -> Option<usize> {
        let onset_amplitudes = self.junctions.iter().map(|junction| junction.start);
        onset_amplitudes.chain(self.coupled_state.is_awake().then_some(0)).min()
    }

    pub(crate) fn is_touched(&self) -> bool {
        !self.junctions.is_empty()
    }

    pub(crate) fn clear(&mut self) {
        self.junctions.clear();
        self.coupled_state.stop();
    }

    /// Clears the kernel, and has its random touches start again.
    pub(crate) fn reset(&mut self) {
        self.clear();
        self.touches = 0;
    }

    pub(crate) fn held(&mut self) -> impl Iterator<Item = &mut Junction> {
        self.junctions.iter_mut().filter(|junction| junction.is_held())
    }

    /// Advances until nothing needs this kernel or the hop ends, and returns the sample reached. With no
    /// touch on the body, `states` need only reach past those that a strain couples.
    pub(crate) fn run(
        &mut self,
        arch: Arch,
        states: &mut [Complex64],
        hop: CoupledHop<'_>,
    ) -> usize {
        let impulses = hop.impulses;
        let frames = hop.output.len();
        let end = match &mut self.coupled_state.waveguide_state {
            Some(waveguide_state) => {
                waveguide_state.run(&mut self.junctions, hop);
                frames
            }
            None => self.run_modes(arch, states, hop),
        };
        self.junctions.iter_mut().for_each(|junction| junction.start = 0);
        let is_touched = self.is_touched() || impulses[end] != 0.0;
        self.coupled_state.stop_if_spent(states, frames, is_touched);
        end
    }

    fn run_modes(&mut self, arch: Arch, states: &mut [Complex64], hop: CoupledHop<'_>) -> usize {
        for (index, state) in states.iter().enumerate() {
            let [re, im] = &mut self.parts[index / WIDTH];
            (re[index % WIDTH], im[index % WIDTH]) = (state.re, state.im);
        }
        let end =
            arch.dispatch(CoupledRun { coupled: self, groups: states.len().div_ceil(WIDTH), hop });
        for (index, state) in states.iter_mut().enumerate() {
            let [re, im] = self.parts[index / WIDTH].each_ref().map(|part| part[index % WIDTH]);
            *state = if re.abs() + im.abs() < MIN_STATE {
                Complex64::ZERO
            } else {
                Complex64::new(re, im)
            };
        }
        end
    }
}

struct CoupledRun<'a> {
    coupled: &'a mut CoupledKernel,
    /// How many groups of states are run.
    groups: usize,
    hop: CoupledHop<'a>,
}

impl WithSimd for CoupledRun<'_> {
    type Output = usize;

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) -> usize {
        let CoupledKernel { junctions, places, mobilities, travel, parts, coupled_state, .. } =
            self.coupled;
        let parts = &mut parts[..self.groups];
        let CoupledHop { bank, start, impulses, signal, kicks, output, .. } = self.hop;
        let is_awake = coupled_state.is_awake();
        let mut strain_state =
            coupled_state.strain_state.as_mut().filter(|strain| strain.is_active());
        for frame in start..output.len() {
            if junctions.is_empty() && !is_awake {
                return frame;
            }
            // Each touch is exact by itself, so taking them in turn makes no energy either.
            let mut index = 0;
            while let Some(junction) = junctions.get_mut(index) {
                index += 1;
                if frame < junction.start {
                    continue;
                }
                travel.step(junction.turns_per_s(), &mut places[junction.place()]);
                let place = &places[junction.place()];
                let mobility = mobilities[junction.place()];
                let point = DrivingPoint { velocity: velocity(simd, place, parts), mobility };
                match junction.impulse(point, signal[frame]) {
                    Some(impulse) => {
                        kick(place, parts, impulse);
                        if let Some(kicks) = kicks.get_mut(frame) {
                            kicks[junction.place()] += impulse;
                        }
                    }
                    None => {
                        index -= 1;
                        junctions.remove(index);
                    }
                }
            }
            let sound = &mut output[frame];
            if let Some(strain_state) = &mut strain_state {
                let is_touched = junctions.iter().any(|junction| junction.start <= frame);
                strain_state.kick(simd, parts, is_touched || impulses[frame] != 0.0);
            }
            if let Some(bridge_state) = &mut coupled_state.bridge_state {
                let heard = bridge_state.exchange(simd, parts);
                *sound = [sound[0] + heard[0], sound[1] + heard[1]];
            }
            let mut heard = [simd.splat_f64s(0.0); 2];
            for (group, [re, im]) in bank.groups.iter().zip(parts.iter_mut()) {
                let [left, right] = group.sample(simd, re, im, impulses[frame]);
                heard = [simd.add_f64s(heard[0], left), simd.add_f64s(heard[1], right)];
            }
            add_sound(simd, heard, sound);
        }
        output.len()
    }
}

#[inline(always)]
fn velocity<S: Simd>(simd: S, place: &[Lanes], parts: &[ComplexLanes]) -> f64 {
    let mut sums = [0.0; WIDTH];
    for (inputs, [re, _]) in place.iter().zip(parts) {
        for lane in 0..WIDTH {
            sums[lane] += inputs[lane] * re[lane];
        }
    }
    let mut total = simd.splat_f64s(0.0);
    for &sum in S::as_simd_f64s(&sums).0 {
        total = simd.add_f64s(total, sum);
    }
    simd.reduce_sum_f64s(total)
}

#[inline(always)]
fn kick(place: &[Lanes], parts: &mut [ComplexLanes], impulse: f64) {
    for (inputs, [re, _]) in place.iter().zip(parts) {
        for lane in 0..WIDTH {
            re[lane] += inputs[lane] * impulse;
        }
    }
}
