//! Colours, type and the few shapes that every panel shares.

use eframe::egui::{
    Align, Align2, Color32, Context, FontId, Frame, Layout, Mesh, Painter, Panel, Pos2, Rect,
    Response, RichText, Role, ScrollArea, Sense, Stroke, TextStyle, Theme, Ui, Vec2, WidgetInfo,
    vec2,
};

pub(crate) const CANVAS: Color32 = Color32::from_rgb(16, 18, 22);
pub(crate) const PANEL: Color32 = Color32::from_rgb(26, 29, 35);
pub(crate) const RAISED: Color32 = Color32::from_rgb(42, 46, 55);
pub(crate) const BORDER: Color32 = Color32::from_rgb(48, 53, 63);
pub(crate) const TEXT: Color32 = Color32::from_rgb(234, 231, 224);
pub(crate) const FAINT: Color32 = Color32::from_rgb(158, 163, 173);
pub(crate) const AMBER: Color32 = Color32::from_rgb(245, 178, 72);
pub(crate) const BLUE: Color32 = Color32::from_rgb(98, 184, 238);
pub(crate) const GREEN: Color32 = Color32::from_rgb(122, 208, 150);
pub(crate) const RED: Color32 = Color32::from_rgb(255, 112, 102);

pub(crate) const SMALL: FontId = FontId::proportional(11.0);
pub(crate) const BODY: FontId = FontId::proportional(13.0);

pub(crate) fn apply(context: &Context) {
    context.set_theme(Theme::Dark);
    context.global_style_mut(|style| {
        style.text_styles.extend([
            (TextStyle::Small, SMALL),
            (TextStyle::Body, BODY),
            (TextStyle::Button, BODY),
            (TextStyle::Heading, FontId::proportional(20.0)),
        ]);
        style.interaction.selectable_labels = false;
        style.spacing.item_spacing = vec2(6.0, 5.0);
        style.spacing.button_padding = vec2(8.0, 3.0);
        style.spacing.interact_size.y = 22.0;
        style.spacing.slider_width = 80.0;
        // A scroll bar gets room of its own, so that it covers no field.
        style.spacing.scroll.floating_allocated_width = 8.0;
        style.spacing.scroll.bar_width = 6.0;

        let visuals = &mut style.visuals;
        visuals.panel_fill = PANEL;
        visuals.window_fill = PANEL;
        visuals.extreme_bg_color = CANVAS;
        visuals.window_stroke = Stroke::new(1.0, BORDER);
        visuals.slider_trailing_fill = true;
        visuals.selection.bg_fill = PANEL.lerp_to_gamma(AMBER, 0.32);
        visuals.selection.stroke = Stroke::new(1.0, Color32::from_rgb(255, 226, 170));
        let widgets = &mut visuals.widgets;
        widgets.noninteractive.bg_stroke = Stroke::new(1.0, BORDER);
        let looks = [
            (&mut widgets.noninteractive, PANEL),
            (&mut widgets.inactive, RAISED),
            (&mut widgets.open, RAISED),
            (&mut widgets.hovered, RAISED.lerp_to_gamma(TEXT, 0.1)),
            (&mut widgets.active, RAISED.lerp_to_gamma(TEXT, 0.2)),
        ];
        for (look, fill) in looks {
            look.bg_fill = fill;
            look.weak_bg_fill = fill;
            look.fg_stroke.color = TEXT;
            look.corner_radius = 5.into();
        }
    });
}

/// The controls over a canvas.
pub(crate) fn toolbar_ui(ui: &mut Ui, contents: impl FnOnce(&mut Ui)) {
    Frame::new().inner_margin(vec2(8.0, 5.0)).show(ui, |ui| {
        ui.spacing_mut().item_spacing = vec2(4.0, 4.0);
        ui.spacing_mut().button_padding.x = 7.0;
        ui.horizontal_wrapped(contents);
    });
}

pub(crate) fn heading_ui(ui: &mut Ui, text: &str) {
    ui.label(RichText::new(text.to_uppercase()).font(SMALL).color(FAINT).extra_letter_spacing(1.2));
}

/// A text's first line, cut with an ellipsis after `letters` letters.
pub(crate) fn shortened(text: &str, letters: usize) -> String {
    let line = text.lines().next().unwrap_or_default();
    line.char_indices().nth(letters).map_or(line.into(), |(end, _)| format!("{}…", &line[..end]))
}

pub(crate) fn faint(text: impl Into<String>) -> RichText {
    RichText::new(text).size(12.0).color(FAINT)
}

/// Words on a rounded ground, wrapped to a width.
pub(crate) fn pill(
    painter: &Painter,
    at: Pos2,
    anchor: Align2,
    text: &str,
    colour: Color32,
    width: f32,
) -> Rect {
    let padding = vec2(9.0, 4.0);
    let galley = painter.layout(text.into(), FontId::proportional(12.5), colour, width - 18.0);
    let rect = anchor.anchor_size(at, galley.size() + 2.0 * padding);
    painter.rect_filled(rect, 10.0, PANEL.lerp_to_gamma(colour, 0.14));
    painter.galley(rect.min + padding, galley, colour);
    rect
}

/// A line of advice at the foot of a canvas.
pub(crate) fn hint(painter: &Painter, text: &str, colour: Color32) {
    let canvas = painter.clip_rect().shrink(8.0);
    pill(painter, canvas.center_bottom(), Align2::CENTER_BOTTOM, text, colour, canvas.width());
}

/// The nearest place that is a margin inside an area. `Rect::clamp` panics if the margins overlap.
pub(crate) fn kept_within(area: Rect, margin: Vec2, place: Pos2) -> Pos2 {
    place.min(area.max - margin).max(area.min + margin)
}

/// Paints the mark for where a body is struck.
pub(crate) fn strike_mark(painter: &Painter, at: Pos2) {
    painter.circle(at, 6.0, Color32::from_black_alpha(120), Stroke::new(1.5, Color32::WHITE));
    painter.circle_filled(at, 2.0, Color32::WHITE);
}

/// Fills the ground behind a lit picture, which is a little brighter in its middle.
pub(crate) fn backdrop(painter: &Painter, area: Rect) {
    const STEPS: u32 = 24;
    let mut mesh = Mesh::default();
    for (row, column) in (0..=STEPS).flat_map(|row| (0..=STEPS).map(move |column| (row, column))) {
        let share = vec2(column as f32, row as f32) / STEPS as f32;
        let glow = (-7.0 * (share - vec2(0.5, 0.52)).length_sq()).exp();
        mesh.colored_vertex(area.lerp_inside(share), CANVAS.lerp_to_gamma(RAISED, glow));
        if row > 0 && column > 0 {
            let corner = row * (STEPS + 1) + column;
            mesh.add_triangle(corner, corner - 1, corner - STEPS - 1);
            mesh.add_triangle(corner - 1, corner - STEPS - 1, corner - STEPS - 2);
        }
    }
    painter.add(mesh);
}

/// Small, faint words on a canvas.
pub(crate) fn caption(painter: &Painter, at: Pos2, anchor: Align2, text: impl ToString) {
    painter.text(at, anchor, text, SMALL, FAINT);
}

/// A faint line of explanation.
pub(crate) fn remark_ui(ui: &mut Ui, text: impl Into<String>) {
    // A menu would stretch each line to its whole width.
    let layout = ui.layout();
    if layout.cross_justify() && layout.cross_align() == Align::Min {
        ui.vertical(|ui| ui.label(faint(text)));
    } else {
        ui.label(faint(text));
    }
}

/// Lays out the rest of a row from its right end.
pub(crate) fn from_right_ui<R>(ui: &mut Ui, contents: impl FnOnce(&mut Ui) -> R) -> R {
    ui.with_layout(Layout::right_to_left(Align::Center), contents).inner
}

/// Takes all the room that is left for a picture, and names it for screen readers.
pub(crate) fn canvas_ui(ui: &mut Ui, name: &str, sense: Sense) -> (Rect, Response) {
    let (area, response) = ui.allocate_exact_size(ui.available_size(), sense);
    response.widget_info(|| WidgetInfo::labeled(Role::Canvas, true, name));
    (area, response)
}

/// A scrolling column of fields.
pub(crate) fn form_ui(ui: &mut Ui, fields: impl FnOnce(&mut Ui)) {
    ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
        ui.spacing_mut().item_spacing.y = 4.0;
        fields(ui);
    });
}

/// A panel that cannot be resized.
pub(crate) fn fixed(panel: Panel, size: f32) -> Panel {
    panel.exact_size(size).resizable(false).frame(Frame::new().inner_margin(vec2(10.0, 6.0)))
}

/// Some words, with their first letter a capital.
pub(crate) fn capitalised(words: &str) -> String {
    let mut letters = words.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}
