//! The time of each GPU pass, from the GPU's own clock.
//!
//! Each pass writes its own two timestamps, as Apple's GPUs cannot write any between passes.

use super::pipeline;
use super::readback::Readback;
use super::staging::lock;
use std::sync::{Arc, Mutex};
use std::time::Duration;

/// Further passes of a frame go untimed.
const MOST_PASSES: usize = 256;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Pass {
    /// An empty pass that marks the frame's start.
    Start,
    Gather,
    Cull,
    Tiles,
    Quads,
    #[cfg(feature = "text")]
    Show,
}

/// Where the GPU's time for a frame went.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct PassTimes {
    /// Copying and clearing: all the time that is not in one of the passes below.
    pub copy: Duration,
    /// Removing hidden circles.
    pub cull: Duration,
    /// Binning and painting tiles.
    pub tiles: Duration,
    /// Drawing quads into the layer.
    pub quads: Duration,
    /// The pass on the target: the background, the circles or their layer, shapes and text.
    pub show: Duration,
}

impl PassTimes {
    /// The whole frame.
    pub fn total(&self) -> Duration {
        self.copy + self.cull + self.tiles + self.quads + self.show
    }

    /// `stamps` has the start and end of each pass. A driver may leave a pass's at zero.
    fn of(passes: &[Pass], stamps: &[[u64; 2]], nanoseconds_each: f64) -> Self {
        let duration = |ticks: u64| Duration::from_nanos((ticks as f64 * nanoseconds_each) as u64);
        let (mut times, mut reached) = (Self::default(), None);
        for (pass, &[start, end]) in passes.iter().zip(stamps).filter(|(_, stamps)| stamps[0] > 0) {
            // Passes may overlap, and each instant is counted once.
            let before = reached.unwrap_or(start);
            let start = start.max(before);
            let end = end.max(start);
            times.copy += duration(start - before);
            *match pass {
                Pass::Start | Pass::Gather => &mut times.copy,
                Pass::Cull => &mut times.cull,
                Pass::Tiles => &mut times.tiles,
                Pass::Quads => &mut times.quads,
                #[cfg(feature = "text")]
                Pass::Show => &mut times.show,
            } += duration(end - start);
            reached = Some(end);
        }
        times
    }
}

struct Timestamps {
    queries: wgpu::QuerySet,
    resolved: wgpu::Buffer,
    passes: Mutex<Vec<Pass>>,
    times: Readback<PassTimes>,
    nanoseconds_each: f64,
}

/// Opens passes, and times them if it can. Clones share one clock, and the default times nothing.
#[derive(Clone, Default)]
pub(crate) struct PassClock(Option<Arc<Timestamps>>);

#[cfg_attr(not(feature = "text"), expect(dead_code, reason = "only the shell times frames"))]
impl PassClock {
    pub fn new(device: &wgpu::Device, queue: &wgpu::Queue) -> Self {
        let timestamps = || {
            let (ty, count) = (wgpu::QueryType::Timestamp, 2 * MOST_PASSES as u32);
            let usage = wgpu::BufferUsages::QUERY_RESOLVE | wgpu::BufferUsages::COPY_SRC;
            let bytes = MOST_PASSES * size_of::<[u64; 2]>();
            Arc::new(Timestamps {
                queries: device.create_query_set(&wgpu::QuerySetDescriptor {
                    label: None,
                    ty,
                    count,
                }),
                resolved: pipeline::buffer(device, "timestamps", bytes, usage),
                passes: Mutex::default(),
                times: Readback::default(),
                nanoseconds_each: queue.get_timestamp_period().into(),
            })
        };
        Self(device.features().contains(wgpu::Features::TIMESTAMP_QUERY).then(timestamps))
    }

    pub fn start_frame(&self, encoder: &mut wgpu::CommandEncoder) {
        if let Some(timestamps) = &self.0 {
            lock(&timestamps.passes).clear();
            drop(self.compute_pass(encoder, Pass::Start));
        }
    }

    pub fn end_frame(&self, device: &wgpu::Device, encoder: &mut wgpu::CommandEncoder) {
        let Some(timestamps) = &self.0 else { return };
        let Timestamps { queries, resolved, times, nanoseconds_each, .. } = &**timestamps;
        let (passes, period) = (lock(&timestamps.passes).clone(), *nanoseconds_each);
        encoder.resolve_query_set(queries, 0..2 * passes.len() as u32, resolved, 0);
        let written = (resolved, 0..passes.len() * size_of::<[u64; 2]>());
        times.request(device, encoder, written, move |stamps| {
            PassTimes::of(&passes, stamps, period)
        });
    }

    /// The times of the latest frame that the GPU has finished.
    pub fn latest(&self) -> Option<PassTimes> {
        self.0.as_ref()?.times.latest()
    }
}

impl PassClock {
    /// The queries, and the first of the two that are this pass's.
    fn enrol(&self, pass: Pass) -> Option<(&wgpu::QuerySet, u32)> {
        let timestamps = self.0.as_ref()?;
        let mut passes = lock(&timestamps.passes);
        let nth = passes.len();
        (nth < MOST_PASSES).then(|| {
            passes.push(pass);
            (&timestamps.queries, 2 * nth as u32)
        })
    }

    pub fn compute_pass<'a>(
        &self,
        encoder: &'a mut wgpu::CommandEncoder,
        pass: Pass,
    ) -> wgpu::ComputePass<'a> {
        let writes = |(query_set, first)| wgpu::ComputePassTimestampWrites {
            query_set,
            beginning_of_pass_write_index: Some(first),
            end_of_pass_write_index: Some(first + 1),
        };
        let timestamp_writes = self.enrol(pass).map(writes);
        encoder.begin_compute_pass(&wgpu::ComputePassDescriptor { label: None, timestamp_writes })
    }

    pub fn render_pass<'a>(
        &self,
        encoder: &'a mut wgpu::CommandEncoder,
        pass: Pass,
        view: &wgpu::TextureView,
        load: wgpu::LoadOp<wgpu::Color>,
    ) -> wgpu::RenderPass<'a> {
        let writes = |(query_set, first)| wgpu::RenderPassTimestampWrites {
            query_set,
            beginning_of_pass_write_index: Some(first),
            end_of_pass_write_index: Some(first + 1),
        };
        crate::descriptors::begin_timed_pass(encoder, view, load, self.enrol(pass).map(writes))
    }
}

#[cfg(all(test, feature = "text"))]
mod tests {
    use super::*;

    #[test]
    fn gaps_are_copying_and_overlaps_count_once() {
        let passes = [Pass::Start, Pass::Cull, Pass::Tiles, Pass::Quads, Pass::Tiles, Pass::Show];
        let stamps = [[100, 101], [110, 130], [125, 140], [0, 0], [141, 145], [145, 160]];
        let PassTimes { copy, cull, tiles, quads, show } = PassTimes::of(&passes, &stamps, 2.0);
        let nanoseconds = [copy, cull, tiles, quads, show].map(|time| time.as_nanos());
        assert_eq!(nanoseconds, [22, 40, 28, 0, 30]);
    }
}
