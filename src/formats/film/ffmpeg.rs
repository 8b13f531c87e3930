//! MP4 and WebM: a thread pipes raw frames to ffmpeg, which writes a draft of the film.

use super::{Encoder, FilmError, FilmKind, FilmSettings};
use crate::{
    Picture,
    formats::{WriteError, drafts::Helper, whole::Draft},
};
use glam::UVec2;
use std::{
    ffi::OsString,
    io::{self, Read, Write},
    path::PathBuf,
    process::{ChildStdin, Command, Stdio},
    sync::mpsc::{Receiver, SyncSender, sync_channel},
    thread::{self, JoinHandle},
};

pub(super) const WAITING_FRAMES: usize = 3;
const H264: &str = "-c:v libx264 -preset veryfast -crf 17 -movflags +faststart -f mp4";
const VP9: &str = "-c:v libvpx-vp9 -crf 24 -b:v 0 -deadline realtime -cpu-used 5 -row-mt 1 -f webm";
/// Untagged, players guess the colour matrix from the size, and the colours shift. The tags go on
/// the frames, as ffmpeg 9 lets those override `-color_primaries` and `-color_trc`.
const COLORS: &str = "-vf scale=out_color_matrix=bt709:flags=accurate_rnd+area,format=yuv420p,\
                      setparams=colorspace=bt709:color_primaries=bt709:color_trc=iec61966-2-1";
/// A failure's report has this many of ffmpeg's last lines.
const REPORTED_LINES: usize = 3;

pub(super) struct Ffmpeg {
    // Declared before the draft, so that ffmpeg has ended when the draft is removed.
    process: Process,
    draft: Draft,
    running: Option<Running>,
}

struct Running {
    frames: SyncSender<Picture>,
    feeder: JoinHandle<io::Result<()>>,
    messages: JoinHandle<Vec<u8>>,
}

struct Process(Helper);

impl Drop for Process {
    fn drop(&mut self) {
        self.0.end();
    }
}

impl Ffmpeg {
    pub fn start(draft: Draft, kind: FilmKind, settings: FilmSettings) -> Result<Self, FilmError> {
        let (codec, size) = match kind {
            FilmKind::Mp4 => (H264, settings.size + settings.size % 2),
            _ => (VP9, settings.size),
        };
        // With this prefix no name is an option or a URL.
        let mut target = OsString::from("file:");
        target.push(draft.location());
        let mut command = Command::new("ffmpeg");
        // ffmpeg stops on the terminal's Ctrl+C even where we were told to ignore it.
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(&mut command, 0);
        let mut child = command
            .args("-hide_banner -loglevel error -y -f rawvideo -pixel_format rgb0".split(' '))
            .args(["-video_size", &format!("{}x{}", size.x, size.y)])
            .args(["-framerate", &settings.fps.to_string(), "-i", "pipe:0"])
            .args(COLORS.split(' ').chain(codec.split(' ')))
            .arg(target)
            // Debian's ffmpeg links OpenBLAS, whose idle threads spin for ever under `ulimit -v`.
            .env("OPENBLAS_NUM_THREADS", "1")
            .stdin(Stdio::piped())
            .stdout(Stdio::null())
            .stderr(Stdio::piped())
            .spawn()
            .map_err(FilmError::NoFfmpeg)?;
        let pipe = child.stdin.take().expect("stdin is piped");
        let mut stderr = child.stderr.take().expect("stderr is piped");
        let process = Process(Helper::new(child));
        draft.set_writer(&process.0);
        let (frames, queue) = sync_channel(WAITING_FRAMES);
        let feeder = thread::spawn(move || feed(pipe, queue, size));
        let messages = thread::spawn(move || {
            let mut messages = Vec::new();
            _ = stderr.read_to_end(&mut messages);
            messages
        });
        let running = Some(Running { frames, feeder, messages });
        Ok(Self { process, draft, running })
    }

    /// Ends the input and waits for ffmpeg's verdict.
    fn close(&mut self) -> Result<(), FilmError> {
        let failed =
            |report| Err(FilmError::FfmpegFailed { path: self.draft.path().into(), report });
        let Some(Running { frames, feeder, messages }) = self.running.take() else {
            return failed("it has already ended".into());
        };
        drop(frames);
        let fed = join(feeder);
        // Its messages end when it does. Waiting on the process would keep a signal from ending it.
        let messages = join(messages);
        let status = self.process.0.process().wait().map_err(WriteError::at(self.draft.path()))?;
        let wrote = self.draft.location().metadata().is_ok_and(|draft| draft.len() > 0);
        if status.success() && fed.is_ok() && wrote {
            return Ok(());
        }
        let messages = String::from_utf8_lossy(&messages);
        let lines: Vec<&str> = messages.lines().collect();
        let mut report = format!("it stopped early ({status})");
        for line in &lines[lines.len().saturating_sub(REPORTED_LINES)..] {
            report += "\n  ";
            report += line;
        }
        failed(report)
    }
}

impl Encoder for Ffmpeg {
    fn push(&mut self, _number: usize, picture: Picture) -> Result<(), FilmError> {
        let sent = self.running.as_ref().is_some_and(|to| to.frames.send(picture).is_ok());
        if sent { Ok(()) } else { self.close() }
    }

    fn finish(mut self: Box<Self>) -> Result<PathBuf, FilmError> {
        self.close()?;
        Ok(self.draft.commit_or_keep()?)
    }
}

/// Pads each frame to `size` by repeating its last column and row.
fn feed(mut pipe: ChildStdin, queue: Receiver<Picture>, size: UVec2) -> io::Result<()> {
    let mut padded = Vec::new();
    for picture in queue {
        if picture.size == size {
            pipe.write_all(bytemuck::cast_slice(&picture.pixels))?;
            continue;
        }
        let width = size.x as usize;
        padded.clear();
        for row in picture.pixels.chunks_exact(picture.size.x as usize) {
            padded.extend_from_slice(row);
            padded.extend(row.last().filter(|_| row.len() < width));
        }
        if picture.size.y < size.y {
            padded.extend_from_within(padded.len() - width..);
        }
        pipe.write_all(bytemuck::cast_slice(&padded))?;
    }
    Ok(())
}

fn join<T>(thread: JoinHandle<T>) -> T {
    thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
}
