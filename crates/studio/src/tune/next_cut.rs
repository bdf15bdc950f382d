//! Under the sketch: where to cut the real piece.

use eframe::egui::{Align2, Rect, RichText, ScrollArea, Sense, Ui, Vec2, pos2, vec2};
use eigentone_workflow::{AdviseReport, ZoneReport};

use crate::theme;

pub(super) fn ui(ui: &mut Ui, report: &AdviseReport) {
    ui.columns_const(|[map, words]| {
        let pointed = map_ui(map, report);
        ScrollArea::vertical().show(words, |ui| {
            for (index, own) in report.partials.iter().enumerate() {
                let here = pointed.map(|zone| {
                    format!("; {:+.2} for 0.1 mm here", zone.cents_per_tenth_mm[index])
                });
                let usual = format!(", and about {:+.1} after the cut", own.expected_cents);
                ui.label(format!(
                    "Mode {}: {:+.1} cents{}",
                    own.mode,
                    own.cents,
                    here.unwrap_or(usual)
                ));
            }
            report.trim.iter().for_each(|trim| _ = ui.label(trim.to_string()));
            let has_map = !report.zones.is_empty();
            ui.label(theme::faint(pointed.map_or(
                if has_map { "Point at the map for each depth and its effect." } else { "" }.into(),
                |zone| {
                    let [x, y] = zone.at_mm;
                    let place = if report.zone == "strip" {
                        format!("{x:.0}")
                    } else {
                        format!("{x:.0}, {y:.0}")
                    };
                    format!(
                        "Take {:.2} mm off the {} of {:.0} mm at {place} mm.",
                        zone.cut_mm, report.zone, zone.size_mm
                    )
                },
            )));
            report
                .warnings
                .iter()
                .for_each(|warning| _ = ui.label(RichText::new(warning).color(theme::RED)));
        });
    });
}

/// Strips stand as tall as their cut, and other zones are as bright. Returns the one under the pointer.
fn map_ui<'a>(ui: &mut Ui, report: &'a AdviseReport) -> Option<&'a ZoneReport> {
    let (response, painter) = ui.allocate_painter(ui.available_size(), Sense::hover());
    let room = Rect::from_min_max(response.rect.min, response.rect.max - vec2(8.0, 18.0));
    let square = |zone: &ZoneReport| {
        Rect::from_center_size(
            pos2(zone.at_mm[0] as f32, -zone.at_mm[1] as f32),
            Vec2::splat(zone.size_mm as f32),
        )
    };
    let whole = report.zones.iter().map(square).fold(Rect::NOTHING, Rect::union);
    let (fits, is_strip) = (room.size() / whole.size(), report.zone == "strip");
    let scale = if is_strip { fits } else { Vec2::splat(fits.min_elem()) };
    let (deepest_mm, mut pointed) =
        (report.zones.iter().map(|zone| zone.cut_mm).fold(0.0, f64::max), None);
    for zone in &report.zones {
        let centre = room.center() + (square(zone).center() - whole.center()) * scale;
        let (place, share) = (
            Rect::from_center_size(centre, square(zone).size() * scale),
            (zone.cut_mm / deepest_mm.max(1e-9)) as f32,
        );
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
        format!("The next cut, up to {deepest_mm:.2} mm")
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
