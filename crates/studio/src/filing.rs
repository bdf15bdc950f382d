//! Opening, saving and leaving, none of which may lose work unasked.

use std::path::{Path, PathBuf};

use eframe::egui::{Context, Key, KeyboardShortcut, Modifiers, ViewportCommand};
use eigentone_model::{Body, Design, Table};
use eigentone_workflow::editing::{self, Opened};
use eigentone_workflow::home::Rescued;

use crate::dialogs::{Dialog, PathPrompt};
use crate::gallery::Gallery;
use crate::work::Work;
use crate::{Studio, Workspace};

/// Something that would end the present work.
pub(crate) enum Intent {
    Take(Box<Opened>),
    Quit,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Command {
    New,
    Gallery,
    Open,
    Save,
    SaveAs,
    Undo,
    Redo,
    Quit,
}

impl Command {
    /// Those with Shift come first, since a shortcut matches with it or without.
    const ALL: [Self; 8] = [
        Self::SaveAs,
        Self::Redo,
        Self::New,
        Self::Gallery,
        Self::Open,
        Self::Save,
        Self::Undo,
        Self::Quit,
    ];

    pub(crate) fn label(self) -> &'static str {
        ["New", "Gallery", "Open…", "Save", "Save as…", "Undo", "Redo", "Quit"][self as usize]
    }

    pub(crate) fn shortcut(self) -> KeyboardShortcut {
        let key = [Key::N, Key::G, Key::O, Key::S, Key::S, Key::Z, Key::Z, Key::Q][self as usize];
        let shift = if matches!(self, Self::SaveAs | Self::Redo) {
            Modifiers::SHIFT
        } else {
            Modifiers::NONE
        };
        KeyboardShortcut::new(Modifiers::COMMAND | shift, key)
    }
}

impl Studio {
    /// Takes dropped files. A shortcut or the window's close button gives a command, which must wait
    /// for the panels, so that it meets whatever was being typed.
    pub(crate) fn take_requests(&mut self, context: &Context) -> Option<Command> {
        let may_be_changed = self.work.is_changed() || context.text_edit_focused();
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
            self.open(context, &path).unwrap_or_else(|cause| self.notice.warn(cause));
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
        let Work { design, history, .. } = &mut self.work;
        match command {
            Command::New => {
                let mut design = Design::new(Body::Table(Table { modes: Vec::new() }), None);
                eigentone_sketch::convert(&mut design, "plate");
                self.intend(
                    context,
                    Intent::Take(Opened { design, path: None, remark: None }.into()),
                );
            }
            Command::Gallery => self.dialog = Some(Dialog::Gallery(Gallery::new())),
            Command::Open => {
                self.dialog = Some(Dialog::Open(PathPrompt::new(&self.folder().join(""))))
            }
            Command::Save => self.save(context, None),
            Command::SaveAs => self.ask_where_to_save(None),
            Command::Undo => history.undo(design),
            Command::Redo => history.redo(design),
            Command::Quit => self.intend(context, Intent::Quit),
        }
    }

    /// The file is read first, so that one which cannot be opened costs nothing. A recording calibrates.
    pub(crate) fn open(&mut self, context: &Context, source: &Path) -> Result<(), String> {
        if editing::is_recording(source) {
            (self.workspace, self.dialog) = (Workspace::Tune, None);
            self.tune.take_recording(context, &self.work.design, &self.session, source);
            return Ok(());
        }
        let opened = editing::open(source).map_err(|error| error.to_string())?;
        self.intend(context, Intent::Take(opened.into()));
        Ok(())
    }

    pub(crate) fn intend(&mut self, context: &Context, intent: Intent) {
        self.dialog = None;
        match intent {
            _ if self.work.is_changed() => self.dialog = Some(Dialog::Unsaved(intent)),
            Intent::Take(opened) => {
                // It may have been saved since it was read.
                let own = opened.path.as_ref().filter(|_| opened.path == self.work.path);
                let fresh = own.and_then(|path| editing::open(path).ok());
                self.take_up(fresh.unwrap_or(*opened));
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

    pub(crate) fn recover(&mut self, Rescued { design, recovery }: Rescued) {
        self.work = Work::recovered(design, recovery);
        self.start_afresh();
    }

    fn start_afresh(&mut self) {
        self.session.restart();
        self.sketch.restart();
        self.view.restart();
    }

    /// Saves to its own file, or asks for one, and then does what was waiting on that.
    pub(crate) fn save(&mut self, context: &Context, then: Option<Intent>) {
        match self.work.path.clone().map(|path| self.save_to(&path)) {
            Some(Ok(())) => then.into_iter().for_each(|intent| self.intend(context, intent)),
            failure => {
                self.ask_where_to_save(then);
                if let (Some(Dialog::SaveAs(prompt, _)), Some(Err(cause))) =
                    (&mut self.dialog, failure)
                {
                    prompt.complaint = Some(cause);
                }
            }
        }
    }

    pub(crate) fn save_to(&mut self, path: &Path) -> Result<(), String> {
        self.work.save(path).map_err(|error| error.to_string())?;
        self.work.path.iter().for_each(|path| self.settings.remember(path));
        self.notice.tell(format!("Saved {}", path.display()));
        Ok(())
    }

    fn ask_where_to_save(&mut self, then: Option<Intent>) {
        let plain =
            |letter: char| if letter.is_alphanumeric() || letter == '#' { letter } else { '-' };
        let name: String = self.work.title().to_lowercase().chars().take(60).map(plain).collect();
        let path = self.work.path.clone().unwrap_or_else(|| self.folder().join(name + ".json"));
        self.dialog = Some(Dialog::SaveAs(PathPrompt::new(&path), then));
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
