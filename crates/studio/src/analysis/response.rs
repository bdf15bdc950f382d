//! The steady sound of a tone at each frequency. Pressing on it plays that tone.

use eframe::egui::{Align2, Rect, Response, Stroke, Ui, vec2};
use eigentone_model::ExtremeByValue;
use eigentone_synth::{Partial, Voice};

use super::chart::{Chart, db_share, db_ticks, hz_ticks};
use crate::session::Session;
use crate::theme;

const STEPS: u32 = 500;

/// Frequencies in rising order, each with its power over the greatest.
#[derive(Default)]
pub(super) struct Curve(Vec<(f64, f32)>);

impl Curve {
    /// A voice's frequency response. A resonance is narrower than a step, so each gets its own
    /// point.
    pub(super) fn new(voice: &Voice) -> Self {
        let mut hz: Vec<_> = voice.solved().iter().map(Partial::hz).collect();
        let low_hz = hz.iter().copied().fold(10e3, f64::min) / 1.5;
        hz.retain(|&hz| hz < 20e3);
        hz.extend(
            (0..=STEPS)
                .map(|step| low_hz * (20e3 / low_hz).powf(f64::from(step) / f64::from(STEPS))),
        );
        hz.sort_by(f64::total_cmp);
        let levels: Vec<_> = hz.iter().map(|&hz| voice.response(hz)).collect();
        let max = levels.iter().copied().fold(f64::MIN_POSITIVE, f64::max);
        Self(
            hz.into_iter()
                .zip(levels)
                .map(|(hz, level)| (hz, (level / max).powi(2) as f32))
                .collect(),
        )
    }

    pub(super) fn ui(&self, ui: &Ui, area: Rect, response: &Response, session: &mut Session) {
        let (Some(&(low_hz, _)), Some(&(high_hz, _))) = (self.0.first(), self.0.last()) else {
            return;
        };
        let share = |hz: f64| (hz / low_hz).log(high_hz / low_hz) as f32;
        let chart = Chart::new(ui, area, &hz_ticks(share), &db_ticks());
        let points: Vec<_> =
            self.0.iter().map(|&(hz, power)| chart.at(share(hz), db_share(power))).collect();
        // The pointer takes the highest point within reach, so that it can find a resonance.
        let pressed = response
            .interact_pointer_pos()
            .filter(|_| response.is_pointer_button_down_on())
            .and_then(|pointer| {
                let across = pointer.x.min(chart.plot.right()).max(chart.plot.left());
                let near =
                    points.iter().zip(&self.0).filter(|point| (point.0.x - across).abs() < 3.0);
                near.map(|point| point.1).max_by_value(|point| point.1).map(|point| point.0)
            });
        session.drive(pressed);
        chart.painter.line(points, Stroke::new(1.2, theme::BLUE));

        let label = session.driven_hz().map_or("Press to drive it with a tone".into(), |hz| {
            chart.painter.line_segment(
                [0.0, 1.0].map(|up| chart.at(share(hz), up)),
                Stroke::new(1.5, theme::AMBER),
            );
            format!("{hz:.1} Hz")
        });
        let corner = chart.plot.right_bottom() - vec2(4.0, 3.0);
        theme::pill(
            &chart.painter,
            corner,
            Align2::RIGHT_BOTTOM,
            &label,
            theme::AMBER,
            chart.plot.width(),
        );
    }
}
