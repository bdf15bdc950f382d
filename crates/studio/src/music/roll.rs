//! The score as a piano roll, under a strip that shows all of it.

use eframe::egui::{
    Align2, Painter, Pos2, Rangef, Rect, Role, Sense, Stroke, StrokeKind, Ui, WidgetInfo, lerp,
    pos2, remap, remap_clamp, vec2,
};
use eigentone_model::Note;
use eigentone_music::{Onset, Score};

use super::selection::{PanelState, colour};
use crate::theme;

const STRIP: f32 = 18.0;
const RULER: f32 = 14.0;
const BINS: usize = 240;
/// The maximum number of notes drawn in one frame. More could not be told apart.
const MAX_DRAWN_NOTES: usize = 8000;

#[derive(Default)]
pub(super) struct Roll {
    /// The time at the left edge of the view.
    from_s: f64,
    /// The length of time in view.
    span_s: f64,
    /// The place of the playhead that the view last followed.
    followed_s: f64,
    /// The lowest and the highest key.
    keys: [f32; 2],
    /// How busy each part of the score is, from 0 to 1.
    density: Vec<f32>,
}

pub(super) fn clock(time_s: f64) -> String {
    format!("{}:{:02}", time_s as u64 / 60, time_s as u64 % 60)
}

impl Roll {
    pub(super) fn new(score: &Score) -> Self {
        let mut density = vec![0.0_f32; BINS];
        let length_s = score.length_s();
        let bin = |onset: &Onset| ((onset.time_s / length_s * BINS as f64) as usize).min(BINS - 1);
        score.onsets.iter().for_each(|onset| density[bin(onset)] += f32::from(onset.velocity));
        let max = density.iter().copied().fold(1.0, f32::max);
        density.iter_mut().for_each(|bin| *bin /= max);
        let numbers = || score.onsets.iter().map(|onset| f32::from(onset.note.number()));
        let [low, high] =
            [numbers().reduce(f32::min), numbers().reduce(f32::max)].map(|key| key.unwrap_or(60.0));
        let margin = (12.0 - (high - low) / 2.0).max(1.5);
        Self {
            span_s: length_s.clamp(2.0, 16.0),
            keys: [low - margin, high + margin],
            density,
            ..Self::default()
        }
    }

    fn x(&self, area: Rect, time_s: f64) -> f32 {
        lerp(area.x_range(), ((time_s - self.from_s) / self.span_s) as f32)
    }

    fn time_s(&self, area: Rect, x: f32) -> f64 {
        self.from_s + self.span_s * f64::from(remap(x, area.x_range(), 0.0..=1.0))
    }

    fn lane(&self, area: Rect, note: Note) -> Rangef {
        let y = |key: f32| remap(key, self.keys[0]..=self.keys[1], area.bottom()..=area.top());
        let key = f32::from(note.number());
        Rangef::new(y(key + 0.5), y(key - 0.5))
    }

    fn paint_ground(&self, painter: &Painter, area: Rect) {
        for note in Note::all().filter(|note| note.number() % 12 == 0) {
            let y = self.lane(area, note).max;
            if area.y_range().shrink(5.0).contains(y) {
                painter.hline(area.x_range(), y, Stroke::new(1.0, theme::PANEL));
                theme::caption(painter, pos2(area.left() - 4.0, y), Align2::RIGHT_CENTER, note);
            }
        }
        let steps_s = [1.0, 2.0, 5.0, 15.0, 60.0, 300.0, 1800.0];
        let step_s =
            steps_s.into_iter().find(|step_s| self.span_s / step_s <= 12.0).unwrap_or(3600.0);
        let ticks_s = ((self.from_s / step_s).ceil() as u64..).map(|tick| tick as f64 * step_s);
        for time_s in ticks_s.take_while(|&time_s| time_s < self.from_s + self.span_s) {
            let x = self.x(area, time_s);
            painter.vline(x, area.top() - RULER..=area.bottom(), Stroke::new(1.0, theme::PANEL));
            theme::caption(painter, pos2(x + 3.0, area.top()), Align2::LEFT_BOTTOM, clock(time_s));
        }
    }

    pub(super) fn ui(&mut self, ui: &mut Ui, state: &mut PanelState<'_>) {
        let whole = ui.max_rect();
        ui.painter().rect_filled(whole, 0.0, theme::CANVAS);
        if state.coverage.score.onsets.is_empty() {
            return theme::hint(
                &ui.painter_at(whole),
                "This score has no notes. Drop a MIDI file here.",
                theme::FAINT,
            );
        }
        let (strip, below) = whole.split_top_bottom_at_y(whole.top() + STRIP);
        self.strip_ui(ui, state, strip);
        let area = Rect::from_min_max(below.min + vec2(28.0, RULER), below.max);
        let response = ui.allocate_rect(area, Sense::CLICK | Sense::DRAG);
        let transport = &state.playback.transport;
        let now_s = transport.position_s();
        let length_s = state.coverage.score.length_s();
        if let Some(pointer) = response.hover_pos() {
            let (zoom, scrolled) =
                ui.input(|input| (input.zoom_delta(), input.smooth_scroll_delta));
            let held_s = self.time_s(area, pointer.x);
            self.span_s = (self.span_s / f64::from(zoom)).clamp(1.0, length_s.max(2.0));
            self.from_s += held_s
                - self.time_s(area, pointer.x + scrolled.x + scrolled.y + response.drag_delta().x);
        }
        // The page turns when the playhead moves off it.
        if std::mem::replace(&mut self.followed_s, now_s) != now_s
            && !(0.0..0.94).contains(&((now_s - self.from_s) / self.span_s))
        {
            self.from_s = now_s - 0.04 * self.span_s;
        }
        self.from_s = self.from_s.clamp(0.0, (length_s - 0.9 * self.span_s).max(0.0));
        self.paint_ground(&ui.painter_at(below), area);

        let painter = ui.painter_at(area);
        if let Some(ends_s) = transport.loop_s() {
            let [from, to] = ends_s.map(|time_s| self.x(area, time_s.into()));
            painter.rect_filled(
                Rect::from_x_y_ranges(from..=to, area.y_range()),
                0.0,
                theme::TEXT.gamma_multiply(0.05),
            );
        }
        let pointed = self.paint_notes(&painter, state, area, response.hover_pos(), now_s);
        painter.vline(self.x(area, now_s), area.y_range(), Stroke::new(1.5, theme::TEXT));
        Self::paint_warnings(&painter, state);
        match (pointed, response.interact_pointer_pos().filter(|_| response.clicked())) {
            (Some(onset), Some(_)) => state.select_pitch(onset.origin(), onset.note),
            (None, Some(pointer)) => transport.seek(self.time_s(area, pointer.x).min(length_s)),
            (Some(onset), None) => {
                let label = match onset.is_unwanted_drum(&state.coverage.ensemble) {
                    true => "A drum, which is left out".into(),
                    false => state.coverage.describe(onset.origin(), onset.note),
                };
                response.on_hover_text_at_pointer(format!(
                    "{label}\nTrack {}, channel {}",
                    onset.track, onset.channel
                ));
            }
            (None, None) => {}
        }
    }

    /// Paints the notes in view, and returns the one under the pointer.
    fn paint_notes(
        &self,
        painter: &Painter,
        state: &PanelState<'_>,
        area: Rect,
        pointer: Option<Pos2>,
        now_s: f64,
    ) -> Option<Onset> {
        let onsets = &state.coverage.score.onsets;
        let begun =
            &onsets[..onsets.partition_point(|onset| onset.time_s < self.from_s + self.span_s)];
        let shown = || begun.iter().filter(|onset| onset.end_s >= self.from_s);
        let mut pointed = None;
        for onset in shown().step_by(shown().count() / MAX_DRAWN_NOTES + 1) {
            let left = self.x(area, onset.time_s);
            let lane = self.lane(area, onset.note);
            let right = (self.x(area, onset.end_s) - 1.0).max(left + 2.0);
            let rect = Rect::from_x_y_ranges(
                left..=right,
                lane.min..=(lane.max - 0.5).max(lane.min + 2.0),
            );
            let routes = state.coverage.routes_of(onset);
            if routes.is_empty() {
                let ensemble = &state.coverage.ensemble;
                let is_meant =
                    ensemble.rules.muted.contains(&onset.note) || onset.is_unwanted_drum(ensemble);
                painter.rect_filled(rect, 0.0, if is_meant { theme::BORDER } else { theme::RED });
            }
            let is_down = state.playback.transport.is_playing()
                && (onset.time_s..onset.end_s).contains(&now_s);
            for (layer, route) in routes.iter().enumerate() {
                let set_colour = colour(route.source.set)
                    .lerp_to_gamma(theme::TEXT, if is_down { 0.7 } else { 0.0 });
                let fill = if route.is_borrowed() && !is_down {
                    theme::CANVAS.lerp_to_gamma(set_colour, 0.55)
                } else {
                    set_colour
                };
                let stripe =
                    rect.with_min_x(lerp(rect.x_range(), layer as f32 / routes.len() as f32));
                painter.rect_filled(stripe, 0.0, fill);
            }
            if state.selection.pitch == Some(onset.note) {
                painter.rect_stroke(rect, 0.0, Stroke::new(1.0, theme::TEXT), StrokeKind::Outside);
            }
            pointed =
                pointer.filter(|&at| rect.expand(1.5).contains(at)).map(|_| *onset).or(pointed);
        }
        pointed
    }

    fn paint_warnings(painter: &Painter, state: &PanelState<'_>) {
        let missing = state.coverage.missing;
        let missing = (missing > 0).then(|| format!("Notes that no body plays, in red: {missing}"));
        let lines: Vec<_> =
            state.coverage.score.warnings.iter().take(2).cloned().chain(missing).collect();
        if !lines.is_empty() {
            let at = painter.clip_rect().shrink(4.0);
            theme::pill(
                painter,
                at.right_top(),
                Align2::RIGHT_TOP,
                &lines.join("\n"),
                theme::RED,
                at.width(),
            );
        }
    }

    /// Shows the strip of the whole score, on which a click seeks and a drag marks the loop.
    fn strip_ui(&self, ui: &mut Ui, state: &PanelState<'_>, strip: Rect) {
        let response = ui.allocate_rect(strip, Sense::CLICK | Sense::DRAG);
        let painter = ui.painter_at(strip);
        response.widget_info(|| WidgetInfo::labeled(Role::Slider, true, "The whole score"));
        let transport = &state.playback.transport;
        let length_s = state.coverage.score.length_s().max(0.001) as f32;
        let time_s = |at: Pos2| remap_clamp(at.x, strip.x_range(), 0.0..=length_s);
        let span = |[from_s, to_s]: [f32; 2]| {
            let [from, to] = [from_s, to_s].map(|time_s| lerp(strip.x_range(), time_s / length_s));
            Rect::from_x_y_ranges(from..=to, strip.y_range())
        };
        if let Some(at_s) = response.interact_pointer_pos().map(time_s) {
            let origin_s = ui.input(|input| input.pointer.press_origin()).map(time_s);
            if let Some(origin_s) = origin_s.filter(|_| response.dragged()) {
                transport.set_loop(Some([at_s.min(origin_s), at_s.max(origin_s)]));
            } else if response.drag_stopped() || response.clicked() {
                let looped = transport.loop_s().filter(|_| !response.clicked());
                transport.seek(looped.map_or(at_s, |ends_s| ends_s[0]).into());
            }
        }
        painter.rect_filled(strip, 0.0, theme::PANEL);
        let Roll { from_s, span_s, .. } = *self;
        painter.rect_filled(span([from_s as f32, (from_s + span_s) as f32]), 0.0, theme::RAISED);
        for (bin, share) in self.density.iter().enumerate() {
            let bar = span([bin, bin + 1].map(|edge| edge as f32 / BINS as f32 * length_s));
            painter.rect_filled(
                bar.with_min_y(bar.bottom() - share * (STRIP - 5.0)),
                0.0,
                theme::FAINT.gamma_multiply(0.4),
            );
        }
        if let Some(ends_s) = transport.loop_s() {
            painter.rect(
                span(ends_s),
                2.0,
                theme::AMBER.gamma_multiply(0.15),
                Stroke::new(1.0, theme::AMBER),
                StrokeKind::Inside,
            );
        }
        painter.vline(
            span([transport.position_s() as f32; 2]).left(),
            strip.y_range(),
            Stroke::new(1.5, theme::TEXT),
        );
        response.on_hover_text("Click to seek, or drag to loop");
    }
}
