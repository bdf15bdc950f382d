//! The shape of a piano's keys.

use eframe::egui::{Color32, CornerRadius, Painter, Pos2, Rect, pos2, vec2};
use eigentone_model::Note;

use crate::theme;

/// In white keys, from an octave's start to each key's middle.
const MIDDLES: [f32; 12] = [0.5, 1.0, 1.5, 2.0, 2.5, 3.5, 4.0, 4.5, 5.0, 5.5, 6.0, 6.5];

/// The keys between two notes, across an area.
pub(crate) struct Piano {
    pub(crate) area: Rect,
    pub(crate) span: [Note; 2],
}

pub(crate) fn is_black(note: Note) -> bool {
    [1, 3, 6, 8, 10].contains(&(note.number() % 12))
}

/// A key's own colour, and that of the writing on it.
pub(crate) fn colours(note: Note) -> [Color32; 2] {
    if is_black(note) {
        [theme::CANVAS, theme::FAINT]
    } else {
        [Color32::from_gray(214), theme::RAISED]
    }
}

pub(crate) fn paint_key(painter: &Painter, key: Rect, fill: Color32) {
    painter.rect_filled(
        key.shrink2(vec2(0.5, 0.0)),
        CornerRadius { sw: 3, se: 3, ..CornerRadius::ZERO },
        fill,
    );
}

impl Piano {
    /// Each key with its place, the white ones first since the black ones lie over them.
    pub(crate) fn keys(&self) -> Vec<(Note, Rect)> {
        let middle = |note: Note| {
            7.0 * f32::from(note.number() / 12) + MIDDLES[usize::from(note.number() % 12)]
        };
        let [low, high] = self.span;
        let white = self.area.width() / (middle(high) - middle(low) + 1.0);
        let key = |note: Note| {
            let size = if is_black(note) {
                vec2(0.62 * white, 0.56 * self.area.height())
            } else {
                vec2(white, self.area.height())
            };
            let across = self.area.left() + white * (middle(note) - middle(low) + 0.5);
            (note, Rect::from_min_size(pos2(across - size.x / 2.0, self.area.top()), size))
        };
        let mut keys: Vec<_> =
            Note::all().filter(|note| (low..=high).contains(note)).map(key).collect();
        keys.sort_by_key(|key| is_black(key.0));
        keys
    }

    pub(crate) fn note_at(&self, place: Pos2) -> Option<Note> {
        self.keys().into_iter().rfind(|key| key.1.contains(place)).map(|key| key.0)
    }
}
