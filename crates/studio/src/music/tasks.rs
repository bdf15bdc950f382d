//! Adding a set, remaking bodies and exporting the mix, each of which needs solves.

use std::path::{Path, PathBuf};

use eigentone_instrument::Warnings;
use eigentone_instrument::ensemble::{Stems, balance};
use eigentone_model::{Design, Set};
use eigentone_workflow::ensemble::{self, RemadeNote};
use eigentone_workflow::{
    Error, Host, InFile, Job, Named, PlayOptions, PlayReport, Recording, editing,
};

use super::adding;
use super::queue::{Message, TaskQueue};
use super::state::MusicWorkspace;
use crate::document::{OpenDocument, Saveable};
use crate::forms::temperament;
use crate::notice::Notice;
use crate::session::{OpenScore, Session};
use crate::task::{Export, Summary, Task};

/// What can be done to a whole ensemble.
#[derive(Debug, Clone, Copy)]
pub(super) enum EnsembleAction {
    Retune,
    SolveMissing,
    Balance,
}

impl MusicWorkspace {
    /// Adds a set from a file or a preset that holds a design, a drawing, a mesh or an ensemble.
    pub(crate) fn add_file(&mut self, source: &Path) {
        let source = source.to_owned();
        self.tasks.add(move |host, job| {
            editing::open_set(&source, host, job)
                .map(|(set, warning)| Message::Set(set.into(), warning))
        });
    }

    pub(super) fn add_design(&mut self, document: &OpenDocument<Design>) {
        let path = document.source();
        let design = document.contents.clone();
        self.tasks.add(move |host, job| {
            ensemble::set_of(&path, design, host, job)
                .map(|(set, warning)| Message::Set(set.into(), warning))
        });
    }

    pub(super) fn add_built(&mut self, set: Set) {
        self.tasks.add(move |_, _| Ok(Message::Set(set.into(), None)));
    }

    /// Whether a set is being added, or bodies are being remade.
    pub(crate) fn has_tasks(&self) -> bool {
        self.tasks.task.is_some() || !self.tasks.waiting.is_empty()
    }

    pub(crate) fn stop_tasks(&mut self) {
        self.tasks.stop();
    }

    pub(super) fn remake(&mut self, action: EnsembleAction) {
        let path = self.document.source();
        let before = self.document.contents.clone();
        let temperament = temperament::options_of(self.temperament.as_ref());
        self.tasks.add(move |host, job| {
            let mut after = before.clone();
            let mut warnings = Vec::new();
            let remade = match action {
                EnsembleAction::Retune => Some(ensemble::retune(&mut after, job).in_file(&path)?),
                EnsembleAction::SolveMissing => {
                    let remade;
                    (remade, warnings) =
                        ensemble::solve_missing(&mut after, temperament.load(host)?, job)?;
                    Some(remade)
                }
                EnsembleAction::Balance => {
                    balance(&mut after, job).in_file(&path).map(|()| None)?
                }
            };
            Ok(Message::Remade([before, after].into(), remade, warnings))
        });
    }

    pub(crate) fn export(
        &self,
        score: &OpenScore,
        output: PathBuf,
        stems: Option<Stems>,
    ) -> impl Export + use<> {
        let path = self.document.source();
        let ensemble = self.document.contents.clone();
        let name = score.name.clone();
        let score = score.contents.clone();
        move |host: &Host, job: Job<'_>| {
            ensemble.validate().map_err(Error::Document)?;
            let recording = Recording { path: Some(output.clone()), ..Recording::default() };
            let options = PlayOptions { stems, ..PlayOptions::default() };
            let PlayReport { recorded, warnings, .. } = eigentone_workflow::play(
                Named { path: Path::new(&name), contents: &score },
                Named { path: &path, contents: ensemble },
                &options,
                &recording,
                host,
                job,
            )?;
            let stems = match recorded.stems.len() {
                0 => String::new(),
                1 => " and its stem".into(),
                count => format!(" and {count} stems"),
            };
            Ok((
                format!("Exported {}{stems}, {:.1} s", output.display(), recorded.seconds),
                warnings,
            ))
        }
    }

    pub(super) fn poll_tasks(&mut self, session: &Session, notice: &mut Notice) {
        if let Some(message) = self.tasks.task.as_mut().and_then(Task::next_message) {
            self.tasks.task = None;
            match message.map(|message| self.handle_message(message, &session.score)) {
                Ok((text, warnings)) => notice.report(text, warnings),
                Err(error) => notice.error(error),
            }
        }
        let TaskQueue { context, task, waiting } = &mut self.tasks;
        if task.is_none() && !waiting.is_empty() {
            let next = waiting.remove(0);

            *task = Some(Task::start(context, session.host(), |host, job, _| next(host, job)));
        }
    }

    /// Applies a task's result. Returns a sentence about it, and any warnings.
    fn handle_message(&mut self, message: Message, score: &OpenScore) -> Summary {
        match message {
            Message::Set(set, warning) => {
                self.selection.set = self.document.contents.sets.len();
                self.pads.fit();
                let text = adding::add_audibly(&mut self.document.contents, *set, &score.contents);
                (text, warning.into_iter().collect())
            }
            Message::Remade(states, ..) if states[0] != self.document.contents => (
                "Nothing was changed.".into(),
                Warnings::from_iter(["The ensemble was edited meanwhile."]),
            ),
            Message::Remade(states, remade, mut warnings) => {
                [_, self.document.contents] = *states;
                let text = match remade.as_deref() {
                    None => "Each set is now as loud as the first.".into(),
                    Some([]) => "No note needed it.".into(),
                    Some(all) => format!(
                        "{} of {} notes are now in tune.",
                        all.iter().filter(|body| body.reached).count(),
                        all.len()
                    ),
                };
                warnings.extend(remade.iter().flatten().filter_map(RemadeNote::warning));
                (text, warnings.into_iter().collect())
            }
        }
    }
}
