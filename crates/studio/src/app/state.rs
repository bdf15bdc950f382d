//! The window's state, and what it starts with.

use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;
use std::sync::mpsc::{Receiver, Sender};

use eframe::egui::{ColorImage, Pos2};
use eigentone_instrument::live::{Excitation, Instrument};
use eigentone_model::{Design, Ensemble, Scene};
use eigentone_scene::Snapshot;
use eigentone_sketch::Mm;
use eigentone_speaker::Device;

use eigentone_workflow::home::{Home, Settings};

use super::backend::BackendMenu;
use super::link::Link;
use super::playing::Lead;
use super::questions::Dialog;
use super::setup::{Setup, Workspace};
use crate::bench::BenchWorkspace;
use crate::deck::Deck;
use crate::design::DesignPanels;
use crate::design::tune::TunePanel;
use crate::dialogs::export_choices::ExportChoices;
use crate::document::{Backup, OpenDocument};
use crate::gallery::Gallery;
use crate::music::MusicWorkspace;
use crate::notice::Notice;
use crate::platform::{FileRequest, Platform, WebPage};
use crate::render::renderer::Renderer;
use crate::scene::SceneWorkspace;
use crate::screenshot::Screenshot;
use crate::session::{OpenScore, Playback, Session};
use crate::task::{Summary, Task, wake_with};
use crate::theme;

/// How far some solving has come.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum SolveStatus {
    /// More answers are to come.
    Solving,
    /// The last answer has come.
    Solved,
    /// The design as it stands has no answer.
    Failed,
}

/// The whole application.
pub struct Studio {
    pub(crate) workspace: Workspace,
    pub(crate) panels: DesignPanels,
    pub(crate) bench: BenchWorkspace,
    pub(crate) music: MusicWorkspace,
    pub(crate) scene: SceneWorkspace,
    pub(crate) document: OpenDocument<Design>,
    pub(crate) session: Session,
    pub(super) deck: Deck,
    pub(super) gallery: Gallery,
    pub(super) renderer: Option<Rc<Renderer>>,
    /// What the keys and the score play.
    pub(super) lead: Lead,
    /// The member of the ensemble that the design is, if it is edited in place.
    pub(super) link: Option<Link>,
    /// The score that the ensemble named when that was last looked at.
    pub(super) named_score: Option<String>,
    /// The panels that the workspace had in the last frame.
    pub(super) panel_names: Vec<&'static str>,
    /// When a MIDI controller last turned a knob, by egui's clock.
    pub(super) last_turned_s: f64,
    pub(crate) settings: Settings,
    pub(crate) dialog: Option<Dialog>,
    /// The export dialog's choices, which are kept from one export to the next.
    pub(crate) export_choices: ExportChoices,
    pub(crate) export_task: Option<Task<Summary>>,
    pub(crate) notice: Notice,
    /// The sound devices, as last listed.
    pub(crate) devices: Vec<Device>,
    /// Gives fresh lists of devices while their menu is open.
    pub(crate) device_lists: Option<Receiver<Vec<Device>>>,
    pub(crate) backend: BackendMenu,
    /// Where the settings are kept, and the settings as last saved there.
    pub(super) home: Option<(Box<dyn Home>, Settings)>,
    pub(super) file_dialog: fn(FileRequest) -> Option<PathBuf>,
    pub(super) web_page: Option<WebPage>,
    /// The panel that each workspace shows on a small screen, if it shows one.
    pub(super) compact_panels: [Option<&'static str>; Workspace::ALL.len()],
    pub(super) title: String,
    /// When the window last had input, sound or work, by egui's clock.
    pub(super) last_active_s: f64,
    pub(super) screenshot: Option<Screenshot>,
}

impl Studio {
    /// Starts solving the first design, and offers any documents that a crash left behind.
    pub fn new(
        creation: &eframe::CreationContext<'_>,
        Setup { design, ensemble, scene, workspace, settings, is_backend_given }: Setup,
        Platform { host, home, speaker, midi, start_backend, file_dialog, web_page }: Platform,
    ) -> Self {
        let context = &creation.egui_ctx;
        let mut notice = Notice::default();
        theme::apply(context);
        web_page.into_iter().for_each(|page| wake_with(context, page.wake));
        let recovered = home.as_ref().map(|home| home.recover()).unwrap_or_default();
        let mut recovery =
            || home.as_ref()?.new_recovery().map_err(|error| notice.error(error)).ok();
        let renderer = creation.wgpu_render_state.clone().map(|gpu| Rc::new(Renderer::new(gpu)));
        let mut session = Session::new(context, &host, speaker, web_page.is_some());
        let left = &settings.window;
        if left.score.as_ref().is_some_and(|score| session.open_score(Path::new(score)).is_ok()) {
            session.score.transport.set_loop(left.loop_s);
        } else {
            let _ = session.open_score(Path::new(OpenScore::DEFAULT));
        }
        let range_playback = Playback::new(context, &host, session.sound.performer.clone());
        let tune = TunePanel::new(Backup::new(recovery()), Backup::new(recovery()), range_playback);
        let mut studio = Self {
            workspace: Workspace::Design,
            panels: DesignPanels::new(context, &host, renderer.clone(), tune),
            document: OpenDocument::new(design.clone(), Backup::new(recovery())),
            bench: BenchWorkspace::new(context),
            music: MusicWorkspace::new(
                context,
                &session,
                OpenDocument::new(ensemble, Backup::new(recovery())),
                renderer.clone(),
            ),
            scene: SceneWorkspace::new(
                context,
                &host,
                OpenDocument::new(scene, Backup::new(recovery())),
            ),
            deck: Deck::new(context, &session, midi, &settings),
            gallery: Gallery::new(context, &host, renderer.clone()),
            renderer,
            session,
            lead: Lead::Design,
            link: None,
            named_score: None,
            panel_names: Vec::new(),
            last_turned_s: f64::NEG_INFINITY,
            dialog: None,
            export_choices: ExportChoices::default(),
            export_task: None,
            notice,
            devices: Vec::new(),
            device_lists: None,
            backend: BackendMenu::new(start_backend),
            home: home.map(|home| (home, settings.clone())),
            file_dialog,
            web_page,
            compact_panels: Workspace::ALL.map(Workspace::first_compact_panel),
            settings,
            title: String::new(),
            last_active_s: 0.0,
            screenshot: None,
        };
        if is_backend_given {
            studio.session.compute_on(host.accelerators);
        } else {
            studio.backend.start(context, &host, studio.settings.backend);
        }
        design.path().iter().for_each(|path| studio.settings.remember(path));
        studio.load_design(design);
        studio.workspace = workspace;
        studio.offer_recovery(context, recovered);
        studio
    }

    /// Has the studio send one frame to `frames` once its solve is done, and then close.
    pub fn take_screenshot(&mut self, frames: Sender<Arc<ColorImage>>) {
        self.screenshot = Some(Screenshot::new(frames));
    }

    /// The design as it now stands.
    pub fn design(&self) -> &Design {
        &self.document.contents
    }

    /// The ensemble as it now stands.
    pub fn ensemble(&self) -> &Ensemble {
        &self.music.document.contents
    }

    /// The scene as it now stands.
    pub fn scene(&self) -> &Scene {
        &self.scene.document.contents
    }

    /// The scene as it is being played out.
    pub fn scene_snapshot(&self) -> &Snapshot {
        &self.scene.snapshot
    }

    /// The last good shape, and where it is struck.
    pub fn instrument(&self) -> Option<&Instrument> {
        self.session.instrument.as_ref()
    }

    /// How many solves have been asked for.
    pub fn solve_count(&self) -> u64 {
        self.session.solver().edits()
    }

    /// Whether a solve is under way.
    pub fn is_solving(&self) -> bool {
        self.session.solver().is_busy()
    }

    /// How far the solving of what the workspace shows has come.
    pub fn solve_status(&self) -> SolveStatus {
        let (is_busy, has_failed) = match self.workspace {
            Workspace::Design | Workspace::Tune => {
                (self.is_solving() || self.panels.tune.is_searching(), self.session.fault.is_some())
            }
            Workspace::Bench => (self.bench.has_task(), false),
            Workspace::Music => (self.music.is_busy(), false),
            Workspace::Scene => (self.scene.is_busy(), false),
        };
        match (is_busy, has_failed) {
            (true, _) => SolveStatus::Solving,
            (false, true) => SolveStatus::Failed,
            (false, false) => SolveStatus::Solved,
        }
    }

    /// The window's title, which names the document.
    pub fn window_title(&self) -> &str {
        &self.title
    }

    /// How many notes are ringing on the design.
    pub fn ringing_notes(&self) -> usize {
        self.session.sound.ringing_count()
    }

    /// Shows a warning from the host.
    pub fn warn(&mut self, text: String) {
        self.notice.warn(text);
    }

    /// What has come out of the player lately.
    pub fn heard(&self) -> &eigentone_music::analysis::Analysis {
        &self.session.sound.heard
    }

    /// The last thing that was played on the design, by hand or to show an edit.
    pub fn last_blow(&self) -> Option<&Excitation> {
        self.session.sound.last_blow.as_ref()
    }

    /// The score's position, and whether it is playing.
    pub fn transport(&self) -> &eigentone_music::Transport {
        &self.session.score.transport
    }

    /// Where a frequency is on the screen, in the spectrum of the modes.
    pub fn on_spectrum(&self, hz: f64) -> Pos2 {
        self.panels.on_spectrum(hz)
    }

    /// Where a place in the sketch, or in the scene, is on the screen.
    pub fn on_screen(&self, place: Mm) -> Pos2 {
        if self.workspace == Workspace::Scene {
            self.scene.on_screen(place)
        } else {
            self.panels.sketch.on_screen(place)
        }
    }
}
