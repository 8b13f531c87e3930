//! Screenshots and films of a window.
//!
//! No frame waits for them. Pictures come back from the GPU in their own time, and a worker writes
//! them. If it falls behind, a film takes fewer pictures and shows each for longer.

use super::reel::{FOLDER, Reel, STEM};
use crate::app::canvas::list::Layer;
use crate::app::frame::Painters;
use crate::app::{Shell, Worker};
use crate::descriptors;
use crate::formats::write_new_png;
use crate::target::{Gpu, snapshot::Snapshot};
use glam::UVec2;
use std::collections::VecDeque;
use std::error::Error;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;
use web_time::Instant;
use wgpu::util::TextureBlitter;

const FPS: f64 = 60.0;
/// A software driver shares the CPU with the encoder.
const SOFTWARE_FPS: f64 = 30.0;
/// A film takes no picture while this many wait to be written.
const MOST_WAITING: usize = 4;
/// A longer gap, as when the window was hidden, is cut to this many seconds.
const LONGEST_GAP: f64 = 1.0;

type SharedReel = Arc<Mutex<Reel>>;
/// The file that was finished, if any.
type Outcome = Result<Option<PathBuf>, Box<dyn Error + Send + Sync>>;

enum Job {
    Screenshot(Snapshot),
    /// Shown until the film is `seconds` long.
    FilmFrame {
        snapshot: Snapshot,
        reel: SharedReel,
        seconds: f64,
        fps: f64,
    },
    EndFilm(SharedReel),
}

impl Job {
    fn is_ready(&self) -> bool {
        match self {
            Self::Screenshot(snapshot) | Self::FilmFrame { snapshot, .. } => snapshot.has_arrived(),
            Self::EndFilm(_) => true,
        }
    }

    fn run(self) -> Outcome {
        Ok(match self {
            Self::Screenshot(snapshot) => {
                Some(write_new_png(FOLDER.as_ref(), STEM, &snapshot.into_picture()?)?)
            }
            Self::FilmFrame { snapshot, reel, seconds, fps } => {
                let mut reel = reel.lock().unwrap_or_else(PoisonError::into_inner);
                reel.add(snapshot.into_picture()?, seconds, fps)?;
                None
            }
            Self::EndFilm(reel) => reel.lock().unwrap_or_else(PoisonError::into_inner).finish()?,
        })
    }
}

struct Recording {
    reel: SharedReel,
    size_px: UVec2,
    fps: f64,
    /// The film's length at `last_look`.
    seconds: f64,
    last_look: Instant,
    frames_taken: f64,
}

impl Recording {
    /// Moves the film's clock on. Returns the film's length with this frame, if it needs one.
    fn next_frame(&mut self) -> Option<f64> {
        let now = Instant::now();
        self.seconds += (now - self.last_look).as_secs_f64().min(LONGEST_GAP);
        self.last_look = now;
        let frames_due = (self.seconds * self.fps).round() + 1.0;
        if frames_due <= self.frames_taken {
            return None;
        }
        self.frames_taken = frames_due;
        Some(frames_due / self.fps)
    }
}

/// A texture that can be read back, as a window's own often cannot, and the way to show it.
struct Stage {
    texture: wgpu::TextureView,
    blitter: TextureBlitter,
}

#[derive(Default)]
pub(super) struct Capture {
    recording: Option<Recording>,
    wants_screenshot: bool,
    stage: Option<Stage>,
    /// In order, waiting for the GPU.
    queue: VecDeque<Job>,
    /// Started when first needed.
    worker: Option<Worker<Outcome>>,
    /// The jobs in the queue and with the worker.
    waiting: usize,
}

impl Capture {
    /// Takes note of what the app wants of the coming frame.
    pub fn follow_requests(&mut self, shell: &mut Shell, gpu: &Gpu) {
        self.wants_screenshot = std::mem::take(&mut shell.requests.screenshot);
        // A film has one size, so a resize ends it.
        let goes_on = |it: &Recording| shell.is_recording() && it.size_px == shell.size_px;
        if let Some(ended) = self.recording.take_if(|recording| !goes_on(recording)) {
            self.enqueue(Job::EndFilm(ended.reel));
            shell.set_recording(false);
        }
        if shell.is_recording() && self.recording.is_none() {
            self.recording = Some(Recording {
                reel: SharedReel::default(),
                size_px: shell.size_px,
                fps: if gpu.is_software() { SOFTWARE_FPS } else { FPS },
                seconds: 0.0,
                last_look: Instant::now(),
                frames_taken: 0.0,
            });
        }
    }

    /// Paints the frame on `target`, and takes the pictures of it that are due.
    pub fn paint(
        &mut self,
        painters: &Painters,
        encoder: &mut wgpu::CommandEncoder,
        target: &wgpu::TextureView,
    ) {
        let has_room = self.waiting < MOST_WAITING;
        let recording = self.recording.as_mut().filter(|_| has_room);
        let film_frame = recording.and_then(|it| Some((it.next_frame()?, it.fps, it.reel.clone())));
        if film_frame.is_none() && !self.wants_screenshot {
            return painters.paint(encoder, target);
        }

        let device = &painters.gpu.device;
        let stage = Stage::reuse(self.stage.take(), device, target.texture());
        painters.paint_layers(encoder, &stage.texture, &[Layer::Below, Layer::Main]);
        if let Some((seconds, fps, reel)) = film_frame {
            let snapshot = Snapshot::take(device, encoder, stage.texture.texture());
            self.enqueue(Job::FilmFrame { snapshot, reel, seconds, fps });
        }
        painters.paint_layers(encoder, &stage.texture, &[Layer::Hud]);
        if self.wants_screenshot {
            self.enqueue(Job::Screenshot(Snapshot::take(device, encoder, stage.texture.texture())));
        }
        stage.blitter.copy(device, encoder, &stage.texture, target);
        self.stage = Some(stage).filter(|_| self.recording.is_some());
    }

    /// Hands pictures that have arrived to the worker, and tells the user of finished files.
    /// Returns whether any work is left.
    pub fn pass_on(&mut self, shell: &mut Shell, gpu: &Gpu) -> bool {
        if self.waiting == 0 {
            return false;
        }
        // A lost device is reported by the next frame.
        _ = gpu.device.poll(wgpu::PollType::Poll);
        self.start_jobs(Job::is_ready);
        let language = shell.language;
        while let Some(outcome) = self.collect(Duration::ZERO) {
            match outcome {
                Ok(None) => {}
                Ok(Some(path)) => {
                    shell.notify(format!(
                        "{} {}",
                        language.pick("已保存", "Saved"),
                        path.display()
                    ));
                }
                Err(error) => {
                    shell.notify(format!("{} {error}", language.pick("未能保存：", "Not saved:")));
                    shell.set_recording(false);
                }
            }
        }
        self.waiting > 0
    }

    /// Ends any film, and waits until everything is written.
    pub fn finish(&mut self, gpu: &Gpu) -> Result<(), String> {
        if let Some(ended) = self.recording.take() {
            self.enqueue(Job::EndFilm(ended.reel));
        }
        if self.waiting > 0 {
            // If the device is lost, its last pictures fail below, and the film ends before them.
            _ = gpu.wait();
            self.start_jobs(|_| true);
        }
        let outcomes: Vec<Outcome> = std::iter::from_fn(|| self.collect(Duration::MAX)).collect();
        outcomes.into_iter().try_for_each(|outcome| outcome.map(drop).map_err(|it| it.to_string()))
    }

    fn enqueue(&mut self, job: Job) {
        self.queue.push_back(job);
        self.waiting += 1;
    }

    fn start_jobs(&mut self, can_start: impl Fn(&Job) -> bool) {
        while let Some(job) = self.queue.pop_front_if(|job| can_start(job)) {
            self.worker.get_or_insert_default().start(|| job.run());
        }
    }

    fn collect(&mut self, patience: Duration) -> Option<Outcome> {
        let outcome = self.worker.as_mut()?.collect(patience)?;
        self.waiting -= 1;
        Some(outcome)
    }
}

impl Stage {
    /// `held`, if it is of the same size as `target`, and else a new one.
    fn reuse(held: Option<Self>, device: &wgpu::Device, target: &wgpu::Texture) -> Self {
        use wgpu::TextureUsages as Usage;
        held.filter(|held| held.texture.texture().size() == target.size()).unwrap_or_else(|| {
            let size = UVec2::new(target.width(), target.height());
            let usage = Usage::RENDER_ATTACHMENT | Usage::TEXTURE_BINDING | Usage::COPY_SRC;
            Self {
                texture: descriptors::texture(device, size, target.format(), usage),
                blitter: TextureBlitter::new(device, target.format()),
            }
        })
    }
}
