//! The views of each kind of body, with their notes.

mod darts;
mod fixtures;
mod kerf;
mod massive;
mod sheet;
mod slender;

use eigentone_export::Figure;
use eigentone_instrument::SettingFault;
use eigentone_model::{Contact, Layout, cents};

use super::Plan;
use super::keyboard::Key;
use crate::ShopOptions;

/// The gap between views.
const GAP_MM: f64 = 12.0;
/// The height of small notes.
const SMALL_MM: f64 = 2.2;

/// A figure, and the lines that will stand over it.
struct FigureBuilder<'a> {
    plan: &'a Plan<'a>,
    options: &'a ShopOptions,
    figure: Figure,
    remarks: Vec<String>,
}

pub(crate) fn of(
    plan: &Plan<'_>,
    key: Option<Key>,
    options: &ShopOptions,
) -> Result<Figure, SettingFault> {
    let mut builder =
        FigureBuilder { plan, options, figure: Figure::default(), remarks: Vec::new() };
    let body = &plan.piece.design.body;
    match body.layout() {
        Layout::Line { .. } if body.section().is_some() => builder.slender(key),
        Layout::Box(_) if body.undercut().is_some() => builder.slender(key),
        Layout::Box(size_mm) if body.facets().is_some() => builder.silhouettes(size_mm),
        Layout::Box(size_mm) => builder.block(size_mm, body.tunnels().unwrap_or_default()),
        Layout::Profile => body.profile().into_iter().for_each(|profile| builder.revolved(profile)),
        Layout::Plan => body.sheet().into_iter().try_for_each(|sheet| builder.sheet(sheet))?,
        Layout::Line { .. } | Layout::Unshaped => {}
    }
    if options.cutter_kerf_mm() > 0.0 {
        if body.sheet().is_none() {
            builder.offset_views()?;
        }
        let kerf = builder.lengths(&[options.cutter_kerf_mm()], "");
        builder
            .remarks
            .push(format!("The cut lines allow for a kerf of {kerf}, so set none in the cutter"));
    }
    Ok(builder.titled())
}

impl FigureBuilder<'_> {
    fn lengths(&self, each_mm: &[f64], joint: &str) -> String {
        let each: Vec<_> = each_mm.iter().map(|&mm| self.options.length(mm)).collect();
        format!("{} {}", each.join(joint), self.options.unit())
    }

    fn titled(mut self) -> Figure {
        let Plan { piece, warnings, .. } = self.plan;
        let material = piece.design.material.as_ref().and_then(|material| material.name.clone());
        let mut first: Vec<_> = material.into_iter().collect();
        let contacts: Vec<_> = piece.notes().iter().filter_map(|note| note.contact).collect();
        if let [contact] = contacts[..] {
            first.extend(target_remarks(contact));
        } else {
            let line = |contact: &Contact| {
                format!("{}: {}", contact.note, target_remarks(contact).join("; "))
            };
            self.remarks.extend(
                contacts.into_iter().filter(|contact| !contact.targets.is_empty()).map(line),
            );
        }
        first.extend((!warnings.is_empty()).then(|| "OFF ITS TARGET: tune it again".into()));
        self.remarks.splice(..0, (!first.is_empty()).then(|| first.join("; ")));
        let [[left, _], [_, mut y]] = self.figure.bounds();
        for remark in self.remarks.iter().rev() {
            self.figure.text([left, y + 2.5], SMALL_MM, remark);
            y += 4.0;
        }
        self.figure.text([left, y + 3.5], 4.0, &piece.label());
        self.figure
    }
}

/// A note's targets, and how far they are from its key.
fn target_remarks(contact: &Contact) -> Vec<String> {
    let each = contact.targets.iter().take(5).map(|target| format!("{:.2}", target.heard_hz()));
    let each = each.collect::<Vec<_>>().join(", ");
    let off = cents(contact.heard_hz(), contact.note.default_hz());
    let targets = (!each.is_empty()).then(|| format!("target {each} Hz"));
    targets
        .into_iter()
        .chain((off.abs() >= 0.5).then(|| format!("{off:+.0} cents from {}", contact.note)))
        .collect()
}
