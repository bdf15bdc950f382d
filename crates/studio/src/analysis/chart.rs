//! Axes and their scales. Places on a chart are shares of its width and height, from the lower left.

use eframe::egui::{Align2, Painter, Pos2, Rect, Stroke, Ui, pos2, vec2};

use crate::theme;

/// The quietest level that is drawn, below full scale.
const FLOOR_DB: f32 = 80.0;

pub(crate) type Ticks = Vec<(f32, String)>;

pub(crate) struct Chart {
    /// A painter that is clipped to the plot.
    pub(crate) painter: Painter,
    pub(crate) plot: Rect,
}

impl Chart {
    /// Draws the axes. Labels that would touch are left out.
    pub(crate) fn new(ui: &Ui, area: Rect, across: &Ticks, up: &Ticks) -> Self {
        let plot = Rect::from_min_max(area.min + vec2(38.0, 3.0), area.max - vec2(2.0, 14.0));
        let chart = Self { painter: ui.painter_at(plot), plot };
        let painter = ui.painter();
        painter.rect_filled(plot, 3.0, theme::CANVAS);
        let mut taken = Rect::NOTHING;
        let bottom = across.iter().map(|(share, label)| {
            ([chart.at(*share, 0.0), chart.at(*share, 1.0)], label, Align2::CENTER_TOP)
        });
        let left = up.iter().map(|(share, label)| {
            (
                [chart.at(0.0, *share) - vec2(4.0, 0.0), chart.at(1.0, *share)],
                label,
                Align2::RIGHT_CENTER,
            )
        });
        for (ends, label, anchor) in
            bottom.chain(left).filter(|tick| plot.expand(0.5).contains(tick.0[1]))
        {
            let galley = painter.layout_no_wrap(label.clone(), theme::SMALL, theme::FAINT);
            let mut rect = anchor.anchor_size(ends[0], galley.size());
            rect = rect.translate(vec2((area.right() - rect.right()).min(0.0), 0.0));
            if !rect.expand2(vec2(3.0, 0.0)).intersects(taken) {
                chart.painter.line_segment(
                    ends,
                    Stroke::new(1.0, theme::PANEL.lerp_to_gamma(theme::BORDER, 0.3)),
                );
                painter.galley(rect.min, galley, theme::FAINT);
                taken = rect;
            }
        }
        chart
    }

    pub(crate) fn at(&self, across: f32, up: f32) -> Pos2 {
        pos2(
            self.plot.left() + across * self.plot.width(),
            self.plot.bottom() - up * self.plot.height(),
        )
    }
}

/// The height of a power on the decibel axis, from 0 to 1.
pub(crate) fn db_share(power: f32) -> f32 {
    (1.0 + 10.0 * power.max(1e-30).log10() / FLOOR_DB).clamp(0.0, 1.0)
}

pub(crate) fn db_ticks() -> Ticks {
    [-60.0, -40.0, -20.0].map(|db: f32| (1.0 + db / FLOOR_DB, format!("{db} dB"))).into()
}

pub(crate) fn hz_ticks(share: impl Fn(f64) -> f32) -> Ticks {
    let marks = (0..6).flat_map(|decade| [1, 2, 5].map(|digit| digit * 10_u32.pow(decade)));
    let label = |hz: u32| if hz < 1000 { format!("{hz} Hz") } else { format!("{} kHz", hz / 1000) };
    marks.map(|hz| (share(hz.into()), label(hz))).collect()
}
