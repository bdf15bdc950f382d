//! Solving the document's bodies a few at a time, those of the keys that have been played first.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::sync::atomic::Ordering::SeqCst;

use eigentone_instrument::ensemble::{PlaySettings, SolvedNotes, bodies};
use eigentone_model::Note;
use eigentone_music::{BodyNote, Origin};
use eigentone_workflow::workers::Worker;

use super::Context;
use crate::contents::{Contents, Loaded};
use crate::shared::Shared;

/// A document, and the notes of each of some of its bodies.
type Batch = (Arc<Loaded>, Vec<Vec<BodyNote>>);

pub(super) struct Solver {
    worker: Worker<Batch, SolvedNotes>,
    /// The document that the last batch was of.
    loaded: Option<Arc<Loaded>>,
    is_busy: bool,
    /// The notes that have been given to the worker, and so have their shapes if they ever will.
    given: BTreeSet<BodyNote>,
}

impl Solver {
    pub(super) fn new(context: &Context) -> Self {
        let worker = context.worker(|(loaded, bodies): Batch, job| {
            let mut solved = SolvedNotes::default();
            solved.add(&loaded.ensemble, &bodies, job);
            solved
        });
        Self { worker, loaded: None, is_busy: false, given: BTreeSet::new() }
    }

    /// Takes in any answer, and starts the next batch unless another document is being opened.
    pub(super) fn step(&mut self, Context { shared, pool, .. }: &Context, is_opening: bool) {
        let mut locked = shared.lock();
        let loaded = locked.contents.loaded.clone();
        if !self.loaded.replace(loaded.clone()).is_some_and(|last| Arc::ptr_eq(&last, &loaded)) {
            self.given.clear();
            if self.is_busy {
                self.worker.replace((loaded.clone(), Vec::new()));
            }
        }
        if let Some(more) = self.worker.next_answer() {
            Arc::make_mut(&mut locked.contents.solved).complete(more);
            self.is_busy = false;
        }
        let contents = locked.contents.clone();
        drop(locked);
        if self.is_busy || is_opening {
            return;
        }
        let mut batch = bodies(&loaded.ensemble, self.wanted(&contents, shared));
        batch.truncate(pool.current_num_threads());
        if !batch.is_empty() {
            self.given.extend(batch.iter().flatten());
            self.is_busy = true;
            self.worker.replace((loaded, batch));
        }
    }

    /// The notes that are still to be solved, the most urgent first. When there are none, an open window wants the
    /// shapes of the notes that came from a project.
    fn wanted(
        &self,
        contents @ Contents { loaded, solved, .. }: &Contents,
        shared: &Shared,
    ) -> Vec<BodyNote> {
        let is_sound_missing = contents.waiting() > 0;
        let is_wanted = |&source: &BodyNote| match is_sound_missing {
            true => !contents.is_done(source),
            false => {
                !self.given.contains(&source)
                    && solved.last(source).is_some_and(|solved_note| solved_note.modes.is_empty())
            }
        };
        if !(is_sound_missing || shared.is_window_open.load(SeqCst))
            || !loaded.notes().any(|source| is_wanted(&source))
        {
            return Vec::new();
        }
        let settings =
            PlaySettings { temperament: contents.tuning.temperament(), ..PlaySettings::default() };
        let routes = played(shared)
            .flat_map(|(origin, note)| settings.routes(&loaded.ensemble, origin, note));
        let urgent = loaded.middle_note().into_iter().chain(routes.map(|route| route.source));
        urgent.chain(loaded.reference_notes()).chain(loaded.notes()).filter(is_wanted).collect()
    }
}

/// Each key that has been played, with its channel.
fn played(shared: &Shared) -> impl Iterator<Item = (Origin, Note)> {
    Note::all().zip(&shared.played).flat_map(|(note, channels)| {
        let channels = channels.load(SeqCst);
        let has_played = move |channel: &u8| channels >> (channel - 1) & 1 == 1;
        (1..=16)
            .filter(has_played)
            .map(move |channel| (Origin { track: None, channel: Some(channel) }, note))
    })
}
