//! Opening, saving and leaving, none of which may lose work unasked.

pub(crate) mod dialogs;
mod export_choices;
pub(crate) mod exporting;
mod path_prompt;
pub(crate) mod work;

use std::path::{Path, PathBuf};

use eframe::egui::{Context, ViewportCommand};
use eigentone_model::{Document, Ensemble};
use eigentone_workflow::editing::{self, Found, Opened};
use eigentone_workflow::home::Rescued;

use crate::{Studio, Workspace};
use dialogs::{Dialog, Purpose};
use path_prompt::PathPrompt;
use work::{Filed, Work};

/// One of the documents that are open.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Paper {
    Design,
    Ensemble,
    Scene,
}

impl Paper {
    pub(crate) const ALL: [Self; 3] = [Self::Design, Self::Ensemble, Self::Scene];
}

/// Something that would end the present work.
pub(crate) enum Intent {
    Take(Found),
    /// One that was built here, and so is unsaved from the start.
    Range(Box<Ensemble>),
    /// With the count of papers whose changes the user has already given up.
    Quit(usize),
}

impl Studio {
    /// The one that the workspace shows.
    pub(crate) fn paper(&self) -> Paper {
        match self.workspace {
            Workspace::Design | Workspace::Tune => Paper::Design,
            Workspace::Music => Paper::Ensemble,
            Workspace::Scene => Paper::Scene,
        }
    }

    pub(crate) fn filed(&mut self, paper: Paper) -> &mut dyn Filed {
        match paper {
            Paper::Design => &mut self.work,
            Paper::Ensemble => &mut self.music.work,
            Paper::Scene => &mut self.stage.work,
        }
    }

    /// The file is read first, so that one which cannot be opened costs nothing. A recording
    /// calibrates, a score or an ensemble goes to Music, and a scene to Scene.
    pub(crate) fn open(&mut self, context: &Context, source: &Path) -> Result<(), String> {
        if editing::is_recording(source) {
            (self.workspace, self.dialog) = (Workspace::Tune, None);
            self.bench.tune.take_recording(context, &self.work.contents, &self.session, source);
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

    pub(crate) fn intend(&mut self, context: &Context, intent: Intent) {
        self.dialog = None;
        let ended: &[_] = match intent {
            Intent::Take(Found::Design(_)) => &[Paper::Design],
            Intent::Take(Found::Ensemble(_)) | Intent::Range(_) => &[Paper::Ensemble],
            Intent::Take(Found::Scene(_)) => &[Paper::Scene],
            Intent::Quit(_) if self.exporting.is_busy() => {
                return self
                    .notice
                    .warn("An export is under way. Wait for it or stop it, and then quit.");
            }
            Intent::Quit(answered) => &Paper::ALL[answered..],
        };
        if let Some(&paper) = ended.iter().find(|&&paper| self.filed(paper).is_changed()) {
            self.dialog = Some(Dialog::Unsaved(paper, intent));
            return;
        }
        match intent {
            Intent::Take(found) => {
                // Its own file may have been saved since it was read.
                let own = found.path().filter(|&path| self.filed(ended[0]).path() == Some(path));
                self.take(context, own.and_then(|path| editing::find(path).ok()).unwrap_or(found));
            }
            Intent::Range(range) => {
                self.take(context, Found::Ensemble(Box::default()));
                self.music.work.contents = *range;
            }
            Intent::Quit(_) => {
                Paper::ALL.into_iter().for_each(|own| self.filed(own).forget_changes());
                context.send_viewport_cmd(ViewportCommand::Close);
            }
        }
    }

    fn take(&mut self, context: &Context, found: Found) {
        found.path().into_iter().for_each(|path| self.settings.remember(path));
        match found {
            Found::Design(opened) => self.take_up(*opened),
            Found::Ensemble(opened) => {
                let work = Work::new(*opened, self.music.work.recovery.take());
                self.music.take_up(work);
                self.workspace = Workspace::Music;
            }
            Found::Scene(opened) => {
                let work = Work::new(*opened, self.stage.work.recovery.take());
                self.stage.take_up(context, work);
                self.workspace = Workspace::Scene;
            }
        }
    }

    pub(crate) fn take_up(&mut self, opened: Opened) {
        opened.remark.iter().for_each(|remark| self.notice.tell(remark));
        self.work = Work::new(opened, self.work.recovery.take());
        self.start_afresh();
    }

    pub(crate) fn recover(&mut self, context: &Context, Rescued { document, recovery }: Rescued) {
        match document {
            Document::Design(design) => {
                self.work = Work::recovered(*design, recovery);
                self.start_afresh();
            }
            Document::Ensemble(ensemble) => {
                self.music.take_up(Work::recovered(*ensemble, recovery));
                self.workspace = Workspace::Music;
            }
            Document::Scene(scene) => {
                self.stage.take_up(context, Work::recovered(*scene, recovery));
                self.workspace = Workspace::Scene;
            }
        }
    }

    fn start_afresh(&mut self) {
        if self.paper() != Paper::Design {
            self.workspace = Workspace::Design;
        }
        self.session.restart();
        self.bench.restart();
    }

    /// Saves to its own file, or asks for one, and then does what was waiting on that.
    pub(crate) fn save(&mut self, context: &Context, paper: Paper, then: Option<Intent>) {
        let own = self.filed(paper).path().map(PathBuf::from);
        match own.map(|path| self.save_to(paper, &path)) {
            Some(Ok(())) => then.into_iter().for_each(|intent| self.intend(context, intent)),
            failure => {
                self.ask_for_path(Purpose::Save(paper, then));
                if let (Some(Dialog::Path(prompt, _)), Some(Err(cause))) =
                    (&mut self.dialog, failure)
                {
                    prompt.complaint = Some(cause);
                }
            }
        }
    }

    pub(crate) fn save_to(&mut self, paper: Paper, path: &Path) -> Result<(), String> {
        self.filed(paper).save(path).map_err(|error| error.to_string())?;
        self.settings.remember(&path.canonicalize().unwrap_or(path.into()));
        self.notice.tell(format!("Saved {}", path.display()));
        Ok(())
    }

    pub(crate) fn ask_for_path(&mut self, purpose: Purpose) {
        let path = match purpose {
            Purpose::Save(paper, _) => {
                let work = self.filed(paper);
                let (own, title) = (work.path().map(PathBuf::from), work.title());
                own.unwrap_or_else(|| self.suggested(&title, ".json"))
            }
            Purpose::Mix(_) => self.suggested(&self.music.score_title(), ".wav"),
            Purpose::SceneSound => {
                self.suggested(self.stage.work.title().trim_end_matches(".json"), ".wav")
            }
            Purpose::Open | Purpose::AddSet | Purpose::Score => self.folder().join(""),
        };
        self.dialog = Some(Dialog::Path(PathPrompt::new(&path), purpose));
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
