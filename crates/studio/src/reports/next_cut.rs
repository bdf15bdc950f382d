//! Where to cut the real piece, on its outline and in words.

use eframe::egui::{ScrollArea, Ui};
use eigentone_model::{ExtremeByValue, signed};
use eigentone_tuning::advice::{AdviseReport, ZoneReport};

use super::diagram;
use crate::fields::length_text;
use crate::{labels, theme};

/// Shows the advice for the next cut, followed by some remarks.
pub(crate) fn ui(ui: &mut Ui, report: &AdviseReport, remarks: &[String], inches: bool) {
    ui.columns_const(|[picture, words]| {
        let pointed = diagram::ui(picture, &report.diagram, inches).and_then(|[x, y]| {
            let across = f64::from(report.zone != "strip");
            let distance =
                |zone: &&ZoneReport| (zone.at_mm[0] - x).hypot(across * (zone.at_mm[1] - y));
            report.zones.iter().min_by_value(distance)
        });
        ScrollArea::vertical().show(words, |ui| {
            ui.vertical(|ui| {
                report.told(inches).into_iter().for_each(|line| _ = ui.label(line));
                for warning in report.warnings.iter() {
                    ui.colored_label(theme::RED, theme::capitalised(&labels::worded(warning)));
                }
                for (index, partial) in
                    report.partials.iter().enumerate().filter(|(_, partial)| partial.heard)
                {
                    let here = pointed.map(|zone| {
                        format!(
                            "; {} for {} off here",
                            signed(zone.cents_per_tenth_mm[index], 2),
                            length_text(0.1, inches)
                        )
                    });
                    let expected = (!report.steps.is_empty()).then(|| {
                        format!(", and about {} after the cut", signed(partial.expected_cents, 1))
                    });
                    let name = theme::capitalised(&partial.name);
                    theme::remark_ui(
                        ui,
                        format!(
                            "{name}, for {:.2} Hz: {} cents{}",
                            partial.target_hz,
                            signed(partial.cents, 1),
                            here.or(expected).unwrap_or_default()
                        ),
                    );
                }
                let trim = report.trim.iter().map(|trim| trim.told(inches));
                trim.chain(remarks.iter().cloned()).for_each(|remark| theme::remark_ui(ui, remark));
            })
        });
    });
}
