//! Drawing a posed body into a texture that egui can show.

use eframe::egui::TextureId;
use eframe::egui_wgpu::RenderState;
use eframe::wgpu::{self, BufferUsages, PrimitiveTopology, TextureFormat, TextureUsages};

use super::field::Field;
use super::gpu::{AirVertex, bind, buffer};
use super::model::Vertex;
use super::sand::GRAINS;
use crate::theme;

/// The target's colour format. The shader encodes its colours itself, as egui wants them.
const COLOUR: TextureFormat = TextureFormat::Rgba8Unorm;
const DEPTH: TextureFormat = TextureFormat::Depth32Float;
const SAMPLES: u32 = 4;

/// A frame's parameters, laid out as in `shaders/body.wgsl`.
#[repr(C)]
#[derive(Debug, Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
pub(super) struct SceneUniform {
    pub(super) clip_from_body: [[f32; 4]; 4],
    pub(super) view_from_body: [[f32; 4]; 4],
    pub(super) colour: [f32; 4],
    pub(super) grain: [f32; 2],
    pub(super) ink: f32,
    pub(super) dust: f32,
    pub(super) air: [f32; 4],
}

pub(super) struct Frame<'a> {
    pub(super) scene: SceneUniform,
    pub(super) vertices: &'a [Vertex],
    pub(super) triangles: &'a [[u32; 3]],
    /// The mesh's edges, as two ends for each line.
    pub(super) edges: &'a [[f32; 3]],
    pub(super) edges_show_through: bool,
    pub(super) grains: Option<&'a wgpu::Buffer>,
    /// The resonator's walls, as three corners for each triangle.
    pub(super) walls: &'a [AirVertex],
    pub(super) walls_show_through: bool,
    pub(super) field: Option<&'a Field>,
}

struct Target {
    pixels: [u32; 2],
    /// The multisampled colour, the depth, and the resolved colour.
    views: [wgpu::TextureView; 3],
    id: TextureId,
}

pub(super) struct Renderer {
    pub(super) gpu: RenderState,
    scene: wgpu::Buffer,
    bindings: wgpu::BindGroup,
    body: wgpu::RenderPipeline,
    edges: wgpu::RenderPipeline,
    /// Draws edges with no depth test.
    edges_on_top: wgpu::RenderPipeline,
    air: wgpu::RenderPipeline,
    /// Draws air with no depth test.
    air_on_top: wgpu::RenderPipeline,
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
        let nearer = wgpu::CompareFunction::Less;
        let always = wgpu::CompareFunction::Always;
        let [edges, edges_on_top] = [nearer, always].map(|compare| {
            let attributes = wgpu::vertex_attr_array![0 => Float32x3];
            pipeline("edge", PrimitiveTopology::LineList, &attributes, compare)
        });
        let [air, air_on_top] = [nearer, always].map(|compare| {
            let attributes = wgpu::vertex_attr_array![0 => Float32x4, 1 => Float32x4];
            pipeline("air", PrimitiveTopology::TriangleList, &attributes, compare)
        });
        let scene = buffer(
            device,
            &[<SceneUniform as bytemuck::Zeroable>::zeroed()],
            BufferUsages::UNIFORM,
        );
        Self {
            bindings: bind(device, &group, &[&scene]),
            body: pipeline(
                "body",
                PrimitiveTopology::TriangleList,
                &wgpu::vertex_attr_array![0 => Float32x3, 1 => Float32x3, 2 => Float32x2],
                nearer,
            ),
            edges,
            edges_on_top,
            air,
            air_on_top,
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
                if let Some(target) = outgrown {
                    self.gpu.renderer.write().free_texture(&target.id);
                }
                self.new_target(pixels)
            }
        };
        let RenderState { device, queue, .. } = &self.gpu;
        queue.write_buffer(&self.scene, 0, bytemuck::bytes_of(&frame.scene));

        let [r, g, b, a] = theme::CANVAS.to_normalized_gamma_f32().map(f64::from);
        let [samples, depth, resolved] = &target.views;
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
        if let ends @ [_, ..] = frame.edges {
            pass.set_pipeline(if frame.edges_show_through {
                &self.edges_on_top
            } else {
                &self.edges
            });
            pass.set_vertex_buffer(0, buffer(device, ends, BufferUsages::VERTEX).slice(..));
            pass.draw(0..ends.len() as u32, 0..1);
        }
        if let Some(grains) = frame.grains {
            pass.set_pipeline(&self.grains);
            pass.set_vertex_buffer(0, grains.slice(..));
            pass.draw(0..4, 0..GRAINS);
        }
        if let corners @ [_, ..] = frame.walls {
            pass.set_pipeline(if frame.walls_show_through { &self.air_on_top } else { &self.air });
            pass.set_vertex_buffer(0, buffer(device, corners, BufferUsages::VERTEX).slice(..));
            pass.draw(0..corners.len() as u32, 0..1);
        }
        if let Some(Field { points, triangles, .. }) = frame.field {
            pass.set_pipeline(&self.air);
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
