//! A still picture behind everything. It takes the place of the clear, as a plain copy of memory,
//! where a sprite would have a software adapter shade and blend every pixel.

use super::Canvas;
use super::list::Clip;
use crate::render::Image;
use crate::target::Gpu;
use crate::{Color, descriptors};
use glam::{IVec2, UVec2, Vec2};
use wgpu::util::TextureBlitter;
use wgpu::{TextureFormat, TextureUsages};

/// All that the copied pixels depend on.
struct Layout {
    image: Image,
    top_left_px: IVec2,
    clip: Clip,
    background: Color,
    size_px: UVec2,
}

impl Layout {
    fn is_same(&self, other: &Self) -> bool {
        let places = |it: &Self| (it.top_left_px, it.clip, it.background, it.size_px);
        self.image.is_same(&other.image) && places(self) == places(other)
    }

    fn pixels(&self) -> Vec<Color> {
        let (picture, width) = (self.image.picture(), self.size_px.x as usize);
        let mut pixels = vec![self.background; width * self.size_px.y as usize];
        let min = self.top_left_px.max(self.clip.min.as_ivec2());
        let max =
            self.top_left_px.saturating_add_unsigned(picture.size).min(self.clip.max.as_ivec2());
        for y in min.y..max.y {
            for x in min.x..max.x {
                let within = (IVec2::new(x, y) - self.top_left_px).as_uvec2();
                let pixel = picture.pixel(within.x, within.y).with_alpha(255);
                pixels[y as usize * width + x as usize] = pixel;
            }
        }
        pixels
    }
}

/// The latest frame's backdrop, as a texture of the target's size.
pub(in crate::app) struct Backdrop {
    layout: Layout,
    texture: wgpu::TextureView,
    /// For targets that can only be drawn on.
    blitter: TextureBlitter,
    /// Whether the frame being drawn has asked for it.
    pub is_wanted: bool,
}

impl Backdrop {
    fn new(gpu: &Gpu, format: TextureFormat, layout: Layout) -> Self {
        let usage =
            TextureUsages::TEXTURE_BINDING | TextureUsages::COPY_SRC | TextureUsages::COPY_DST;
        let texture = descriptors::texture(&gpu.device, layout.size_px, format, usage);
        let mut pixels = layout.pixels();
        if format.remove_srgb_suffix() == TextureFormat::Bgra8Unorm {
            pixels.iter_mut().for_each(|Color { r, b, .. }| std::mem::swap(r, b));
        }
        let bytes_per_row = Some(4 * layout.size_px.x);
        gpu.queue.write_texture(
            texture.texture().as_image_copy(),
            bytemuck::cast_slice(&pixels),
            wgpu::TexelCopyBufferLayout { bytes_per_row, ..Default::default() },
            texture.texture().size(),
        );
        let blitter = TextureBlitter::new(&gpu.device, format);
        Self { layout, texture, blitter, is_wanted: false }
    }

    pub fn copy(&self, gpu: &Gpu, encoder: &mut wgpu::CommandEncoder, target: &wgpu::TextureView) {
        let (from, to) = (self.texture.texture(), target.texture());
        if to.usage().contains(TextureUsages::COPY_DST) {
            encoder.copy_texture_to_texture(from.as_image_copy(), to.as_image_copy(), to.size());
        } else {
            self.blitter.copy(&gpu.device, encoder, &self.texture, target);
        }
    }
}

impl Canvas<'_> {
    /// Puts an opaque image under everything in this frame, one of its pixels on each physical
    /// pixel. It is neither scaled nor turned, and its alpha is ignored.
    ///
    /// While the image and its place stay the same, this costs far less than a sprite of that size.
    pub fn backdrop(&mut self, image: &Image, top_left: Vec2) {
        let layout = Layout {
            image: image.clone(),
            top_left_px: self.to_px().apply(top_left).round().as_ivec2(),
            clip: self.pen.clip,
            background: self.painters.background,
            size_px: self.shell.size_px,
        };
        let (gpu, format) = (&self.painters.gpu, self.painters.format);
        let backdrop = &mut self.painters.backdrop;
        backdrop.take_if(|held| !held.layout.is_same(&layout));
        backdrop.get_or_insert_with(|| Backdrop::new(gpu, format, layout)).is_wanted = true;
    }
}
