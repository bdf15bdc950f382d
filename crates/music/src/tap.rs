//! The partials of a recorded tap, with their levels and decays.
//!
//! Spectra of several lengths propose the frequencies, since a short partial is lost in a long one.
//! Each proposal is then filtered out alone, and kept only if it starts with the tap and dies away.

use std::f64::consts::{PI, TAU};
use std::ops::Range;

use eigentone_synth::Frame;
use rustfft::FftPlanner;
use rustfft::num_complex::Complex64;

use crate::Clip;

/// Nothing later than this after the blow is used.
const LONGEST_S: f64 = 30.0;
/// Of the room before the blow.
const BEFORE_S: f64 = 1.0;
const SHORTEST_WINDOW_S: f64 = 0.025;
const HEARD_HZ: Range<f64> = 20.0..20_000.0;
/// A peak has this many times the power of the bins round it.
const PROMINENCE: f64 = 40.0;
/// A decay is fitted over this fall, and a partial this far under the strongest is left out.
const FITTED_DB: f64 = 30.0;
const FAINTEST_DB: f64 = -60.0;
/// So is one this far under a close neighbour.
const MASKED_DB: f64 = 27.0;
/// A partial that lasts this many cycles is long.
const LONG_CYCLES: f64 = 500.0;
const MOST_PARTIALS: usize = 100;

/// One decaying tone.
#[derive(Debug, Clone, PartialEq)]
pub struct Heard {
    /// Its frequency.
    pub hz: f64,
    /// At the blow, against the strongest.
    pub level_db: f64,
    /// From a line through the first 30 dB of its fall, or as much as stands clear of the noise.
    pub t60_s: f64,
    /// The time since the blow and its level then, over the stretch that was fitted.
    pub envelope: Vec<[f64; 2]>,
}

/// The loudest blow in a recording.
#[derive(Debug, Clone, PartialEq)]
pub struct Tap {
    /// When it lands.
    pub onset_s: f64,
    /// How much follows it, up to any next blow.
    pub length_s: f64,
    /// In rising order.
    pub partials: Vec<Heard>,
    /// Frequencies, and the level of its first half second at each against the highest.
    pub spectrum: Vec<[f64; 2]>,
}

#[derive(Debug, Clone, Copy)]
struct Peak {
    hz: f64,
    /// Of the longest window that shows it.
    window_s: f64,
}

impl Tap {
    /// The longest recording that is read.
    pub const MOST_S: u32 = 300;

    /// Finds the blow and its partials, of which there may be none.
    pub fn of(clip: &Clip) -> Self {
        let rate_hz = f64::from(clip.rate_hz);
        let blow = loudest_blow(&clip.frames, rate_hz);
        let before = blow.start.min((BEFORE_S * rate_hz) as usize);
        let mut sound = Sound::new(&clip.frames[blow.start - before..blow.end], before, rate_hz);

        let peaks = sound.peaks();
        let mut partials: Vec<Heard> = Vec::new();
        for (index, peak) in peaks.iter().enumerate() {
            let others = peaks.iter().enumerate().filter(|other| other.0 != index);
            let gap_hz = others.map(|other| (other.1.hz - peak.hz).abs()).fold(peak.hz, f64::min);
            // A narrow band shuts out noise, but smears away a partial that is short.
            let widest_hz = gap_hz.max(4.0 / peak.window_s).min(peak.hz / 2.0);
            let mut bands_hz =
                vec![widest_hz.min(40.0 / peak.window_s), widest_hz.min(160.0 / peak.window_s)];
            bands_hz.dedup();
            let is_new = |new: &Heard| {
                let is_same =
                    |old: &Heard| (old.hz - new.hz).abs() < 1.0 / old.t60_s.min(new.t60_s);
                !partials.iter().any(is_same)
            };
            let heard = bands_hz.into_iter().find_map(|hz| sound.follow(*peak, hz)).filter(is_new);
            partials.extend(heard);
        }
        partials.sort_by(|a, b| b.level_db.total_cmp(&a.level_db));
        let top_db = partials.first().map_or(0.0, |partial| partial.level_db);
        for partial in &mut partials {
            partial.level_db -= top_db;
            partial.envelope.iter_mut().for_each(|point| point[1] -= top_db);
        }
        // What is far under a close neighbour is that one's leakage, or its wobble.
        let all: Vec<_> = partials.iter().map(|partial| (partial.hz, partial.level_db)).collect();
        partials.retain(|own| {
            let masks = |&(hz, db): &(f64, f64)| {
                (own.hz / hz - 1.0).abs() < 0.07 && db > own.level_db + MASKED_DB
            };
            own.level_db >= FAINTEST_DB && !all.iter().any(masks)
        });
        partials.truncate(MOST_PARTIALS);
        partials.sort_by(|a, b| a.hz.total_cmp(&b.hz));

        let length_s = blow.len() as f64 / rate_hz;
        let (powers, step_hz) = sound.powers(length_s.min(0.5));
        let most = powers.iter().copied().fold(f64::MIN_POSITIVE, f64::max);
        let point = |(bin, power): (usize, f64)| [bin as f64 * step_hz, decibels(power / most)];
        let spectrum = powers.into_iter().enumerate().map(point);
        let spectrum = spectrum.filter(|point| HEARD_HZ.contains(&point[0])).collect();
        Self { onset_s: blow.start as f64 / rate_hz, length_s, partials, spectrum }
    }
}

/// From the start of the loudest blow to the next one.
fn loudest_blow(frames: &[Frame], rate_hz: f64) -> Range<usize> {
    // A block is a millisecond. Differences leave out hum and rumble, and the longer one keeps a
    // low tone above the hiss.
    let block = (rate_hz / 1e3) as usize;
    let power = |frames: &[Frame]| {
        let pairs =
            [1, block / 3].into_iter().flat_map(|lag| frames.iter().zip(frames.iter().skip(lag)));
        pairs.flat_map(|(a, b)| [0, 1].map(|ear| f64::from(b[ear] - a[ear]).powi(2))).sum()
    };
    let powers: Vec<f64> = frames.chunks(block).map(power).collect();
    let most = |blocks: &[f64]| blocks.iter().copied().fold(0.0, f64::max);
    let (peak, mut start) = (most(&powers), 0);
    let loudest = powers.iter().position(|&power| power == peak).unwrap_or(0);
    // A low tone's power swings within its cycle, so the quiet must last for 30 blocks.
    let hiss = quantile(&powers.chunks(30).map(most).collect::<Vec<_>>(), 0.05);
    let quiet = (peak / 300.0).max((2.5 * hiss).min(peak / 3.0));
    for edge in (1..=loudest).rev() {
        let lately = most(&powers[edge.saturating_sub(30)..edge]);
        if lately < quiet || (lately < powers[edge] / 10.0 && lately < peak / 10.0) {
            start = edge;
            break;
        }
    }
    let is_blow =
        |&at: &usize| powers[at] > (10.0 * most(&powers[at - 105..at - 5])).max(peak / 300.0);
    let end = (loudest + 110..powers.len()).find(is_blow).map_or(powers.len(), |next| next - 5);
    start * block..frames.len().min(end * block).min(start * block + (LONGEST_S * rate_hz) as usize)
}

/// A blow, after some of the room before it.
struct Sound<'a> {
    frames: &'a [Frame],
    onset: usize,
    rate_hz: f64,
    /// Each ear's transform.
    bins: [Vec<Complex64>; 2],
    planner: FftPlanner<f64>,
}

impl<'a> Sound<'a> {
    fn new(frames: &'a [Frame], onset: usize, rate_hz: f64) -> Self {
        let mut planner = FftPlanner::new();
        let size = (3 * frames.len() / 2).next_power_of_two();
        let bins = transforms(&mut planner, frames, size, |_| 1.0 / size as f64);
        Self { frames, onset, rate_hz, bins, planner }
    }

    fn length_s(&self) -> f64 {
        (self.frames.len() - self.onset) as f64 / self.rate_hz
    }

    /// The ears' summed powers over a window from the blow, and the step between bins.
    fn powers(&mut self, window_s: f64) -> (Vec<f64>, f64) {
        let frames = &self.frames[self.onset..];
        let frames = &frames[..frames.len().min((window_s * self.rate_hz) as usize)];
        let size = (2 * frames.len()).next_power_of_two();
        // Blackman's window, whose side lobes fall quickly.
        let window = |at: usize| {
            let angle = TAU * at as f64 / frames.len() as f64;
            0.42 - 0.5 * angle.cos() + 0.08 * (2.0 * angle).cos()
        };
        let [left, right] = transforms(&mut self.planner, frames, size, window);
        let powers = left.iter().zip(&right).map(|(a, b)| a.norm_sqr() + b.norm_sqr());
        (powers.take(size / 2).collect(), self.rate_hz / size as f64)
    }

    /// Those of the longest windows first.
    fn peaks(&mut self) -> Vec<Peak> {
        let mut peaks: Vec<Peak> = Vec::new();
        let windows = std::iter::successors(Some(self.length_s()), |window_s| Some(window_s / 3.0));
        for window_s in windows.take_while(|&window_s| window_s >= SHORTEST_WINDOW_S) {
            let (powers, step_hz) = self.powers(window_s);
            let [near, far] = [6.0, 24.0].map(|lobes| (lobes / window_s / step_hz) as usize);
            let round = |bin: usize, reach: usize| {
                &powers[bin.saturating_sub(reach)..powers.len().min(bin + reach + 1)]
            };
            let least = 1e-8 * powers.iter().copied().fold(0.0, f64::max);
            let is_peak = |&bin: &usize| {
                let (hz, power) = (bin as f64 * step_hz, powers[bin]);
                HEARD_HZ.contains(&hz)
                    && hz * window_s > 6.0
                    && power > least
                    && round(bin, near).iter().all(|&other| other <= power)
                    && power > PROMINENCE * quantile(round(bin, far), 0.4)
            };
            let mut found: Vec<_> = (0..powers.len()).filter(is_peak).collect();
            found.sort_by(|&a, &b| powers[b].total_cmp(&powers[a]));
            for hz in found.into_iter().take(MOST_PARTIALS).map(|bin| bin as f64 * step_hz) {
                if peaks.iter().all(|known| (known.hz - hz).abs() > 2.5 / window_s) {
                    peaks.push(Peak { hz, window_s });
                }
            }
        }
        peaks
    }

    /// Each ear's sound within `band_hz` of a bin, shifted down to zero, and its step in time.
    fn band(&mut self, centre: usize, band_hz: f64) -> ([Vec<Complex64>; 2], f64) {
        let total = self.bins[0].len();
        let half = ((band_hz * total as f64 / self.rate_hz) as usize).clamp(2, total / 2);
        let size = (4 * half).next_power_of_two();
        let inverse = self.planner.plan_fft_inverse(size);
        let ears = self.bins.each_ref().map(|bins| {
            let mut band = vec![Complex64::ZERO; size];
            for step in 0..2 * half {
                let weight = (PI * step as f64 / (2 * half) as f64).sin().powi(2);
                band[(size + step - half) % size] =
                    bins[(total + centre + step - half) % total] * weight;
            }
            inverse.process(&mut band);
            band
        });
        (ears, total as f64 / self.rate_hz / size as f64)
    }

    fn follow(&mut self, peak: Peak, band_hz: f64) -> Option<Heard> {
        let step_hz = self.rate_hz / self.bins[0].len() as f64;
        let centre = (peak.hz / step_hz).round();
        let (ears, step_s) = self.band(centre as usize, band_hz);
        let powers: Vec<_> =
            ears[0].iter().zip(&ears[1]).map(|(a, b)| a.norm_sqr() + b.norm_sqr()).collect();
        // The filter smears the blow, and the two ends of the recording, by this much.
        let (onset_s, smear_s) = (self.onset as f64 / self.rate_hz, 0.9 / band_hz);
        let index = |time_s: f64| ((time_s / step_s).max(0.0) as usize).min(powers.len());
        let before = powers.get(index(smear_s)..index(onset_s - 2.0 * smear_s)).unwrap_or_default();
        let after = index(onset_s + smear_s)..index(onset_s + self.length_s() - smear_s);
        let first = after.clone().max_by(|&a, &b| powers[a].total_cmp(&powers[b]))?;
        let room = if before.is_empty() { 0.0 } else { quantile(before, 0.5) };

        // The fit ends where the level last stands over its floor, so a beat's dip does not end it.
        let late = quantile(&powers[after.end - after.len().div_ceil(5)..after.end], 0.5);
        let has_died = late < powers[first] / 100.0 && peak.window_s < self.length_s();
        let noise = room.max(if has_died { late } else { 0.0 });
        let floor = (powers[first] * 10_f64.powf(-FITTED_DB / 10.0)).max(6.0 * noise);
        let reach = after.end.min(first + index(8.0 * peak.window_s));
        let fitted = first..(first..reach).rfind(|&at| powers[at] > floor)? + 1;
        let time_s = |at: usize| at as f64 * step_s - onset_s;
        let envelope: Vec<_> =
            fitted.clone().map(|at| [time_s(at), decibels(powers[at])]).collect();
        let Line { start_db, db_per_s, scatter_db } = Line::through(&envelope);
        // Hum stays, and noise wanders as much as it falls.
        let fall_db = -db_per_s * step_s * fitted.len() as f64;
        let is_late = time_s(first) > (0.6 * self.length_s()).min(3.0 * smear_s - 20.0 / db_per_s);
        if fitted.len() < 6
            || powers[first] < 12.0 * room
            || is_late
            || fall_db < 0.3 + 2.0 * scatter_db
        {
            return None;
        }

        // The frequency at which its own decay, taken as a window, gathers the most. The blow itself
        // would pull a short partial, and is counted only in a long one.
        let is_long = -60.0 / db_per_s * peak.hz > LONG_CYCLES;
        let counted = if is_long { index(onset_s - smear_s) } else { first }..fitted.end;
        let gathered = |off_hz: f64| {
            let turn = (Complex64::new(db_per_s / 8.686, -TAU * off_hz) * step_s).exp();
            let sum = |ear: &Vec<Complex64>| {
                ear[counted.clone()].iter().rfold(Complex64::ZERO, |sum, value| sum * turn + value)
            };
            ears.iter().map(|ear| sum(ear).norm_sqr()).sum::<f64>()
        };
        let (mut off_hz, mut reach_hz) = (peak.hz - centre * step_hz, 1.5 / peak.window_s);
        for _ in 0..6 {
            let tried = (-4..=4).map(|step| off_hz + reach_hz * f64::from(step) / 4.0);
            off_hz = tried.map(|hz| (hz, gathered(hz))).max_by(|a, b| a.1.total_cmp(&b.1))?.0;
            reach_hz /= 4.0;
        }
        Some(Heard {
            hz: centre * step_hz + off_hz,
            // A partial that swells, or that the filter smears, is not traced far back.
            level_db: (start_db + db_per_s * (time_s(first) - smear_s).max(0.0))
                .min(envelope[0][1] + 10.0),
            t60_s: -60.0 / db_per_s,
            envelope: envelope.iter().copied().step_by(envelope.len().div_ceil(200)).collect(),
        })
    }
}

/// The straight line nearest to some levels in time.
struct Line {
    start_db: f64,
    db_per_s: f64,
    scatter_db: f64,
}

impl Line {
    fn through(points: &[[f64; 2]]) -> Self {
        let mean = |of: &dyn Fn(f64, f64) -> f64| {
            points.iter().map(|&[time_s, db]| of(time_s, db)).sum::<f64>() / points.len() as f64
        };
        let middle_s = mean(&|time_s, _| time_s);
        let db_per_s = mean(&|time_s, db| (time_s - middle_s) * db)
            / mean(&|time_s, _| (time_s - middle_s).powi(2));
        let start_db = mean(&|time_s, db| db - db_per_s * time_s);
        let scatter_db = mean(&|time_s, db| (db - start_db - db_per_s * time_s).powi(2)).sqrt();
        Self { start_db, db_per_s, scatter_db }
    }
}

fn transforms(
    planner: &mut FftPlanner<f64>,
    frames: &[Frame],
    size: usize,
    window: impl Fn(usize) -> f64,
) -> [Vec<Complex64>; 2] {
    let forward = planner.plan_fft_forward(size);
    [0, 1].map(|ear| {
        let sample = |(at, frame): (usize, &Frame)| (f64::from(frame[ear]) * window(at)).into();
        let mut bins: Vec<_> = frames.iter().enumerate().map(sample).collect();
        bins.resize(size, Complex64::ZERO);
        forward.process(&mut bins);
        bins
    })
}

fn quantile(values: &[f64], share: f64) -> f64 {
    *values
        .to_vec()
        .select_nth_unstable_by((share * values.len() as f64) as usize, f64::total_cmp)
        .1
}

fn decibels(power: f64) -> f64 {
    10.0 * power.max(1e-30).log10()
}
