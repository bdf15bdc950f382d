//! The level meter.

use eframe::egui::{Color32, Rect, Role, Sense, Ui, WidgetInfo, lerp, pos2, vec2};

use crate::theme;

/// The meter shows this much below full scale.
const METER_DB: f32 = 54.0;
/// The time in which the meter falls by a neper.
const FALL_S: f32 = 0.3;

/// What is left of a peak on the meter after a time.
pub(crate) fn fallen(peak: f32, time_s: f32) -> f32 {
    peak * (-time_s / FALL_S).exp()
}

/// Whether a peak is high enough to be seen.
pub(crate) fn shows(peak: f32) -> bool {
    20.0 * peak.log10() > -METER_DB
}

/// Shows the peak at each ear. It turns amber 12 dB below full scale, and red where the limiter works.
pub(crate) fn ui(ui: &mut Ui, peaks: [f32; 2]) {
    let (area, response) =
        ui.allocate_exact_size(vec2(13.0, ui.available_height()), Sense::hover());
    let peak_db = 20.0 * peaks[0].max(peaks[1]).log10();
    let reading = if peaks.into_iter().any(shows) {
        format!("{:.0} dB below full scale", peak_db.abs())
    } else {
        "silent".into()
    };
    response.widget_info(|| WidgetInfo::labeled(Role::Meter, true, format!("Level: {reading}")));
    let y = |db: f32| lerp(area.bottom()..=area.top(), (1.0 + db / METER_DB).clamp(0.0, 1.0));
    let bands: [(f32, f32, Color32); 3] =
        [(-METER_DB, -12.0, theme::GREEN), (-12.0, -2.0, theme::AMBER), (-2.0, 0.0, theme::RED)];
    for (peak, left) in peaks.into_iter().zip([area.left(), area.left() + 7.0]) {
        let bar = |from_db: f32, to_db: f32| {
            Rect::from_two_pos(pos2(left, y(from_db)), pos2(left + 6.0, y(to_db)))
        };
        ui.painter().rect_filled(bar(-METER_DB, 0.0), 1.0, theme::CANVAS);
        for (from_db, to_db, colour) in bands {
            ui.painter().rect_filled(
                bar(from_db, (20.0 * peak.log10()).clamp(from_db, to_db)),
                0.0,
                colour,
            );
        }
    }
    response.on_hover_text(format!("Level: {reading}"));
}
