//! Packs images into a few large sheets, so that sprites of different images share a draw.
//!
//! An image that is drawn small is halved until it is under twice that size, and each such copy is
//! packed by itself. Mipmaps of the whole sheet would bleed between neighbours.

use super::sprite::{Footprint, Image};
use super::{Kind, Quad, Sheet, SheetBinder};
use crate::render::pipeline;
use crate::{Color, Picture};
use etagere::{AllocId, AtlasAllocator, size2};
use glam::{U64Vec4, UVec2};
use rayon::prelude::*;
use std::collections::HashMap;
use std::sync::{Arc, Weak};

/// Every device has textures this large. A larger image gets a sheet of its own.
const PAGE_SIDE: u32 = 2048;
/// The packer rounds heights up by less than this.
const SHELF_ROUNDING: u32 = 64;
/// A larger sheet would take over a gigabyte.
const LONGEST_SIDE: u32 = 16_384;

struct Page {
    texture: wgpu::Texture,
    sheet: Sheet,
    packer: AtlasAllocator,
}

#[derive(PartialEq, Eq, Hash)]
struct Key {
    /// Nothing else can get this address while the entry's `Weak` lives.
    address: usize,
    halvings: u32,
}

struct Entry {
    picture: Weak<Picture>,
    sheet: Sheet,
    room: AllocId,
    origin: UVec2,
    size: UVec2,
}

pub(crate) struct Atlas {
    pages: Pages,
    entries: HashMap<Key, Entry>,
    longest_side: u32,
}

struct Pages {
    binder: SheetBinder,
    list: Vec<Page>,
}

impl Atlas {
    pub fn new(device: &wgpu::Device, binder: SheetBinder) -> Self {
        Self {
            pages: Pages { binder, list: Vec::new() },
            entries: HashMap::new(),
            longest_side: device.limits().max_texture_dimension_2d.min(LONGEST_SIDE),
        }
    }

    /// The quad that shows `image`, which is sent to the GPU unless it is there.
    pub fn quad(
        &mut self,
        device: &wgpu::Device,
        queue: &wgpu::Queue,
        image: &Image,
        footprint: &Footprint,
    ) -> (Quad, &Sheet) {
        let texels_a_pixel = (image.size().as_vec2() / footprint.size_px).min_element() as u32;
        let to_suit = texels_a_pixel.clamp(1, image.size().max_element()).ilog2();
        let times_too_long = image.size().max_element().div_ceil(self.longest_side);
        let halvings = to_suit.max(times_too_long.next_power_of_two().ilog2());

        let key = Key { address: Arc::as_ptr(&image.0).addr(), halvings };
        let entry = self.entries.entry(key).or_insert_with(|| {
            let size = image.size().map(|side| side.div_ceil(1 << halvings));
            self.pages.add(device, queue, &image.0, size)
        });
        (footprint.quad(Kind::Sprite, entry.origin, entry.size), &entry.sheet)
    }

    /// Frees the room of images that were dropped. Call it between frames.
    pub fn trim(&mut self) {
        for (_, entry) in self.entries.extract_if(|_, entry| entry.picture.strong_count() == 0) {
            if let Some(page) = self.pages.list.iter_mut().find(|page| page.sheet == entry.sheet) {
                page.packer.deallocate(entry.room);
            }
        }
        // The first page stays, or an image made anew for each frame would make a page each time.
        let first = self.pages.list.first().map(|page| page.sheet.clone());
        self.pages
            .list
            .retain(|page| !page.packer.is_empty() || Some(&page.sheet) == first.as_ref());
    }
}

impl Pages {
    fn add(
        &mut self,
        device: &wgpu::Device,
        queue: &wgpu::Queue,
        picture: &Arc<Picture>,
        size: UVec2,
    ) -> Entry {
        let wanted = size2(size.x as i32, size.y as i32);
        let find_room = |page: &mut Page| page.packer.allocate(wanted);
        let found = self.list.iter_mut().enumerate().find_map(|(n, it)| Some((n, find_room(it)?)));
        let (index, room) = found.unwrap_or_else(|| {
            let mut page = self.new_page(device, size);
            let room = find_room(&mut page).expect("a new page has room for its first image");
            self.list.push(page);
            (self.list.len() - 1, room)
        });
        let page = &self.list[index];
        let origin = UVec2::new(room.rectangle.min.x as u32, room.rectangle.min.y as u32);
        queue.write_texture(
            wgpu::TexelCopyTextureInfo {
                origin: wgpu::Origin3d { x: origin.x, y: origin.y, z: 0 },
                ..page.texture.as_image_copy()
            },
            bytemuck::cast_slice(&premultiplied(picture, size)),
            wgpu::TexelCopyBufferLayout { bytes_per_row: Some(4 * size.x), ..Default::default() },
            wgpu::Extent3d { width: size.x, height: size.y, depth_or_array_layers: 1 },
        );
        let sheet = page.sheet.clone();
        Entry { picture: Arc::downgrade(picture), sheet, room: room.id, origin, size }
    }

    fn new_page(&self, device: &wgpu::Device, first_image: UVec2) -> Page {
        let size = first_image.max(UVec2::splat(PAGE_SIDE));
        let size = size.map(|side| side.next_multiple_of(SHELF_ROUNDING));
        let usage = wgpu::TextureUsages::TEXTURE_BINDING | wgpu::TextureUsages::COPY_DST;
        let view = pipeline::texture(device, size, wgpu::TextureFormat::Rgba8Unorm, usage);
        Page {
            texture: view.texture().clone(),
            sheet: self.binder.bind(device, &view),
            packer: AtlasAllocator::new(size2(size.x as i32, size.y as i32)),
        }
    }
}

/// The picture at `size`, each texel the mean of the pixels under it. Premultiplied, so that the
/// colour of a clear pixel never shows at an edge.
fn premultiplied(picture: &Picture, size: UVec2) -> Vec<Color> {
    let under = |texel: u32, axis: usize| {
        let start =
            |texel: u32| u64::from(texel) * u64::from(picture.size[axis]) / u64::from(size[axis]);
        start(texel) as u32..start(texel + 1) as u32
    };
    let texel = |index: u32| {
        let (columns, rows) = (under(index % size.x, 0), under(index / size.x, 1));
        let full_weight = 255 * (columns.len() * rows.len()) as u64;
        let mut sum = U64Vec4::splat(full_weight / 2);
        for y in rows {
            for Color { r, g, b, a } in columns.clone().map(|x| picture.pixel(x, y)) {
                sum += U64Vec4::from([r, g, b, 255].map(u64::from)) * u64::from(a);
            }
        }
        let [r, g, b, a] = (sum / full_weight).to_array().map(|channel| channel as u8);
        Color { r, g, b, a }
    };
    (0..size.element_product()).into_par_iter().map(texel).collect()
}
