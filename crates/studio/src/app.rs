//! The window's state, and the order in which a frame is made.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use eframe::egui::{Context, Panel, Pos2, Ui, ViewportCommand};
use eigentone_model::{Design, Ensemble, Scene};
use eigentone_scene::Glimpse;
use eigentone_sketch::Mm;
use eigentone_speaker::Speaker;
use eigentone_workflow::backend::Compute;
use eigentone_workflow::editing::Opened;
use eigentone_workflow::home::{Recovery, Settings};
use eigentone_workflow::live::{Blow, Instrument};

use crate::backend::BackendMenu;
use crate::design::Bench;
use crate::design::tune::TunePanel;
use crate::files::backup::Backup;
use crate::files::dialogs::Dialog;
use crate::files::exporting::Exporting;
use crate::files::work::{Filed, Work};
use crate::music::Music;
use crate::notice::Notice;
use crate::scene::Stage;
use crate::screenshot::Screenshot;
use crate::session::Session;
use crate::top_bar::TopBar;
use crate::{page, theme};

/// With nothing moving, the window still looks this often for a device that came or went.
const IDLE: Duration = Duration::from_millis(500);

/// What a studio starts with.
pub struct Setup {
    /// Its first design.
    pub opened: Opened,
    /// Its first ensemble.
    pub ensemble: Opened<Ensemble>,
    /// Its first scene.
    pub scene: Opened<Scene>,
    /// Where it is heard.
    pub speaker: Speaker,
    /// The user's choices.
    pub settings: Settings,
    /// Where those and unsaved work are kept; nowhere when absent.
    pub home: Option<PathBuf>,
    /// Where it computes, in place of the settings' choice.
    pub compute: Option<Arc<Compute>>,
}

/// What the window is laid out for.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Workspace {
    /// Drawing and playing.
    Design,
    /// Bringing it to notes, and to a real piece.
    Tune,
    /// Playing a score on an ensemble.
    Music,
    /// Letting things fall on each other.
    Scene,
}

/// The whole application.
pub struct Studio {
    pub(crate) workspace: Workspace,
    pub(crate) bench: Bench,
    pub(crate) music: Music,
    pub(crate) stage: Stage,
    pub(crate) work: Work<Design>,
    pub(crate) session: Session,
    pub(crate) settings: Settings,
    pub(crate) dialog: Option<Dialog>,
    pub(crate) exporting: Exporting,
    pub(crate) notice: Notice,
    pub(crate) top_bar: TopBar,
    pub(crate) backend: BackendMenu,
    /// The folder, and the settings that it holds.
    home: Option<(PathBuf, Settings)>,
    title: String,
    screenshot: Option<Screenshot>,
}

impl Studio {
    /// Starts solving its design, and offers any work that a crash left behind.
    pub fn new(
        creation: &eframe::CreationContext<'_>,
        Setup { opened, ensemble, scene, speaker, settings, home, compute }: Setup,
    ) -> Self {
        let (context, mut notice) = (&creation.egui_ctx, Notice::default());
        theme::apply(context);
        let rescued = home.as_deref().map(Recovery::rescue).unwrap_or_default();
        let mut recovery = || {
            home.as_deref()
                .and_then(|home| Recovery::new(home).map_err(|error| notice.warn(error)).ok())
        };
        let mut studio = Self {
            workspace: Workspace::Design,
            bench: Bench::new(
                creation,
                TunePanel::new(Backup::new(recovery()), Backup::new(recovery())),
            ),
            work: Work::new(opened.clone(), Backup::new(recovery())),
            music: Music::new(context, Work::new(ensemble, Backup::new(recovery()))),
            stage: Stage::new(context, Work::new(scene, Backup::new(recovery()))),
            session: Session::new(context, speaker),
            dialog: (!rescued.is_empty()).then_some(Dialog::Rescue(rescued)),
            exporting: Exporting::default(),
            notice,
            top_bar: TopBar::default(),
            backend: BackendMenu::new(compute.clone().unwrap_or_default()),
            home: home.map(|home| (home, settings.clone())),
            settings,
            title: String::new(),
            screenshot: None,
        };
        match &compute {
            Some(compute) => studio.session.compute_on(compute),
            None => studio.backend.start(studio.settings.backend),
        }
        opened.path().iter().for_each(|path| studio.settings.remember(path));
        studio.take_up(opened);
        studio
    }

    pub(crate) fn shown(self, workspace: Workspace, screenshot: Option<Screenshot>) -> Self {
        Self { workspace, screenshot, ..self }
    }

    /// The design as it now stands.
    pub fn design(&self) -> &Design {
        &self.work.contents
    }

    /// The ensemble as it now stands.
    pub fn ensemble(&self) -> &Ensemble {
        &self.music.work.contents
    }

    /// The scene as it now stands, and as it is being played out.
    pub fn scene(&self) -> (&Scene, &Glimpse) {
        (&self.stage.work.contents, &self.stage.glimpse)
    }

    /// The last good shape, and where it is struck.
    pub fn instrument(&self) -> Option<&Instrument> {
        self.session.instrument.as_ref()
    }

    /// How many solves have been asked for, and whether the last is still under way.
    pub fn solves(&self) -> (u64, bool) {
        (self.session.solver().edits(), self.session.solver().is_busy())
    }

    /// What has come out of the player lately.
    pub fn heard(&self) -> &eigentone_music::analysis::Analysis {
        &self.session.sound.heard
    }

    /// The last thing that was played on the design, by hand or to show an edit.
    pub fn last_blow(&self) -> Option<&Blow> {
        self.session.sound.last_blow.as_ref()
    }

    /// Where a place in the sketch, or in the scene, is on the screen.
    pub fn on_screen(&self, place: Mm) -> Pos2 {
        if self.workspace == Workspace::Scene {
            self.stage.on_screen(place)
        } else {
            self.bench.sketch.on_screen(place)
        }
    }

    /// What follows from whatever the panels did.
    fn keep_up(&mut self, context: &Context) {
        let is_dragging = context.input(|input| input.pointer.any_down());
        self.bench.tune.follow(&self.work.contents, &mut self.notice);
        let heard = self.bench.tune.heard().filter(|_| self.workspace == Workspace::Tune);
        if !matches!(self.workspace, Workspace::Design | Workspace::Tune) {
            self.session.cancel_repeat();
        }
        self.session.follow(heard.unwrap_or(&self.work.contents), is_dragging);
        let (is_music, is_settled) =
            (self.workspace == Workspace::Music, !is_dragging && !context.text_edit_focused());
        self.music.follow(&mut self.session, &mut self.notice, (is_music, is_settled));
        self.stage.follow(&mut self.session, (self.workspace == Workspace::Scene, is_settled));
        if is_settled {
            self.work.settle();
            self.bench.tune.proposal.settle(self.work.file());
            self.bench.tune.range.work.settle();
            let (effects, folder) = match self.workspace {
                Workspace::Music => {
                    (self.music.work.contents.all_effects(), self.music.work.folder())
                }
                Workspace::Scene => {
                    (self.stage.work.contents.effects.clone(), self.stage.work.folder())
                }
                _ => (self.work.contents.effects(), self.work.folder()),
            };
            self.session
                .sound
                .process(effects, folder)
                .unwrap_or_else(|error| self.notice.warn(error));
            if let Some((folder, stored)) =
                self.home.as_mut().filter(|home| home.1 != self.settings)
            {
                stored.clone_from(&self.settings);
                stored.save(folder).unwrap_or_else(|error| self.notice.warn(error));
            }
        }
        let failures = [
            self.work.backup.failure(),
            self.bench.tune.proposal.backup.failure(),
            self.bench.tune.range.work.backup.failure(),
            self.music.work.backup.failure(),
            self.stage.work.backup.failure(),
        ];
        if let Some(error) = failures.into_iter().flatten().next() {
            self.notice.warn(format!("No copy of your work is kept against a crash. {error}"));
        }
        let work = self.filed(self.paper());
        let title =
            format!("{}{} - eigentone", work.title(), if work.is_changed() { " *" } else { "" });
        if title != self.title {
            context.send_viewport_cmd(ViewportCommand::Title(title.clone()));
            self.title = title;
        }
        let (is_moving, is_busy) = match self.workspace {
            Workspace::Music => (self.music.is_playing(), self.music.is_busy()),
            Workspace::Scene => {
                (self.stage.is_playing || self.stage.is_busy(), self.stage.is_busy())
            }
            _ => (self.bench.view.is_moving(), self.session.solver().is_busy()),
        };
        let is_moving = is_moving || self.session.is_active();
        context.request_repaint_after(if is_moving { self.bench.view.frame_time() } else { IDLE });
        if let Some(screenshot) = &mut self.screenshot {
            screenshot.update(context, !is_busy && self.session.sound.device().is_some());
        }
    }
}

impl eframe::App for Studio {
    fn clear_color(&self, _: &eframe::egui::Visuals) -> [f32; 4] {
        theme::PANEL.to_normalized_gamma_f32()
    }

    fn ui(&mut self, ui: &mut Ui, _: &mut eframe::Frame) {
        let context = ui.ctx().clone();
        self.session.listen(self.settings.volume, &mut self.notice);
        self.follow_backend();
        let command = self.take_requests(&context);
        page::ui(ui, |ui| {
            Panel::top("top")
                .exact_size(38.0)
                .resizable(false)
                .frame(theme::panel())
                .show(ui, |ui| self.top_bar_ui(ui));
            match self.workspace {
                Workspace::Music => self.music_ui(ui),
                Workspace::Scene => self.scene_ui(ui),
                Workspace::Design | Workspace::Tune => self.design_ui(ui),
            }
        });
        command.into_iter().for_each(|command| self.obey(&context, command));
        self.dialog_ui(&context);
        self.notice.show(&context, self.dialog.is_some());
        self.keep_up(&context);
    }
}
