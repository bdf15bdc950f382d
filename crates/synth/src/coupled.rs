//! The coupled kernel: modes that are being touched or that push each other, all of them through each sample in turn.

use num_complex::Complex64;
use pulp::{Arch, Simd, WithSimd};

use crate::direct::{DirectBank, Lanes, Parts, WIDTH};
use crate::junction::{Junction, Point};
use crate::workings::Workings;
use crate::{Touch, Voice};

/// The touches that one body takes at once, or within one hop.
const MOST_JUNCTIONS: usize = 8;
/// A state below this is let go, before a damper can make it a slow, subnormal number.
pub(crate) const STILL: f64 = 1e-100;

/// All that touches one body.
pub(crate) struct Contacts {
    junctions: Vec<Junction>,
    /// How each mode moves the voice's own place, its damper's, and each further one.
    places: Vec<Vec<Lanes>>,
    /// Σφ² at each.
    mobilities: Vec<f64>,
    parts: Vec<Parts>,
    pub(crate) workings: Workings,
    recoil_per_kg: Option<f64>,
    seed: u64,
}

impl Contacts {
    /// `indices` are those of the voice's partials, in the body's order.
    pub(crate) fn new(voice: &Voice, indices: &[usize], rate_hz: f64) -> Self {
        let (groups, places) = (indices.len().div_ceil(WIDTH), 2 + voice.further_inputs.len());
        let partials = || indices.iter().map(|&index| voice.partials[index]);
        let mut contacts = Self {
            junctions: Vec::with_capacity(MOST_JUNCTIONS),
            places: vec![vec![[0.0; WIDTH]; groups]; places],
            mobilities: vec![0.0; places],
            parts: vec![[[0.0; WIDTH]; 2]; groups],
            workings: Workings::new(voice, indices, rate_hz),
            recoil_per_kg: voice.struck_mass_kg.is_finite().then_some(voice.recoil_per_kg),
            // Bodies that are rubbed together must not share their noise.
            seed: partials().next().map_or(0, |partial| (partial.hz() as f32).to_bits().into()),
        };
        contacts.set_place(0, partials().map(|partial| partial.input));
        contacts.set_place(1, partials().map(|partial| partial.other_input));
        for (inputs, place) in voice.further_inputs.iter().zip(2..) {
            contacts.set_place(place, indices.iter().map(|&index| inputs[index]));
        }
        contacts
    }

    pub(crate) fn set_place(&mut self, place: usize, inputs: impl Iterator<Item = f64>) {
        let own = self.places[place].as_flattened_mut();
        own.iter_mut().zip(inputs).for_each(|(own, input)| *own = input);
        self.mobilities[place] = own.iter().map(|input| input * input).sum();
    }

    /// Starts a touch some samples into the coming hop. A mallet at the voice's own place is refused if
    /// the body is rigid to it, or if there is no room. Anything else then takes the place of the
    /// oldest damper, or the oldest.
    pub(crate) fn add(
        &mut self,
        (touch, place): (Touch, usize),
        start: usize,
        rate_hz: f64,
    ) -> bool {
        let is_full = self.junctions.len() == MOST_JUNCTIONS;
        if matches!(touch, Touch::Swing(_))
            && place == 0
            && (is_full || self.recoil_per_kg.is_none())
        {
            return false;
        } else if is_full {
            let damper = self.junctions.iter().position(Junction::is_damper);
            self.junctions.remove(damper.unwrap_or(0));
        }
        self.seed += 1;
        self.junctions.push(Junction::new(
            (touch, place),
            start,
            rate_hz,
            self.recoil_per_kg,
            self.seed,
        ));
        true
    }

    /// The first sample of the coming hop that needs this kernel.
    pub(crate) fn start(&self) -> Option<usize> {
        let starts = self.junctions.iter().map(|junction| junction.start);
        starts.chain(self.workings.is_awake().then_some(0)).min()
    }

    pub(crate) fn is_touched(&self) -> bool {
        !self.junctions.is_empty()
    }

    pub(crate) fn clear(&mut self) {
        self.junctions.clear();
        self.workings.still();
    }

    pub(crate) fn held(&mut self) -> impl Iterator<Item = &mut Junction> {
        self.junctions.iter_mut().filter(|junction| junction.is_held())
    }

    /// Advances from `start` until nothing needs this kernel or the hop ends, and returns where that is.
    /// The impulses at its two places are added to `kicks`, unless that is empty.
    pub(crate) fn run(
        &mut self,
        (arch, bank, damping): (Arch, &DirectBank, f64),
        states: &mut [Complex64],
        (start, impulses, kicks): (usize, &[f64], &mut [[f64; 2]]),
        output: &mut [[f64; 2]],
    ) -> usize {
        let end = match &mut self.workings.ring {
            Some(ring) => {
                ring.run(&mut self.junctions, (impulses, damping), output);
                output.len()
            }
            None => self.run_modes((arch, bank), states, (start, impulses, kicks), output),
        };
        self.junctions.iter_mut().for_each(|junction| junction.start = 0);
        let is_touched = self.is_touched() || impulses[end] != 0.0;
        self.workings.review(states, output.len(), is_touched);
        end
    }

    fn run_modes(
        &mut self,
        (arch, bank): (Arch, &DirectBank),
        states: &mut [Complex64],
        (start, impulses, kicks): (usize, &[f64], &mut [[f64; 2]]),
        output: &mut [[f64; 2]],
    ) -> usize {
        for (index, state) in states.iter().enumerate() {
            let [re, im] = &mut self.parts[index / WIDTH];
            (re[index % WIDTH], im[index % WIDTH]) = (state.re, state.im);
        }
        let end = arch.dispatch(Run { contacts: self, bank, start, impulses, kicks, output });
        for (index, state) in states.iter_mut().enumerate() {
            let [re, im] = self.parts[index / WIDTH].each_ref().map(|part| part[index % WIDTH]);
            *state =
                if re.abs() + im.abs() < STILL { Complex64::ZERO } else { Complex64::new(re, im) };
        }
        end
    }
}

struct Run<'a> {
    contacts: &'a mut Contacts,
    bank: &'a DirectBank,
    start: usize,
    impulses: &'a [f64],
    kicks: &'a mut [[f64; 2]],
    output: &'a mut [[f64; 2]],
}

impl WithSimd for Run<'_> {
    type Output = usize;

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) -> usize {
        let Contacts { junctions, places, mobilities, parts, workings, .. } = self.contacts;
        let is_awake = workings.is_awake();
        let mut straining = workings.straining.as_mut().filter(|own| own.is_taut());
        for frame in self.start..self.output.len() {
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
                let (place, mobility) = (&places[junction.place()], mobilities[junction.place()]);
                match junction.impulse(Point { velocity: velocity(simd, place, parts), mobility }) {
                    Some(impulse) => {
                        kick(place, parts, impulse);
                        if let Some(kicks) = self.kicks.get_mut(frame) {
                            kicks[junction.place()] += impulse;
                        }
                    }
                    None => {
                        index -= 1;
                        junctions.remove(index);
                    }
                }
            }
            let sound = &mut self.output[frame];
            if let Some(straining) = &mut straining {
                straining.kick(simd, parts);
            }
            if let Some(joint) = &mut workings.joint {
                let heard = joint.exchange(parts);
                *sound = [sound[0] + heard[0], sound[1] + heard[1]];
            }
            for (group, [re, im]) in self.bank.0.iter().zip(parts.iter_mut()) {
                let heard = group.sample(simd, re, im, self.impulses[frame]);
                *sound = [sound[0] + heard[0], sound[1] + heard[1]];
            }
        }
        self.output.len()
    }
}

#[inline(always)]
fn velocity<S: Simd>(simd: S, place: &[Lanes], parts: &[Parts]) -> f64 {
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
fn kick(place: &[Lanes], parts: &mut [Parts], impulse: f64) {
    for (inputs, [re, _]) in place.iter().zip(parts) {
        for lane in 0..WIDTH {
            re[lane] += inputs[lane] * impulse;
        }
    }
}
