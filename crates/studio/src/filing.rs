//! Opening, saving and leaving, none of which may lose work unasked.

use std::path::{Path, PathBuf};

use eframe::egui::{Context, Key, KeyboardShortcut, Modifiers, ViewportCommand};
use eigentone_model::{Body, Design, Document, Ensemble, Scene, Table};
use eigentone_workflow::Error;
use eigentone_workflow::editing::{self, Opened};
use eigentone_workflow::home::Rescued;

use crate::dialogs::{Dialog, Purpose};
use crate::gallery::Gallery;
use crate::path_prompt::PathPrompt;
use crate::work::{Filed, Work};
use crate::{Studio, Workspace};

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
    Take(Box<Opened>),
    TakeEnsemble(Box<Opened<Ensemble>>),
    TakeScene(Box<Opened<Scene>>),
    Quit,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Command {
    New,
    Gallery,
    Open,
    Save,
    SaveAs,
    Export,
    Undo,
    Redo,
    Quit,
}

impl Command {
    /// Those with Shift come first, since a shortcut matches with it or without.
    const ALL: [Self; 9] = [
        Self::SaveAs,
        Self::Redo,
        Self::New,
        Self::Gallery,
        Self::Open,
        Self::Save,
        Self::Export,
        Self::Undo,
        Self::Quit,
    ];

    pub(crate) fn label(self) -> &'static str {
        ["New", "Gallery", "Open…", "Save", "Save as…", "Export…", "Undo", "Redo", "Quit"]
            [self as usize]
    }

    pub(crate) fn shortcut(self) -> KeyboardShortcut {
        let key =
            [Key::N, Key::G, Key::O, Key::S, Key::S, Key::E, Key::Z, Key::Z, Key::Q][self as usize];
        let shift = if matches!(self, Self::SaveAs | Self::Redo) {
            Modifiers::SHIFT
        } else {
            Modifiers::NONE
        };
        KeyboardShortcut::new(Modifiers::COMMAND | shift, key)
    }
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

    /// Takes dropped files. A shortcut or the window's close button gives a command, which must wait
    /// for the panels, so that it meets whatever was being typed.
    pub(crate) fn take_requests(&mut self, context: &Context) -> Option<Command> {
        let may_be_changed = Paper::ALL.into_iter().any(|paper| self.filed(paper).is_changed())
            || context.text_edit_focused();
        let command = if may_be_changed && context.input(|input| input.viewport().close_requested())
        {
            context.send_viewport_cmd(ViewportCommand::CancelClose);
            Some(Command::Quit)
        } else {
            self.take_shortcut(context)
        };
        // A field gives up its text as it loses the focus, which egui leaves to a whole click.
        let pressed = context
            .input(|input| input.pointer.interact_pos().filter(|_| input.pointer.any_pressed()));
        let focused =
            context.memory(|memory| memory.focused()).filter(|_| context.text_edit_focused());
        if let Some(field) = focused.and_then(|id| context.read_response(id))
            && (command.is_some() || pressed.is_some_and(|place| !field.rect.contains(place)))
        {
            field.surrender_focus();
        }
        if let Some(path) =
            context.input(|input| input.raw.dropped_files.last().map(|file| file.path().to_owned()))
        {
            let is_body = !editing::is_score(&path) && !editing::is_recording(&path);
            if is_body && self.workspace == Workspace::Music {
                self.dialog = Some(Dialog::Dropped(path));
            } else {
                self.open(context, &path).unwrap_or_else(|cause| self.notice.warn(cause));
            }
        }
        command
    }

    fn take_shortcut(&self, context: &Context) -> Option<Command> {
        if self.dialog.is_some() || context.input(|input| input.pointer.any_down()) {
            return None;
        }
        // A text field has an undo of its own.
        let is_free = |command: &Command| {
            !context.text_edit_focused() || !matches!(command, Command::Undo | Command::Redo)
        };
        let shortcuts = Command::ALL.into_iter().map(|command| (command, command.shortcut()));
        let mut shortcuts =
            shortcuts.chain([(Command::Redo, KeyboardShortcut::new(Modifiers::COMMAND, Key::Y))]);
        let pressed = shortcuts.find(|(command, keys)| {
            is_free(command) && context.input_mut(|input| input.consume_shortcut(keys))
        });
        pressed.map(|(command, _)| command)
    }

    pub(crate) fn obey(&mut self, context: &Context, command: Command) {
        let paper = self.paper();
        match command {
            Command::New if paper == Paper::Ensemble => {
                let opened = Opened { contents: Ensemble::default(), path: None, remark: None };
                self.intend(context, Intent::TakeEnsemble(opened.into()));
            }
            Command::New if paper == Paper::Scene => {
                self.intend(context, Intent::TakeScene(Box::default()))
            }
            Command::New => {
                let mut contents = Design::new(Body::Table(Table { modes: Vec::new() }), None);
                eigentone_sketch::convert(&mut contents, "plate");
                let opened = Opened { contents, path: None, remark: None };
                self.intend(context, Intent::Take(opened.into()));
            }
            Command::Gallery => self.dialog = Some(Dialog::Gallery(Gallery::new())),
            Command::Open => self.ask_for_path(Purpose::Open),
            Command::Save => self.save(context, paper, None),
            Command::SaveAs => self.ask_for_path(Purpose::Save(paper, None)),
            Command::Export if paper == Paper::Scene => self.ask_for_path(Purpose::SceneSound),
            Command::Export => self.ask_to_export(),
            Command::Undo => self.filed(paper).undo(),
            Command::Redo => self.filed(paper).redo(),
            Command::Quit => self.intend(context, Intent::Quit),
        }
    }

    /// The file is read first, so that one which cannot be opened costs nothing. A recording
    /// calibrates, a score or an ensemble goes to Music, and a scene to Scene.
    pub(crate) fn open(&mut self, context: &Context, source: &Path) -> Result<(), String> {
        if editing::is_recording(source) {
            (self.workspace, self.dialog) = (Workspace::Tune, None);
            self.tune.take_recording(context, &self.work.contents, &self.session, source);
            return Ok(());
        } else if editing::is_score(source) {
            self.music.choose_score(source).map_err(|error| error.to_string())?;
            (self.workspace, self.dialog) = (Workspace::Music, None);
            return Ok(());
        }
        let intent = || {
            Ok(match (editing::open_ensemble(source)?, editing::open_scene(source)?) {
                (Some(opened), _) => Intent::TakeEnsemble(opened.into()),
                (_, Some(opened)) => Intent::TakeScene(opened.into()),
                _ => Intent::Take(editing::open(source)?.into()),
            })
        };
        self.intend(context, intent().map_err(|error: Error| error.to_string())?);
        Ok(())
    }

    pub(crate) fn intend(&mut self, context: &Context, intent: Intent) {
        self.dialog = None;
        let ended: &[_] = match intent {
            Intent::Take(_) => &[Paper::Design],
            Intent::TakeEnsemble(_) => &[Paper::Ensemble],
            Intent::TakeScene(_) => &[Paper::Scene],
            Intent::Quit => &Paper::ALL,
        };
        if let Some(&paper) = ended.iter().find(|&&paper| self.filed(paper).is_changed()) {
            self.dialog = Some(Dialog::Unsaved(paper, intent));
            return;
        }
        // Its own file may have been saved since it was read.
        let own = self.filed(ended[0]).path().map(PathBuf::from);
        match intent {
            Intent::Take(opened) => {
                let own = own.filter(|own| opened.path.as_ref() == Some(own));
                self.take_up(own.and_then(|path| editing::open(&path).ok()).unwrap_or(*opened));
            }
            Intent::TakeEnsemble(opened) => {
                let own = own.filter(|own| opened.path.as_ref() == Some(own));
                let opened =
                    own.and_then(|path| editing::open_ensemble(&path).ok()?).unwrap_or(*opened);
                opened.path.iter().for_each(|path| self.settings.remember(path));
                let work = Work::new(opened, self.music.work.recovery.take());
                self.music.take_up(work);
                self.workspace = Workspace::Music;
            }
            Intent::TakeScene(opened) => {
                let own = own.filter(|own| opened.path.as_ref() == Some(own));
                let opened =
                    own.and_then(|path| editing::open_scene(&path).ok()?).unwrap_or(*opened);
                opened.path.iter().for_each(|path| self.settings.remember(path));
                let work = Work::new(opened, self.stage.work.recovery.take());
                self.stage.take_up(context, work);
                self.workspace = Workspace::Scene;
            }
            Intent::Quit => context.send_viewport_cmd(ViewportCommand::Close),
        }
    }

    pub(crate) fn take_up(&mut self, opened: Opened) {
        opened.remark.iter().for_each(|remark| self.notice.tell(remark));
        opened.path.iter().for_each(|path| self.settings.remember(path));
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
        self.sketch.restart();
        self.view.restart();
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
