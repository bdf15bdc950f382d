//! The panel of typed values: the body, its material, and whatever is selected in the sketch.

mod air;
mod body;
mod bridge;
mod form;
mod selection;
mod touch;

use eframe::egui::Ui;
use eigentone_model::Design;
use eigentone_sketch::Pattern;
use selection::{DEFAULT_GRID, Selection};

use super::sketch::Sketch;
use crate::fields::{button_ui, folded_ui, name_ui, section_ui};
use crate::forms::{effects, material};
use crate::notice::Notice;
use crate::session::Session;
use crate::theme;

pub(crate) struct Inspector {
    /// How a hole will be repeated.
    pattern: Pattern,
}

impl Default for Inspector {
    fn default() -> Self {
        Self { pattern: DEFAULT_GRID }
    }
}

impl Inspector {
    pub(crate) fn ui(
        &mut self,
        ui: &mut Ui,
        design: &mut Design,
        sketch: &mut Sketch,
        session: &mut Session,
        inches: &mut bool,
        notice: &mut Notice,
    ) {
        theme::form_ui(ui, |ui| {
            ui.horizontal(|ui| {
                theme::heading_ui(ui, "Body");
                theme::from_right_ui(ui, |ui| {
                    ui.spacing_mut().item_spacing.x = 2.0;
                    ui.selectable_value(inches, true, "in");
                    ui.selectable_value(inches, false, "mm");
                });
            });
            name_ui(ui, &mut design.name);
            body::ui(ui, design, *inches);
            material::ui(ui, design);
            if design.body.can_stretch() {
                ui.checkbox(&mut design.nonlinear, "Nonlinear")
                    .on_hover_text("A hard blow stretches it, so that it glides and blooms");
            }

            if design.body.form().is_some() {
                form::features_ui(ui, design, sketch);
            }
            for caution in
                session.instrument.iter().flat_map(|instrument| &instrument.solved().cautions)
            {
                ui.label(
                    eframe::egui::RichText::new(theme::capitalised(caution) + ".")
                        .font(theme::SMALL)
                        .color(theme::AMBER),
                );
            }
            let plan = &sketch.plan(design).clone();
            if design.body.has_shape() {
                let mut selection = Selection { design, sketch, plan, inches: *inches, notice };
                selection.ui(ui, &mut self.pattern);
            }
            section_ui(ui, "Playing");
            ui.checkbox(&mut session.taps_after_edit, "Tap it after each edit");
            keep_strike_ui(ui, design, session);
            let struck = session.instrument.as_ref().map(|instrument| instrument.strike());
            folded_ui(ui, "Touch", |ui| touch::ui(ui, design, struck, *inches));
            if let Some(instrument) =
                session.instrument.as_ref().filter(|_| design.body.has_shape())
            {
                folded_ui(ui, "Mounts and air", |ui| air::ui(ui, design, instrument, *inches));
            }
            if design.body.capabilities().bridging.is_some() {
                folded_ui(ui, "Bridge", |ui| bridge::ui(ui, design, session.pitch_hz(), *inches));
            }
            folded_ui(ui, "Effects", |ui| {
                let mut effects = design.effects();
                effects::ui(ui, &mut effects);
                if effects != design.effects() {
                    design.sound.get_or_insert_default().effects = effects;
                }
            });
        });
    }
}

/// The button that stores the strike in the design. A strike is only tried until it is kept. With
/// several notes, each has its own place already.
fn keep_strike_ui(ui: &mut Ui, design: &mut Design, session: &Session) {
    let Some(strike) = session
        .instrument
        .as_ref()
        .filter(|_| session.is_aimed)
        .map(|instrument| instrument.strike())
    else {
        return;
    };
    let is_new =
        design.default_strike().as_ref() != Some(strike) && strike.validate(&design.body).is_ok();
    let about = "Store it in the design, so that scores and exports are struck there";
    if is_new
        && design.contacts.len() <= 1
        && design.body.capabilities().has_places
        && button_ui(ui, "Keep this strike point", about)
    {
        match design.contacts.first_mut() {
            Some(contact) => (contact.strike, design.strike) = (strike.clone(), None),
            None => design.strike = Some(strike.clone()),
        }
    }
}
