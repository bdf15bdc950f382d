//! Drawing a posed body into a texture that egui can show.

use eframe::egui::{Color32, Painter, Pos2, Rect, TextureId, Vec2, pos2};
use eframe::egui_wgpu::RenderState;
use eframe::wgpu::{self, BufferUsages, PrimitiveTopology, TextureFormat, TextureUsages};

use super::camera::Projection;
use super::field::Field;
use super::gpu::{AirVertex, bind, buffer};
use super::mesh::Vertex;

/// The target's colour format. The shader encodes its colours itself, as egui wants them.
const COLOUR: TextureFormat = TextureFormat::Rgba8Unorm;
const DEPTH: TextureFormat = TextureFormat::Depth32Float;
const SAMPLES: u32 = 4;

/// A frame's parameters, laid out as in `shaders/body.wgsl`.
#[repr(C)]
#[derive(Debug, Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
pub(crate) struct SceneUniform {
    pub(crate) clip_from_body: [[f32; 4]; 4],
    pub(crate) view_from_body: [[f32; 4]; 4],
    pub(crate) grain: [f32; 2],
    pub(crate) ink: f32,
    pub(crate) dust: f32,
    pub(crate) air: [f32; 4],
    /// How much of the body's own colour shows, and then padding.
    pub(crate) shade: [f32; 4],
}

impl SceneUniform {
    /// A plain picture.
    pub(crate) fn new(projection: &Projection) -> Self {
        Self {
            clip_from_body: projection.clip_from_body.into(),
            view_from_body: projection.view_from_body.into(),
            shade: [1.0; 4],
            ..bytemuck::Zeroable::zeroed()
        }
    }
}

pub(crate) struct Frame<'a> {
    pub(crate) scene: SceneUniform,
    pub(crate) vertices: &'a [Vertex],
    pub(crate) triangles: &'a [[u32; 3]],
    /// The mesh's edges, as two ends for each line.
    pub(crate) edges: &'a [[f32; 3]],
    pub(crate) edges_show_through: bool,
    /// Each grain of sand, as four floats.
    pub(crate) grains: Option<&'a wgpu::Buffer>,
    /// The resonator's walls, as three corners for each triangle.
    pub(crate) walls: &'a [AirVertex],
    pub(crate) walls_show_through: bool,
    pub(crate) field: Option<&'a Field>,
}

impl<'a> Frame<'a> {
    /// Some triangles, and nothing else.
    pub(crate) fn plain(
        scene: SceneUniform,
        vertices: &'a [Vertex],
        triangles: &'a [[u32; 3]],
    ) -> Self {
        Self {
            scene,
            vertices,
            triangles,
            edges: &[],
            edges_show_through: false,
            grains: None,
            walls: &[],
            walls_show_through: false,
            field: None,
        }
    }
}

/// A texture that a frame was drawn into. It is clear where nothing is.
pub(crate) struct Picture {
    pixels: [u32; 2],
    pub(super) resolved: wgpu::TextureView,
    /// The multisampled colour and the depth, which are kept while the picture is redrawn.
    attachments: Option<[wgpu::TextureView; 2]>,
    id: TextureId,
    gpu: RenderState,
}

impl Picture {
    /// Frees what only drawing needs.
    pub(crate) fn finish(&mut self) {
        self.attachments = None;
    }

    pub(crate) fn paint(&self, painter: &Painter, area: Rect) {
        painter.image(
            self.id,
            area,
            Rect::from_min_max(Pos2::ZERO, pos2(1.0, 1.0)),
            Color32::WHITE,
        );
    }
}

impl Drop for Picture {
    fn drop(&mut self) {
        self.gpu.renderer.write().free_texture(&self.id);
    }
}

pub(crate) struct Renderer {
    pub(crate) gpu: RenderState,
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
    /// The slice of air, unless the adapter has no compute shaders.
    pub(crate) field: Option<Field>,
}

impl Renderer {
    pub(crate) fn new(gpu: RenderState) -> Self {
        let device = &gpu.device;
        let module =
            device.create_shader_module(wgpu::include_wgsl!("../../../../shaders/body.wgsl"));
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
                &wgpu::vertex_attr_array![0 => Float32x3, 1 => Float32x3, 2 => Float32x2, 3 => Float32x4, 4 => Float32x3],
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
            field: Field::new(&gpu),
            gpu,
        }
    }

    /// The time between frames. Drawing in software takes the solver's cores, so it is done less often.
    pub(crate) fn frame_time(&self) -> std::time::Duration {
        let is_software = self.gpu.adapter.get_info().device_type == wgpu::DeviceType::Cpu;
        std::time::Duration::from_millis(if is_software { 70 } else { 16 })
    }

    /// Draws a frame into a picture of some size in pixels, which is made anew if its size has changed.
    pub(crate) fn draw<'a>(
        &self,
        picture: &'a mut Option<Picture>,
        size: Vec2,
        frame: &Frame<'_>,
    ) -> &'a mut Picture {
        let pixels = [size.x, size.y].map(|pixels| {
            (pixels.round() as u32).clamp(1, self.gpu.device.limits().max_texture_dimension_2d)
        });
        picture.take_if(|picture| picture.pixels != pixels);
        let picture = picture.get_or_insert_with(|| {
            let resolved = self.texture(pixels, COLOUR, 1);
            let id = self.gpu.renderer.write().register_native_texture(
                &self.gpu.device,
                &resolved,
                wgpu::FilterMode::Linear,
            );
            Picture { pixels, resolved, attachments: None, id, gpu: self.gpu.clone() }
        });
        let RenderState { device, queue, .. } = &self.gpu;
        queue.write_buffer(&self.scene, 0, bytemuck::bytes_of(&frame.scene));

        let [samples, depth] = picture.attachments.get_or_insert_with(|| {
            [COLOUR, DEPTH].map(|format| self.texture(pixels, format, SAMPLES))
        });
        let mut encoder = device.create_command_encoder(&Default::default());
        let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                view: samples,
                depth_slice: None,
                resolve_target: Some(&picture.resolved),
                ops: wgpu::Operations {
                    load: wgpu::LoadOp::Clear(wgpu::Color::TRANSPARENT),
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
            pass.draw(0..4, 0..grains.size() as u32 / 16);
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
        picture
    }

    fn texture(
        &self,
        [width, height]: [u32; 2],
        format: TextureFormat,
        sample_count: u32,
    ) -> wgpu::TextureView {
        let shown = if sample_count == 1 {
            TextureUsages::TEXTURE_BINDING | TextureUsages::COPY_SRC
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
    }
}
