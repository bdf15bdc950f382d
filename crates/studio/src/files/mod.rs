//! Opening, saving and leaving, none of which may lose work unasked.

pub(crate) mod backup;
pub(crate) mod dialogs;
mod export_choices;
pub(crate) mod exporting;
mod importing;
mod intents;
mod path_prompt;
mod recovering;
mod saving;
pub(crate) mod work;

use std::path::{Path, PathBuf};

use eframe::egui::Context;
use eigentone_workflow::editing::{self, Found, Opened};

use crate::{Studio, Workspace};
use dialogs::{Dialog, Purpose};
use importing::Importing;
pub(crate) use intents::Intent;
use path_prompt::PathPrompt;
use work::{Filed, Undoable, Work};

/// One of the pieces of work that the studio holds.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Paper {
    /// What Tune offers in place of the design.
    Proposal,
    Design,
    /// What Tune has built.
    Range,
    Ensemble,
    Scene,
}

impl Paper {
    pub(crate) const ALL: [Self; 5] =
        [Self::Proposal, Self::Design, Self::Range, Self::Ensemble, Self::Scene];
}

impl Studio {
    /// The document that the workspace edits.
    pub(crate) fn paper(&self) -> Paper {
        match self.workspace {
            Workspace::Design | Workspace::Tune => Paper::Design,
            Workspace::Music => Paper::Ensemble,
            Workspace::Scene => Paper::Scene,
        }
    }

    /// What is on the screen, which Save and Export write. A note of a range counts as a proposal.
    pub(crate) fn paper_on_screen(&self) -> Paper {
        match self.workspace {
            Workspace::Tune if self.bench.tune.shown().is_some() => Paper::Proposal,
            Workspace::Tune if self.bench.tune.shows_range() => Paper::Range,
            _ => self.paper(),
        }
    }

    pub(crate) fn filed(&mut self, paper: Paper) -> &mut dyn Filed {
        match paper {
            Paper::Proposal => &mut self.bench.tune.proposal,
            Paper::Design => &mut self.work,
            Paper::Range => &mut self.bench.tune.range.work,
            Paper::Ensemble => &mut self.music.work,
            Paper::Scene => &mut self.stage.work,
        }
    }

    /// The history of the document that the workspace edits.
    pub(crate) fn history(&mut self) -> &mut dyn Undoable {
        match self.workspace {
            Workspace::Design | Workspace::Tune => &mut self.work,
            Workspace::Music => &mut self.music.work,
            Workspace::Scene => &mut self.stage.work,
        }
    }

    /// The file is read first, so that one which cannot be opened costs nothing. A recording
    /// calibrates, a drawing is previewed, a score or an ensemble goes to Music, and a scene to Scene.
    pub(crate) fn open(&mut self, context: &Context, source: &Path) -> Result<(), String> {
        if editing::is_recording(source) {
            self.intend(context, Intent::Calibrate(source.into()));
            return Ok(());
        } else if editing::is_drawing(source) {
            self.dialog = Some(Dialog::Import(Importing::new(context, source).into()));
            return Ok(());
        } else if editing::is_score(source) {
            self.music.choose_score(source).map_err(|error| error.to_string())?;
            (self.workspace, self.dialog) = (Workspace::Music, None);
            return Ok(());
        }
        let found = editing::find(source).map_err(|error| error.to_string())?;
        self.intend(context, Intent::Take(found));
        Ok(())
    }

    fn take(&mut self, context: &Context, found: Found) {
        found.path().into_iter().for_each(|path| self.settings.remember(path));
        match found {
            Found::Design(opened) => self.take_up(*opened),
            Found::Ensemble(opened) => {
                let work = Work::new(*opened, self.music.work.backup.hand_over());
                self.music.take_up(work);
                self.workspace = Workspace::Music;
            }
            Found::Scene(opened) => {
                let work = Work::new(*opened, self.stage.work.backup.hand_over());
                self.stage.take_up(context, work);
                self.workspace = Workspace::Scene;
            }
        }
    }

    pub(crate) fn take_up(&mut self, opened: Opened) {
        opened.remark.iter().for_each(|remark| self.notice.tell(remark));
        self.work = Work::new(opened, self.work.backup.hand_over());
        self.start_afresh();
    }

    fn start_afresh(&mut self) {
        if self.paper() != Paper::Design {
            self.workspace = Workspace::Design;
        }
        self.session.restart();
        self.bench.restart();
    }

    pub(crate) fn ask_for_path(&mut self, purpose: Purpose) {
        let path = match purpose {
            Purpose::Save(paper, _) => {
                let path = self.filed(paper).path().map(PathBuf::from);
                let title = self.filed(paper).title();
                path.unwrap_or_else(|| self.suggested(&title, ".json"))
            }
            Purpose::SaveNote => {
                let title = self.title_on_screen();
                self.suggested(&title, ".json")
            }
            Purpose::Mix(_) => self.suggested(&self.music.score_title(), ".wav"),
            Purpose::SceneSound => {
                self.suggested(self.stage.work.title().trim_end_matches(".json"), ".wav")
            }
            Purpose::Open | Purpose::AddSet | Purpose::Score => self.folder().join(""),
        };
        self.dialog = Some(Dialog::Path(PathPrompt::new(&path), purpose));
    }

    /// What a file that is made from the work on the screen is named after.
    fn title_on_screen(&mut self) -> String {
        match self.bench.tune.range.picked_title().filter(|_| self.workspace == Workspace::Tune) {
            Some(title) => title,
            None => self.filed(self.paper_on_screen()).title().trim_end_matches(".json").into(),
        }
    }

    /// A path for something with a title.
    pub(crate) fn suggested(&self, title: &str, ending: &str) -> PathBuf {
        let plain =
            |letter: char| if letter.is_alphanumeric() || letter == '#' { letter } else { '-' };
        self.folder()
            .join(title.to_lowercase().chars().take(60).map(plain).collect::<String>() + ending)
    }

    /// Where files were last opened or saved.
    fn folder(&self) -> PathBuf {
        let last = self
            .settings
            .recent
            .first()
            .and_then(|path| path.parent())
            .filter(|folder| folder.is_dir());
        last.map(PathBuf::from).or_else(|| std::env::current_dir().ok()).unwrap_or_default()
    }
}
