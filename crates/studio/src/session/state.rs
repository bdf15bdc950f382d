//! The session's state, and how it follows the design and the solver.

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use eframe::egui::Context;

use eigentone_instrument::live::{Excitation, Instrument, SolvedDesign, Stage};
use eigentone_modal::Mode;
use eigentone_model::{Design, Invalid, Sound, Strike, cents};
use eigentone_speaker::LiveOutput;
use eigentone_synth::{NoteId, Touch};
use eigentone_tuning::FAINT;
use eigentone_workflow::host::Accelerators;
use eigentone_workflow::workers::DesignWorker;
use eigentone_workflow::{Error, Host};
use web_time::Instant;

use super::OpenScore;
use super::sound::AudioOutput;
use crate::notice::Notice;
use crate::task::waker;

/// While the body is being edited, it is tapped no more often than this.
const MIN_TAP_INTERVAL: Duration = Duration::from_millis(130);
/// How long a click holds a bow or a breath.
pub(super) const AUDITION_S: f64 = 1.5;
/// A finer answer is heard too, if it moves the pitch by this much.
const AUDIBLE_CENTS: f64 = 5.0;

/// The open design as it sounds: its last good solve, its strike, and the notes that are held.
pub(crate) struct Session {
    pub(crate) sound: AudioOutput,
    /// The name of the microphone that was chosen in place of the system's default.
    pub(crate) microphone: Option<String>,
    pub(crate) score: OpenScore,
    /// The last good shape.
    pub(crate) instrument: Option<Instrument>,
    /// Why the design as it stands cannot be solved.
    pub(crate) fault: Option<Invalid>,
    pub(crate) mode: usize,
    /// The modes of the first, coarse solve of the last edit.
    pub(crate) preview: Vec<Mode>,
    /// The design's velocity, from 0 to 1.
    pub(super) velocity: f64,
    /// The direction of the design's strikes, or `None` for straight in.
    pub(super) direction: Option<[f64; 3]>,
    /// Whether a click has chosen a place since the last frame, which turns the place knob back.
    pub(crate) has_new_place: bool,
    /// The revision of the instrument that keys and the score play.
    performed_revision: u64,
    pub(super) held: Vec<HeldNote>,
    pub(crate) tone_hz: Option<f64>,
    /// Where a finger lies on the body.
    pub(crate) finger: Option<Strike>,
    pub(crate) taps_after_edit: bool,
    /// A count that rises whenever [`Self::blow`] would change.
    pub(crate) revision: u64,
    /// How often the body has been struck by hand.
    pub(crate) strikes: u64,
    /// How often a mode has been chosen.
    pub(crate) choices: u64,
    solver: DesignWorker,
    /// The design that the solver was last given.
    asked: Option<Design>,
    /// Whether the user has chosen a place on this design.
    pub(crate) is_aimed: bool,
    /// Where the body was last struck.
    strike: Option<Strike>,
    last_tap: Option<Tap>,
    is_tap_due: bool,
    /// Whether the last edit was tapped before its higher modes were solved, and nothing has been played since.
    is_tap_partial: bool,
}

/// What keeps a note going.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum NoteTrigger {
    /// The pointer on the body, or the space bar.
    Body,
    /// The pointer on the response curve.
    Tone,
}

/// A note whose key or button is down.
pub(super) struct HeldNote {
    pub(super) trigger: NoteTrigger,
    pub(super) note_id: NoteId,
    pub(super) since: Instant,
    pub(super) touch: Touch,
}

/// A note that the studio played by itself, to let an edit or a mode be heard.
#[derive(Clone, Copy)]
struct Tap {
    note_id: NoteId,
    time: Instant,
    hz: f64,
}

impl Session {
    /// With `is_in_browser`, the design's solve is kept for the next run. A page is reloaded often and solves slowly.
    /// A desktop keeps none, since that would write tens of MB to its disk after each edit.
    pub(crate) fn new(
        context: &Context,
        host: &Host,
        speaker: Box<dyn LiveOutput>,
        is_in_browser: bool,
    ) -> Self {
        let score = OpenScore::default();
        Self {
            microphone: None,
            sound: AudioOutput::new(context, host, speaker, score.transport.clone()),
            score,
            instrument: None,
            fault: None,
            mode: 0,
            preview: Vec::new(),
            velocity: Sound::VELOCITY,
            has_new_place: false,
            performed_revision: 0,
            direction: None,
            held: Vec::new(),
            tone_hz: None,
            finger: None,
            taps_after_edit: true,
            revision: 0,
            strikes: 0,
            choices: 0,
            solver: match is_in_browser {
                true => DesignWorker::keeping_last_solve(host, waker(context)),
                false => DesignWorker::new(host, waker(context)),
            },
            asked: None,
            is_aimed: false,
            strike: None,
            last_tap: None,
            is_tap_due: false,
            is_tap_partial: false,
        }
    }

    /// Forgets the last design, since another has been opened. Keys and the score play it until that is solved.
    pub(crate) fn restart(&mut self) {
        self.release_all();
        if !self.score.transport.is_playing() {
            self.sound.damp_all();
        }
        self.preview.clear();
        self.cancel_repeat();
        self.instrument = None;
        self.fault = None;
        self.asked = None;
        self.strike = None;
        self.mode = 0;
        self.is_aimed = false;
        self.revision += 1;
    }

    /// Reads a score, and makes it the one that is played.
    pub(crate) fn open_score(&mut self, source: &Path) -> Result<(), Error> {
        self.score.open(source, &self.solver.host)?;
        self.sound.performer.lock().set_score(self.score.contents.clone());
        Ok(())
    }

    /// Follows the sound, which may have moved to another device.
    pub(crate) fn poll_audio(&mut self, volume: f32, notice: &mut Notice) {
        if self.sound.reconnect(notice) {
            self.last_tap = None;
            self.held.clear();
        }
        self.sound.update(volume);
    }

    /// Moves the sound, and all later solves, to a backend.
    pub(crate) fn compute_on(&mut self, accelerators: Arc<dyn Accelerators>) {
        let before = std::mem::replace(&mut self.solver.host.accelerators, accelerators.clone());
        // `auto` plays live on the CPU, since the GPU's queue delays each note.
        if accelerators.insists_on_gpu() {
            self.sound.speaker.accelerate(Some(Arc::new(move || accelerators.accelerator())));
        } else if before.insists_on_gpu() {
            self.sound.speaker.accelerate(None);
        }
        // The last backend may be why the design has no answer.
        self.asked.take_if(|_| self.fault.is_some());
    }

    /// Gives the solver any change to a design, and takes its answers.
    pub(crate) fn update(&mut self, design: &Design, is_dragged: bool) {
        self.velocity = design.velocity();
        let direction = design.default_strike().and_then(|strike| strike.direction);
        if std::mem::replace(&mut self.direction, direction) != direction
            && let Some((instrument, strike)) = self.instrument.as_mut().zip(self.strike.as_mut())
        {
            strike.direction = direction;
            instrument.move_strike(strike);
            self.revision += 1;
        }
        let technique = self.technique_now();
        if self.instrument.as_mut().is_some_and(|instrument| instrument.follow(design, technique)) {
            self.revise();
        }
        self.start_tone();
        let asked = self.asked.as_ref();
        if !asked.is_some_and(|asked| {
            asked.rings_like(design)
                && asked.contacts.len() == design.contacts.len()
                && asked.default_strike() == design.default_strike()
        }) {
            self.strike
                .take_if(|_| asked.is_some_and(|asked| asked.body.kind() != design.body.kind()));
            self.solver.edit(design, is_dragged && asked.is_some());
            self.asked = Some(design.clone());
        }
        while let Some(answer) = self.solver.answer() {
            self.fault = answer.map(|solved| self.accept_solve(solved, design)).err();
        }
        if self.performed_revision != self.revision
            && self.instrument.is_some()
            && self.tone_hz.is_none()
        {
            self.performed_revision = self.revision;
            let instrument = self.instrument.clone();
            self.sound.performer.lock().solo.instrument = instrument;
        }
        if self.is_tap_due && self.last_tap.is_none_or(|tap| tap.time.elapsed() >= MIN_TAP_INTERVAL)
        {
            self.is_tap_due = false;
            let tap = self.blow().filter(|_| {
                self.taps_after_edit && !self.is_holding() && !self.score.transport.is_playing()
            });
            self.is_tap_partial =
                tap.is_some() && self.solved().is_some_and(|solved| solved.stage < Stage::Audible);
            tap.into_iter().for_each(|blow| self.tap(&blow.with_mallet(), true));
            self.press_again();
        }
    }

    fn accept_solve(&mut self, solved: Arc<SolvedDesign>, design: &Design) {
        let is_edit = !self.solved().is_some_and(|last| last.design.rings_like(&solved.design));
        self.mode = self.mode.min(solved.modes.len() - 1);
        if solved.stage == Stage::Preview {
            self.preview.clone_from(&solved.modes);
        } else if is_edit {
            self.preview.clear();
        }
        // The liveliest place would leap about as the shape changes, so the first is kept.
        let is_solved = solved.stage > Stage::Preview;
        let default_strike = solved.strike.clone();
        if solved.design.default_strike().is_some() {
            self.strike.take_if(|_| !self.is_aimed);
        } else if is_solved {
            self.strike.get_or_insert_with(|| default_strike.clone());
        }
        let completes_tap = self.is_tap_partial && solved.stage == Stage::Audible;
        let mut instrument = Instrument::new(solved, design, self.technique_now());
        self.strike.iter().for_each(|strike| instrument.move_strike(strike));
        // An edit, such as a clamp, may have stilled it.
        let is_still =
            instrument.excitability(instrument.pitch_mode()).is_some_and(|share| share < FAINT);
        if let Some(kept) = self.strike.as_mut().filter(|_| is_solved && is_still && !self.is_aimed)
        {
            instrument.move_strike(&default_strike);
            *kept = default_strike;
        }
        if self.instrument.is_none() {
            self.mode = instrument.struck_mode();
        }
        self.instrument = Some(instrument);
        self.sound.keyed_mode.take_if(|_| is_edit);
        self.revision += 1;
        let has_moved =
            self.last_tap.is_some_and(|tap| cents(self.pitch_hz(), tap.hz).abs() > AUDIBLE_CENTS);
        // The studio opens in silence.
        self.is_tap_due |= self.solver.edits() > 1 && (is_edit || has_moved || completes_tap);
    }

    /// Leaves out the tap that would repeat an edit with all its modes, since the user has moved on.
    pub(crate) fn cancel_repeat(&mut self) {
        self.is_tap_partial = false;
    }

    /// The number that the list of modes gives a part's target, once the list is that of `design`.
    pub(crate) fn listed_number(&self, design: &Design, part: usize, mode: usize) -> Option<usize> {
        let solved = self.solved().filter(|solved| solved.design.rings_like(design))?;
        solved.index_of_target(part, mode).map(|index| index + 1)
    }

    /// The mode that is heard as the note of the tongue or part that was last played.
    pub(crate) fn played_mode(&self, instrument: &Instrument) -> usize {
        let keyed = self.sound.keyed_mode.filter(|&mode| mode < instrument.solved().modes.len());
        keyed.unwrap_or_else(|| instrument.struck_mode())
    }

    pub(crate) fn pitch_hz(&self) -> f64 {
        self.instrument
            .as_ref()
            .map_or(0.0, |instrument| instrument.solved().modes[instrument.struck_mode()].hz)
    }

    fn tap(&mut self, blow: &Excitation, is_physical: bool) {
        self.last_tap.take().into_iter().for_each(|tap| self.sound.damp(tap.note_id));
        self.last_tap = self.sound.play(blow, is_physical).map(|note_id| Tap {
            note_id,
            time: Instant::now(),
            hz: self.pitch_hz(),
        });
    }

    pub(crate) fn solved(&self) -> Option<&Arc<SolvedDesign>> {
        self.instrument.as_ref().map(Instrument::solved)
    }

    /// Whether the modes are those of the design as it now stands.
    pub(crate) fn is_current(&self) -> bool {
        self.solved()
            .zip(self.asked.as_ref())
            .is_some_and(|(solved, asked)| solved.design.rings_like(asked))
    }

    /// The machine, with the backend that is now in use.
    pub(crate) fn host(&self) -> &Host {
        &self.solver.host
    }

    pub(crate) fn solver(&self) -> &DesignWorker {
        &self.solver
    }

    /// Whether something will change with no further input.
    pub(crate) fn is_active(&self) -> bool {
        self.is_tap_due
            || self.is_holding()
            || self.score.transport.is_playing()
            || self.sound.is_sounding()
    }

    /// The blow that playing the body now would give.
    pub(crate) fn blow(&self) -> Option<Excitation> {
        Some(self.instrument.as_ref()?.blow(self.velocity))
    }

    /// Notes that [`Self::blow`] has changed.
    pub(crate) fn revise(&mut self) {
        self.revision += 1;
        self.adjust_held();
    }

    /// Moves the place where the body is played.
    pub(crate) fn aim(&mut self, place: Strike) {
        let Some(instrument) = &mut self.instrument else { return };
        let place = Strike { direction: self.direction, ..place };
        instrument.forget_place();
        self.has_new_place = true;
        instrument.move_strike(&place);
        self.strike = Some(place);
        self.is_aimed = true;
        self.revision += 1;
        let modes = &instrument.solved().modes;
        let struck_mode = instrument.struck_mode();
        if modes[self.mode].part != modes[struck_mode].part
            || instrument.solved().shapes.is_local(struck_mode)
        {
            self.mode = struck_mode;
        }
    }

    /// Plays a place once, whatever the tool.
    pub(crate) fn sample(&mut self, place: Strike) {
        self.aim(place);
        if let Some(blow) = self.blow() {
            self.sound.play(&blow.with_mallet(), true);
            self.count_strike();
            self.cancel_repeat();
        }
    }

    /// Plays a blow on some other body. A continuous tool is held for a moment.
    pub(crate) fn audition(&mut self, blow: &Excitation) {
        let mut blow = blow.clone();
        if let Touch::Held(_, hold_s) = &mut blow.touch {
            *hold_s = AUDITION_S;
        }
        self.tap(&blow, false);
    }

    /// Shows one mode, and plays it alone.
    pub(crate) fn choose(&mut self, mode: usize) {
        if let Some(blow) = self.instrument.as_ref().map(|instrument| instrument.mode_alone(mode)) {
            self.mode = mode;
            self.choices += 1;
            self.cancel_repeat();
            self.sound.damp_all();
            self.tap(&blow, false);
        }
    }
}
