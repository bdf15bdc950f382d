//! Notes that last while a key or a button is down, and the finger that damps them.

use eigentone_instrument::Technique;
use eigentone_instrument::live::Excitation;
use eigentone_model::{Strike, Tool};
use eigentone_synth::{Held, Touch};
use web_time::Instant;

use super::state::{HeldNote, NoteTrigger, Session};

impl Session {
    /// The technique, with any tone that the pointer holds.
    pub(crate) fn technique_now(&self) -> Technique {
        let steady = |hz: f64| Technique {
            tool: Some(Tool::Sweep),
            sweep_hz: Some([hz; 2]),
            ..self.technique
        };
        self.tone_hz.map_or(self.technique, steady)
    }

    fn blow_of(&self, trigger: NoteTrigger) -> Option<Excitation> {
        match trigger {
            NoteTrigger::Key(note) => Some(self.instrument.as_ref()?.key(note, self.velocity)),
            _ => self.blow(),
        }
    }

    /// Starts a note, which goes on until [`Self::release`] if its tool is continuous.
    pub(crate) fn press(&mut self, trigger: NoteTrigger) {
        self.release(trigger);
        let Some(blow @ Excitation { touch, damper, .. }) = &self.blow_of(trigger) else { return };
        let note_id = self.sound.play(blow, true);
        self.held.extend(note_id.map(|note_id| HeldNote {
            trigger,
            note_id,
            since: Instant::now(),
            touch: *touch,
            damper: *damper,
        }));
        self.strikes += u64::from(!matches!(trigger, NoteTrigger::Key(_)));
        self.lay_finger(self.finger.clone());
    }

    pub(crate) fn release(&mut self, trigger: NoteTrigger) {
        let released = self.held.extract_if(.., |held| held.trigger == trigger).last();
        let handle = self.sound.handle();
        if let Some((HeldNote { note_id, damper, .. }, handle)) = released.zip(handle) {
            handle.lift(note_id);
            // A click is over at once, so only a key brings the damper down.
            if damper.is_some() && matches!(trigger, NoteTrigger::Key(_)) {
                handle.set_damper(note_id, damper);
            }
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
            let touch = self.blow_of(self.held[index].trigger).map(|blow| blow.touch);
            if let (Some(touch @ Touch::Held(held, _)), Some(handle)) = (touch, self.sound.handle())
            {
                handle.adjust(self.held[index].note_id, held);
                self.held[index].touch = touch;
            }
        }
    }

    /// Moves what the pointer holds on the body.
    pub(crate) fn slide(&mut self, place: Strike) {
        let place = Strike { direction: self.direction, ..place };
        let inputs = self.instrument.as_ref().and_then(|instrument| instrument.inputs_at(&place));
        let held = self.held.iter().find(|held| held.trigger == NoteTrigger::Body);
        if let (Some(([inputs, _], _)), Some(held), Some(handle)) =
            (inputs, held, self.sound.handle())
        {
            handle.move_place(held.note_id, false, inputs);
        }
    }

    /// Lays a finger on every note at a place, moves it there, or with none takes it off.
    pub(crate) fn lay_finger(&mut self, place: Option<Strike>) {
        let finger = place.as_ref().and_then(|place| self.instrument.as_ref()?.inputs_at(place));
        let was_down = std::mem::replace(&mut self.finger, place).is_some();
        let note_ids = self.sound.note_ids();
        let Some(handle) = self.sound.handle().filter(|_| was_down || finger.is_some()) else {
            return;
        };
        for note_id in note_ids {
            finger
                .iter()
                .for_each(|([_, inputs], _)| handle.move_place(note_id, true, inputs.clone()));
            handle.set_damper(note_id, finger.as_ref().map(|finger| finger.1));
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
        self.held.iter().find_map(|held| match (held.trigger, held.touch) {
            (
                NoteTrigger::Body | NoteTrigger::Tone,
                Touch::Held(Held::Sweep { hz: [from_hz, to_hz], sweep_s, .. }, _),
            ) => Some(
                from_hz
                    * (to_hz / from_hz)
                        .powf((held.since.elapsed().as_secs_f64() / sweep_s).fract()),
            ),
            _ => None,
        })
    }
}
