//! Under the sketch: where to cut the real piece.

use eframe::egui::{Align2, Rect, RichText, ScrollArea, Sense, Ui, Vec2, pos2, vec2};
use eigentone_model::signed;
use eigentone_tuning::advice::{AdviseReport, ZoneReport};

use super::report::mode_label;
use crate::fields::length_text;
use crate::{labels, theme};

/// Shows the advice for the next cut. `listed_number` takes a target's mode to its number in the
/// list of modes.
pub(super) fn ui(
    ui: &mut Ui,
    report: &AdviseReport,
    listed_number: impl Fn(usize) -> Option<usize>,
    inches: bool,
) {
    let length = |mm: f64| length_text(mm, inches);
    ui.columns_const(|[map, words]| {
        let pointed = map_ui(map, report, inches);
        ScrollArea::vertical().show(words, |ui| {
            for (index, partial) in report.partials.iter().enumerate() {
                let here = pointed.map(|zone| {
                    format!(
                        "; {} for {} here",
                        signed(zone.cents_per_tenth_mm[index], 2),
                        length(0.1)
                    )
                });
                let expected =
                    format!(", and about {} after the cut", signed(partial.expected_cents, 1));
                ui.label(format!(
                    "{}, for {:.2} Hz: {} cents{}",
                    mode_label(listed_number(partial.mode)),
                    partial.target_hz,
                    signed(partial.cents, 1),
                    here.unwrap_or(expected)
                ));
            }
            report.trim.iter().for_each(|trim| _ = ui.label(trim.told(inches)));
            let has_map = !report.zones.is_empty();
            ui.label(theme::faint(pointed.map_or(
                if has_map { "Point at the map for each depth and its effect." } else { "" }.into(),
                |zone| {
                    let [x, y, size] =
                        [zone.at_mm[0], zone.at_mm[1], zone.size_mm].map(|mm| length(mm.round()));
                    let place = if report.zone == "strip" { x } else { format!("{x}, {y}") };
                    format!(
                        "Take {} off the {} of {size} at {place}.",
                        length(zone.cut_mm),
                        report.zone
                    )
                },
            )));
            report.warnings.iter().for_each(|warning| {
                _ = ui.label(RichText::new(labels::worded(warning)).color(theme::RED))
            });
        });
    });
}

/// Draws the map of cuts: a strip is as tall as its cut, and any other zone as bright. Returns the
/// zone under the pointer.
fn map_ui<'a>(ui: &mut Ui, report: &'a AdviseReport, inches: bool) -> Option<&'a ZoneReport> {
    let (response, painter) = ui.allocate_painter(ui.available_size(), Sense::hover());
    let room = Rect::from_min_max(response.rect.min, response.rect.max - vec2(8.0, 18.0));
    let square = |zone: &ZoneReport| {
        Rect::from_center_size(
            pos2(zone.at_mm[0] as f32, -zone.at_mm[1] as f32),
            Vec2::splat(zone.size_mm as f32),
        )
    };
    let whole = report.zones.iter().map(square).fold(Rect::NOTHING, Rect::union);
    let fits = room.size() / whole.size();
    let is_strip = report.zone == "strip";
    let scale = if is_strip { fits } else { Vec2::splat(fits.min_elem()) };
    let deepest_mm = report.zones.iter().map(|zone| zone.cut_mm).fold(0.0, f64::max);
    let mut pointed = None;
    for zone in &report.zones {
        let centre = room.center() + (square(zone).center() - whole.center()) * scale;
        let place = Rect::from_center_size(centre, square(zone).size() * scale);
        let share = (zone.cut_mm / deepest_mm.max(1e-9)) as f32;
        let is_pointed = response.hover_pos().is_some_and(|pointer| place.contains(pointer));
        painter.rect_filled(place, 0.0, if is_pointed { theme::FAINT } else { theme::RAISED });
        if is_strip {
            painter.rect_filled(
                place.with_min_y(place.bottom() - share * place.height()).shrink2(vec2(0.5, 0.0)),
                0.0,
                theme::AMBER,
            );
        } else {
            painter.rect_filled(place, 0.0, theme::AMBER.gamma_multiply(share));
        }
        pointed = pointed.or(is_pointed.then_some(zone));
    }
    let caption = if deepest_mm > 0.0 {
        format!("The next cut, up to {}", length_text(deepest_mm, inches))
    } else if report.has_cut() {
        "Shorten it, and thin nothing".into()
    } else {
        "No cut would help".into()
    };
    painter.text(
        room.center_bottom() + vec2(0.0, 3.0),
        Align2::CENTER_TOP,
        caption,
        theme::SMALL,
        theme::FAINT,
    );
    pointed
}
