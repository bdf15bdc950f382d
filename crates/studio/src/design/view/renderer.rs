//! Drawing a posed body into a texture that egui can show.

use eframe::egui::TextureId;
use eframe::egui_wgpu::RenderState;
use eframe::wgpu::util::{BufferInitDescriptor, DeviceExt};
use eframe::wgpu::{self, BufferUsages, PrimitiveTopology, TextureFormat, TextureUsages};

use super::field::Field;
use super::model::Vertex;
use super::sand::GRAINS;
use crate::theme;

/// The shader encodes its colours itself, as egui wants them.
const COLOUR: TextureFormat = TextureFormat::Rgba8Unorm;
const DEPTH: TextureFormat = TextureFormat::Depth32Float;
const SAMPLES: u32 = 4;
/// That of each compute shader.
pub(super) const WORKGROUP: u32 = 64;

/// As in `shaders/body.wgsl`.
#[repr(C)]
#[derive(Debug, Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
pub(super) struct Scene {
    pub(super) clip_from_body: [[f32; 4]; 4],
    pub(super) view_from_body: [[f32; 4]; 4],
    pub(super) colour: [f32; 4],
    pub(super) grain: [f32; 2],
    pub(super) ink: f32,
    pub(super) dust: f32,
    pub(super) air: [f32; 4],
}

/// The position's last part is 1 in the field and 0 on a wall. The pressure is complex, and is
/// followed by how much of it shows.
#[repr(C)]
#[derive(Debug, Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
pub(super) struct AirVertex {
    pub(super) position: [f32; 4],
    pub(super) pressure: [f32; 4],
}

pub(super) struct Frame<'a> {
    pub(super) scene: Scene,
    pub(super) vertices: &'a [Vertex],
    pub(super) triangles: &'a [[u32; 3]],
    /// Two ends for each line, and whether they show through the body.
    pub(super) edges: (&'a [[f32; 3]], bool),
    pub(super) grains: Option<&'a wgpu::Buffer>,
    /// Three corners for each triangle, and whether they show through the body.
    pub(super) walls: (&'a [AirVertex], bool),
    pub(super) field: Option<&'a Field>,
}

struct Target {
    pixels: [u32; 2],
    /// The samples' colour and depth, and their average.
    views: [wgpu::TextureView; 3],
    id: TextureId,
}

pub(super) struct Renderer {
    pub(super) gpu: RenderState,
    scene: wgpu::Buffer,
    bindings: wgpu::BindGroup,
    body: wgpu::RenderPipeline,
    /// Hidden by the body, and not.
    edges: [wgpu::RenderPipeline; 2],
    air: [wgpu::RenderPipeline; 2],
    grains: wgpu::RenderPipeline,
    target: Option<Target>,
}

impl Renderer {
    pub(super) fn new(gpu: RenderState) -> Self {
        let device = &gpu.device;
        let module =
            device.create_shader_module(wgpu::include_wgsl!("../../../../../shaders/body.wgsl"));
        let ty = wgpu::BindingType::Buffer {
            ty: wgpu::BufferBindingType::Uniform,
            has_dynamic_offset: false,
            min_binding_size: None,
        };
        let entry = wgpu::BindGroupLayoutEntry {
            binding: 0,
            visibility: wgpu::ShaderStages::VERTEX_FRAGMENT,
            ty,
            count: None,
        };
        let group = device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor {
            label: None,
            entries: &[entry],
        });
        let layout = device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            bind_group_layouts: &[Some(&group)],
            ..Default::default()
        });

        let pipeline = |name: &str,
                        topology: PrimitiveTopology,
                        attributes: &[wgpu::VertexAttribute],
                        depth_compare| {
            let buffer = wgpu::VertexBufferLayout {
                array_stride: attributes.iter().map(|attribute| attribute.format.size()).sum(),
                step_mode: if name == "grain" {
                    wgpu::VertexStepMode::Instance
                } else {
                    wgpu::VertexStepMode::Vertex
                },
                attributes,
            };
            let [vertex, fragment] = ["vertex", "fragment"].map(|stage| format!("{name}_{stage}"));
            let blend = (name != "body").then_some(wgpu::BlendState::ALPHA_BLENDING);
            device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
                label: Some(name),
                layout: Some(&layout),
                vertex: wgpu::VertexState {
                    module: &module,
                    entry_point: Some(&vertex),
                    compilation_options: Default::default(),
                    buffers: &[Some(buffer)],
                },
                fragment: Some(wgpu::FragmentState {
                    module: &module,
                    entry_point: Some(&fragment),
                    compilation_options: Default::default(),
                    targets: &[Some(wgpu::ColorTargetState { blend, ..COLOUR.into() })],
                }),
                primitive: wgpu::PrimitiveState { topology, ..Default::default() },
                depth_stencil: Some(wgpu::DepthStencilState {
                    format: DEPTH,
                    depth_write_enabled: Some(blend.is_none()),
                    depth_compare: Some(depth_compare),
                    stencil: Default::default(),
                    bias: Default::default(),
                }),
                multisample: wgpu::MultisampleState { count: SAMPLES, ..Default::default() },
                multiview_mask: None,
                cache: None,
            })
        };
        let (nearer, always) = (wgpu::CompareFunction::Less, wgpu::CompareFunction::Always);
        let scene =
            buffer(device, &[<Scene as bytemuck::Zeroable>::zeroed()], BufferUsages::UNIFORM);
        Self {
            bindings: bind(device, &group, &[&scene]),
            body: pipeline(
                "body",
                PrimitiveTopology::TriangleList,
                &wgpu::vertex_attr_array![0 => Float32x3, 1 => Float32x3, 2 => Float32x2],
                nearer,
            ),
            edges: [nearer, always].map(|compare| {
                pipeline(
                    "edge",
                    PrimitiveTopology::LineList,
                    &wgpu::vertex_attr_array![0 => Float32x3],
                    compare,
                )
            }),
            air: [nearer, always].map(|compare| {
                pipeline(
                    "air",
                    PrimitiveTopology::TriangleList,
                    &wgpu::vertex_attr_array![0 => Float32x4, 1 => Float32x4],
                    compare,
                )
            }),
            grains: pipeline(
                "grain",
                PrimitiveTopology::TriangleStrip,
                &wgpu::vertex_attr_array![0 => Float32x4],
                nearer,
            ),
            scene,
            target: None,
            gpu,
        }
    }

    pub(super) fn draw(&mut self, pixels: [u32; 2], frame: &Frame<'_>) -> TextureId {
        let pixels =
            pixels.map(|pixels| pixels.clamp(1, self.gpu.device.limits().max_texture_dimension_2d));
        let target = match self.target.take() {
            Some(target) if target.pixels == pixels => target,
            outgrown => {
                outgrown
                    .into_iter()
                    .for_each(|target| self.gpu.renderer.write().free_texture(&target.id));
                self.new_target(pixels)
            }
        };
        let RenderState { device, queue, .. } = &self.gpu;
        queue.write_buffer(&self.scene, 0, bytemuck::bytes_of(&frame.scene));

        let ([r, g, b, a], [samples, depth, resolved]) =
            (theme::STAGE.to_normalized_gamma_f32().map(f64::from), &target.views);
        let mut encoder = device.create_command_encoder(&Default::default());
        let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                view: samples,
                depth_slice: None,
                resolve_target: Some(resolved),
                ops: wgpu::Operations {
                    load: wgpu::LoadOp::Clear(wgpu::Color { r, g, b, a }),
                    store: wgpu::StoreOp::Discard,
                },
            })],
            depth_stencil_attachment: Some(wgpu::RenderPassDepthStencilAttachment {
                view: depth,
                depth_ops: Some(wgpu::Operations {
                    load: wgpu::LoadOp::Clear(1.0),
                    store: wgpu::StoreOp::Discard,
                }),
                stencil_ops: None,
            }),
            ..Default::default()
        });
        pass.set_bind_group(0, &self.bindings, &[]);
        if !frame.triangles.is_empty() {
            pass.set_pipeline(&self.body);
            pass.set_vertex_buffer(
                0,
                buffer(device, frame.vertices, BufferUsages::VERTEX).slice(..),
            );
            pass.set_index_buffer(
                buffer(device, frame.triangles, BufferUsages::INDEX).slice(..),
                wgpu::IndexFormat::Uint32,
            );
            pass.draw_indexed(0..3 * frame.triangles.len() as u32, 0, 0..1);
        }
        if let (ends @ [_, ..], shows_through) = frame.edges {
            pass.set_pipeline(&self.edges[usize::from(shows_through)]);
            pass.set_vertex_buffer(0, buffer(device, ends, BufferUsages::VERTEX).slice(..));
            pass.draw(0..ends.len() as u32, 0..1);
        }
        if let Some(grains) = frame.grains {
            pass.set_pipeline(&self.grains);
            pass.set_vertex_buffer(0, grains.slice(..));
            pass.draw(0..4, 0..GRAINS);
        }
        if let (corners @ [_, ..], shows_through) = frame.walls {
            pass.set_pipeline(&self.air[usize::from(shows_through)]);
            pass.set_vertex_buffer(0, buffer(device, corners, BufferUsages::VERTEX).slice(..));
            pass.draw(0..corners.len() as u32, 0..1);
        }
        if let Some(Field { points, triangles, .. }) = frame.field {
            pass.set_pipeline(&self.air[0]);
            pass.set_vertex_buffer(0, points.slice(..));
            pass.set_index_buffer(triangles.slice(..), wgpu::IndexFormat::Uint32);
            pass.draw_indexed(0..triangles.size() as u32 / 4, 0, 0..1);
        }
        drop(pass);
        queue.submit([encoder.finish()]);
        self.target.insert(target).id
    }

    fn new_target(&self, pixels @ [width, height]: [u32; 2]) -> Target {
        let view = |(format, sample_count): (TextureFormat, u32)| {
            let shown = if sample_count == 1 {
                TextureUsages::TEXTURE_BINDING
            } else {
                TextureUsages::empty()
            };
            let texture = self.gpu.device.create_texture(&wgpu::TextureDescriptor {
                label: None,
                size: wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
                mip_level_count: 1,
                sample_count,
                dimension: wgpu::TextureDimension::D2,
                format,
                usage: TextureUsages::RENDER_ATTACHMENT | shown,
                view_formats: &[],
            });
            texture.create_view(&Default::default())
        };
        let views = [(COLOUR, SAMPLES), (DEPTH, SAMPLES), (COLOUR, 1)].map(view);
        let id = self.gpu.renderer.write().register_native_texture(
            &self.gpu.device,
            &views[2],
            wgpu::FilterMode::Linear,
        );
        Target { pixels, views, id }
    }
}

/// One that can be written again.
pub(super) fn buffer<T: bytemuck::Pod>(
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

/// Whole buffers, at bindings 0, 1 and so on.
pub(super) fn bind(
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

/// `None` where the adapter has no compute shaders.
pub(super) fn compute_pipeline(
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

pub(super) fn dispatch(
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
