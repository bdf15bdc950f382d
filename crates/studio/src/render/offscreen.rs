//! Drawing for a window that is not on wgpu, as a plug-in's is not. Each picture is read back as an image.

use eframe::egui::{ColorImage, Vec2};
use eframe::egui_wgpu::{RenderState, WgpuConfiguration};
use eframe::wgpu;

use super::renderer::{Frame, Picture, Renderer};

const PIXEL_BYTES: u32 = 4;

pub(crate) struct Offscreen {
    pub(crate) renderer: Renderer,
    picture: Option<Picture>,
}

impl Offscreen {
    /// Opens a graphics device, unless there is none. OpenGL is left out, since its context would displace the window's.
    pub(crate) fn new() -> Option<Self> {
        let descriptor = wgpu::InstanceDescriptor::new_without_display_handle();
        let instance = wgpu::Instance::new(wgpu::InstanceDescriptor {
            backends: wgpu::Backends::PRIMARY,
            ..descriptor
        });
        let gpu = pollster::block_on(RenderState::create(
            &WgpuConfiguration::default(),
            &instance,
            None,
            Default::default(),
        ));
        Some(Self { renderer: Renderer::new(gpu.ok()?), picture: None })
    }

    /// Draws a frame at some size in pixels, and waits for it.
    pub(crate) fn draw(&mut self, size: Vec2, frame: &Frame<'_>) -> Option<ColorImage> {
        let texture = self.renderer.draw(&mut self.picture, size, frame).resolved.texture();
        let RenderState { device, queue, .. } = &self.renderer.gpu;
        let row_bytes = PIXEL_BYTES * texture.width();
        let padded_bytes = row_bytes.next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
        let buffer = device.create_buffer(&wgpu::BufferDescriptor {
            label: None,
            size: u64::from(padded_bytes) * u64::from(texture.height()),
            usage: wgpu::BufferUsages::COPY_DST | wgpu::BufferUsages::MAP_READ,
            mapped_at_creation: false,
        });
        let layout =
            wgpu::TexelCopyBufferLayout { bytes_per_row: Some(padded_bytes), ..Default::default() };
        let mut encoder = device.create_command_encoder(&Default::default());
        encoder.copy_texture_to_buffer(
            texture.as_image_copy(),
            wgpu::TexelCopyBufferInfo { buffer: &buffer, layout },
            texture.size(),
        );
        queue.submit([encoder.finish()]);
        buffer.map_async(wgpu::MapMode::Read, .., |_| {});
        device.poll(wgpu::PollType::wait_indefinitely()).ok()?;
        let bytes = buffer.get_mapped_range(..).ok()?;
        let mut pixels = Vec::with_capacity(bytes.len() / PIXEL_BYTES as usize);
        for row in bytes.chunks(padded_bytes as usize) {
            pixels.extend_from_slice(bytemuck::cast_slice(&row[..row_bytes as usize]));
        }
        Some(ColorImage::new(
            [texture.width(), texture.height()].map(|pixels| pixels as usize),
            pixels,
        ))
    }
}
