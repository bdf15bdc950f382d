//! Short-time spectra of a sound, as it arrives.
//!
//! Every figure is a power, with 1 for a full-scale sine in both ears. The ears are transformed
//! apart and their powers are added, so that opposite phases do not cancel.

use std::collections::VecDeque;
use std::f64::consts::TAU;
use std::ops::RangeInclusive;
use std::sync::Arc;

use eigentone_model::Note;
use eigentone_synth::Frame;
use realfft::{RealFftPlanner, RealToComplex};

/// The range of frequencies that is analysed.
pub const RANGE_HZ: RangeInclusive<f64> = 40.0..=20_000.0;
/// How much of the latest sound is kept.
pub const KEPT_S: f64 = 4.0;
/// The time between columns.
pub const COLUMN_S: f64 = 0.02;
/// The number of a column's bands, which are evenly spaced in pitch.
pub const BANDS: usize = 216;
/// The number of a column's auditory filters, which are evenly spaced in ERBs.
pub const FILTERS: usize = 64;
/// The window of a column, and that of a fine spectrum.
const SHORT_S: f64 = 0.085;
const LONG_S: f64 = 0.34;

/// One column of a spectrogram: the spectrum at one moment.
#[derive(Debug, Clone)]
pub struct Column {
    /// The power of the strongest partial in each band.
    pub bands: Vec<f32>,
    /// The power that passes each fourth-order gammatone filter's magnitude response.
    pub filters: Vec<f32>,
}

/// A Hann window and its transform.
#[derive(Clone)]
struct HannFft {
    fft: Arc<dyn RealToComplex<f32>>,
    window: Vec<f32>,
    bin_hz: f64,
}

impl HannFft {
    /// A Hann window spreads a sine's power over this many bins.
    const SPREAD: f32 = 1.5;

    fn new(rate_hz: f64, seconds: f64) -> Self {
        let size = 1 << (seconds * rate_hz).log2().round() as u32;
        let hann =
            |at: usize| ((1.0 - (TAU * at as f64 / size as f64).cos()) * 2.0 / size as f64) as f32;
        let fft = RealFftPlanner::new().plan_fft_forward(size);
        Self { fft, window: (0..size).map(hann).collect(), bin_hz: rate_hz / size as f64 }
    }

    /// The spectrum of the frames that end at `end`, with silence before the first.
    fn spectrum(&self, frames: &VecDeque<Frame>, end: usize) -> Spectrum {
        let (mut input, mut output) = (self.fft.make_input_vec(), self.fft.make_output_vec());
        let mut powers = vec![0.0; output.len()];
        for ear in 0..2 {
            input.fill(0.0);
            let windowed = frames.range(..end).rev().zip(self.window.iter().rev());
            input
                .iter_mut()
                .rev()
                .zip(windowed)
                .for_each(|(sample, (frame, weight))| *sample = frame[ear] * weight);
            self.fft.process(&mut input, &mut output).expect("the buffers are the transform's own");
            powers.iter_mut().zip(&output).for_each(|(power, bin)| *power += bin.norm_sqr() / 2.0);
        }
        Spectrum { powers, bin_hz: self.bin_hz }
    }
}

/// Power against frequency.
#[derive(Debug, Clone)]
pub struct Spectrum {
    powers: Vec<f32>,
    bin_hz: f64,
}

impl Spectrum {
    /// The greatest power between two frequencies, reading between bins at both ends.
    pub fn peak(&self, low_hz: f64, high_hz: f64) -> f32 {
        let [low, high] = [low_hz, high_hz].map(|hz| hz / self.bin_hz);
        let bin = |index: usize| self.powers.get(index).copied().unwrap_or(0.0);
        let between = |at: f64| {
            bin(at as usize) + (bin(at as usize + 1) - bin(at as usize)) * at.fract() as f32
        };
        (low.ceil() as usize..=high as usize)
            .map(bin)
            .fold(between(low).max(between(high)), f32::max)
    }

    /// The power within half a semitone of a note.
    pub fn note_band(&self, note: Note) -> f32 {
        let [low, high] = [-1.0, 1.0]
            .map(|side: f64| note.default_hz() * (side / 24.0).exp2() / self.bin_hz + 0.5);
        let share = |index: usize| (high.min(index as f64 + 1.0) - low.max(index as f64)) as f32;
        let bins = (low as usize..=high as usize)
            .filter_map(|index| Some(self.powers.get(index)? * share(index)));
        bins.sum::<f32>() / HannFft::SPREAD
    }
}

/// The last few seconds of a sound, and their spectra.
#[derive(Clone)]
pub struct Analysis {
    rate_hz: f64,
    frames: VecDeque<Frame>,
    columns: VecDeque<Column>,
    /// Frames since the last column.
    unread: usize,
    short: HannFft,
    long: HannFft,
    /// Each filter's first bin, and its power gains from there.
    filters: Vec<(usize, Vec<f32>)>,
}

impl Analysis {
    /// An analysis that has heard nothing yet.
    pub fn new(rate_hz: f64) -> Self {
        let short = HannFft::new(rate_hz, SHORT_S);
        let filter = |index: usize| {
            let centre_hz = filter_hz((index as f64 + 0.5) / FILTERS as f64);
            let width_hz = 1.019 * 24.7 * (1.0 + centre_hz / 228.8);
            // Beyond this many widths a filter passes less than −70 dB.
            let [first, last] =
                [-7.5, 7.5].map(|widths| ((centre_hz + widths * width_hz) / short.bin_hz) as usize);
            let gain = |bin: usize| {
                (1.0 + ((bin as f64 * short.bin_hz - centre_hz) / width_hz).powi(2)).powi(-4)
            };
            (first, (first..=last).map(|bin| gain(bin) as f32 / HannFft::SPREAD).collect())
        };
        Self {
            filters: (0..FILTERS).map(filter).collect(),
            rate_hz,
            frames: VecDeque::new(),
            columns: VecDeque::new(),
            unread: 0,
            short,
            long: HannFft::new(rate_hz, LONG_S),
        }
    }

    /// The sound's sample rate.
    pub fn rate_hz(&self) -> f64 {
        self.rate_hz
    }

    /// Forgets all the sound so far.
    pub fn clear(&mut self) {
        (self.frames, self.columns, self.unread) = Default::default();
    }

    /// Appends some frames, and adds the columns that they complete.
    pub fn push(&mut self, frames: &[Frame]) {
        let hop = (COLUMN_S * self.rate_hz).round() as usize;
        self.frames.extend(frames);
        self.unread += frames.len();
        while self.unread >= hop {
            self.unread -= hop;
            self.columns.push_back(self.column(self.frames.len() - self.unread));
        }
        let spare = self.columns.len().saturating_sub((KEPT_S / COLUMN_S) as usize);
        self.columns.drain(..spare);
        self.frames.drain(..spare * hop);
    }

    /// The frames that are kept, the oldest first.
    pub fn frames(&self) -> &VecDeque<Frame> {
        &self.frames
    }

    /// The spectrogram's columns, the oldest first. Each is of the window that ends at its time.
    pub fn columns(&self) -> &VecDeque<Column> {
        &self.columns
    }

    /// A fine spectrum of the latest moment.
    pub fn latest(&self) -> Spectrum {
        self.long.spectrum(&self.frames, self.frames.len())
    }

    /// A fine spectrum of the first moment.
    pub fn earliest(&self) -> Spectrum {
        self.long.spectrum(&self.frames, self.frames.len().min(self.long.window.len()))
    }

    fn column(&self, end: usize) -> Column {
        let spectrum = self.short.spectrum(&self.frames, end);
        let edge_hz = |band: usize| band_hz(band as f64 / BANDS as f64);
        let passed = |(first, gains): &(usize, Vec<f32>)| {
            spectrum.powers.iter().skip(*first).zip(gains).map(|(power, gain)| power * gain).sum()
        };
        Column {
            bands: (0..BANDS).map(|band| spectrum.peak(edge_hz(band), edge_hz(band + 1))).collect(),
            filters: self.filters.iter().map(passed).collect(),
        }
    }
}

/// The frequency a share of the way up the bands.
pub fn band_hz(share: f64) -> f64 {
    RANGE_HZ.start() * (RANGE_HZ.end() / RANGE_HZ.start()).powf(share)
}

/// How far up the bands a frequency lies.
pub fn band_share(hz: f64) -> f64 {
    (hz / RANGE_HZ.start()).log(RANGE_HZ.end() / RANGE_HZ.start())
}

/// How far up the filters a frequency lies, on Glasberg and Moore's scale of ERBs.
pub fn filter_share(hz: f64) -> f64 {
    let [low, high, middle] = [*RANGE_HZ.start(), *RANGE_HZ.end(), hz].map(|hz| hz + 228.8);
    (middle / low).log(high / low)
}

fn filter_hz(share: f64) -> f64 {
    let [low, high] = [RANGE_HZ.start(), RANGE_HZ.end()].map(|hz| hz + 228.8);
    low * (high / low).powf(share) - 228.8
}

#[cfg(test)]
mod tests {
    use super::*;

    fn heard(rate_hz: f64, hz: f64, gains: [f32; 2], seconds: f64) -> Analysis {
        let frame =
            |at: usize| gains.map(|gain| gain * (TAU * hz * at as f64 / rate_hz).sin() as f32);
        let frames: Vec<_> = (0..(seconds * rate_hz) as usize).map(frame).collect();
        let mut analysis = Analysis::new(rate_hz);
        frames.chunks(777).for_each(|chunk| analysis.push(chunk));
        analysis
    }

    fn loudest(powers: &[f32]) -> (usize, f32) {
        powers.iter().copied().enumerate().max_by(|a, b| a.1.total_cmp(&b.1)).unwrap()
    }

    #[test]
    fn a_sine_has_its_power_and_place_at_any_rate_and_in_any_phase() {
        let a5 = Note::new(81).unwrap();
        for (rate_hz, gains, power) in
            [(48e3, [1.0, 1.0], 1.0), (44.1e3, [0.5, -0.5], 0.25), (96e3, [0.0, 1.0], 0.5)]
        {
            let analysis = heard(rate_hz, 880.0, gains, 0.6);
            assert!((analysis.latest().note_band(a5) / power - 1.0).abs() < 0.01);
            assert!(analysis.latest().note_band(Note::new(83).unwrap()) < 1e-6);

            let column = analysis.columns().back().unwrap();
            let (band, in_band) = loudest(&column.bands);
            let (filter, passed) = loudest(&column.filters);
            assert!(band.abs_diff((band_share(880.0) * BANDS as f64) as usize) <= 1);
            assert_eq!(filter, (filter_share(880.0) * FILTERS as f64) as usize);
            // Between two bins, a Hann window reads up to 1.42 dB low.
            assert!((0.72..1.001).contains(&(in_band / power)), "{in_band}");
            assert!((0.6..1.0).contains(&(passed / power)), "{passed}");
        }
    }

    #[test]
    fn it_keeps_only_the_last_seconds() {
        let analysis = heard(8000.0, 100.0, [1.0; 2], 2.0 * KEPT_S);
        assert_eq!(analysis.frames().len(), (KEPT_S * 8000.0) as usize);
        assert_eq!(analysis.columns().len(), (KEPT_S / COLUMN_S) as usize);
    }
}
