//! Sampling solved modes for a sheet of pictures.

use eigentone_export::{ModeSheet, ModeTile};
use eigentone_geometry::Part;
use eigentone_instrument::in_air::AirReport;
use eigentone_instrument::leading_direction;
use eigentone_modal::Solved;
use eigentone_model::{Design, Grip, Stiffness, Support};
use eigentone_outline::{Point, bounds};

/// About how many samples one picture has.
const SAMPLES: f64 = 9000.0;
/// How many samples the picture of a line has.
const LINE_SAMPLES: usize = 800;

/// Each mode's motion in whichever of three directions holds the most of it.
pub(crate) fn mode_sheet(
    title: &str,
    design: &Design,
    parts: &[Part],
    solved: &Solved,
) -> ModeSheet {
    let mut tiles = vec![None; solved.modes().len()];
    for (index, part) in parts.iter().enumerate() {
        let mut part_modes =
            solved.modes().iter().enumerate().filter(|(_, mode)| mode.part == index).peekable();
        if part_modes.peek().is_none() {
            continue;
        }
        let surface = &part.shape;
        let view = part.shape.view();
        let [low, high] = bounds(&view.rings[0]);
        let size = high - low;
        let [columns, rows] = if size.y == 0.0 {
            [LINE_SAMPLES, 1]
        } else {
            [size.x / size.y, size.y / size.x]
                .map(|ratio| (SAMPLES * ratio).sqrt().clamp(16.0, 600.0) as usize)
        };
        let share = |at: usize| {
            Point::new(
                ((at % columns) as f64 + 0.5) / columns as f64,
                ((at / columns) as f64 + 0.5) / rows as f64,
            )
        };
        let (points_m, directions): (Vec<_>, Vec<_>) = (0..columns * rows)
            .map(|at| surface.seen_at(low + size.component_mul(&share(at))))
            .unzip();
        let motions = solved.displacements(index, &points_m);

        for (place, mode) in part_modes {
            let along = |way: usize| -> Vec<f64> {
                motions
                    .iter()
                    .zip(&directions)
                    .map(|(motions, ways)| motions[place].dot(&ways[way]))
                    .collect()
            };
            let way = leading_direction(|way| along(way).iter().map(|value| value * value).sum());
            let of_part = if parts.len() > 1 { format!("part {index}, ") } else { String::new() };
            tiles[place] = Some(ModeTile {
                labels: [
                    pitch_label(place, mode.hz, "vacuum"),
                    format!("{of_part}{}; motion {}", mode.kind, view.directions[way]),
                ],
                rings: view
                    .rings
                    .iter()
                    .map(|ring| ring.iter().map(|&point| point.into()).collect())
                    .collect(),
                clamps: clamps_m(design, index),
                bounds: [low.into(), high.into()],
                columns,
                motion: along(way),
                is_signed: false,
            });
        }
    }
    let caption = format!(
        "Solved as {}; {}. Black marks the nodes, and each mode has its own scale.",
        design.solved_body().theory(),
        parts[0].shape.view().caption
    );
    ModeSheet { title: title.into(), caption, tiles: tiles.into_iter().flatten().collect() }
}

/// Gives each picture its mode's pitch in air, as the table does.
pub(crate) fn label_in_air(sheet: &mut ModeSheet, in_air: &[AirReport]) {
    for (index, (tile, report)) in sheet.tiles.iter_mut().zip(in_air).enumerate() {
        tile.labels[0] = pitch_label(index, report.hz_in_air, "air");
    }
}

fn pitch_label(index: usize, hz: f64, medium: &str) -> String {
    format!("Mode {}: {hz:.2} Hz in {medium}", index + 1)
}

/// The discs of a sheet's part that are left out of its mesh, and so have no motion to draw.
fn clamps_m(design: &Design, part: usize) -> Vec<([f64; 2], f64)> {
    let is_still = |support: &&Support| {
        design.body.sheet().is_some()
            && support.part.unwrap_or(0) == part
            && (support.grip == Grip::Clamped
                || design.body.capabilities().stiffness == Stiffness::Tension)
    };
    let patches = design.supports.iter().filter(is_still).filter_map(Support::patch);
    patches.map(|patch| (patch.centre_m(), patch.radius_m())).collect()
}
