//! The modes as a line spectrum, on which a partial is chosen or dragged to a pitch.

use eframe::egui::{
    Align2, CursorIcon, Key, Pos2, Rect, Response, Sense, Shape, Stroke, Ui, pos2, remap, vec2,
};
use eigentone_instrument::live::{Instrument, Stage};
use eigentone_instrument::voicing::AUDIBLE_HZ;
use eigentone_modal::Mode;
use eigentone_model::{ExtremeByValue, Note, SortByValue, in_figures};

use super::audible_modes;
use super::table::cells;
use crate::analysis::chart::{self, Chart};
use crate::design::pitch::nearest_note;
use crate::fields::is_pressed;
use crate::session::Session;
use crate::theme;

/// How near the pointer must be to a line to pick it, in points.
const PICK_RADIUS_PT: f32 = 10.0;
/// The lowest modes are named over their lines, as far as there is room.
const NAMED_MODES: usize = 16;
/// The room over the tallest line for its name, in points.
const HEADROOM_PT: f32 = 17.0;

/// A narrower band than this has no room for its caption, in points.
const CAPTION_WIDTH_PT: f32 = 100.0;

/// A mode that has been dragged to a frequency.
#[derive(Clone, Copy)]
pub(crate) struct MovedPartial {
    pub(crate) mode: usize,
    pub(crate) hz: f64,
}

pub(super) struct Spectrum {
    /// Each mode's height from 0 to 1, and the session's revision that those are for.
    heights: Vec<f32>,
    revision: Option<u64>,
    plot: Rect,
    span_hz: [f64; 2],
    drag: Option<MovedPartial>,
}

impl Default for Spectrum {
    fn default() -> Self {
        Self {
            heights: Vec::new(),
            revision: None,
            plot: Rect::ZERO,
            span_hz: [20.0, AUDIBLE_HZ],
            drag: None,
        }
    }
}

impl Spectrum {
    fn share(&self, hz: f64) -> f32 {
        (hz / self.span_hz[0]).log(self.span_hz[1] / self.span_hz[0]) as f32
    }

    pub(super) fn on_screen(&self, hz: f64) -> Pos2 {
        self.plot.lerp_inside([self.share(hz), 0.7])
    }

    pub(super) fn ui(
        &mut self,
        ui: &mut Ui,
        session: &mut Session,
        targets_hz: &[f64],
        may_move: bool,
    ) -> Option<MovedPartial> {
        let (area, response) = theme::canvas_ui(ui, "Line spectrum", Sense::click_and_drag());
        let instrument = session.instrument.as_ref()?;
        let modes = audible_modes(&instrument.solved().modes);
        if self.revision.replace(session.revision) != Some(session.revision)
            || self.heights.len() < modes.len()
        {
            let levels = session.blow()?.levels();
            let loudest =
                levels.iter().take(modes.len()).copied().fold(f64::MIN_POSITIVE, f64::max);
            self.heights = levels
                .iter()
                .map(|level| chart::db_share((level / loudest).powi(2) as f32).max(0.04))
                .collect();
        }
        // The axis moves by octaves, so that an edit is seen to move the lines.
        let lowest_hz = targets_hz.iter().copied().fold(modes[0].hz, f64::min);
        if self.drag.is_none() && !(1.15..3.5).contains(&(lowest_hz / self.span_hz[0])) {
            self.span_hz = [lowest_hz / 2.0, AUDIBLE_HZ.max(2.0 * lowest_hz)];
        }
        let height_share = 1.0 - HEADROOM_PT / area.height().max(2.0 * HEADROOM_PT);
        let up = chart::db_ticks()
            .into_iter()
            .map(|(share, label)| (share * height_share, label))
            .collect();
        let chart = Chart::new(ui, area, &chart::hz_ticks(|hz| self.share(hz)), &up);
        self.plot = chart.plot;
        let top =
            |mode: usize| chart.at(self.share(modes[mode].hz), self.heights[mode] * height_share);
        let nearest = |pointer: Pos2| {
            let near =
                (0..modes.len()).filter(|&mode| (top(mode).x - pointer.x).abs() < PICK_RADIUS_PT);
            near.min_by_value(|&mode| {
                (top(mode).x - pointer.x).abs() + 0.15 * (top(mode).y - pointer.y).max(0.0)
            })
        };
        let pressed = ui
            .input(|input| input.pointer.press_origin())
            .and_then(nearest)
            .filter(|_| response.drag_started() && may_move);
        let hovered = self
            .drag
            .map(|drag| drag.mode)
            .filter(|&mode| mode < modes.len())
            .or(response.hover_pos().and_then(nearest));
        self.paint_targets(&chart, targets_hz);
        self.paint_unsolved(&chart, instrument);
        let tops: Vec<_> = (0..modes.len()).map(top).collect();
        paint_lines(&chart, instrument, &tops, session.mode, hovered);

        self.drag = pressed
            .map(|mode| MovedPartial { mode, hz: modes[mode].hz })
            .or(self.drag)
            .filter(|drag| drag.mode < modes.len() && !is_pressed(ui, Key::Escape));
        if let Some(moved) = self.follow_drag(ui, &response, &chart, instrument) {
            return response.drag_stopped().then_some(moved).inspect(|_| self.drag = None);
        }
        let mode = hovered?;
        let [number, hz, note, offset, error, decay, kind, _] =
            cells(mode, &Mode { t60_s: instrument.t60_s(mode), ..modes[mode] }, false);
        let error = if error.starts_with('±') { error + " " } else { String::new() };
        let response = response.on_hover_cursor(if may_move {
            CursorIcon::ResizeHorizontal
        } else {
            CursorIcon::PointingHand
        });
        if response
            .on_hover_text_at_pointer(format!(
                "Mode {number}, {kind}\n{hz} Hz, {note} {offset} {error}cents\nRings for {decay}"
            ))
            .clicked()
        {
            session.choose(mode);
        }
        None
    }

    /// Moves the dragged partial to the note under the pointer or, with Alt, to any pitch.
    fn follow_drag(
        &mut self,
        ui: &Ui,
        response: &Response,
        chart: &Chart,
        instrument: &Instrument,
    ) -> Option<MovedPartial> {
        let pointer = response.interact_pointer_pos();
        self.drag.take_if(|_| pointer.is_none());
        let (drag, pointer) = self.drag.as_mut().zip(pointer)?;
        let share = remap(pointer.x, chart.plot.x_range(), 0.0..=1.0).clamp(0.0, 1.0);
        let hz = self.span_hz[0] * (self.span_hz[1] / self.span_hz[0]).powf(share.into());
        let (note, cents) = Note::naming(hz);
        drag.hz = if ui.input(|input| input.modifiers.alt) || cents.abs() > 50.0 {
            in_figures(hz, 4)
        } else {
            note.default_hz()
        };
        let drag = *drag;
        let x = self.on_screen(drag.hz).x;
        chart.painter.vline(x, chart.plot.y_range(), Stroke::new(2.0, theme::GREEN));
        let name = nearest_note(drag.hz, 0).map_or(String::new(), |[note, offset]| {
            if offset == "0" { note + ", " } else { format!("{note} {offset}, ") }
        });
        let text = format!(
            "{name}{:.0} Hz, {} × the note",
            drag.hz,
            in_figures(drag.hz / instrument.note_hz(), 3)
        );
        let (anchor, away) = if x < chart.plot.center().x {
            (Align2::LEFT_CENTER, 8.0)
        } else {
            (Align2::RIGHT_CENTER, -8.0)
        };
        theme::pill(
            &chart.painter,
            pos2(x + away, chart.plot.center().y),
            anchor,
            &text,
            theme::GREEN,
            320.0,
        );
        Some(drag)
    }

    /// Shades the band above the solved modes, and says what rings there.
    fn paint_unsolved(&self, chart: &Chart, instrument: &Instrument) {
        let solved = instrument.solved();
        let Some(hz) = solved.capped_at_hz else { return };
        let band = Rect::from_two_pos(chart.at(self.share(hz), 0.0), chart.at(1.0, 1.0));
        chart.painter.rect_filled(band, 0.0, theme::BLUE.gamma_multiply(0.06));
        let text = match solved.stage {
            Stage::Audible if solved.design.body.has_shape() => "statistical modes",
            Stage::Audible => "left out",
            _ => "not yet solved",
        };
        if band.width() > CAPTION_WIDTH_PT {
            theme::caption(
                &chart.painter,
                band.right_top() + vec2(-6.0, 2.0),
                Align2::RIGHT_TOP,
                text,
            );
        }
    }

    fn paint_targets(&self, chart: &Chart, targets_hz: &[f64]) {
        for &hz in targets_hz {
            let [foot, head] = [0.0, 1.0].map(|up| chart.at(self.share(hz), up));
            chart.painter.extend(Shape::dashed_line(
                &[head, foot],
                Stroke::new(1.0, theme::GREEN.gamma_multiply(0.6)),
                3.0,
                4.0,
            ));
            chart.painter.add(Shape::convex_polygon(
                vec![foot + vec2(-6.0, 0.0), foot + vec2(0.0, -9.0), foot + vec2(6.0, 0.0)],
                theme::GREEN,
                Stroke::NONE,
            ));
        }
    }
}

/// Paints each mode's line up to its top, and names the tallest of the lowest.
fn paint_lines(
    chart: &Chart,
    instrument: &Instrument,
    tops: &[Pos2],
    chosen: usize,
    hovered: Option<usize>,
) {
    let solved = instrument.solved();
    let is_preview = solved.stage == Stage::Preview;
    let colour = |mode: usize| match mode {
        _ if mode == chosen => theme::AMBER,
        _ if Some(mode) == hovered => theme::TEXT,
        _ if is_preview => theme::FAINT,
        _ => theme::BLUE,
    };
    let marked = hovered.into_iter().chain([chosen]).filter(|&mode| mode < tops.len());
    for mode in (0..tops.len()).chain(marked.clone()) {
        let is_bold = mode < NAMED_MODES || mode == chosen || Some(mode) == hovered;
        chart.painter.vline(
            tops[mode].x,
            tops[mode].y..=chart.plot.bottom(),
            Stroke::new(if is_bold { 2.0 } else { 1.0 }, colour(mode)),
        );
        if is_bold {
            chart.painter.circle_filled(tops[mode], 3.0, colour(mode));
        }
    }
    let mut named: Vec<_> = (0..tops.len().min(NAMED_MODES)).collect();
    named.sort_rising(|&mode| tops[mode].y);
    let mut taken: Vec<Rect> = Vec::new();
    for mode in marked.chain(named) {
        let Some([note, _]) = nearest_note(solved.modes[mode].hz, 0) else { continue };
        let name = chart.painter.layout_no_wrap(note, theme::SMALL, colour(mode));
        let place = Align2::CENTER_BOTTOM.anchor_size(tops[mode] - vec2(0.0, 3.0), name.size());
        let crosses = |top: &Pos2| place.x_range().contains(top.x) && top.y < place.bottom() - 2.0;
        if !taken.iter().any(|other| other.expand(1.0).intersects(place))
            && (taken.is_empty() || !tops.iter().any(crosses))
        {
            chart.painter.galley(place.min, name, colour(mode));
            taken.push(place);
        }
    }
}
