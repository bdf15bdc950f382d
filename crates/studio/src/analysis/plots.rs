//! Six pictures of one sound.

use eframe::egui::{
    Align2, Color32, ColorImage, Mesh, Pos2, Rect, Stroke, TextureHandle, TextureOptions, Ui, pos2,
    vec2,
};
use eigentone_instrument::live::Excitation;
use eigentone_model::{Note, SortByValue};
use eigentone_music::analysis::{
    Analysis, BANDS, COLUMN_S, Column, KEPT_S, Spectrum, band_hz, band_share, filter_share,
};

use super::chart::{Chart, Ticks, db_share, db_ticks, hz_ticks};
use crate::theme;

const ENVELOPES: usize = 6;
const RIDGES: usize = 20;

pub(super) struct Plots<'a> {
    pub(super) ui: &'a Ui,
    pub(super) area: Rect,
    pub(super) analysis: &'a Analysis,
    /// Whether the sound is still arriving, so that its latest part matters more than its start.
    pub(super) is_live: bool,
}

impl Plots<'_> {
    pub(super) fn waveform_and_envelopes(&self, blow: Option<&Excitation>) {
        let (left, right) = self.area.split_left_right_at_fraction(0.5);
        let ears = [(0.75, "left".into()), (0.25, "right".into())].into();
        let chart = Chart::new(self.ui, left, &time_ticks(), &ears);
        let frames = self.analysis.frames();
        let pixels = chart.plot.width().max(1.0);
        let each = (KEPT_S * self.analysis.rate_hz() / f64::from(pixels)) as usize + 1;
        for start in (0..frames.len()).step_by(each) {
            let across = (start as f64 / self.analysis.rate_hz() / KEPT_S) as f32;
            for (ear, middle) in [0.75, 0.25].into_iter().enumerate() {
                let samples =
                    frames.range(start..frames.len().min(start + each)).map(|frame| frame[ear]);
                let ends = samples.fold([-0.01_f32, 0.01], |[low, high], sample| {
                    [low.min(sample), high.max(sample)]
                });
                let ends = ends.map(|sample| chart.at(across, middle + 0.4 * sample));
                chart.painter.line_segment(ends, Stroke::new(1.2, theme::BLUE));
            }
        }

        let chart = Chart::new(self.ui, right, &time_ticks(), &db_ticks());
        let Some(blow) = blow else { return };
        let band = |mode: usize| band_share(blow.voice.partials[mode].hz()) * BANDS as f64;
        let levels = blow.levels();
        let mut modes: Vec<_> = (0..blow.voice.solved().len()).collect();
        modes.retain(|&mode| {
            (0.0..BANDS as f64).contains(&band(mode)) && db_share(levels[mode].powi(2) as f32) > 0.0
        });
        let energy = |mode: usize| levels[mode].powi(2) / -blow.voice.partials[mode].pole.re;
        modes.sort_falling(|&mode| energy(mode));
        modes.truncate(ENVELOPES);
        modes.sort_unstable();
        for (place, (&mode, colour)) in modes.iter().zip(colorous::SET2).enumerate() {
            let colour = Color32::from_rgb(colour.r, colour.g, colour.b);
            let point = |(index, column): (usize, &Column)| {
                chart.at(time_share(index), db_share(column.bands[band(mode) as usize]))
            };
            chart.painter.line(
                self.analysis.columns().iter().enumerate().map(point).collect(),
                Stroke::new(1.5, colour),
            );
            let at =
                chart.plot.right_top() + vec2(-4.0 - 26.0 * (modes.len() - 1 - place) as f32, 2.0);
            chart.painter.text(
                at,
                Align2::RIGHT_TOP,
                format!("#{}", mode + 1),
                theme::SMALL,
                colour,
            );
        }
    }

    pub(super) fn spectrum(&self) {
        let chart = Chart::new(self.ui, self.area, &band_ticks(), &db_ticks());
        let spectrum = self.fine_spectrum();
        let pixels = f64::from(chart.plot.width().max(1.0));
        let point = |pixel: usize| {
            let [low, high] = [pixel, pixel + 1].map(|edge| edge as f64 / pixels);
            chart.at(low as f32, db_share(spectrum.peak(band_hz(low), band_hz(high))))
        };
        ridge(
            &chart,
            (0..pixels as usize).map(point).collect(),
            chart.plot.bottom(),
            theme::BLUE.gamma_multiply(0.25),
            theme::BLUE,
        );
    }

    pub(super) fn spectrogram(&self, texture: &mut Option<TextureHandle>) {
        self.heat_map(texture, &band_ticks(), |column| &column.bands);
    }

    pub(super) fn cochleagram(&self, texture: &mut Option<TextureHandle>) {
        self.heat_map(texture, &hz_ticks(|hz| filter_share(hz) as f32), |column| &column.filters);
    }

    pub(super) fn waterfall(&self) {
        const DEPTH: f32 = 0.55;
        let times = time_ticks()
            .into_iter()
            .step_by(2)
            .map(|(share, label)| (DEPTH * (1.0 - share), label));
        let chart = Chart::new(self.ui, self.area, &band_ticks(), &times.collect());
        let columns = self.analysis.columns();
        let step = (KEPT_S / COLUMN_S) as usize / RIDGES;
        for (index, column) in columns.iter().enumerate().skip(2).step_by(step) {
            let base = DEPTH * (1.0 - time_share(index));
            let point = |(band, &power): (usize, &f32)| {
                chart.at((band as f32 + 0.5) / BANDS as f32, base + (1.0 - DEPTH) * db_share(power))
            };
            let colour = theme::AMBER.lerp_to_gamma(theme::BLUE, time_share(index));
            ridge(
                &chart,
                column.bands.iter().enumerate().map(point).collect(),
                chart.at(0.0, base).y,
                theme::CANVAS,
                colour,
            );
        }
    }

    pub(super) fn note_bands(&self) {
        // C2 to B8.
        let notes: Vec<_> = (36..120).filter_map(Note::new).collect();
        let share = |place: f32| place / notes.len() as f32;
        let names = notes
            .iter()
            .enumerate()
            .step_by(12)
            .map(|(index, note)| (share(index as f32 + 0.5), note.to_string()));
        let chart = Chart::new(self.ui, self.area, &names.collect(), &db_ticks());
        let spectrum = self.fine_spectrum();
        let heights: Vec<_> =
            notes.iter().map(|&note| db_share(spectrum.note_band(note))).collect();
        let loudest = heights.iter().copied().fold(0.0, f32::max);
        for (index, (&height, note)) in heights.iter().zip(&notes).enumerate() {
            let bar = Rect::from_two_pos(
                chart.at(share(index as f32 + 0.1), 0.0),
                chart.at(share(index as f32 + 0.9), height),
            );
            let is_named = height > (loudest - 0.2).max(0.05)
                && heights[index.saturating_sub(2)..heights.len().min(index + 3)]
                    .iter()
                    .all(|&near| near <= height);
            chart.painter.rect_filled(bar, 1.0, if is_named { theme::AMBER } else { theme::BLUE });
            if is_named {
                chart.painter.text(
                    bar.center_top(),
                    Align2::CENTER_BOTTOM,
                    note,
                    theme::SMALL,
                    theme::TEXT,
                );
            }
        }
    }

    fn fine_spectrum(&self) -> Spectrum {
        if self.is_live { self.analysis.latest() } else { self.analysis.earliest() }
    }

    fn heat_map(
        &self,
        texture: &mut Option<TextureHandle>,
        up: &Ticks,
        powers: fn(&Column) -> &[f32],
    ) {
        let chart = Chart::new(self.ui, self.area, &time_ticks(), up);
        let columns = self.analysis.columns();
        let shade = |step: usize| {
            let colour = colorous::INFERNO.eval_rational(step, 256);
            theme::CANVAS.lerp_to_gamma(
                Color32::from_rgb(colour.r, colour.g, colour.b),
                (step as f32 / 24.0).min(1.0),
            )
        };
        let shades: [_; 256] = std::array::from_fn(shade);
        let rows = powers(&columns[0]).len();
        let row = |row: usize| {
            columns
                .iter()
                .map(move |column| shades[(255.0 * db_share(powers(column)[row])) as usize])
        };
        let image = ColorImage::new([columns.len(), rows], (0..rows).rev().flat_map(row).collect());
        let texture = texture.get_or_insert_with(|| {
            self.ui.ctx().load_texture("heat", image.clone(), TextureOptions::LINEAR)
        });
        texture.set(image, TextureOptions::LINEAR);
        let covered =
            Rect::from_two_pos(chart.at(0.0, 0.0), chart.at(time_share(columns.len() - 1), 1.0));
        chart.painter.image(
            texture.id(),
            covered,
            Rect::from_min_max(Pos2::ZERO, pos2(1.0, 1.0)),
            Color32::WHITE,
        );
    }
}

/// A curve, filled down to a level.
fn ridge(chart: &Chart, points: Vec<Pos2>, base_y: f32, fill: Color32, line: Color32) {
    let mut mesh = Mesh::default();
    for &point in &points {
        mesh.colored_vertex(point, fill);
        mesh.colored_vertex(pos2(point.x, base_y), fill);
    }
    (2..mesh.vertices.len() as u32).for_each(|last| mesh.add_triangle(last - 2, last - 1, last));
    chart.painter.add(mesh);
    chart.painter.line(points, Stroke::new(1.0, line));
}

fn time_share(column: usize) -> f32 {
    ((column + 1) as f64 * COLUMN_S / KEPT_S) as f32
}

fn time_ticks() -> Ticks {
    (0..=KEPT_S as u32)
        .map(|seconds| (seconds as f32 / KEPT_S as f32, format!("{seconds} s")))
        .collect()
}

fn band_ticks() -> Ticks {
    hz_ticks(|hz| band_share(hz) as f32)
}
