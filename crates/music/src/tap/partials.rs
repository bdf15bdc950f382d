//! Finding the decaying tones of one blow.
//!
//! Spectra of several lengths propose the frequencies, since a short partial is lost in a long one.
//! Each proposal is then filtered out alone, and kept only if it starts with the blow and dies away.

use std::f64::consts::{PI, TAU};
use std::ops::Range;

use eigentone_model::{ExtremeByValue, SortByValue};
use eigentone_synth::Frame;
use rustfft::FftPlanner;
use rustfft::num_complex::Complex64;

use super::blows::{Blow, ROOM_S};
use super::measured::MeasuredPartial;
use super::signal::{blackman, decibels, quantile};

pub(super) const AUDIBLE_HZ: Range<f64> = 20.0..20_000.0;
pub(super) const MAX_PARTIALS: usize = 100;
const MIN_WINDOW_S: f64 = 0.025;
/// A peak has this many times the power of the bins round it.
const PROMINENCE: f64 = 40.0;
/// A decay is fitted over this fall.
const FITTED_DB: f64 = 30.0;
/// A partial that lasts this many cycles is long.
const LONG_CYCLES: f64 = 500.0;
/// A tone is left over from an earlier tap if the blow changes it by less than this share of its power.
const MIN_CHANGE_SHARE: f64 = 0.03;

#[derive(Debug, Clone, Copy)]
struct Peak {
    hz: f64,
    /// The length of the longest window that shows the peak.
    window_s: f64,
}

/// A blow, after some of what came before it.
pub(super) struct BlowAnalysis {
    frames: Vec<Frame>,
    /// The frame at which the analysis starts.
    onset: usize,
    /// How long after the blow the analysis starts, if the blow was clipped.
    skipped_s: f64,
    rate_hz: f64,
    /// Each ear's transform.
    bins: [Vec<Complex64>; 2],
    planner: FftPlanner<f64>,
    /// The clicks after the onset, in seconds from the first frame.
    clicks_s: Vec<Range<f64>>,
    /// The earlier tap whose ringing is in the frames before the onset, if there is one.
    earlier: Option<EarlierTap>,
    /// As [`Blow::is_brief`].
    is_brief: bool,
}

struct EarlierTap {
    /// For how long the earlier tap had rung freely at the onset.
    free_s: f64,
    /// The room's noise before any tap.
    room: Box<BlowAnalysis>,
}

impl BlowAnalysis {
    pub(super) fn from_blow(recording: &[Frame], blow: &Blow, rate_hz: f64) -> Self {
        let start = blow.ringing.start + blow.clipped_frames;
        let previous = blow.previous.filter(|_| blow.clipped_frames == 0);
        let before = match previous {
            Some(previous) => {
                previous.max(start.saturating_sub((ROOM_S * rate_hz) as usize))..start
            }
            None => blow.room.clone(),
        };
        let onset = before.len();
        let frames = [&recording[before], &recording[start..blow.ringing.end]].concat();
        let time_s = |frame: usize| (frame - start + onset) as f64 / rate_hz;
        let clicks = blow.clicks.iter().filter(|click| click.start > start);
        let earlier = previous.map(|_| EarlierTap {
            free_s: onset as f64 / rate_hz,
            room: Self::new(recording[blow.room.clone()].to_vec(), blow.room.len(), rate_hz).into(),
        });
        Self {
            skipped_s: blow.clipped_frames as f64 / rate_hz,
            clicks_s: clicks.map(|click| time_s(click.start)..time_s(click.end)).collect(),
            earlier,
            is_brief: blow.is_brief,
            ..Self::new(frames, onset, rate_hz)
        }
    }

    fn new(frames: Vec<Frame>, onset: usize, rate_hz: f64) -> Self {
        let mut planner = FftPlanner::new();
        let size = (3 * frames.len() / 2).next_power_of_two().max(8);
        let bins = transforms(&mut planner, &frames, size, |_| 1.0 / size as f64);
        Self {
            frames,
            onset,
            skipped_s: 0.0,
            rate_hz,
            bins,
            planner,
            clicks_s: Vec::new(),
            earlier: None,
            is_brief: false,
        }
    }

    /// The blow's partials in no order, with levels against full scale.
    pub(super) fn partials(&mut self) -> Vec<MeasuredPartial> {
        let peaks = self.peaks();
        let mut partials: Vec<MeasuredPartial> = Vec::new();
        for (index, peak) in peaks.iter().enumerate() {
            let others = peaks.iter().enumerate().filter(|&(other, _)| other != index);
            let gap_hz =
                others.map(|(_, other)| (other.hz - peak.hz).abs()).fold(peak.hz, f64::min);
            // A narrow band shuts out noise, but smears away a partial that is short.
            let widest_hz = gap_hz.max(4.0 / peak.window_s).min(peak.hz / 2.0);
            let mut bands_hz =
                vec![widest_hz.min(40.0 / peak.window_s), widest_hz.min(160.0 / peak.window_s)];
            bands_hz.dedup();
            let is_new = |new: &MeasuredPartial| {
                let is_same = |old: &MeasuredPartial| {
                    (old.hz - new.hz).abs() < 1.0 / old.t60_s.min(new.t60_s)
                };
                !partials.iter().any(is_same)
            };
            let heard = bands_hz.into_iter().find_map(|hz| self.follow(*peak, hz)).filter(is_new);
            partials.extend(heard);
        }
        partials
    }

    fn length_s(&self) -> f64 {
        (self.frames.len() - self.onset) as f64 / self.rate_hz
    }

    /// The ears' summed powers over a window from the blow, and the step between bins.
    pub(super) fn powers(&mut self, window_s: f64) -> (Vec<f64>, f64) {
        let frames = &self.frames[self.onset..];
        let frames = &frames[..frames.len().min((window_s * self.rate_hz) as usize)];
        let size = (2 * frames.len()).next_power_of_two();
        let window = |at: usize| blackman(at, frames.len());
        let [left, right] = transforms(&mut self.planner, frames, size, window);
        let powers = left.iter().zip(&right).map(|(a, b)| a.norm_sqr() + b.norm_sqr());
        (powers.take(size / 2).collect(), self.rate_hz / size as f64)
    }

    /// The spectral peaks, with those of the longest windows first.
    fn peaks(&mut self) -> Vec<Peak> {
        let mut peaks: Vec<Peak> = Vec::new();
        let windows = std::iter::successors(Some(self.length_s()), |window_s| Some(window_s / 3.0));
        for window_s in windows.take_while(|&window_s| window_s >= MIN_WINDOW_S) {
            let (powers, step_hz) = self.powers(window_s);
            let [near, far] = [6.0, 24.0].map(|lobes| (lobes / window_s / step_hz) as usize);
            let round = |bin: usize, reach: usize| {
                &powers[bin.saturating_sub(reach)..powers.len().min(bin + reach + 1)]
            };
            let min_power = 1e-8 * powers.iter().copied().fold(0.0, f64::max);
            let is_peak = |&bin: &usize| {
                let hz = bin as f64 * step_hz;
                let power = powers[bin];
                AUDIBLE_HZ.contains(&hz)
                    && hz * window_s > 6.0
                    && power > min_power
                    && round(bin, near).iter().all(|&other| other <= power)
                    && power > PROMINENCE * quantile(round(bin, far), 0.4)
            };
            let mut found: Vec<_> = (0..powers.len()).filter(is_peak).collect();
            found.sort_falling(|&bin| powers[bin]);
            for hz in found.into_iter().take(MAX_PARTIALS).map(|bin| bin as f64 * step_hz) {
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

    /// The median power in a band before any tap. `powers` are this sound's in that band, a step
    /// apart.
    fn room_power(&mut self, hz: f64, band_hz: f64, powers: &[f64], step_s: f64) -> f64 {
        if let Some(EarlierTap { room, .. }) = &mut self.earlier {
            let centre = (hz * room.bins[0].len() as f64 / room.rate_hz).round();
            let (ears, step_s) = room.band(centre as usize, band_hz);
            return room.room_power(hz, band_hz, &summed_powers(&ears), step_s);
        }
        let smear_s = smear_s(band_hz);
        let index = |time_s: f64| ((time_s / step_s).max(0.0) as usize).min(powers.len());
        let quiet = index(smear_s)..index(self.onset as f64 / self.rate_hz - 2.0 * smear_s);
        powers
            .get(quiet)
            .filter(|quiet| !quiet.is_empty())
            .map_or(0.0, |quiet| quantile(quiet, 0.5))
    }

    fn follow(&mut self, peak: Peak, band_hz: f64) -> Option<MeasuredPartial> {
        let step_hz = self.rate_hz / self.bins[0].len() as f64;
        let centre = (peak.hz / step_hz).round();
        let (mut ears, step_s) = self.band(centre as usize, band_hz);
        let powers = summed_powers(&ears);
        let room = self.room_power(peak.hz, band_hz, &powers, step_s);
        let onset_s = self.onset as f64 / self.rate_hz;
        let smear_s = smear_s(band_hz);
        let index = |time_s: f64| ((time_s / step_s).max(0.0) as usize).min(powers.len());
        let mut is_clear = vec![true; powers.len()];
        for click_s in &self.clicks_s {
            let spoilt = index(click_s.start - smear_s)..index(click_s.end + smear_s + step_s);
            is_clear[spoilt.clone()].fill(false);
            ears.iter_mut().for_each(|ear| ear[spoilt.clone()].fill(Complex64::ZERO));
        }
        let after = index(onset_s + smear_s)..index(onset_s + self.length_s() - smear_s);
        let clear = after.clone().filter(|&at| is_clear[at]);
        let loudest = clear.max_by_value(|&bin| powers[bin])?;
        // A tone that the room lacks, and that stays within 10 dB, is a partial too long to have fallen yet. It may beat.
        let is_new_and_steady = self.is_brief
            && powers[after.clone()]
                .iter()
                .all(|&power| power > (100.0 * room).max(powers[loudest] / 10.0));
        let first = if is_new_and_steady { after.start } else { loudest };

        // The fit ends where the level last stands over its floor, so a beat's dip does not end it.
        let late = quantile(&powers[after.end - after.len().div_ceil(5)..after.end], 0.5);
        let has_died = late < powers[first] / 100.0 && peak.window_s < self.length_s();
        let noise = room.max(if has_died { late } else { 0.0 });
        let floor = (powers[first] * 10_f64.powf(-FITTED_DB / 10.0)).max(6.0 * noise);
        let reach = after.end.min(first + index(8.0 * peak.window_s));
        let fitted = first..(first..reach).rfind(|&at| is_clear[at] && powers[at] > floor)? + 1;
        let time_s = |at: usize| at as f64 * step_s - onset_s;
        let point = |at: usize| [self.skipped_s + time_s(at), decibels(powers[at])];
        let envelope: Vec<_> = fitted.clone().filter(|&at| is_clear[at]).map(point).collect();
        let DecayFit { start_db, db_per_s, scatter_db } = DecayFit::through(&envelope);
        // Hum stays, and noise wanders as much as it falls.
        let fall_db = -db_per_s * step_s * fitted.len() as f64;
        let is_late = time_s(first) > (0.6 * self.length_s()).min(3.0 * smear_s - 20.0 / db_per_s);
        let dies_away = !is_late && fall_db >= 0.3 + 2.0 * scatter_db;

        if envelope.len() < 6 || powers[first] < 12.0 * room || !(dies_away || is_new_and_steady) {
            return None;
        }
        let db_per_s = if dies_away { db_per_s } else { db_per_s.min(-0.5) };

        // The frequency at which its own decay, taken as a window, gathers the most. The blow itself
        // would pull a short partial, and is counted only in a long one.
        let is_long = -60.0 / db_per_s * peak.hz > LONG_CYCLES;
        let counts_blow = is_long && self.earlier.is_none();
        let counted = if counts_blow { index(onset_s - smear_s) } else { first }..fitted.end;
        let pole = |off_hz: f64| Complex64::new(db_per_s / 8.686, TAU * off_hz);
        let gathered = |off_hz: f64| {
            let turn = (pole(off_hz).conj() * step_s).exp();
            let sum = |ear: &Vec<Complex64>| {
                ear[counted.clone()].iter().rfold(Complex64::ZERO, |sum, value| sum * turn + value)
            };
            ears.iter().map(|ear| sum(ear).norm_sqr()).sum::<f64>()
        };
        let mut off_hz = peak.hz - centre * step_hz;
        let mut reach_hz = 1.5 / peak.window_s;
        for _ in 0..6 {
            let tried = (-4..=4).map(|step| off_hz + reach_hz * f64::from(step) / 4.0);
            (off_hz, _) = tried.map(|hz| (hz, gathered(hz))).max_by_value(|&(_, power)| power)?;
            reach_hz /= 4.0;
        }
        if let Some(earlier) =
            self.earlier.as_ref().filter(|earlier| earlier.free_s > 2.0 * smear_s)
        {
            // A weak tone is clear of a strong neighbour's onset only well away from that.
            let margin_s = (earlier.free_s / 2.0).min(3.0 * smear_s);
            let [before, after] =
                [index(onset_s - margin_s), index(onset_s + margin_s).min(fitted.end - 1)];
            let carried = (pole(off_hz) * step_s * (after - before) as f64).exp();
            let change: f64 =
                ears.iter().map(|ear| (ear[after] - ear[before] * carried).norm_sqr()).sum();
            if change < MIN_CHANGE_SHARE * powers[after] {
                return None;
            }
        }
        Some(MeasuredPartial {
            hz: centre * step_hz + off_hz,
            // A partial that swells, or that the filter smears, is not traced far back.
            level_db: (start_db + db_per_s * (time_s(first) - smear_s).max(0.0))
                .min(envelope[0][1] + 10.0 - db_per_s * self.skipped_s),
            t60_s: -60.0 / db_per_s,
            envelope: envelope.iter().copied().step_by(envelope.len().div_ceil(200)).collect(),
        })
    }
}

/// The time by which a band's filter smears a blow, a click, and the two ends of the recording.
fn smear_s(band_hz: f64) -> f64 {
    0.9 / band_hz
}

fn summed_powers([left, right]: &[Vec<Complex64>; 2]) -> Vec<f64> {
    left.iter().zip(right).map(|(a, b)| a.norm_sqr() + b.norm_sqr()).collect()
}

/// The straight line nearest to some levels in time.
struct DecayFit {
    start_db: f64,
    db_per_s: f64,
    scatter_db: f64,
}

impl DecayFit {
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
