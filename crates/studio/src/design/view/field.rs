//! A slice of the air round a body, whose pressure `shaders/field.wgsl` sums.

use std::f64::consts::TAU;

use eframe::egui_wgpu::RenderState;
use eframe::wgpu::{self, BufferUsages};
use eigentone_workflow::live::Source;
use nalgebra::Vector3;

use super::model::Model;
use super::renderer::{AirVertex, WORKGROUP, bind, buffer, compute_pipeline, dispatch};

/// Along each side of the slice, which reaches this many of the body's radii each way.
const POINTS: u32 = 128;
const REACH: f32 = 2.0;
/// A pressure of 1 is the greatest at this many radii.
const REFERENCE: f64 = 1.2;

/// As in the shader.
#[repr(C)]
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
struct Slice {
    corner: [f32; 4],
    step: f32,
    points: u32,
    sources: u32,
    blur: f32,
}

pub(super) struct Field {
    pipeline: wgpu::ComputePipeline,
    pub(super) points: wgpu::Buffer,
    pub(super) triangles: wgpu::Buffer,
}

impl Field {
    /// `None` where the adapter has no compute shaders.
    pub(super) fn new(RenderState { device, .. }: &RenderState) -> Option<Self> {
        let pipeline =
            compute_pipeline(device, wgpu::include_wgsl!("../../../../../shaders/field.wgsl"))?;
        let cells = (0..POINTS * (POINTS - 1)).filter(|at| at % POINTS + 1 < POINTS);
        let corners: Vec<_> =
            cells.map(|at| [0, 1, POINTS, 1, POINTS + 1, POINTS].map(|step| at + step)).collect();
        let blank = vec![<AirVertex as bytemuck::Zeroable>::zeroed(); (POINTS * POINTS) as usize];
        Some(Self {
            pipeline,
            points: buffer(device, &blank, BufferUsages::STORAGE | BufferUsages::VERTEX),
            triangles: buffer(device, &corners, BufferUsages::INDEX),
        })
    }

    /// Fills the upright slice along x that passes through a point, at a wavenumber.
    pub(super) fn radiate(
        &self,
        gpu: &RenderState,
        model: &Model,
        sources: &[Source],
        (through_m, k): (Vector3<f64>, f64),
    ) {
        let (radius_m, middle_m) =
            (model.radius_m, Vector3::new(model.centre_m.x, through_m.y, model.centre_m.z));
        let probe = |step: u32| {
            let (sin, cos) = (TAU * f64::from(step) / 24.0).sin_cos();
            let point_m = middle_m + Vector3::new(cos, 0.0, sin) * (REFERENCE * radius_m);
            sources
                .iter()
                .map(|source| source.potential(point_m, k))
                .sum::<nalgebra::Complex<f64>>()
                .norm()
        };
        let unit = (0..24).map(probe).fold(1e-30, f64::max) * radius_m;
        let scaled = |source: &Source| {
            let strengths = source.dipole.unscale(radius_m).push(source.flow).unscale(unit);
            [
                model.scaled(source.position_m).push(0.0),
                strengths.map(|own| own.re as f32),
                strengths.map(|own| own.im as f32),
            ]
            .map(<[f32; 4]>::from)
        };
        // A buffer may not be empty.
        let scaled: Vec<_> = sources.iter().map(scaled).chain([[[0.0; 4]; 3]]).collect();
        let slice = Slice {
            corner: [-REACH, model.scaled(middle_m).y, -REACH, (k * radius_m) as f32],
            step: 2.0 * REACH / (POINTS - 1) as f32,
            points: POINTS,
            sources: sources.len() as u32,
            blur: 0.05,
        };
        let [slice, sources] = [
            buffer(&gpu.device, &[slice], BufferUsages::UNIFORM),
            buffer(&gpu.device, &scaled, BufferUsages::STORAGE),
        ];
        let bindings = bind(
            &gpu.device,
            &self.pipeline.get_bind_group_layout(0),
            &[&slice, &sources, &self.points],
        );
        dispatch(gpu, &self.pipeline, &bindings, POINTS * POINTS / WORKGROUP);
    }
}
