//! The presets, as cards.

use eframe::egui::{
    Align2, FontId, Grid, Rect, Role, Sense, Stroke, StrokeKind, Ui, WidgetInfo, vec2,
};
use eigentone_sketch::{Facing, convert_for_drawing};
use eigentone_workflow::editing::{self, Opened};
use eigentone_workflow::presets::{INSTRUMENTS, Preset};

use super::sketch::Drawing;
use crate::theme;
use crate::viewport::Viewport;

const MAX_COLUMNS: usize = 6;
const CARD: [f32; 2] = [182.0, 116.0];
const GAP: f32 = 8.0;

pub(crate) struct Gallery(Vec<(Preset, Opened, Drawing)>);

impl Gallery {
    pub(crate) fn new() -> Self {
        let card = |preset: Preset| {
            let opened = editing::preset(&preset);
            let mut drawn = opened.contents.clone();
            convert_for_drawing(&mut drawn);
            let drawing = Drawing::of(&drawn, Facing::all_for(&drawn.body)[0]);
            (preset, opened, drawing)
        };
        Self(INSTRUMENTS.map(card).into())
    }

    /// The width of the most columns that fit in some room.
    pub(crate) fn width_within(room: f32) -> f32 {
        columns_within(room) as f32 * (CARD[0] + GAP) - GAP
    }

    /// Shows the cards, and returns the preset that was clicked.
    pub(crate) fn ui(&self, ui: &mut Ui, heading: &str) -> Option<(Preset, Opened)> {
        let columns = columns_within(ui.available_width());
        ui.heading(heading);
        let mut picked = None;
        Grid::new("cards").spacing([GAP; 2]).show(ui, |ui| {
            for row in self.0.chunks(columns) {
                for (preset, opened, drawing) in row {
                    picked = picked.or(card_ui(ui, preset, drawing).then_some((preset, opened)));
                }
                ui.end_row();
            }
        });
        picked.map(|(preset, opened)| (*preset, opened.clone()))
    }
}

fn columns_within(width: f32) -> usize {
    (((width + GAP + 0.5) / (CARD[0] + GAP)) as usize).clamp(1, MAX_COLUMNS)
}

fn card_ui(ui: &mut Ui, preset: &Preset, drawing: &Drawing) -> bool {
    let name = theme::capitalised(&preset.name.replace('-', " "));
    let (card, response) = ui.allocate_exact_size(CARD.into(), Sense::click());
    response.widget_info(|| WidgetInfo::labeled(Role::Button, true, &name));
    let painter = ui.painter_at(card);
    let is_lit = response.hovered() || response.has_focus();
    painter.rect(
        card,
        8.0,
        theme::CANVAS,
        Stroke::new(1.0, if is_lit { theme::AMBER } else { theme::BORDER }),
        StrokeKind::Inside,
    );

    let picture = Rect::from_min_size(card.min + vec2(12.0, 9.0), vec2(CARD[0] - 24.0, 54.0));
    drawing.paint(
        &painter.with_clip_rect(picture.expand(4.0)),
        &Viewport::fitting(picture, drawing.bounds(), 1.0),
    );
    painter.text(
        picture.left_bottom() + vec2(0.0, 5.0),
        Align2::LEFT_TOP,
        &name,
        FontId::proportional(14.0),
        theme::TEXT,
    );
    let about = preset.about.split_once(", ").map_or(preset.about, |about| about.0);
    let about =
        painter.layout(theme::capitalised(about), theme::SMALL, theme::FAINT, picture.width());
    painter.galley(picture.left_bottom() + vec2(0.0, 23.0), about, theme::FAINT);
    response.on_hover_text(theme::capitalised(preset.about)).clicked()
}
