//! The gallery of an ensemble's bodies, and the links from the pads to their strike points.

use std::collections::BTreeMap;
use std::sync::Arc;

use eframe::egui::{
    Align2, Color32, Pos2, Rect, Role, ScrollArea, Sense, Shape, Stroke, StrokeKind, Ui, Vec2,
    WidgetInfo, pos2, vec2,
};
use eframe::epaint::CubicBezierShape;
use eigentone_instrument::ensemble::TuningStatus;
use eigentone_model::{ExtremeByValue, Note};
use eigentone_music::BodyNote;

use super::playback::Highlights;
use super::selection::{PanelState, colour};
use super::thumbnail::Thumbnail;
use crate::theme;

/// The height of the captions: a set's name over a row, and its notes under it.
const CAPTION: f32 = 15.0;
const HEIGHTS: [f32; 9] = [170.0, 140.0, 115.0, 95.0, 80.0, 66.0, 54.0, 44.0, 36.0];
const MIN_WIDTH: f32 = 11.0;
const SET_GAP: f32 = 18.0;
const MAX_LINKS: usize = 48;

#[derive(Default)]
pub(super) struct Bodies {
    /// Each solved body's thumbnail, by its first note.
    thumbnails: BTreeMap<BodyNote, Thumbnail>,
    /// The thumbnail that the inspector shows.
    pub(super) chosen: Option<Thumbnail>,
}

/// One part of one member.
struct Body {
    notes: Vec<BodyNote>,
    /// The body's size in a row of height 1.
    size: Vec2,
}

impl Bodies {
    pub(super) fn ui(
        &mut self,
        ui: &mut Ui,
        state: &mut PanelState<'_>,
        highlights: &Highlights,
        pads: &BTreeMap<Note, Pos2>,
    ) {
        let area = ui.available_rect_before_wrap();
        let painter = ui.painter_at(area);
        let bodies = self.bodies(state);
        painter.rect_filled(area, 0.0, theme::CANVAS);
        painter.hline(area.x_range(), area.top() + 0.5, Stroke::new(1.0, theme::BORDER));
        let room = area.size() - vec2(24.0, 10.0);
        let height_of = |cells: &[Rect]| cells.last().map_or(0.0, |cell| cell.bottom() + CAPTION);
        let fitting = HEIGHTS
            .into_iter()
            .map(|height| layout(&bodies, room.x, height))
            .find(|cells| height_of(cells) <= room.y);
        let cells = fitting.unwrap_or_else(|| layout(&bodies, room.x, HEIGHTS[HEIGHTS.len() - 2]));

        let mut strikes = BTreeMap::new();
        ScrollArea::vertical().id_salt("bodies").auto_shrink(false).show(ui, |ui| {
            let (_, whole) =
                ui.allocate_space(vec2(room.x, (height_of(&cells) + 10.0).max(area.height())));
            let width = cells.iter().fold(0.0, |max, cell| cell.right().max(max));
            let offset = whole.min.to_vec2()
                + (vec2(area.width(), whole.height()) - vec2(width, height_of(&cells))) / 2.0;
            let mut named = None;
            let mut captioned = Rect::NOTHING;
            for (body, cell) in bodies.iter().zip(&cells) {
                let cell = cell.translate(offset);
                let set = body.notes[0].set;
                if named.replace(set) != Some(set) {
                    let name = ui.painter().layout_no_wrap(
                        state.coverage.ensemble.sets[set].name.clone(),
                        theme::SMALL,
                        colour(set),
                    );
                    let place = Align2::LEFT_BOTTOM.anchor_size(cell.left_top(), name.size());
                    if !place.intersects(captioned) {
                        ui.painter().galley(place.min, name, colour(set));
                        captioned = place;
                    }
                }
                if ui.is_rect_visible(cell) {
                    self.body_ui(ui, state, body, cell, &mut strikes);
                }
            }
        });
        Self::paint_links(ui, state, highlights, pads, &strikes);
        match (&state.playback.fault, state.playback.waiting) {
            (Some(cause), _) => theme::hint(&painter, cause, theme::RED),
            _ if bodies.is_empty() => theme::hint(&painter, "Add a set to begin.", theme::FAINT),
            (_, Some(count @ 1..)) => {
                theme::hint(&painter, &format!("Solving bodies: {count} to go"), theme::FAINT)
            }
            _ => {}
        }
    }

    /// Every body in order of set and pitch. Makes a thumbnail for each that has been solved.
    fn bodies(&mut self, state: &PanelState<'_>) -> Vec<Body> {
        let ensemble = &state.coverage.ensemble;
        let mut parts = BTreeMap::<_, Vec<_>>::new();
        for source in BodyNote::all_of(ensemble) {
            let part = source.playable_in(ensemble).map(|playable| playable.part());
            parts.entry((source.set, source.member, part)).or_default().push(source);
        }
        let mut before = std::mem::take(&mut self.thumbnails);
        let thumbnails = &mut self.thumbnails;
        let mut largest_m = BTreeMap::new();
        for first in parts.values().map(|notes| notes[0]) {
            let Some(view) =
                state.playback.solved_notes.last(first).and_then(|solved| solved.view.as_ref())
            else {
                continue;
            };
            let kept = before
                .remove(&first)
                .filter(|thumbnail| Arc::ptr_eq(&thumbnail.shapes, &view.shapes));
            let thumbnail = kept.unwrap_or_else(|| Thumbnail::new(view.shapes.clone(), true));
            let max_m = largest_m.entry(first.set).or_insert(0.0);
            *max_m = thumbnail.size_m.max_elem().max(*max_m);
            thumbnails.insert(first, thumbnail);
        }
        // A set is drawn to one scale, but for its smallest bodies.
        let size = |source: BodyNote| {
            thumbnails.get(&source).map_or(vec2(0.1, 0.5), |Thumbnail { size_m, .. }| {
                *size_m / largest_m[&source.set].min(4.0 * size_m.max_elem())
            })
        };
        let mut bodies: Vec<_> =
            parts.into_values().map(|notes| Body { size: size(notes[0]), notes }).collect();
        bodies.sort_by_key(|body| (body.notes[0].set, body.notes[0].note));
        bodies
    }

    /// Shows one body, and adds the screen position of each of its notes' strikes to `strikes`.
    fn body_ui(
        &mut self,
        ui: &mut Ui,
        state: &mut PanelState<'_>,
        Body { notes, size }: &Body,
        cell: Rect,
        strikes: &mut BTreeMap<BodyNote, Pos2>,
    ) {
        let first = notes[0];
        let ensemble = &state.coverage.ensemble;
        let solved_notes = &state.playback.solved_notes;
        let set = &ensemble.sets[first.set];
        let is_off = set.disabled || set.members[first.member].disabled;
        let painter = ui.painter();
        let tint = if is_off { theme::BORDER } else { colour(first.set) };
        let drawn = Rect::from_center_size(cell.center(), *size * cell.height());
        if let Some((thumbnail, solved)) =
            self.thumbnails.get_mut(&first).zip(solved_notes.last(first))
        {
            let motion = notes.iter().find_map(|note| state.playback.motions.get(note));
            let pose = motion.map(|amplitudes| {
                thumbnail.pose(&solved.modes, amplitudes, ui.input(|input| input.time))
            });
            let scale = thumbnail.scale_in(drawn.size());
            thumbnail.paint(painter, drawn.center(), scale, tint, &pose.unwrap_or_default());
            strikes.extend(notes.iter().filter_map(|&note| {
                Some((
                    note,
                    thumbnail.on_screen(
                        drawn.center(),
                        scale,
                        solved_notes.last(note)?.view.as_ref()?.strike_m,
                    ),
                ))
            }));
        } else {
            // It is a table of modes, or is not yet solved.
            painter.rect_stroke(
                drawn,
                2.0,
                Stroke::new(1.0, tint.gamma_multiply(0.5)),
                StrokeKind::Inside,
            );
            strikes.extend(notes.iter().map(|&note| (note, drawn.center())));
        }
        let is_off_pitch = notes.iter().any(|&note| {
            solved_notes.fault(ensemble, note).is_some()
                || solved_notes.last(note).is_some_and(|solved| solved.status == TuningStatus::Off)
        });
        if is_off_pitch {
            painter.circle_filled(drawn.center_bottom() + vec2(0.0, 3.0), 2.5, theme::RED);
        }
        if cell.width() >= 23.0 || first.note.number() % 12 == 0 {
            let last =
                notes.last().filter(|_| notes.len() > 1).map(|last| format!(" to {}", last.note));
            let label = format!("{}{}", first.note, last.unwrap_or_default());
            theme::caption(
                painter,
                cell.center_bottom() + vec2(0.0, 3.0),
                Align2::CENTER_TOP,
                label,
            );
        }
        if state.selection.body.is_some_and(|body| notes.contains(&body)) {
            painter.rect_stroke(
                drawn.expand(2.0),
                3.0,
                Stroke::new(1.0, theme::TEXT),
                StrokeKind::Outside,
            );
        }

        let name = format!("The body for {} in {}", first.note, set.name);
        let response = ui.interact(cell, ui.scope_id().with(first), Sense::CLICK);
        response.widget_info(|| WidgetInfo::labeled(Role::Button, true, &name));
        if let Some(pointer) = response.interact_pointer_pos().filter(|_| response.clicked()) {
            let distance = |note: &BodyNote| {
                strikes.get(note).map_or(f32::MAX, |strike| strike.distance(pointer))
            };
            let nearest = notes.iter().copied().min_by_value(distance).unwrap_or(first);
            state.selection.select_body(nearest);
            state.selection.pitch = Some(nearest.note);
            if !ui.input(|input| input.modifiers.shift) {
                state.playback.audition_body(nearest);
            }
        }
        response.on_hover_text(name + if is_off_pitch { ", which is off its note" } else { "" });
    }

    fn paint_links(
        ui: &Ui,
        state: &PanelState<'_>,
        highlights: &Highlights,
        pads: &BTreeMap<Note, Pos2>,
        strikes: &BTreeMap<BodyNote, Pos2>,
    ) {
        let chosen = state
            .selection
            .pitch
            .into_iter()
            .flat_map(|note| state.coverage.routes(state.selection.origin, note));
        let painter = ui.ctx().layer_painter(ui.layer_id());
        for (route, glow) in chosen
            .map(|&route| (route, 0.8))
            .chain(highlights.iter().rev().copied())
            .take(MAX_LINKS)
        {
            let Some((&from, &to)) = pads.get(&route.note).zip(strikes.get(&route.source)) else {
                continue;
            };
            let middle = (from.y + to.y) / 2.0;
            let tint =
                colour(route.source.set).lerp_to_gamma(Color32::WHITE, 0.5).gamma_multiply(glow);
            let points = [from, pos2(from.x, middle), pos2(to.x, middle), to];
            painter.add(CubicBezierShape::from_points_stroke(
                points,
                false,
                Color32::TRANSPARENT,
                Stroke::new(1.2, tint),
            ));
            painter.add(Shape::circle_filled(to, 2.5, Color32::WHITE.gamma_multiply(glow)));
        }
    }
}

/// Each body's cell, in rows of one height. A set starts a row unless it fits in the last.
fn layout(bodies: &[Body], width: f32, height: f32) -> Vec<Rect> {
    let mut cells = Vec::new();
    let mut at = pos2(0.0, CAPTION);
    let cell_width = |body: &Body| (body.size.x * height + 3.0).max(MIN_WIDTH);
    for set in bodies.chunk_by(|a, b| a.notes[0].set == b.notes[0].set) {
        for (index, body) in set.iter().enumerate() {
            let needed =
                if index == 0 { set.iter().map(cell_width).sum() } else { cell_width(body) };
            if at.x > 0.0 && at.x + needed > width {
                at = pos2(0.0, at.y + height + CAPTION * if index == 0 { 2.0 } else { 1.2 });
            }
            cells.push(Rect::from_min_size(at, vec2(cell_width(body), height)));
            at.x += cell_width(body);
        }
        at.x += SET_GAP;
    }
    cells
}
