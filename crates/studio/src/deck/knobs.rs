//! The large controls, and the level meter beside them.

use eframe::egui::Ui;
use eigentone_workflow::home::Settings;
use eigentone_workflow::knobs::{Knob, Turnable};

use crate::dial::{self, Dial};
use crate::meter;
use crate::session::Session;

/// The width of the meter and the gaps, in points.
const BESIDE_KNOBS: f32 = 36.0;

/// The documents that the knobs turn.
pub(crate) struct KnobTargets<'a> {
    pub(crate) played: &'a mut dyn Turnable,
    /// The document whose room is heard, if that is another.
    pub(crate) room: Option<&'a mut dyn Turnable>,
    /// The knobs that change nothing on what is played, each with the reason.
    pub(crate) idle: Vec<(Knob, &'static str)>,
}

impl KnobTargets<'_> {
    fn of(&mut self, knob: Knob) -> &mut dyn Turnable {
        match &mut self.room {
            Some(room) if knob == Knob::Room => *room,
            _ => self.played,
        }
    }
}

/// Shows the knobs and the meter, and returns whether a controller has turned a knob.
pub(super) fn ui(
    ui: &mut Ui,
    targets: &mut KnobTargets<'_>,
    session: &Session,
    settings: &mut Settings,
) -> bool {
    let mut performer = session.sound.performer.lock();
    let turned = std::mem::take(&mut performer.turned);
    let learning = performer.learning;
    settings.controllers.clone_from(&performer.controllers);
    drop(performer);
    ui.spacing_mut().item_spacing.x = 0.0;
    let width = dial::WIDTH.min((ui.available_width() - BESIDE_KNOBS) / Knob::ALL.len() as f32);
    ui.add_space(6.0);
    for knob in Knob::ALL {
        let idle = targets.idle.iter().find(|idle| idle.0 == knob).map(|idle| idle.1);
        let target = targets.of(knob);
        let dial = Dial {
            name: knob.name(),
            about: knob.about(),
            default_position: knob.default_position(),
            idle,
        };
        let (response, moved) = dial.interact(ui, width, target.knobs().position(knob));
        let by_controller = turned.get(&knob).copied().filter(|_| idle.is_none());
        by_controller.or(moved).into_iter().for_each(|position| target.turn(knob, position));
        let knobs = target.knobs();
        let controller = settings.controllers.get(&knob).copied();
        let is_learning = learning == Some(knob);
        let text = if is_learning { "move a CC".into() } else { knobs.text(knob) };
        if controller.is_some() {
            dial::controller_mark(ui, &response);
        }
        response.context_menu(|ui| learning_ui(ui, knob, controller, session));
        let advice = "Drag to turn it, double-click to put it back, or right-click to give it a MIDI controller.";
        dial.show(ui, response, knobs.position(knob), &text, advice, is_learning);
    }
    ui.add_space(6.0);
    meter::ui(ui, if session.sound.is_sounding() { session.sound.peaks } else { [0.0; 2] });
    ui.add_space(10.0);
    !turned.is_empty()
}

fn learning_ui(ui: &mut Ui, knob: Knob, controller: Option<u8>, session: &Session) {
    let performer = || session.sound.performer.lock();
    let is_learning = performer().learning == Some(knob);
    if ui.button(if is_learning { "Stop learning" } else { "Learn a MIDI controller" }).clicked() {
        performer().learning = (!is_learning).then_some(knob);
    }
    if controller
        .is_some_and(|controller| ui.button(format!("Forget controller {controller}")).clicked())
    {
        performer().controllers.remove(&knob);
    }
}
