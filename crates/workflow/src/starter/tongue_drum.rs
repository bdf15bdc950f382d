//! The slits of a new tongue drum, each near the length that its note will need.

use eigentone_instrument::{Setting, SettingFault};
use eigentone_model::{Contour, DEFAULT_A4_HZ, Material, Order, Polygon, SortByValue};
use eigentone_sketch::{Mm, rounded};

use super::StartRequest;

const KERF_MM: f64 = 1.5;
const FACE_RATIO: f64 = 1.25;
/// A tongue's root gives a little, so it sounds as a clamped one would that is longer by this share of its width.
const ROOT_SHARE: f64 = 0.15;
/// The share of its room that a tongue's slit takes across, and that the longest may take along.
const WIDTH_SHARE: f64 = 0.75;
const LENGTH_SHARE: f64 = 0.84;

/// A slit round each note's tongue, side by side.
pub(super) fn slits(
    request: &StartRequest,
    material: &Material,
) -> Result<Vec<Contour>, SettingFault> {
    let size_mm = |setting| request.given(setting).unwrap_or(0.0);
    let mut notes_hz: Vec<_> = request.notes.iter().map(|pitch| pitch.hz(DEFAULT_A4_HZ)).collect();
    notes_hz.sort_rising(|&hz| hz);
    Setting::Notes.check_aspect("how many", notes_hz.len() as f64, 2.0..=16.0)?;
    let count = notes_hz.len() as f64;
    let kerf_mm = request.given(Setting::KerfMm).unwrap_or(KERF_MM);
    let speed_mm_s = 1e3 * (1e9 * material.young_gpa.each()[0] / material.density_kg_m3).sqrt();
    // A clamped strip sounds 0.1615·c·h/L².
    let clamped_mm = |hz: f64| (0.1615 * speed_mm_s * size_mm(Setting::Thickness) / hz).sqrt();
    let longest_mm = clamped_mm(notes_hz[0]);
    let [length_mm, width_mm] = [Setting::Length, Setting::Width].map(size_mm);
    if width_mm < longest_mm / LENGTH_SHARE {
        return Err(Setting::Width.fault(format!("must be at least {:.0} mm for the lowest note's tongue, or else the sheet must be thinner", longest_mm / LENGTH_SHARE)));
    }
    // Warburton's formula for a clamped rectangle. The whole face must ring above every tongue.
    let face_hz = 0.475
        * speed_mm_s
        * size_mm(Setting::Thickness)
        * (5.14 / length_mm.powi(4)
            + 3.13 / (length_mm * width_mm).powi(2)
            + 5.14 / width_mm.powi(4))
        .sqrt();
    if face_hz < FACE_RATIO * notes_hz[notes_hz.len() - 1] {
        return Err(Setting::Width.fault(format!("lets the whole face ring near {face_hz:.0} Hz, among the notes; make it narrower, or the range smaller")));
    }
    let pitch_mm = length_mm / (count + 0.3);
    // A tongue that is much wider than half its length twists near its note.
    let half_mm =
        (WIDTH_SHARE * pitch_mm).min(0.6 * clamped_mm(notes_hz[notes_hz.len() - 1])) / 2.0;
    if half_mm < 3.0 * kerf_mm {
        return Err(Setting::Notes.fault("are too many for a drum of that size"));
    }
    let slit = |(slot, note): (usize, usize)| {
        let length_mm = clamped_mm(notes_hz[note]) - ROOT_SHARE * 2.0 * half_mm;
        let root = Mm::new((slot as f64 + 0.65) * pitch_mm, (width_mm - longest_mm) / 2.0);
        let [inner_mm, outer_mm] = [half_mm - kerf_mm, half_mm];
        let corners = [
            [-outer_mm, 0.0],
            [-inner_mm, 0.0],
            [-inner_mm, length_mm],
            [inner_mm, length_mm],
            [inner_mm, 0.0],
            [outer_mm, 0.0],
            [outer_mm, length_mm + kerf_mm],
            [-outer_mm, length_mm + kerf_mm],
        ];
        let placed =
            |[across, along]: [f64; 2]| (root + Mm::new(across, along)).map(rounded).into();
        Contour::Polygon(Polygon { points_mm: corners.map(placed).into() })
    };
    Ok(request
        .order
        .unwrap_or(Order::Rising)
        .arranged(notes_hz.len())
        .into_iter()
        .enumerate()
        .map(slit)
        .collect())
}
