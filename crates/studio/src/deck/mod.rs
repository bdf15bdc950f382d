//! The deck along the bottom of every workspace: the transport, the knobs, the meter and the keys.

mod keyboard;
mod knobs;
mod midi;
mod touch;
mod transport;

use std::sync::Arc;

use eframe::egui::{Align, Context, Layout, Ui};
use eigentone_model::{Design, Sound};
use eigentone_speaker::MidiService;
use eigentone_workflow::home::Settings;
use keyboard::Keyboard;
pub(crate) use knobs::KnobTargets;
use midi::MidiMenu;
use transport::Strip;
pub(crate) use transport::clock;

use crate::session::Session;
use crate::theme;

/// The deck's height, in points.
pub(crate) const HEIGHT: f32 = 116.0;
/// The height of the row of knobs, in points.
pub(crate) const ROW_HEIGHT: f32 = 76.0;
/// The deck's height on an upright phone, where the tool, the knobs and the keys each have a row.
pub(crate) const STACKED_HEIGHT: f32 = HEIGHT + 2.0 * (ROW_HEIGHT + 5.0) + 12.0;

/// The deck's state.
pub(crate) struct Deck {
    keyboard: Keyboard,
    strip: Strip,
    midi: MidiMenu,
    /// How hard the keys play an ensemble, from 0 to 1. A design has its own velocity.
    velocity: f64,
}

/// What the deck asks of the rest of the studio.
pub(crate) enum Request {
    ChooseScore,
    /// Open the score of this path or preset.
    OpenScore(String),
    /// Save all that is kept of what was played, or else its last phrase.
    KeepTake {
        is_whole: bool,
    },
    KeepHit,
}

impl Deck {
    pub(crate) fn new(
        context: &Context,
        session: &Session,
        midi: Arc<dyn MidiService>,
        settings: &Settings,
    ) -> Self {
        session.sound.performer.lock().controllers.clone_from(&settings.controllers);
        Self {
            keyboard: Keyboard::default(),
            strip: Strip::default(),
            midi: MidiMenu::new(context, session, midi, settings),
            velocity: Sound::VELOCITY,
        }
    }

    /// Shows the row of the score, the takes and the MIDI ports.
    pub(crate) fn transport_ui(
        &mut self,
        ui: &mut Ui,
        session: &Session,
        settings: &mut Settings,
    ) -> Option<Request> {
        let row = ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = 4.0;
            let request = transport::buttons_ui(ui, &session.score);
            theme::from_right_ui(ui, |ui| {
                self.midi.ui(ui, settings);
                let request = keep_ui(ui, session).or(request);
                self.strip.ui(ui, &session.score);
                request
            })
        });
        row.inner
    }

    /// Shows the score's buttons alone, where there is no room for its strip.
    pub(crate) fn narrow_transport_ui(ui: &mut Ui, session: &Session) -> Option<Request> {
        ui.horizontal(|ui| transport::buttons_ui(ui, &session.score)).inner
    }

    /// Shows the menus of the takes and the MIDI ports, one above the other.
    pub(crate) fn menus_ui(
        &mut self,
        ui: &mut Ui,
        session: &Session,
        settings: &mut Settings,
    ) -> Option<Request> {
        let column = ui.with_layout(Layout::top_down(Align::Max), |ui| {
            self.midi.ui(ui, settings);
            keep_ui(ui, session)
        });
        column.inner
    }

    /// Shows the tool, its head and its force. `design` is the design if that is what the keys play.
    pub(crate) fn touch_ui(&mut self, ui: &mut Ui, design: Option<&mut Design>, played: &str) {
        touch::ui(ui, design, &mut self.velocity, played);
    }

    /// Shows the knobs and the meter, and returns whether a controller has turned a knob.
    pub(crate) fn knobs_ui(
        ui: &mut Ui,
        targets: &mut KnobTargets<'_>,
        session: &Session,
        settings: &mut Settings,
    ) -> bool {
        knobs::ui(ui, targets, session, settings)
    }

    /// Shows the keys. `plays_design` says whether they play the open design, and `takes_keys` is false while a dialog
    /// has the computer's keyboard.
    pub(crate) fn keys_ui(
        &mut self,
        ui: &mut Ui,
        session: &mut Session,
        plays_design: bool,
        takes_keys: bool,
    ) {
        let velocity =
            if plays_design { session.midi_velocity() } else { (127.0 * self.velocity) as u8 };
        self.keyboard.ui(ui, session, velocity, plays_design, takes_keys);
    }
}

fn keep_ui(ui: &mut Ui, session: &Session) -> Option<Request> {
    let menu = ui.menu_button("Keep", |ui| {
        ui.set_width(250.0);
        let has_take = !session.sound.performer.lock().recorder.is_empty();
        theme::remark_ui(
            ui,
            "All that you play is recorded. It is saved as WAV, with your keys as MIDI.",
        );
        let choices = [
            ("The last phrase…", has_take, Request::KeepTake { is_whole: false }),
            ("The last five minutes…", has_take, Request::KeepTake { is_whole: true }),
            ("One hit of the design…", session.instrument.is_some(), Request::KeepHit),
        ];
        let clicked = choices.into_iter().filter(|choice| {
            ui.add_enabled(choice.1, eframe::egui::Button::new(choice.0)).clicked()
        });
        clicked.last().map(|choice| choice.2)
    });
    menu.inner.flatten()
}
