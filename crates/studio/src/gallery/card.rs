//! One card of the gallery.

use std::path::{Path, PathBuf};

use eframe::egui::{
    Align2, FontId, Rect, Role, Sense, Shape, Spinner, Stroke, StrokeKind, Ui, Vec2, WidgetInfo,
    vec2,
};
use eigentone_model::{Design, Document};
use eigentone_workflow::presets::{self, Preset};
use eigentone_workflow::{Host, source};

use crate::render::camera::Camera;
use crate::render::layout::Layout;
use crate::render::renderer::{Frame, Picture, Renderer, SceneUniform};
use crate::theme;

pub(super) const SIZE: Vec2 = vec2(176.0, 152.0);
const PICTURE: Vec2 = vec2(168.0, 98.0);
/// A picture has this many pixels each way for each one of the screen's, which smooths thin things.
const SUPERSAMPLING: f32 = 2.0;

pub(super) struct Card {
    pub(super) group: &'static str,
    /// The file, or the preset's name.
    pub(super) source: PathBuf,
    /// What the card shows, once it has been read.
    pub(super) contents: Option<Contents>,
    picture: Option<Picture>,
}

pub(super) struct Contents {
    /// The design that is heard, which of an ensemble is the middle one.
    pub(super) design: Design,
    about: String,
    /// The bodies and the camera on them, until their picture has been drawn.
    layout: Option<(Camera, Layout)>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum CardAction {
    Open,
    Hear,
}

impl Contents {
    /// Reads a preset, or else a file. A scene and a file that does not open have no card. The bodies are laid out only
    /// if they `can_be_drawn`, since all the presets' take 75 MB until then.
    pub(super) fn read(
        source: &Path,
        preset: Option<Preset>,
        can_be_drawn: bool,
        host: &Host,
    ) -> Option<Self> {
        let document = preset
            .map(|preset| preset.document())
            .or_else(|| source::document(source, host, host.plain_job()).ok())?;
        let (design, about, layout) = match document {
            Document::Design(design) => {
                let layout = can_be_drawn
                    .then(|| Layout::of_design(&design))
                    .flatten()
                    .map(|layout| (Camera::facing(&layout.framing), layout));
                (Design::clone(&design), format!("{} design", design.body.kind()), layout)
            }
            Document::Ensemble(ensemble) => {
                let bodies: usize = ensemble.sets.iter().map(|set| set.members.len()).sum();
                let layout = can_be_drawn
                    .then(|| Layout::of_ensemble(&ensemble))
                    .flatten()
                    .map(|layout| (Camera::facing_front(), layout));
                (ensemble.middle_design()?.clone(), format!("ensemble of {bodies}"), layout)
            }
            Document::Scene(_) => return None,
        };
        let about = theme::capitalised(preset.map_or(&about, |preset| preset.about));
        Some(Self { design, about, layout })
    }
}

impl Card {
    pub(super) fn new(group: &'static str, source: PathBuf) -> Self {
        Self { group, source, contents: None, picture: None }
    }

    /// Draws the card's picture, if that is due.
    pub(super) fn draw(&mut self, renderer: &Renderer, pixels_per_point: f32) -> Option<()> {
        let (camera, layout) = self.contents.as_mut()?.layout.take()?;
        let projection =
            camera.projection(Rect::from_min_size(Default::default(), PICTURE), &layout.framing);
        let frame = Frame::plain(
            SceneUniform::new(&projection),
            &layout.mesh.vertices,
            &layout.mesh.triangles,
        );
        renderer
            .draw(&mut self.picture, PICTURE * pixels_per_point.max(SUPERSAMPLING), &frame)
            .finish();
        Some(())
    }

    pub(super) fn ui(&self, ui: &mut Ui, is_solving: bool) -> Option<CardAction> {
        let stem = self.source.file_stem().unwrap_or_default().to_string_lossy();
        let is_preset = presets::named(&self.source).is_some();
        let name = if is_preset {
            theme::capitalised(&stem.replace('-', " "))
        } else {
            theme::shortened(&stem, 20)
        };
        let (card, response) = ui.allocate_exact_size(SIZE, Sense::click());
        response.widget_info(|| WidgetInfo::labeled(Role::Button, true, &name));
        let painter = ui.painter_at(card);
        let is_lit = response.contains_pointer() || response.has_focus();
        painter.rect(
            card,
            8.0,
            theme::CANVAS,
            Stroke::new(1.0, if is_lit { theme::AMBER } else { theme::BORDER }),
            StrokeKind::Inside,
        );
        let picture = Rect::from_min_size(card.min + vec2(4.0, 2.0), PICTURE);
        self.picture.iter().for_each(|drawn| drawn.paint(&painter, picture));
        let corner = picture.left_bottom() + vec2(7.0, 0.0);
        painter.text(corner, Align2::LEFT_TOP, &name, FontId::proportional(14.0), theme::TEXT);
        let about = self.contents.as_ref().map_or("", |contents| &contents.about);
        let short = about.split_once(", ").map_or(about, |about| about.0);
        painter.galley(
            corner + vec2(0.0, 19.0),
            painter.layout(short.into(), theme::SMALL, theme::FAINT, PICTURE.x - 14.0),
            theme::FAINT,
        );

        let button =
            Rect::from_center_size(card.right_top() + vec2(-17.0, 17.0), Vec2::splat(24.0));
        let hear = ui.interact(button, response.id.with("hear"), Sense::click());
        hear.widget_info(|| {
            WidgetInfo::labeled(Role::Button, self.contents.is_some(), format!("Hear {name}"))
        });
        painter.circle_filled(button.center(), 11.0, theme::RAISED);
        if is_solving {
            Spinner::new().paint_at(ui, button.shrink(4.0));
        } else {
            let triangle = [vec2(-3.0, -5.0), vec2(5.5, 0.0), vec2(-3.0, 5.0)]
                .map(|corner| button.center() + corner);
            painter.add(Shape::convex_polygon(
                triangle.into(),
                if hear.hovered() || hear.has_focus() { theme::AMBER } else { theme::TEXT },
                Stroke::NONE,
            ));
        }
        let opens = response
            .on_hover_text(if is_preset { about.into() } else { self.source.display().to_string() })
            .clicked();
        hear.on_hover_text("Hear it")
            .clicked()
            .then_some(CardAction::Hear)
            .or(opens.then_some(CardAction::Open))
    }
}
