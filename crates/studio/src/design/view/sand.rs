//! Grains on a body's top, moved by `shaders/sand.wgsl`.

use eframe::egui_wgpu::RenderState;
use eframe::wgpu::{self, BufferUsages};
use nalgebra::{Matrix2, Vector2};

use super::model::BodyModel;
use crate::render::gpu::{WORKGROUP, bind, buffer, compute_pipeline, dispatch};

const GRAINS: u32 = 12_288;
/// The number of cells along each side of the body's box.
const CELLS: usize = 256;
const HOPS_PER_S: f32 = 400.0;

#[repr(C)]
#[derive(Clone, Copy, Default, bytemuck::Pod, bytemuck::Zeroable)]
struct SandUniform {
    low: [f32; 2],
    size: [f32; 2],
    cells: u32,
    hops: u32,
    seed: u32,
    padding: u32,
}

pub(super) struct Sand {
    pipeline: wgpu::ComputePipeline,
    bindings: wgpu::BindGroup,
    tray: wgpu::Buffer,
    ground: wgpu::Buffer,
    pub(super) grains: wgpu::Buffer,
    random: fastrand::Rng,
}

impl Sand {
    /// The sand's pipeline and buffers, or `None` if the adapter has no compute shaders.
    pub(super) fn new(RenderState { device, .. }: &RenderState) -> Option<Self> {
        let pipeline =
            compute_pipeline(device, wgpu::include_wgsl!("../../../../../shaders/sand.wgsl"))?;
        let tray = buffer(device, &[SandUniform::default()], BufferUsages::UNIFORM);
        let ground = buffer(device, &vec![[0.0_f32; 4]; CELLS * CELLS], BufferUsages::STORAGE);
        let grains = buffer(
            device,
            &vec![[0.0_f32; 4]; GRAINS as usize],
            BufferUsages::STORAGE | BufferUsages::VERTEX,
        );
        let bindings = bind(device, &pipeline.get_bind_group_layout(0), &[&tray, &ground, &grains]);
        Some(Self { pipeline, bindings, tray, ground, grains, random: fastrand::Rng::with_seed(1) })
    }

    /// Sprinkles the grains afresh.
    pub(super) fn scatter(&self, gpu: &RenderState) {
        gpu.queue.write_buffer(&self.grains, 0, &vec![0; self.grains.size() as usize]);
    }

    /// Sets what the grains lie on: the highest face over each cell, and a mode's shape there.
    pub(super) fn lay(&self, gpu: &RenderState, model: &BodyModel, mode: usize) {
        let shape = model.shape(mode);
        let vertices = &model.solved.shapes.skin.vertices;
        let mut ground = vec![[0.0_f32; 4]; CELLS * CELLS];
        for corners in model.triangles().iter().map(|corners| corners.map(|corner| corner as usize))
        {
            let in_cells = |corner: usize| {
                (model.positions[corner].xy().component_div(&model.half_size.xy()).add_scalar(1.0)
                    * (CELLS as f32 / 2.0))
                    .add_scalar(-0.5)
            };
            let [a, b, c] = corners.map(in_cells);
            let axes = Some(Matrix2::from_columns(&[b - a, c - a]))
                .filter(|axes| axes.determinant() > 1e-3);
            let Some(inverse) = axes.and_then(Matrix2::try_inverse) else { continue };
            let [low, high] = [a.inf(&b).inf(&c), a.sup(&b).sup(&c)]
                .map(|end| end.map(|at| (at.ceil() as usize).min(CELLS)));
            for (row, column) in
                (low.y..high.y).flat_map(|row| (low.x..high.x).map(move |column| (row, column)))
            {
                let [u, v] = (inverse * (Vector2::new(column as f32, row as f32) - a)).into();
                let weights = [1.0 - u - v, u, v];
                let mix = |value: &dyn Fn(usize) -> f32| {
                    corners.iter().zip(weights).map(|(&at, weight)| value(at) * weight).sum()
                };
                let cell = &mut ground[row * CELLS + column];
                let height = mix(&|at| model.positions[at].z);
                if weights.iter().all(|&weight| weight > -1e-4)
                    && (cell[2] == 0.0 || height > cell[0])
                {
                    *cell = [height, mix(&|at| shape[vertices[at].sample]), 1.0, 0.0];
                }
            }
        }
        // Against its greatest, a mode that is strong in one corner would barely stir the rest.
        let sum = |term: fn(&[f32; 4]) -> f32| ground.iter().map(term).sum::<f32>();
        let rms = (sum(|cell| cell[1] * cell[1]) / sum(|cell| cell[2])).sqrt().max(1e-3);
        ground.iter_mut().for_each(|cell| cell[1] = (cell[1] / (2.0 * rms)).clamp(-1.0, 1.0));
        gpu.queue.write_buffer(&self.ground, 0, bytemuck::cast_slice(&ground));
    }

    pub(super) fn shake(&mut self, gpu: &RenderState, model: &BodyModel, seconds: f32) {
        let tray = SandUniform {
            low: (-model.half_size.xy()).into(),
            size: (2.0 * model.half_size.xy()).into(),
            cells: CELLS as u32,
            hops: ((HOPS_PER_S * seconds).round() as u32).clamp(1, 40),
            seed: self.random.u32(..),
            padding: 0,
        };
        gpu.queue.write_buffer(&self.tray, 0, bytemuck::bytes_of(&tray));
        dispatch(gpu, &self.pipeline, &self.bindings, GRAINS / WORKGROUP);
    }
}
