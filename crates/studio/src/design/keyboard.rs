//! The keys along the bottom, the computer's own, and the tool that plays them.

use eframe::egui::{Align2, Color32, CornerRadius, Event, Key, Rect, Sense, Ui, pos2, vec2};
use eigentone_model::{Design, Note};
use web_time::Instant;

use super::tools;
use crate::session::{NoteTrigger, Session};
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
const GLOW_S: f32 = 0.5;

pub(crate) struct Keyboard {
    /// The note under the letter A.
    first_note: u8,
    /// The key under a pointer that is held down.
    held: Option<Note>,
    /// The computer's keys that are down, each with what it started.
    down: Vec<(Key, NoteTrigger)>,
    played: [Option<Instant>; 128],
}

impl Default for Keyboard {
    fn default() -> Self {
        Self { first_note: 60, held: None, down: Vec::new(), played: [None; 128] }
    }
}

impl Keyboard {
    /// Shows the tools and the keys. `takes_keys` is false while a dialog has the keyboard.
    pub(crate) fn ui(
        &mut self,
        ui: &mut Ui,
        design: &mut Design,
        session: &mut Session,
        takes_keys: bool,
    ) {
        if takes_keys && !ui.ctx().text_edit_focused() {
            self.handle_keys(ui, session);
        }
        for (_, trigger) in self.down.extract_if(.., |down| released(ui, down.0)) {
            session.release(trigger);
        }
        ui.horizontal_centered(|ui| {
            tools::ui(ui, design, session);
            self.keys_ui(ui, session);
        });
    }

    fn handle_keys(&mut self, ui: &Ui, session: &mut Session) {
        let is_focused = ui.ctx().memory(|memory| memory.focused().is_some());
        for event in ui.input(|input| input.events.clone()) {
            let Event::Key { key, physical_key, pressed: true, repeat: false, modifiers } = event
            else {
                continue;
            };
            match physical_key.unwrap_or(key) {
                _ if modifiers.any() => {}
                Key::Z => self.first_note = (self.first_note - 12).max(LOWEST),
                Key::X => self.first_note = (self.first_note + 12).min(HIGHEST - 12),
                Key::Space if !is_focused => {
                    session.press(NoteTrigger::Body);
                    self.down.push((Key::Space, NoteTrigger::Body));
                }
                Key::Escape => session.sound.damp_all(),
                key => {
                    let step = LETTERS.iter().position(|&letter| letter == key);
                    let note =
                        step.and_then(|step| Note::new(i64::from(self.first_note) + step as i64));
                    note.into_iter().for_each(|note| self.play(note, session));
                    self.down.extend(note.map(|note| (key, NoteTrigger::Key(note))));
                }
            }
        }
    }

    fn play(&mut self, note: Note, session: &mut Session) {
        session.press(NoteTrigger::Key(note));
        self.played[usize::from(note.number())] = Some(Instant::now());
    }

    fn keys_ui(&mut self, ui: &mut Ui, session: &mut Session) {
        let (board, response) = theme::canvas_ui(ui, "Keyboard", Sense::drag());
        let mut keys: Vec<_> =
            (LOWEST..=HIGHEST).filter_map(|number| Note::new(number.into())).collect();
        keys.sort_by_key(|&note| is_black(note));

        let pointer = response.interact_pointer_pos();
        let under = pointer.and_then(|at| {
            keys.iter().rev().copied().find(|&note| key_rect(board, note).contains(at))
        });
        if under != self.held {
            self.held.into_iter().for_each(|note| session.release(NoteTrigger::Key(note)));
            under.into_iter().for_each(|note| self.play(note, session));
        }
        self.held = under;

        let body_note =
            session.instrument.as_ref().map(|instrument| Note::naming(instrument.note_hz()).0);
        for note in keys {
            let key = key_rect(board, note);
            let painter = ui.painter();
            let age_s = self.played[usize::from(note.number())]
                .map_or(GLOW_S, |time| time.elapsed().as_secs_f32());
            let (fill, ink) = if is_black(note) {
                (theme::CANVAS, theme::FAINT)
            } else {
                (Color32::from_gray(214), theme::RAISED)
            };
            let fill = fill.lerp_to_gamma(theme::AMBER, (1.0 - age_s / GLOW_S).max(0.0));
            painter.rect_filled(
                key.shrink2(vec2(0.5, 0.0)),
                CornerRadius { sw: 3, se: 3, ..CornerRadius::ZERO },
                fill,
            );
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
                painter.text(
                    key.center_bottom(),
                    Align2::CENTER_BOTTOM,
                    note,
                    theme::SMALL,
                    Color32::from_gray(90),
                );
            }
            if Some(note) == body_note {
                painter.circle_filled(
                    key.center_top() + vec2(0.0, 9.0),
                    4.0,
                    theme::AMBER.lerp_to_gamma(theme::RED, 0.4),
                );
            }
        }
        response.on_hover_text(
            "Each key borrows this body, with all its modes scaled to that pitch. The dot is nearest its own.\n\
             The lettered keys play, Z and X change octave, Space plays it as it is, and Esc damps it.",
        );
    }
}

/// Whether a key has come up in this frame and stayed up, or the window can no longer tell.
fn released(ui: &Ui, held_key: Key) -> bool {
    let is_up = |event: &Event| match *event {
        Event::Key { key, physical_key, pressed, .. }
            if physical_key.unwrap_or(key) == held_key =>
        {
            Some(!pressed)
        }
        Event::WindowFocused(false) => Some(true),
        _ => None,
    };
    ui.input(|input| input.events.iter().rev().find_map(is_up)).unwrap_or(false)
}

fn is_black(note: Note) -> bool {
    [1, 3, 6, 8, 10].contains(&(note.number() % 12))
}

fn key_rect(board: Rect, note: Note) -> Rect {
    // In white keys, from the octave's start to each key's middle.
    const MIDDLES: [f32; 12] = [0.5, 1.0, 1.5, 2.0, 2.5, 3.5, 4.0, 4.5, 5.0, 5.5, 6.0, 6.5];
    let step = note.number() - LOWEST;
    let white = board.width() / f32::from((HIGHEST - LOWEST) / 12 * 7 + 1);
    let middle =
        board.left() + white * (7.0 * f32::from(step / 12) + MIDDLES[usize::from(step % 12)]);
    let size = if is_black(note) {
        vec2(0.62 * white, 0.56 * board.height())
    } else {
        vec2(white, board.height())
    };
    Rect::from_min_size(pos2(middle - size.x / 2.0, board.top()), size)
}
