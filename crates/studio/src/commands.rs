//! The File and Edit menus' commands, and the keys and drops that give them.

use eframe::egui::{Context, Key, KeyboardShortcut, Modifiers, ViewportCommand};
use eigentone_model::{Body, BodyKind, Design, Ensemble, Table};
use eigentone_workflow::editing::{self, Found, Opened};

use crate::design::gallery::Gallery;
use crate::files::dialogs::{Dialog, Purpose};
use crate::files::{Intent, Paper};
use crate::{Studio, Workspace};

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
        self.entry().0
    }

    pub(crate) fn shortcut(self) -> KeyboardShortcut {
        let is_shifted = matches!(self, Self::SaveAs | Self::Redo);
        let shift = if is_shifted { Modifiers::SHIFT } else { Modifiers::NONE };
        KeyboardShortcut::new(Modifiers::COMMAND | shift, self.entry().1)
    }

    fn entry(self) -> (&'static str, Key) {
        match self {
            Self::New => ("New", Key::N),
            Self::Gallery => ("Gallery", Key::G),
            Self::Open => ("Open…", Key::O),
            Self::Save => ("Save", Key::S),
            Self::SaveAs => ("Save as…", Key::S),
            Self::Export => ("Export…", Key::E),
            Self::Undo => ("Undo", Key::Z),
            Self::Redo => ("Redo", Key::Z),
            Self::Quit => ("Quit", Key::Q),
        }
    }
}

impl Studio {
    /// Takes dropped files. A shortcut or the window's close button gives a command, which must wait
    /// for the panels, so that it meets whatever was being typed.
    pub(crate) fn take_requests(&mut self, context: &Context) -> Option<Command> {
        let may_be_changed = Paper::ALL
            .into_iter()
            .any(|paper| self.filed(paper).is_changed() || self.under_way(paper).is_some())
            || context.text_edit_focused()
            || self.exporting.is_busy();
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
                let opened = Opened::new(Ensemble::default());
                self.intend(context, Intent::Take(Found::Ensemble(opened.into())));
            }
            Command::New if paper == Paper::Scene => {
                self.intend(context, Intent::Take(Found::Scene(Box::default())));
            }
            Command::New => {
                let mut contents = Design::new(Body::Table(Table { modes: Vec::new() }), None);
                eigentone_sketch::convert(&mut contents, BodyKind::Plate);
                let opened = Opened::new(contents);
                self.intend(context, Intent::Take(Found::Design(opened.into())));
            }
            Command::Gallery => self.dialog = Some(Dialog::Gallery(Gallery::new())),
            Command::Open => self.ask_for_path(Purpose::Open),
            Command::Save => self.save_on_screen(context, false),
            Command::SaveAs => self.save_on_screen(context, true),
            Command::Export => self.ask_to_export(),
            Command::Undo => self.history().undo(),
            Command::Redo => self.history().redo(),
            Command::Quit => self.intend(context, Intent::Quit),
        }
    }
}
