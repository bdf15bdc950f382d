//! Notes that last while the space bar or a button is down, and the finger that damps them.

use eigentone_instrument::Technique;

use eigentone_instrument::live::Excitation;
use eigentone_model::{Note, Strike, Tool};
use eigentone_synth::{Held, Touch};
use web_time::Instant;

use super::state::{HeldNote, NoteTrigger, Session};

impl Session {
    /// What is asked beyond the design's own sound, which is any tone that the pointer holds.
    pub(crate) fn technique_now(&self) -> Technique {
        let steady = |hz: f64| Technique {
            tool: Some(Tool::Sweep),
            sweep_hz: Some([hz; 2]),
            ..Technique::default()
        };
        self.tone_hz.map(steady).unwrap_or_default()
    }

    /// Counts a blow by hand, and writes it down for a take.
    pub(super) fn count_strike(&mut self) {
        self.strikes += 1;
        let note = self
            .instrument
            .as_ref()
            .map(|instrument| Note::naming(self.pitch_hz() / instrument.macros().size).0);
        note.into_iter()
            .for_each(|note| self.sound.performer.lock().record_hit(note, self.midi_velocity()));
    }

    /// The velocity as MIDI gives one.
    pub(crate) fn midi_velocity(&self) -> u8 {
        (127.0 * self.velocity).round().max(1.0) as u8
    }

    /// Starts a note, which goes on until [`Self::release`] if its tool is continuous.
    pub(crate) fn press(&mut self, trigger: NoteTrigger) {
        self.release(trigger);
        let Some(blow @ Excitation { touch, .. }) = &self.blow() else { return };
        let note_id = self.sound.play(blow, true);
        self.held.extend(note_id.map(|note_id| HeldNote {
            trigger,
            note_id,
            since: Instant::now(),
            touch: *touch,
        }));
        self.count_strike();
        self.lay_finger(self.finger.clone());
    }

    pub(crate) fn release(&mut self, trigger: NoteTrigger) {
        for HeldNote { note_id, .. } in self.held.extract_if(.., |held| held.trigger == trigger) {
            self.sound.with_handle(|handle| handle.lift(note_id));
        }
    }

    pub(crate) fn release_all(&mut self) {
        while let Some(held) = self.held.last() {
            self.release(held.trigger);
        }
    }

    pub(crate) fn is_holding(&self) -> bool {
        self.held.iter().any(|held| matches!(held.touch, Touch::Held(..)))
    }

    /// Restarts the held notes, on a body that has changed.
    pub(crate) fn press_again(&mut self) {
        let continuous = self.held.iter().filter(|held| matches!(held.touch, Touch::Held(..)));
        for (trigger, note_id) in
            continuous.map(|held| (held.trigger, held.note_id)).collect::<Vec<_>>()
        {
            self.sound.damp(note_id);
            self.press(trigger);
        }
    }

    /// Gives the held notes the present force and technique.
    pub(crate) fn adjust_held(&mut self) {
        for index in 0..self.held.len() {
            if let Some(touch @ Touch::Held(held, _)) = self.blow().map(|blow| blow.touch) {
                self.sound.with_handle(|handle| handle.adjust(self.held[index].note_id, held));
                self.held[index].touch = touch;
            }
        }
    }

    /// Moves what the pointer holds on the body.
    pub(crate) fn slide(&mut self, place: Strike) {
        let place = Strike { direction: self.direction, ..place };
        let inputs = self.instrument.as_ref().and_then(|instrument| instrument.inputs_at(&place));
        let held = self.held.iter().find(|held| held.trigger == NoteTrigger::Body);
        if let Some((([inputs, _], _), held)) = inputs.zip(held) {
            self.sound.with_handle(|handle| handle.move_place(held.note_id, false, inputs));
        }
    }

    /// Lays a finger on every note at a place, moves it there, or with none takes it off.
    pub(crate) fn lay_finger(&mut self, place: Option<Strike>) {
        let finger = place.as_ref().and_then(|place| self.instrument.as_ref()?.inputs_at(place));
        let was_down = std::mem::replace(&mut self.finger, place).is_some();
        for note_id in self.sound.note_ids().into_iter().filter(|_| was_down || finger.is_some()) {
            self.sound.with_handle(|handle| {
                finger
                    .iter()
                    .for_each(|([_, inputs], _)| handle.move_place(note_id, true, inputs.clone()));
                handle.set_damper(note_id, finger.as_ref().map(|finger| finger.1));
            });
        }
    }

    /// Drives the body with a steady tone at `hz`, or with `None` stops the tone.
    pub(crate) fn drive(&mut self, hz: Option<f64>) {
        if std::mem::replace(&mut self.tone_hz, hz).is_some() && hz.is_none() {
            self.release(NoteTrigger::Tone);
        }
    }

    /// Starts the tone, once the instrument has taken it up.
    pub(crate) fn start_tone(&mut self) {
        if self.tone_hz.is_some() && self.held.iter().all(|held| held.trigger != NoteTrigger::Tone)
        {
            self.press(NoteTrigger::Tone);
        }
    }

    /// The frequency of a sweep or a tone on the body as it is.
    pub(crate) fn driven_hz(&self) -> Option<f64> {
        self.held.iter().find_map(|held| match held.touch {
            Touch::Held(Held::Sweep { hz: [from_hz, to_hz], sweep_s, .. }, _) => Some(
                from_hz
                    * (to_hz / from_hz)
                        .powf((held.since.elapsed().as_secs_f64() / sweep_s).fract()),
            ),
            _ => None,
        })
    }
}
