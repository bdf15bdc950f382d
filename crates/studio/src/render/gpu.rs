//! Buffers, bindings and compute passes that the renderer, the sand and the field share.

use eframe::egui_wgpu::RenderState;
use eframe::wgpu::util::{BufferInitDescriptor, DeviceExt};
use eframe::wgpu::{self, BufferUsages};

/// The workgroup size of each compute shader.
pub(crate) const WORKGROUP: u32 = 64;

/// A vertex of the air. The position's last part is 1 in the field and 0 on a wall. The pressure is
/// complex, and is followed by how much of it shows.
#[repr(C)]
#[derive(Debug, Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
pub(crate) struct AirVertex {
    pub(crate) position: [f32; 4],
    pub(crate) pressure: [f32; 4],
}

impl AirVertex {
    /// The vertex, with its pressure multiplied by a complex factor.
    pub(crate) fn times(self, factor: nalgebra::Complex<f32>) -> Self {
        let [re, im, shown, padding] = self.pressure;
        Self {
            pressure: [
                re * factor.re - im * factor.im,
                re * factor.im + im * factor.re,
                shown,
                padding,
            ],
            ..self
        }
    }
}

/// A GPU buffer that holds `items`, and can be written again.
pub(crate) fn buffer<T: bytemuck::Pod>(
    device: &wgpu::Device,
    items: &[T],
    usage: BufferUsages,
) -> wgpu::Buffer {
    let usage = usage | BufferUsages::COPY_DST;
    device.create_buffer_init(&BufferInitDescriptor {
        label: None,
        contents: bytemuck::cast_slice(items),
        usage,
    })
}

/// A bind group of whole buffers, at bindings 0, 1 and so on.
pub(crate) fn bind(
    device: &wgpu::Device,
    layout: &wgpu::BindGroupLayout,
    buffers: &[&wgpu::Buffer],
) -> wgpu::BindGroup {
    let entries = (0..).zip(buffers).map(|(binding, buffer)| wgpu::BindGroupEntry {
        binding,
        resource: buffer.as_entire_binding(),
    });
    device.create_bind_group(&wgpu::BindGroupDescriptor {
        label: None,
        layout,
        entries: &entries.collect::<Vec<_>>(),
    })
}

/// A shader's compute pipeline, or `None` if the adapter has no compute shaders.
pub(crate) fn compute_pipeline(
    device: &wgpu::Device,
    shader: wgpu::ShaderModuleDescriptor<'_>,
) -> Option<wgpu::ComputePipeline> {
    (device.limits().max_compute_workgroup_size_x >= WORKGROUP).then(|| {
        device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
            label: shader.label,
            layout: None,
            module: &device.create_shader_module(shader),
            entry_point: None,
            compilation_options: Default::default(),
            cache: None,
        })
    })
}

pub(crate) fn dispatch(
    gpu: &RenderState,
    pipeline: &wgpu::ComputePipeline,
    bindings: &wgpu::BindGroup,
    workgroups: u32,
) {
    let mut encoder = gpu.device.create_command_encoder(&Default::default());
    let mut pass = encoder.begin_compute_pass(&Default::default());
    pass.set_pipeline(pipeline);
    pass.set_bind_group(0, bindings, &[]);
    pass.dispatch_workgroups(workgroups, 1, 1);
    drop(pass);
    gpu.queue.submit([encoder.finish()]);
}
