//! The File and Edit menus' commands, and the keys and drops that give them.

use std::path::PathBuf;

use eframe::egui::{Context, Key, KeyboardShortcut, Modifiers, ViewportCommand};
use eigentone_model::Ensemble;
use eigentone_workflow::editing::{self, Opened, OpenedDocument};

use eigentone_workflow::file_names;
use eigentone_workflow::starter::Starter;

use super::questions::{Dialog, DocumentKind, GalleryPurpose, Intent, PathPurpose};
use super::setup::Workspace;
use super::state::Studio;
use crate::dialogs::starting::StartDialog;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Command {
    New,
    NewFromSizes,
    Gallery,
    Open,
    Save,
    SaveAs,
    Export,
    Undo,
    Redo,
    Previous,
    Next,
    SwitchSides,
    Quit,
}

impl Command {
    /// Every command. Those with Shift come first, since a shortcut matches with Shift or without.
    const ALL: [Self; 13] = [
        Self::NewFromSizes,
        Self::SaveAs,
        Self::Redo,
        Self::New,
        Self::Gallery,
        Self::Open,
        Self::Save,
        Self::Export,
        Self::Undo,
        Self::Previous,
        Self::Next,
        Self::SwitchSides,
        Self::Quit,
    ];

    pub(crate) fn label(self) -> &'static str {
        self.entry().0
    }

    pub(crate) fn shortcut(self) -> KeyboardShortcut {
        let is_shifted = matches!(self, Self::NewFromSizes | Self::SaveAs | Self::Redo);
        if matches!(self, Self::Previous | Self::Next) {
            return KeyboardShortcut::new(Modifiers::NONE, self.entry().1);
        }
        let shift = if is_shifted { Modifiers::SHIFT } else { Modifiers::NONE };
        KeyboardShortcut::new(Modifiers::COMMAND | shift, self.entry().1)
    }

    fn entry(self) -> (&'static str, Key) {
        match self {
            Self::New => ("New", Key::N),
            Self::NewFromSizes => ("New from sizes…", Key::N),
            Self::Gallery => ("Gallery", Key::G),
            Self::Open => ("Open…", Key::O),
            Self::Save => ("Save", Key::S),
            Self::SaveAs => ("Save as…", Key::S),
            Self::Export => ("Export…", Key::E),
            Self::Undo => ("Undo", Key::Z),
            Self::Redo => ("Redo", Key::Z),
            Self::Previous => ("Previous", Key::PageUp),
            Self::Next => ("Next", Key::PageDown),
            Self::SwitchSides => ("Switch sides", Key::B),
            Self::Quit => ("Quit", Key::Q),
        }
    }
}

impl Studio {
    /// Takes dropped files. A shortcut or the window's close button gives a command, which must wait
    /// for the panels, so that it meets whatever was being typed.
    pub(crate) fn read_input(&mut self, context: &Context) -> Option<Command> {
        let may_be_changed = DocumentKind::ALL.into_iter().any(|kind| {
            self.saveable(kind).is_changed()
                || self.history_of(kind).is_some_and(|history| history.has_hidden_work())
        }) || context.text_edit_focused()
            || self.has_running_task();
        let command = if may_be_changed && context.input(|input| input.viewport().close_requested())
        {
            context.send_viewport_cmd(ViewportCommand::CancelClose);
            Some(Command::Quit)
        } else {
            self.read_shortcut(context)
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
        let dropped = context.input(|input| {
            input.raw.dropped_files.iter().map(|file| file.path().to_owned()).collect()
        });
        self.take_dropped(context, dropped);
        command
    }

    /// Opens files as if they had been dropped on the window. Of several, a document or a mesh is opened, and not the
    /// files that it may name.
    pub fn take_dropped(&mut self, context: &Context, mut dropped: Vec<PathBuf>) {
        if self.workspace == Workspace::Bench
            && dropped.len() > 1
            && dropped.iter().all(|path| editing::is_recording(path))
        {
            self.give_bench_recordings(dropped).unwrap_or_else(|cause| self.notice.warn(cause));
            return;
        }
        dropped.sort_by_key(|path| {
            (file_names::extension(path) == "json", eigentone_workflow::import::is_mesh(path))
        });
        if let Some(path) = dropped.pop() {
            let is_body = !editing::is_score(&path) && !editing::is_recording(&path);
            let files = self.session.host().files.clone();
            if self.session.sound.reload_room_if(|room| files.resolve(room) == files.resolve(&path))
            {
                self.notice.info("The room has been read again.");
            } else if is_body && self.workspace == Workspace::Music {
                self.dialog = Some(Dialog::Dropped(path));
            } else {
                self.open_or_warn(context, &path);
            }
        }
    }

    /// A command's keys, as a menu shows them. A browser keeps Ctrl+N for its own windows.
    pub(super) fn shortcut_text(&self, context: &Context, command: Command) -> String {
        let shortcut = command.shortcut();
        let is_taken = self.web_page.is_some() && shortcut.logical_key == Key::N;
        if is_taken { String::new() } else { context.format_shortcut(&shortcut) }
    }

    fn read_shortcut(&self, context: &Context) -> Option<Command> {
        if self.dialog.is_some() || context.input(|input| input.pointer.any_down()) {
            return None;
        }
        // A text field has an undo of its own.
        let is_free = |command: &Command| match command {
            Command::Undo | Command::Redo => !context.text_edit_focused(),
            Command::Quit => self.web_page.is_none(),
            _ => true,
        };
        let shortcuts = Command::ALL.into_iter().map(|command| (command, command.shortcut()));
        let mut shortcuts =
            shortcuts.chain([(Command::Redo, KeyboardShortcut::new(Modifiers::COMMAND, Key::Y))]);
        let pressed = shortcuts.find(|(command, keys)| {
            is_free(command) && context.input_mut(|input| input.consume_shortcut(keys))
        });
        pressed.map(|(command, _)| command)
    }

    pub(crate) fn run_command(&mut self, context: &Context, command: Command) {
        let kind = self.document_kind();
        match command {
            Command::New if kind == DocumentKind::Ensemble => {
                let opened = Opened::new(Ensemble::default());
                self.request_intent(context, Intent::Open(OpenedDocument::Ensemble(opened.into())));
            }
            Command::New if kind == DocumentKind::Scene => {
                self.request_intent(context, Intent::Open(OpenedDocument::Scene(Box::default())));
            }
            Command::New => {
                let opened = Opened::new(eigentone_sketch::new_design());
                self.request_intent(context, Intent::Open(OpenedDocument::Design(opened.into())));
            }
            Command::NewFromSizes => {
                self.dialog = Some(Dialog::Start(StartDialog::new(Starter::Bar).into()))
            }
            Command::Gallery => self.open_gallery(GalleryPurpose::Open),
            Command::Previous => self.step_through_gallery(context, false),
            Command::Next => self.step_through_gallery(context, true),
            Command::SwitchSides => self.switch_sides(),
            Command::Open => self.ask_for_path(PathPurpose::Open),
            Command::Save => self.save_on_screen(context, false),
            Command::SaveAs => self.save_on_screen(context, true),
            Command::Export => self.ask_to_export(),
            Command::Undo => self.history().undo(),
            Command::Redo => self.history().redo(),
            Command::Quit => self.request_intent(context, Intent::Quit),
        }
    }
}
