//! The keys on the screen and the computer's own, which play as a MIDI keyboard would.

use std::collections::{BTreeMap, BTreeSet};

use eframe::egui::{
    Align2, Color32, Event, Key, Pos2, Response, Sense, TouchId, TouchPhase, Ui, vec2,
};
use eigentone_model::Note;
use eigentone_workflow::workers::Performer;

use crate::fields::is_released;
use crate::piano::{self, Piano, is_black};
use crate::session::Session;
use crate::theme;

/// The MIDI number of the lowest key, C2.
const LOWEST: u8 = 36;
/// The MIDI number of the highest key, C7.
const HIGHEST: u8 = 96;
/// The computer keys that play notes from a C upward, by their places on a US keyboard.
const LETTERS: [Key; 16] = {
    use Key::{A, D, E, F, G, H, J, K, L, O, P, S, T, U, W, Y};
    [A, W, S, E, D, F, T, G, Y, H, U, J, K, O, L, P]
};
/// An octave is no narrower than this, in points, so that the letters fit on its keys.
const MIN_OCTAVE_WIDTH: f32 = 130.0;
const GLOW_S: f64 = 0.5;

const ALL_SOUND_OFF: [u8; 3] = [0xb0, 120, 0];

pub(super) struct Keyboard {
    /// The note under the letter A.
    first_note: u8,
    /// The keys under the fingers, or under a pointer that is held down.
    held: BTreeSet<Note>,
    /// Where each finger is that came down on the keys.
    fingers: BTreeMap<TouchId, Pos2>,
    /// The computer's keys that are down, each with its note's number.
    down: Vec<(Key, u8)>,
}

impl Default for Keyboard {
    fn default() -> Self {
        Self { first_note: 60, held: BTreeSet::new(), fingers: BTreeMap::new(), down: Vec::new() }
    }
}

/// Presses a key or, with a velocity of 0, lets it up.
fn play(session: &Session, number: u8, velocity: u8) {
    session.sound.performer.lock().play_key(number, velocity);
}

impl Keyboard {
    pub(super) fn ui(
        &mut self,
        ui: &mut Ui,
        session: &mut Session,
        velocity: u8,
        plays_design: bool,
        takes_keys: bool,
    ) {
        if takes_keys && !ui.ctx().text_edit_focused() {
            self.handle_keys(ui, session, velocity);
        }
        self.down
            .extract_if(.., |down| is_released(ui, down.0))
            .for_each(|(_, number)| play(session, number, 0));

        let (area, response) = theme::canvas_ui(ui, "Keyboard", Sense::drag());
        // A narrow keyboard leaves out the octaves that are furthest from the letters.
        let octaves = ((area.width() / MIN_OCTAVE_WIDTH) as u8).clamp(2, (HIGHEST - LOWEST) / 12);
        let lowest = (self.first_note + 12)
            .saturating_sub(12 * octaves.div_ceil(2))
            .clamp(LOWEST, HIGHEST - 12 * octaves);
        let Some((low, high)) =
            Note::new(lowest.into()).zip(Note::new((lowest + 12 * octaves).into()))
        else {
            return;
        };
        let piano = Piano { area, span: [low, high] };
        let under = self.pressed_places(ui, &response).into_iter();
        let under: BTreeSet<_> = under.filter_map(|place| piano.note_at(place)).collect();
        self.held.difference(&under).for_each(|note| play(session, note.number(), 0));
        under.difference(&self.held).for_each(|note| play(session, note.number(), velocity));
        self.held = under;
        self.paint(ui, &piano, session, plays_design);
        let about = if plays_design {
            "Each key borrows this body, with all its modes scaled to that pitch. The dot is nearest its own.\n"
        } else {
            ""
        };
        response.on_hover_text(format!(
            "{about}The lettered keys play, Z and X change octave, and Esc damps them."
        ));
    }

    /// Where the keys are pressed: by each finger, since egui's pointer follows only the first, or else by the pointer.
    fn pressed_places(&mut self, ui: &Ui, response: &Response) -> Vec<Pos2> {
        let (events, has_touches) = ui.input(|input| (input.events.clone(), input.any_touches()));
        let mut lifted = Vec::new();
        for event in events {
            let Event::Touch { id, phase, pos, .. } = event else { continue };
            let is_on_keys = response.rect.contains(pos)
                && ui.ctx().layer_id_at(pos).is_none_or(|layer| layer == ui.layer_id());
            match phase {
                TouchPhase::Start if is_on_keys => _ = self.fingers.insert(id, pos),
                TouchPhase::Start => {}
                TouchPhase::Move => _ = self.fingers.entry(id).and_modify(|place| *place = pos),
                // A tap may start and end within one frame, so its key comes up in the next.
                TouchPhase::End | TouchPhase::Cancel => lifted.extend(self.fingers.remove(&id)),
            }
        }
        self.fingers.retain(|_, _| has_touches);
        let places: Vec<_> = self.fingers.values().copied().chain(lifted).collect();
        if places.is_empty() { Vec::from_iter(response.interact_pointer_pos()) } else { places }
    }

    fn handle_keys(&mut self, ui: &Ui, session: &mut Session, velocity: u8) {
        for event in ui.input(|input| input.events.clone()) {
            let Event::Key { key, physical_key, pressed: true, repeat: false, modifiers } = event
            else {
                continue;
            };
            match physical_key.unwrap_or(key) {
                Key::Space if modifiers.shift_only() => session.score.play_or_pause(),
                _ if modifiers.any() => {}
                Key::Z => self.first_note = (self.first_note - 12).max(LOWEST),
                Key::X => self.first_note = (self.first_note + 12).min(HIGHEST - 12),
                Key::Escape => {
                    session.sound.damp_all();
                    session.sound.performer.lock().play(Performer::OWN_PORT, &ALL_SOUND_OFF);
                }
                key => {
                    if let Some(step) = LETTERS.iter().position(|&letter| letter == key) {
                        play(session, self.first_note + step as u8, velocity);
                        self.down.push((key, self.first_note + step as u8));
                    }
                }
            }
        }
    }

    fn paint(&self, ui: &Ui, piano: &Piano, session: &Session, plays_design: bool) {
        let mut ages_s = [GLOW_S; 128];
        let pressed = session.sound.performer.lock().pressed();
        let scored = session.score.just_played(GLOW_S).map(|(onset, age_s)| (onset.note, age_s));
        for (note, age_s) in scored.chain(pressed.into_iter().map(|(_, note, age_s)| (note, age_s)))
        {
            ages_s[usize::from(note.number())] = age_s.min(ages_s[usize::from(note.number())]);
        }
        let body_note = session
            .instrument
            .as_ref()
            .filter(|_| plays_design)
            .map(|instrument| Note::naming(instrument.note_hz()).0);
        let painter = ui.painter();
        for (note, key) in piano.keys() {
            let [fill, ink] = piano::colours(note);
            let glow = 1.0 - ages_s[usize::from(note.number())] / GLOW_S;
            piano::paint_key(painter, key, fill.lerp_to_gamma(theme::AMBER, glow as f32));
            let letter = note
                .number()
                .checked_sub(self.first_note)
                .and_then(|step| LETTERS.get(usize::from(step)));
            if let Some(letter) = letter {
                let above = if is_black(note) { 2.0 } else { 13.0 };
                painter.text(
                    key.center_bottom() - vec2(0.0, above),
                    Align2::CENTER_BOTTOM,
                    letter.name(),
                    theme::SMALL,
                    ink,
                );
            }
            if note.number() % 12 == 0 {
                let font = eframe::egui::FontId::proportional(
                    (0.75 * key.width()).min(theme::SMALL.size).round(),
                );
                painter.text(
                    key.center_bottom(),
                    Align2::CENTER_BOTTOM,
                    note,
                    font,
                    Color32::from_gray(90),
                );
            }
            if Some(note) == body_note {
                painter.circle_filled(
                    key.center_top() + vec2(0.0, 9.0),
                    3.5,
                    theme::AMBER.lerp_to_gamma(theme::RED, 0.4),
                );
            }
        }
    }
}
