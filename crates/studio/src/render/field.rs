//! A slice of the air round a body, whose pressure `shaders/field.wgsl` sums.

use std::f64::consts::TAU;

use eframe::egui_wgpu::RenderState;
use eframe::wgpu::{self, BufferUsages};
use eigentone_instrument::live::Source;
use nalgebra::Vector3;

use super::gpu::{AirVertex, WORKGROUP, bind, buffer, compute_pipeline, dispatch};
use super::mesh::Scale;

/// The number of points along each side of the slice.
const POINTS: u32 = 128;
/// The distance from the slice's middle to its edge, in radii of the body.
const HALF_WIDTH_RADII: f32 = 2.0;
/// Pressures are divided by the greatest at this many radii.
const REFERENCE_RADII: f64 = 1.2;

/// The slice's parameters, laid out as in `shaders/field.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
struct SliceUniform {
    corner: [f32; 4],
    step: f32,
    points: u32,
    sources: u32,
    blur: f32,
}

pub(crate) struct Field {
    pipeline: wgpu::ComputePipeline,
    pub(crate) points: wgpu::Buffer,
    pub(crate) triangles: wgpu::Buffer,
}

impl Field {
    /// The field's pipeline and buffers, or `None` if the adapter has no compute shaders.
    pub(crate) fn new(RenderState { device, .. }: &RenderState) -> Option<Self> {
        let pipeline =
            compute_pipeline(device, wgpu::include_wgsl!("../../../../shaders/field.wgsl"))?;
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
    pub(crate) fn compute(
        &self,
        gpu: &RenderState,
        scale: Scale,
        sources: &[Source],
        through_m: Vector3<f64>,
        wavenumber: f64,
    ) {
        let radius_m = scale.radius_m;
        let middle_m = Vector3::new(scale.centre_m.x, through_m.y, scale.centre_m.z);
        let probe = |step: u32| {
            let (sin, cos) = (TAU * f64::from(step) / 24.0).sin_cos();
            let point_m = middle_m + Vector3::new(cos, 0.0, sin) * (REFERENCE_RADII * radius_m);
            sources
                .iter()
                .map(|source| source.potential(point_m, wavenumber))
                .sum::<nalgebra::Complex<f64>>()
                .norm()
        };
        let unit = (0..24).map(probe).fold(1e-30, f64::max) * radius_m;
        let scaled = |source: &Source| {
            let strengths = source.dipole.unscale(radius_m).push(source.flow).unscale(unit);
            [
                scale.of(source.position_m).push(0.0),
                strengths.map(|strength| strength.re as f32),
                strengths.map(|strength| strength.im as f32),
            ]
            .map(<[f32; 4]>::from)
        };
        // A buffer may not be empty.
        let scaled: Vec<_> = sources.iter().map(scaled).chain([[[0.0; 4]; 3]]).collect();
        let slice = SliceUniform {
            corner: [
                -HALF_WIDTH_RADII,
                scale.of(middle_m).y,
                -HALF_WIDTH_RADII,
                (wavenumber * radius_m) as f32,
            ],
            step: 2.0 * HALF_WIDTH_RADII / (POINTS - 1) as f32,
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
