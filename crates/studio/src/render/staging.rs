//! Posing a laid-out ensemble by how its bodies ring.

use std::collections::BTreeMap;

use eigentone_instrument::ensemble::SolvedNotes;
use eigentone_instrument::live::Source;
use eigentone_model::{SortByValue, View};
use eigentone_music::{BodyNote, Motions};
use nalgebra::{Complex, Vector3};

use super::gpu::AirVertex;
use super::layers;
use super::layout::Layout;
use super::mesh::{Vertex, deform};
use super::motion::SlowMotion;

/// At a magnification of 1, a body's greatest motion is drawn as this share of its size.
const MOTION_SCALE: f32 = 0.02;
/// The pressure is drawn in the resonators of this many of the loudest notes.
const MAX_WALLS: usize = 8;

/// A layout, and the motion of its notes.
pub(crate) struct Stage {
    pub(crate) layout: Layout,
    motions: BTreeMap<BodyNote, SlowMotion>,
}

/// One frame of a stage.
pub(crate) struct Posed {
    pub(crate) vertices: Vec<Vertex>,
    pub(crate) walls: Vec<AirVertex>,
    /// The note that moves most, if the field is shown.
    pub(crate) loudest: Option<Radiating>,
}

/// A note's sources, in the layout's metres.
pub(crate) struct Radiating {
    pub(crate) note: BodyNote,
    pub(crate) sources: Vec<Source>,
    pub(crate) strike_m: Vector3<f64>,
    pub(crate) hz: f64,
    pub(crate) motion: Complex<f32>,
}

impl Stage {
    pub(crate) fn new(layout: Layout) -> Self {
        Self { layout, motions: BTreeMap::new() }
    }

    pub(crate) fn pose(
        &mut self,
        motions: &Motions,
        solved_notes: &SolvedNotes,
        layers: View,
        time_s: f64,
    ) -> Posed {
        let layout = &self.layout;
        let mut vertices = layout.mesh.vertices.clone();
        let mut airs = Vec::new();
        for (&note, amplitudes) in motions {
            let body = layout
                .bodies
                .iter()
                .find(|body| [body.set, body.member] == [note.set, note.member]);
            let solved = solved_notes.last(note);
            let (Some(body), Some(solved), Some(view)) =
                (body, solved, solved.and_then(|solved| solved.view.as_ref()))
            else {
                continue;
            };
            let shapes = &view.shapes;
            let pose = self.motions.entry(note).or_default().pose(
                &solved.modes,
                shapes,
                amplitudes,
                time_s,
            );
            airs.extend(
                pose.iter()
                    .find(|moving| moving.0 == view.air.mode)
                    .map(|&(mode, motion)| (note, body, view, solved.modes[mode].hz, motion)),
            );
            // The layout may be of the body before its last edit.
            if pose.is_empty()
                || !layers.motion.shown
                || shapes.skin.vertices.len() != body.skin.len()
            {
                continue;
            }
            let mut moves = vec![[0.0; 3]; shapes.skin.samples.len()];
            pose.iter().for_each(|&(mode, motion)| shapes.add_motion(mode, motion.re, &mut moves));
            let tints: Vec<_> =
                moves.iter().map(|&[x, y, z]| (x * x + y * y + z * z).sqrt().copysign(z)).collect();
            let size = ((body.bounds_m[1] - body.bounds_m[0]).norm() * body.placement.scaling()
                / layout.scale.radius_m) as f32;
            let turn =
                body.placement.isometry.rotation.cast::<f32>().to_rotation_matrix().into_inner()
                    * (MOTION_SCALE * layers.motion.exposure as f32 * size);
            moves.iter_mut().for_each(|moved| *moved = (turn * Vector3::from(*moved)).into());
            deform(&mut vertices[body.skin.clone()], shapes, &moves, &tints);
        }
        airs.sort_falling(|air| air.4.norm());
        let mut walls = Vec::new();
        for &(_, body, view, _, motion) in
            airs.iter().take(MAX_WALLS).filter(|_| layers.cavity.shown)
        {
            walls.extend(
                layers::walls(&view.air.walls, |corner_m| layout.place(body, corner_m))
                    .map(|wall| wall.times(motion)),
            );
        }
        let loudest =
            airs.first().filter(|_| layers.field.shown).map(|&(note, body, view, hz, motion)| {
                let placed = |position_m: Vector3<f64>| {
                    body.placement.transform_point(&position_m.into()).coords
                };
                let turn = body
                    .placement
                    .isometry
                    .rotation
                    .to_rotation_matrix()
                    .into_inner()
                    .map(Complex::from);
                // A magnified body has the same field at a wavelength that is as many times as long.
                let magnification = body.placement.scaling();
                let sources = view.air.sources.iter().map(|source| Source {
                    position_m: placed(source.position_m),
                    flow: source.flow,
                    dipole: (turn * source.dipole).scale(magnification),
                });
                Radiating {
                    note,
                    sources: sources.collect(),
                    strike_m: placed(view.strike_m),
                    hz: hz / magnification,
                    motion,
                }
            });
        Posed { vertices, walls, loudest }
    }
}
