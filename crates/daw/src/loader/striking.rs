//! Striking a body where the window was clicked. That needs a voice for the place, which is built in the background.

use std::sync::Arc;

use eigentone_instrument::ensemble::{KeyControls, KeyRequest, KeyedEnsemble, StruckBody};
use eigentone_instrument::{Error, guarded};
use eigentone_model::{Sound, Strike};
use eigentone_music::BodyNote;
use eigentone_workflow::Job;
use eigentone_workflow::workers::Worker;

use super::Context;
use super::building::Builder;
use crate::contents::Contents;
use crate::delivery::Delivery;
use crate::player::key_controls;
use crate::shared::Shared;

/// A click holds a continuous tool for this long.
const HOLD_S: f64 = 0.8;

struct Task {
    contents: Contents,
    source: BodyNote,
    /// The place, or `None` just to get the body ready.
    strike: Option<Strike>,
    request: KeyRequest,
    controls: KeyControls,
}

pub(super) struct Striker {
    worker: Worker<Task, (Option<KeyedEnsemble>, f64)>,
    is_busy: bool,
}

impl Striker {
    pub(super) fn new(context: &Context) -> Self {
        let mut body = None;
        let worker = context.worker(move |task: Task, job| {
            let rate_hz = task.request.rate_hz;
            (guarded(|| struck(task, &mut body, job)).ok().flatten(), rate_hz)
        });
        Self { worker, is_busy: false }
    }

    pub(super) fn step(&mut self, shared: &Shared, builder: &mut Builder) {
        if let Some((keyed, rate_hz)) = self.worker.next_answer() {
            self.is_busy = false;
            let is_for_player =
                builder.request.as_ref().is_some_and(|request| request.rate_hz == rate_hz);
            if let Some(keyed) = keyed.filter(|_| is_for_player && builder.is_heard()) {
                builder.deliver(Delivery::Strike, keyed, None, shared);
            }
        }
        if self.is_busy {
            return;
        }
        let mut locked = shared.lock();
        let Some(((source, strike), request)) = locked.pointed.take().zip(builder.request.clone())
        else {
            return;
        };
        let controls =
            KeyControls { place: 0.0, holds_signal: false, ..key_controls(&shared.values) };
        self.worker.queue(Task {
            contents: locked.contents.clone(),
            source,
            strike,
            request,
            controls,
        });
        self.is_busy = true;
    }
}

/// The body as it has just been struck. `kept` is the last body that was made ready.
fn struck(
    Task { contents: Contents { loaded, solved, .. }, source, strike, request, controls }: Task,
    kept: &mut Option<StruckBody>,
    job: Job<'_>,
) -> Result<Option<KeyedEnsemble>, Error> {
    let ensemble = &loaded.ensemble;
    if solved.current(ensemble, source).is_none() {
        return Ok(None);
    }
    kept.take_if(|body| body.source != source || !Arc::ptr_eq(&body.ensemble, ensemble));
    let body = match kept {
        Some(body) => body,
        None => kept.insert(StruckBody::new(ensemble, source, job)?),
    };
    let Some(note) = strike.and_then(|strike| body.at(strike, &solved, job)) else {
        return Ok(None);
    };
    let Ok(mut keyed) = KeyedEnsemble::without_keys(request, &note) else { return Ok(None) };
    keyed.keys.set_controls(controls);
    keyed.keys.audition_body(source, (127.0 * Sound::VELOCITY) as u8, HOLD_S);
    Ok(Some(keyed))
}
