//! An ensemble as it sounds: its solved bodies, and the band that plays them.

use std::sync::Arc;

use eframe::egui::Context;
use eigentone_instrument::ensemble::{PlayRequest, PreparedEnsemble, SolvedNotes};
use eigentone_instrument::live::{MemberRole, SoloRole};
use eigentone_model::{Ensemble, Note};
use eigentone_music::{BodyNote, Meters, Motions, Origin};
use eigentone_workflow::Host;
use eigentone_workflow::workers::{EnsembleWorker, Performer};

use super::Session;
use super::state::AUDITION_S;
use crate::task::waker;

const AUDITION_VELOCITY: u8 = 96;

/// An ensemble's solved bodies, and how strongly each rings.
pub(crate) struct Playback {
    pub(crate) solved_notes: SolvedNotes,
    /// The number of bodies that are still to be solved, or `None` once all can be heard.
    pub(crate) waiting: Option<usize>,
    /// Why the ensemble cannot be played as it stands.
    pub(crate) fault: Option<String>,
    /// Each sounding note's amplitudes of velocity, mode by mode.
    pub(crate) motions: Motions,
    worker: EnsembleWorker,
    performer: Performer,
    given: Option<Given>,
    meters: Option<(Meters, Vec<BodyNote>)>,
    /// A body that is to be heard once its change has been solved.
    pending_audition: Option<BodyNote>,
}

/// What the worker was last asked for.
struct Given {
    request: PlayRequest,
    /// The member that the open design stands in for.
    left_out: Option<[usize; 2]>,
    /// The output's count of claims on its band, once this one had been made.
    claim: u64,
}

impl Playback {
    pub(crate) fn new(context: &Context, host: &Host, performer: Performer) -> Self {
        Self {
            solved_notes: SolvedNotes::default(),
            waiting: Some(0),
            fault: None,
            motions: Motions::new(),
            worker: EnsembleWorker::new(host, waker(context)),
            performer,
            given: None,
            meters: None,
            pending_audition: None,
        }
    }

    /// Makes an ensemble the one that is heard. The open design plays the notes of any member that is `left_out`.
    /// An edit that is not yet settled waits for the worker to be free.
    pub(crate) fn play(
        &mut self,
        ensemble: &Ensemble,
        left_out: Option<[usize; 2]>,
        session: &mut Session,
        is_settled: bool,
    ) {
        let Some(rate_hz) = session.sound.rate_hz() else { return };
        let is_ours = self.given.as_ref().is_some_and(|given| {
            given.claim == session.sound.band_claims
                && given.left_out == left_out
                && Arc::ptr_eq(&given.request.score, &session.score.contents)
        });
        // Only the member that is left out can change while it is.
        let is_given = is_ours
            && self
                .given
                .as_ref()
                .is_some_and(|given| left_out.is_some() || *given.request.ensemble == *ensemble);
        if !is_given && (is_settled || !is_ours || self.waiting.is_none()) {
            let request = PlayRequest {
                ensemble: ensemble.clone().into(),
                score: session.score.contents.clone(),
                transport: session.score.transport.clone(),
                rate_hz,
            };
            self.fault = ensemble
                .validate()
                .err()
                .filter(|_| !ensemble.sets.is_empty())
                .map(|fault| fault.to_string());
            if self.fault.is_none() {
                self.worker.submit(request.clone(), left_out, session.host());
            }
            self.waiting = self.fault.is_none().then_some(0);
            session.sound.band_claims += 1;
            self.given = Some(Given { request, left_out, claim: session.sound.band_claims });
        }
        for update in self.worker.updates() {
            self.waiting = Some(update.waiting).filter(|&waiting| waiting > 0);
            self.solved_notes = update.solved;
            match update.prepared.zip(self.given.as_ref()) {
                Some((
                    Ok(PreparedEnsemble { band, keys, meters, sources, full_scale_pa }),
                    given,
                )) => {
                    let ensemble = given.request.ensemble.clone();
                    let role = given.left_out.map_or(SoloRole::Silent, |member| {
                        SoloRole::Member(MemberRole { ensemble, member, full_scale_pa })
                    });
                    session.sound.set_band(Some(band), Some(keys), role);
                    self.meters = Some((meters, sources));
                }
                Some((Err(cause), _)) => {
                    session.sound.set_band(None, None, SoloRole::Silent);
                    session.score.transport.set_playing(false);
                    self.fault = Some(cause.to_string());
                    self.meters = None;
                }
                None => {}
            }
        }
        if let Some(source) = self.pending_audition.take_if(|_| is_given && self.waiting.is_none())
        {
            self.audition_body(source);
        }
    }

    /// Whether any body is round, so that unevenness changes its sound.
    pub(crate) fn has_pairs(&self) -> bool {
        self.solved_notes.iter().any(|(_, solved)| solved.is_round)
    }

    /// Reads the meters.
    pub(crate) fn read_meters(&mut self) {
        self.motions.clear();
        let Some((meters, sources)) = &self.meters else { return };
        meters.add_to(sources, &mut self.motions);
    }

    pub(crate) fn audition(&self, origin: Origin, note: Note) {
        self.performer.lock().audition(origin, note, AUDITION_VELOCITY, AUDITION_S);
    }

    pub(crate) fn audition_body(&self, source: BodyNote) {
        let mut performer = self.performer.lock();
        performer
            .keys
            .iter_mut()
            .for_each(|keys| keys.audition_body(source, AUDITION_VELOCITY, AUDITION_S));
        performer.record_hit(source.note, AUDITION_VELOCITY);
    }

    pub(crate) fn audition_when_ready(&mut self, source: BodyNote) {
        self.pending_audition = Some(source);
    }
}
