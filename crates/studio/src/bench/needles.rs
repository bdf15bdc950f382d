//! Each tuned partial as a needle and a figure, large enough to read from the sander.

use eframe::egui::{
    Align2, FontId, Painter, Rangef, Rect, Role, Sense, Stroke, Ui, WidgetInfo, lerp, pos2, vec2,
};
use eigentone_tuning::bench::Needle;

use crate::theme;

/// The tallest that one needle's row is drawn, and the lowest before the rows go into two columns.
const MAX_ROW_PT: f32 = 190.0;
const MIN_ROW_PT: f32 = 56.0;
/// The cents that are marked to each side of the target.
const TICKS_CENTS: [f64; 6] = [2.0, 5.0, 10.0, 20.0, 50.0, 200.0];

/// Fills the room that is left with some needles.
pub(super) fn ui(ui: &mut Ui, needles: &[Needle]) {
    let area = ui.available_rect_before_wrap().shrink2(vec2(14.0, 4.0));
    let columns = if area.height() < MIN_ROW_PT * needles.len() as f32 { 2 } else { 1 };
    let rows = needles.len().div_ceil(columns);
    let size = vec2(area.width() / columns as f32, (area.height() / rows as f32).min(MAX_ROW_PT));
    for (index, needle) in needles.iter().enumerate() {
        let corner = area.min + size * vec2((index / rows) as f32, (index % rows) as f32);
        let row = Rect::from_min_size(corner, size).shrink(3.0);
        let response = ui.interact(row, ui.scope_id().with(index), Sense::hover());
        response.widget_info(|| WidgetInfo::labeled(Role::Meter, true, needle.caption()));
        paint(&ui.painter_at(row), row, needle);
    }
}

fn paint(painter: &Painter, row: Rect, needle: &Needle) {
    let colour = match needle.cents {
        None => theme::FAINT,
        Some(_) if needle.is_in_tune() => theme::GREEN,
        Some(cents) if cents < -needle.tolerance_cents => theme::RED,
        Some(_) => theme::AMBER,
    };
    painter.rect_filled(row, 6.0, theme::PANEL);
    let doubt = needle.cents.map_or("not heard".into(), |_| {
        format!("±{:.1} cents, from {}", needle.doubt_cents, needle.taps_text())
    });
    let title =
        format!("{}, {:.1} Hz: {doubt}", theme::capitalised(&needle.name), needle.target_hz);
    painter.text(
        row.min + vec2(10.0, 4.0),
        Align2::LEFT_TOP,
        title,
        FontId::proportional((0.13 * row.height()).clamp(11.0, 17.0)),
        theme::TEXT,
    );

    let below = row.with_min_y(row.top() + (0.2 * row.height()).max(18.0));
    let (figure, dial) = below.split_left_right_at_fraction(0.36);
    // The widest reading has five characters, each about 0.56 of the type's size.
    let font =
        FontId::proportional((0.85 * figure.height()).min(figure.width() / 2.9).max(8.0).round());
    painter.text(
        figure.right_center(),
        Align2::RIGHT_CENTER,
        needle.reading().unwrap_or("–".into()),
        font,
        colour,
    );

    let dial = Rect::from_min_max(dial.min + vec2(26.0, 2.0), dial.max - vec2(22.0, 18.0));
    let x = |cents: f64| lerp(dial.x_range(), 0.5 + 0.5 * Needle::deflection(cents) as f32);
    let band = |middle: f64, half: f64| {
        Rect::from_x_y_ranges(Rangef::new(x(middle - half), x(middle + half)), dial.y_range())
    };
    painter.rect_filled(dial, 2.0, theme::CANVAS);
    painter.rect_filled(band(0.0, needle.tolerance_cents), 0.0, theme::GREEN.gamma_multiply(0.22));
    painter.vline(x(0.0), dial.y_range(), Stroke::new(1.5, theme::FAINT));
    for cents in TICKS_CENTS.into_iter().flat_map(|cents| [-cents, cents]) {
        painter.vline(
            x(cents),
            dial.bottom() - 6.0..=dial.bottom(),
            Stroke::new(1.0, theme::FAINT),
        );
        if dial.width() > 300.0 || [10.0, 200.0].contains(&cents.abs()) {
            theme::caption(painter, pos2(x(cents), dial.bottom() + 2.0), Align2::CENTER_TOP, cents);
        }
    }
    if let Some(cents) = needle.cents {
        painter.rect_filled(band(cents, needle.doubt_cents), 0.0, colour.gamma_multiply(0.35));
        painter.vline(
            x(cents),
            dial.y_range(),
            Stroke::new((0.05 * row.height()).max(3.0), colour),
        );
    }
}
