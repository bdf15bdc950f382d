//! What the window opens on: what it was given, and otherwise what it was left with.

use std::path::Path;

use eigentone_model::{Ensemble, Scene};
use eigentone_workflow::editing::{self, Opened, OpenedDocument};
use eigentone_workflow::home::Settings;
use eigentone_workflow::{Error, Host, source};

use crate::session::score_name;

/// The presets that are open until others are.
const DEFAULT_DESIGN: &str = "bell-plate";
const DEFAULT_ENSEMBLE: &str = "marimba";
const DEFAULT_SCENE: &str = "marbles";

/// What a studio starts with.
pub struct Setup {
    /// The design that is open at the start.
    pub design: Opened,
    /// The ensemble that is open at the start.
    pub ensemble: Opened<Ensemble>,
    /// The scene that is open at the start.
    pub scene: Opened<Scene>,
    /// The workspace that is shown first.
    pub workspace: Workspace,
    /// The user's settings.
    pub settings: Settings,
    /// Whether the host's backend is kept, in place of the one in the settings.
    pub is_backend_given: bool,
}

/// One of the window's layouts.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Workspace {
    /// Drawing and playing.
    Design,
    /// Tuning the design to notes, and calibrating it to a real piece.
    Tune,
    /// Planning an instrument, and making its pieces.
    Bench,
    /// Playing a score on an ensemble.
    Music,
    /// Letting things fall on each other.
    Scene,
}

impl Workspace {
    pub(super) const ALL: [Self; 5] =
        [Self::Design, Self::Tune, Self::Bench, Self::Music, Self::Scene];

    pub(super) fn name(self) -> &'static str {
        ["Design", "Tune", "Bench", "Music", "Scene"][self as usize]
    }
}

impl Setup {
    /// The window as the settings say that it was left, with any `source` opened in the workspace that suits it.
    /// A document that was left open and no longer opens gives way to a preset.
    pub fn new(
        source: Option<&Path>,
        workspace: Option<Workspace>,
        settings: Settings,
        host: &Host,
    ) -> Result<Self, Error> {
        let left = &settings.window;
        let reopened = |last: &Option<String>, default: &'static str| {
            let sources = last.clone().into_iter().chain([default.into()]);
            sources.filter_map(|source| editing::open_document(Path::new(&source), host).ok())
        };
        let design = reopened(&left.design, DEFAULT_DESIGN).find_map(|opened| {
            if let OpenedDocument::Design(design) = opened { Some(*design) } else { None }
        });
        let mut setup = Self {
            design: design.unwrap_or_else(|| Opened::new(eigentone_sketch::new_design())),
            ensemble: reopened(&left.ensemble, DEFAULT_ENSEMBLE)
                .find_map(OpenedDocument::into_ensemble)
                .unwrap_or_default(),
            scene: reopened(&left.scene, DEFAULT_SCENE)
                .find_map(OpenedDocument::into_scene)
                .unwrap_or_default(),
            workspace: Workspace::ALL
                .into_iter()
                .find(|workspace| workspace.name() == left.workspace)
                .unwrap_or(Workspace::Design),
            settings,
            is_backend_given: false,
        };
        source.into_iter().try_for_each(|source| setup.open(source, workspace, host))?;
        setup.workspace = workspace.unwrap_or(setup.workspace);
        Ok(setup)
    }

    fn open(
        &mut self,
        source: &Path,
        workspace: Option<Workspace>,
        host: &Host,
    ) -> Result<(), Error> {
        self.workspace = Workspace::Music;
        if editing::is_score(source) {
            source::score(source, host)?;
            self.ensemble.contents.score = Some(score_name(source, host));
            return Ok(());
        }
        match editing::open_document(source, host)? {
            OpenedDocument::Design(design) => {
                self.design = *design;
                self.workspace = Workspace::Design;
            }
            OpenedDocument::Ensemble(ensemble) => {
                self.design = OpenedDocument::Ensemble(ensemble.clone()).into_design(source)?;
                self.design
                    .remark
                    .take_if(|_| !matches!(workspace, Some(Workspace::Design | Workspace::Tune)));
                self.ensemble = *ensemble;
            }
            OpenedDocument::Scene(scene) => {
                self.scene = *scene;
                self.workspace = Workspace::Scene;
            }
        }
        Ok(())
    }
}
