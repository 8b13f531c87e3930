//! A film as a looping GIF.
//!
//! Each frame has its own palette and stores only the pixels that changed, so what stands still
//! neither flickers nor takes space. A frame depends on two pictures and no encoder state, which
//! lets frames compress side by side.

use super::{Encoder, FilmError, FilmSettings, Jobs, palette::Palette};
use crate::{
    Picture,
    formats::{WriteError, whole::Draft},
};
use std::{io, path::PathBuf, sync::Arc};

pub(super) struct Gif {
    draft: Draft,
    /// Collects the bytes of one frame at a time.
    stream: gif::Encoder<Vec<u8>>,
    fps: f64,
    previous: Option<Arc<Picture>>,
    jobs: Jobs<gif::Frame<'static>>,
}

impl Gif {
    pub fn create(draft: Draft, settings: FilmSettings) -> Result<Self, WriteError> {
        let size = settings.size.as_u16vec2();
        let stream = gif::Encoder::new(Vec::new(), size.x, size.y, &[])
            .and_then(|mut stream| stream.set_repeat(gif::Repeat::Infinite).map(|()| stream))
            .map_err(|error| WriteError::at(draft.path())(io::Error::other(error)))?;
        Ok(Self { draft, stream, fps: settings.fps, previous: None, jobs: Jobs::new() })
    }

    fn write(&mut self, frame: &gif::Frame) -> Result<(), WriteError> {
        self.draft.fill(|writer| {
            self.stream.write_lzw_pre_encoded_frame(frame).map_err(io::Error::other)?;
            writer.write_all(&std::mem::take(self.stream.get_mut()))
        })
    }
}

impl Encoder for Gif {
    fn push(&mut self, number: usize, picture: Picture) -> Result<(), FilmError> {
        // Delays are whole hundredths of a second. Rounding the clock, not the delay, never drifts.
        let clock = |frame: usize| (frame as f64 * 100.0 / self.fps).round();
        let delay = (clock(number + 1) - clock(number)) as u16;
        let picture = Arc::new(picture);
        let previous = self.previous.replace(picture.clone());
        let done = self.jobs.start(move || compress(&picture, previous.as_deref(), delay));
        Ok(done.map_or(Ok(()), |frame| self.write(&frame))?)
    }

    fn finish(mut self: Box<Self>) -> Result<PathBuf, FilmError> {
        while let Some(frame) = self.jobs.next() {
            self.write(&frame)?;
        }
        let Self { draft, stream, .. } = *self;
        draft.fill(|writer| writer.write_all(&stream.into_inner().map_err(io::Error::other)?))?;
        Ok(draft.commit_or_keep()?)
    }
}

fn compress(picture: &Picture, previous: Option<&Picture>, delay: u16) -> gif::Frame<'static> {
    let (width, height) = (picture.size.x as usize, picture.size.y as usize);
    let row_changed = |row: &usize| {
        let span = row * width..(row + 1) * width;
        previous.is_none_or(|previous| previous.pixels[span.clone()] != picture.pixels[span])
    };
    let top = (0..height).find(row_changed).unwrap_or(0);
    let bottom = (top..height).rfind(row_changed).unwrap_or(top) + 1;
    let span = top * width..bottom * width;

    let palette = Palette::for_pixels(&picture.pixels);
    let unchanged = palette.colors.len() as u8;
    let pixels = picture.pixels[span.clone()].iter();
    let indices: Vec<u8> = match previous {
        None => pixels.map(|&pixel| palette.index(pixel)).collect(),
        Some(previous) => pixels
            .zip(&previous.pixels[span])
            .map(|(&now, &before)| if now == before { unchanged } else { palette.index(now) })
            .collect(),
    };
    let mut frame = gif::Frame {
        delay,
        transparent: previous.map(|_| unchanged),
        top: top as u16,
        width: width as u16,
        height: (bottom - top) as u16,
        palette: Some([palette.colors.as_flattened(), &[0; 3]].concat()),
        buffer: indices.into(),
        ..gif::Frame::default()
    };
    frame.make_lzw_pre_encoded();
    frame
}
