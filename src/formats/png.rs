//! Pictures as 8-bit PNG files.

use super::{
    ReadError,
    whole::{Draft, Series, WriteError, write_whole},
};
use crate::{Color, Picture};
use glam::UVec2;
use std::{
    fs::File,
    io::{self, BufReader, Write},
    path::{Path, PathBuf},
};

/// Writes `picture` whole or not at all. It has an alpha channel only if some pixel needs one.
pub fn write_png(path: &Path, picture: &Picture) -> Result<(), WriteError> {
    write_whole(path, |writer| encode(writer, picture))
}

/// Writes `picture` as `STEM-001.png` in `folder`, or under the next number that is free.
pub fn write_new_png(folder: &Path, stem: &str, picture: &Picture) -> Result<PathBuf, WriteError> {
    let series = Series { folder: folder.into(), stem: stem.into(), extension: "png".into() };
    let draft = Draft::next_in(series)?;
    draft.fill(|writer| encode(writer, picture))?;
    draft.commit()
}

fn encode(writer: &mut dyn Write, picture: &Picture) -> io::Result<()> {
    let mut encoder = png::Encoder::new(writer, picture.size.x, picture.size.y);
    encoder.set_compression(png::Compression::Fast);
    let rgb: Vec<[u8; 3]>;
    let bytes = if picture.pixels.iter().fold(255, |alpha, pixel| alpha & pixel.a) == 255 {
        encoder.set_color(png::ColorType::Rgb);
        rgb = picture.pixels.iter().map(|pixel| [pixel.r, pixel.g, pixel.b]).collect();
        rgb.as_flattened()
    } else {
        encoder.set_color(png::ColorType::Rgba);
        bytemuck::cast_slice(&picture.pixels)
    };
    let mut writer = encoder.write_header()?;
    writer.write_image_data(bytes)?;
    Ok(writer.finish()?)
}

/// Reads a PNG of any colour type as 8-bit RGBA.
pub fn read_png(path: &Path) -> Result<Picture, ReadError> {
    let decode = || -> io::Result<Picture> {
        let mut decoder = png::Decoder::new(BufReader::new(File::open(path)?));
        decoder.set_transformations(png::Transformations::normalize_to_color8());
        let mut reader = decoder.read_info()?;
        let mut bytes = vec![0; reader.output_buffer_size().ok_or(io::ErrorKind::FileTooLarge)?];
        let info = reader.next_frame(&mut bytes)?;
        let pixels = bytes[..info.buffer_size()]
            .chunks_exact(info.color_type.samples())
            .map(|samples| match *samples {
                [r, g, b, a] => Color::rgba(r, g, b, a),
                [r, g, b] => Color::rgb(r, g, b),
                [grey, a] => Color::rgba(grey, grey, grey, a),
                _ => Color::rgb(samples[0], samples[0], samples[0]),
            })
            .collect();
        Ok(Picture { size: UVec2::new(info.width, info.height), pixels })
    };
    decode().map_err(|cause| ReadError::new(cause).in_file(path))
}
