//! Measuring pitch, level and decay in a WAV file.

use std::f64::consts::{PI, TAU};
use std::ops::Range;
use std::path::Path;

use hound::{SampleFormat, WavReader, WavSpec};

pub struct Sound {
    pub spec: WavSpec,
    pub frames: Vec<[f64; 2]>,
}

impl Sound {
    pub fn read(path: &Path) -> Self {
        let mut file = WavReader::open(path).unwrap();
        let spec = file.spec();
        let samples: Vec<_> = if spec.sample_format == SampleFormat::Float {
            file.samples::<f32>().map(|sample| f64::from(sample.unwrap())).collect()
        } else {
            file.samples::<i32>().map(|sample| f64::from(sample.unwrap()) / 8_388_608.0).collect()
        };
        Self { spec, frames: samples.as_chunks().0.to_vec() }
    }

    pub fn peak(&self) -> f64 {
        self.frames.as_flattened().iter().fold(0.0, |peak, sample| sample.abs().max(peak))
    }

    /// One frequency's amplitude at each ear, through a Hann window.
    pub fn amplitudes(&self, hz: f64, during_s: Range<f64>) -> [f64; 2] {
        let rate_hz = f64::from(self.spec.sample_rate);
        let frames =
            &self.frames[(during_s.start * rate_hz) as usize..(during_s.end * rate_hz) as usize];
        let count = frames.len() as f64;
        let mut sums = [[0.0; 2]; 2];
        for (index, frame) in frames.iter().enumerate() {
            let weight = 4.0 / count * (PI * index as f64 / count).sin().powi(2);
            let (sin, cos) = (TAU * hz * index as f64 / rate_hz).sin_cos();
            for (sum, sample) in sums.iter_mut().zip(frame) {
                *sum = [sum[0] + weight * sample * cos, sum[1] + weight * sample * sin];
            }
        }
        sums.map(|[re, im]| re.hypot(im))
    }

    pub fn level_db(&self, hz: f64, during_s: Range<f64>) -> f64 {
        let [left, right] = self.amplitudes(hz, during_s);
        20.0 * left.hypot(right).log10()
    }

    /// How sharp of `hz` the spectrum's peak is, up to ten cents either way.
    pub fn cents_from(&self, hz: f64, during_s: Range<f64>) -> f64 {
        let level = |cents: f64| self.level_db(hz * (cents / 1200.0).exp2(), during_s.clone());
        let scan = (-10..=10).map(f64::from).map(|cents| (level(cents), cents));
        let nearest = scan.max_by(|a, b| a.0.total_cmp(&b.0)).unwrap().1;
        let mut low = nearest - 1.0;
        let mut high = nearest + 1.0;
        while high - low > 0.002 {
            let middle = f64::midpoint(low, high);
            if level(middle + 0.001) > level(middle - 0.001) { low = middle } else { high = middle }
        }
        low
    }

    /// From the fall between two stretches of `span_s`, the first starting at 10 ms.
    pub fn t60_s(&self, hz: f64, span_s: f64) -> f64 {
        let [early, late] =
            [0.01, 0.01 + span_s].map(|start_s| self.level_db(hz, start_s..start_s + span_s));
        60.0 * span_s / (early - late)
    }
}

pub fn key_hz(key: u8) -> f64 {
    440.0 * ((f64::from(key) - 69.0) / 12.0).exp2()
}
