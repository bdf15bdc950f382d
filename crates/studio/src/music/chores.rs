//! Adding a set, remaking bodies and exporting the mix, each of which needs solves.

use std::path::{Path, PathBuf};

use eframe::egui::Context;
use eigentone_model::{Design, Ensemble, Set};
use eigentone_workflow::ensemble::{self, Remade, Stems};
use eigentone_workflow::{
    self as workflow, Error, Job, PlayOptions, PlayReport, Recording, editing,
};

use super::{Music, adding};
use crate::errand::Errand;
use crate::files::exporting::Export;
use crate::files::work::{Filed, Work};
use crate::forms::tempering;
use crate::notice::Notice;
use crate::session::Session;

type Chore = Box<dyn FnOnce(Job<'_>) -> Result<News, Error> + Send>;

pub(super) struct Chores {
    pub(super) context: Context,
    pub(super) errand: Option<Errand<News>>,
    /// They are done one at a time, in this order.
    waiting: Vec<Chore>,
}

pub(super) enum News {
    /// With any warning.
    Set(Box<Set>, Option<String>),
    /// Before and after, the bodies that were sought if any were, and warnings.
    Remade(Box<[Ensemble; 2]>, Option<Vec<Remade>>, Vec<String>),
}

/// What can be done to a whole ensemble.
#[derive(Debug, Clone, Copy)]
pub(super) enum Remedy {
    Retune,
    SolveMissing,
    Balance,
}

impl Chores {
    pub(super) fn new(context: &Context) -> Self {
        Self { context: context.clone(), errand: None, waiting: Vec::new() }
    }

    pub(super) fn stop(&mut self) {
        (self.errand, self.waiting) = Default::default();
    }

    fn add(&mut self, chore: impl FnOnce(Job<'_>) -> Result<News, Error> + Send + 'static) {
        self.waiting.push(Box::new(chore));
    }
}

impl Music {
    /// A design, a drawing or an ensemble, from a file or a preset.
    pub(crate) fn add_file(&mut self, source: &Path) {
        let source = source.to_owned();
        self.chores.add(move |job| {
            editing::open_set(&source, job).map(|own| News::Set(own.0.into(), own.1))
        });
    }

    pub(super) fn add_design(&mut self, work: &Work<Design>) {
        let (path, design) = (work.source(), work.contents.clone());
        self.chores.add(move |job| {
            ensemble::set_of((&path, design), job).map(|own| News::Set(own.0.into(), own.1))
        });
    }

    pub(super) fn add_built(&mut self, set: Set) {
        self.chores.add(move |_| Ok(News::Set(set.into(), None)));
    }

    /// Whether a set is being added, or bodies are being remade.
    pub(crate) fn has_chores(&self) -> bool {
        self.chores.errand.is_some() || !self.chores.waiting.is_empty()
    }

    pub(crate) fn stop_chores(&mut self) {
        self.chores.stop();
    }

    pub(super) fn remake(&mut self, remedy: Remedy) {
        let (path, before) = (self.work.source(), self.work.contents.clone());
        let temperament = tempering::options_of(self.tempering.as_ref());
        self.chores.add(move |job| {
            let (mut after, mut warnings) = (before.clone(), Vec::new());
            let remade = match remedy {
                Remedy::Retune => Some(ensemble::retune((&path, &mut after), job)?),
                Remedy::SolveMissing => {
                    let remade;
                    (remade, warnings) = ensemble::solve_missing(&mut after, &temperament, job)?;
                    Some(remade)
                }
                Remedy::Balance => ensemble::balance((&path, &mut after), job).map(|()| None)?,
            };
            Ok(News::Remade([before, after].into(), remade, warnings))
        });
    }

    pub(crate) fn export(&self, output: PathBuf, stems: Option<Stems>) -> impl Export + use<> {
        let (path, ensemble, (name, score)) =
            (self.work.source(), self.work.contents.clone(), self.score.clone());
        move |job: Job<'_>| {
            ensemble.validate()?;
            let recording = Recording { path: Some(output.clone()), ..Recording::default() };
            let options = PlayOptions { stems, ..PlayOptions::default() };
            let PlayReport { recorded, warnings, .. } = workflow::played(
                (Path::new(&name), &score),
                (&path, ensemble),
                &options,
                &recording,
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

    pub(super) fn follow_chores(&mut self, session: &Session, notice: &mut Notice) {
        if let Some(news) =
            self.chores.errand.as_ref().and_then(|errand| errand.news.try_recv().ok())
        {
            self.chores.errand = None;
            match news.map(|news| self.take_news(news)) {
                Ok((words, warnings)) => notice.report(words, warnings),
                Err(error) => notice.warn(error),
            }
        }
        let Chores { context, errand, waiting } = &mut self.chores;
        if errand.is_none() && !waiting.is_empty() {
            let (chore, compute) = (waiting.remove(0), session.solver().compute.clone());
            *errand = Some(Errand::start(context, compute, |job, _| chore(job)));
        }
    }

    /// Returns what came of it, and any warnings.
    fn take_news(&mut self, news: News) -> (String, Vec<String>) {
        match news {
            News::Set(set, warning) => {
                self.choice.set = self.work.contents.sets.len();
                self.pads.fit();
                let words = adding::add_audibly(&mut self.work.contents, *set, &self.score.1);
                (words, warning.into_iter().collect())
            }
            News::Remade(states, ..) if states[0] != self.work.contents => {
                ("Nothing was changed.".into(), vec!["The ensemble was edited meanwhile.".into()])
            }
            News::Remade(states, remade, mut warnings) => {
                [_, self.work.contents] = *states;
                let words = match remade.as_deref() {
                    None => "Each set is now as loud as the first.".into(),
                    Some([]) => "No note needed it.".into(),
                    Some(all) => format!(
                        "{} of {} notes are now in tune.",
                        all.iter().filter(|own| own.reached).count(),
                        all.len()
                    ),
                };
                warnings.extend(remade.iter().flatten().filter_map(Remade::warning));
                (words, warnings)
            }
        }
    }
}
