//! The open microphone, and taking each of its taps into the piece.

use std::collections::VecDeque;
use std::time::Duration;

use eframe::egui::{ProgressBar, Ui};
use eigentone_model::{Design, Ensemble, Member, TapRecord};
use eigentone_tuning::bench::{Station, Tapping};
use eigentone_tuning::calibration::Measured;
use eigentone_workflow::Error;
use eigentone_workflow::bench::PieceId;
use eigentone_workflow::listener::{Event, Listener};
use web_time::Instant;

use super::state::BenchWorkspace;
use crate::labels::error_text;
use crate::notice::Notice;
use crate::session::Session;
use crate::task::Task;
use crate::theme;

/// The level meter is drawn this often, and spans this many decibels.
const METER_INTERVAL: Duration = Duration::from_millis(100);
const METER_RANGE_DB: f32 = 60.0;
/// A tap is reported up to this long after its blow, so one that comes this soon after the studio's sound may be that.
const ECHO: Duration = Duration::from_millis(1500);

/// The studio's sound is taken to reach the microphone above this share of full scale.
const AUDIBLE_PEAK: f32 = 0.003;

/// A whole tap that waits for its piece to be solved, or for a task to end.
struct WaitingTap {
    id: PieceId,
    partials: Vec<Measured>,
    tapping: Tapping,
}

#[derive(Default)]
pub(super) struct Listening {
    microphone: Option<Task<Event>>,
    level: f32,
    /// What the user should put right, until the next good tap.
    pub(super) trouble: Option<String>,
    last_sounded: Option<Instant>,
    /// The partials of the tap that is still ringing.
    ringing: Option<Vec<Measured>>,
    waiting: VecDeque<WaitingTap>,
    /// The design that is solved or being solved, and its modes once they have come.
    design: Option<Design>,
    solving: Option<Task<Station>>,
    station: Option<Station>,
}

impl Listening {
    pub(super) fn is_open(&self) -> bool {
        self.microphone.is_some()
    }

    pub(super) fn has_waiting_taps(&self) -> bool {
        !self.waiting.is_empty()
    }

    pub(super) fn close(&mut self) {
        self.microphone = None;
        self.ringing = None;
    }

    /// What the tap that is still ringing says of a member, once that has been solved.
    pub(super) fn ringing_tap(&self, member: &Member, tapping: Tapping) -> Option<TapRecord> {
        self.station.as_ref()?.read(member, self.ringing.as_ref()?, tapping).ok()?
    }

    pub(super) fn meter_ui(&self, ui: &mut Ui) {
        let share = 1.0 + 20.0 * self.level.log10() / METER_RANGE_DB;
        let colour = if self.level > 0.9 { theme::RED } else { theme::GREEN };
        ui.add(ProgressBar::new(share.max(0.0)).fill(colour).desired_height(6.0))
            .on_hover_text("The microphone's level");
    }
}

impl BenchWorkspace {
    pub(super) fn open_microphone(&mut self, session: &mut Session) {
        session.sound.damp_all();
        let name = session.microphone.clone();
        self.listening.trouble = None;
        self.listening.microphone =
            Some(Task::start(&self.context, session.host(), move |host, job, send| {
                let mut listener = Listener::open(name.as_deref(), host)?;
                let mut peak = 0.0_f32;
                let mut last_level = host.threads.now();
                loop {
                    job.check_cancelled()?;
                    match listener.next_event()? {
                        Some(Event::Level(level)) => peak = peak.max(level),
                        event => event.into_iter().for_each(send),
                    }
                    if host.threads.now() > last_level + METER_INTERVAL {
                        last_level = host.threads.now();
                        send(Event::Level(std::mem::take(&mut peak)));
                    }
                }
            }));
    }

    pub(super) fn poll_microphone(
        &mut self,
        project: &mut Ensemble,
        session: &Session,
        notice: &mut Notice,
        is_shown: bool,
    ) {
        if self.id.get(project).is_none() {
            self.listening.close();
        }
        if session.sound.peaks.iter().any(|&peak| peak > AUDIBLE_PEAK) {
            self.listening.last_sounded = Some(Instant::now());
        }
        while let Some(event) = self.listening.microphone.as_mut().and_then(Task::next_message) {
            if let Err(error) = event.map(|event| self.take_event(event, self.tapping(project))) {
                self.listening.close();
                self.listening.trouble = Some(
                    theme::capitalised(&error_text(error)) + ". Every tap until now has been kept.",
                );
            }
        }
        if !is_shown {
            self.listening.close();
        }
        if let Err(error) = self.keep_waiting_taps(project, session) {
            self.listening = Listening::default();
            notice.error(error);
        }
    }

    fn take_event(&mut self, event: Event, tapping: Tapping) {
        let listening = &mut self.listening;
        let may_be_echo = listening.last_sounded.is_some_and(|time| time.elapsed() < ECHO);
        match event {
            Event::Level(level) => listening.level = level.max(0.5 * listening.level),
            Event::Trouble(words) => listening.trouble = Some(words.into()),
            Event::FirstReading(_) | Event::Tap(..) if may_be_echo => {
                listening.trouble = Some(
                    "The studio was sounding, so what the microphone heard was left out.".into(),
                );
            }
            Event::FirstReading(partials) => listening.ringing = Some(partials),
            Event::Tap(partials, clip) => {
                listening.trouble = None;
                listening.waiting.push_back(WaitingTap { id: self.id, partials, tapping });
                self.last_tap = Some(clip);
            }
        }
    }

    /// Solves the piece that is being listened to, and gives it the taps that have come.
    fn keep_waiting_taps(
        &mut self,
        project: &mut Ensemble,
        session: &Session,
    ) -> Result<(), Error> {
        let listening = &mut self.listening;
        listening.waiting.retain(|tap| tap.id.get(project).is_some());
        let Some(id) =
            listening.waiting.front().map(|tap| tap.id).or(listening.is_open().then_some(self.id))
        else {
            return Ok(());
        };
        let plan = id.plan(project);
        let member = id.member_mut(project);
        if listening.design.as_ref() != Some(&member.design) {
            listening.design = Some(member.design.clone());
            listening.station = None;
            let member = member.clone();
            listening.solving =
                Some(Task::start(&self.context, session.host(), move |_, job, _| {
                    Ok(Station::new(&member, &plan, job)?)
                }));
        }
        if let Some(station) = listening.solving.as_mut().and_then(Task::next_message) {
            listening.solving = None;
            listening.station = Some(station?);
        }
        while let Some(station) = listening.station.as_ref().filter(|_| self.task.is_none())
            && let Some(tap) = listening.waiting.pop_front_if(|tap| tap.id == id)
        {
            listening.ringing = None;
            self.context.request_repaint();
            match station.read(member, &tap.partials, tap.tapping)? {
                Some(tap) => Station::keep(member, tap)?,
                None => listening.trouble = Some(Station::NOT_THIS_PIECE.into()),
            }
        }
        Ok(())
    }
}
