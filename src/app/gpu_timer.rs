//! The GPU's time for a frame, from its own clock.

use crate::render::{pipeline, readback::Readback};
use crate::target::Gpu;
use std::time::Duration;

pub(super) struct GpuTimer {
    queries: wgpu::QuerySet,
    resolved: wgpu::Buffer,
    stamps: Readback<[u64; 2]>,
    nanoseconds_each: f64,
}

impl GpuTimer {
    pub fn new(gpu: &Gpu) -> Option<Self> {
        let needed =
            wgpu::Features::TIMESTAMP_QUERY | wgpu::Features::TIMESTAMP_QUERY_INSIDE_ENCODERS;
        let usage = wgpu::BufferUsages::QUERY_RESOLVE | wgpu::BufferUsages::COPY_SRC;
        let descriptor =
            wgpu::QuerySetDescriptor { label: None, ty: wgpu::QueryType::Timestamp, count: 2 };
        gpu.device.features().contains(needed).then(|| Self {
            queries: gpu.device.create_query_set(&descriptor),
            resolved: pipeline::buffer(&gpu.device, "timestamps", size_of::<[u64; 2]>(), usage),
            stamps: Readback::new(),
            nanoseconds_each: gpu.queue.get_timestamp_period().into(),
        })
    }

    pub fn start(&self, encoder: &mut wgpu::CommandEncoder) {
        encoder.write_timestamp(&self.queries, 0);
    }

    pub fn stop(&self, device: &wgpu::Device, encoder: &mut wgpu::CommandEncoder) {
        encoder.write_timestamp(&self.queries, 1);
        encoder.resolve_query_set(&self.queries, 0..2, &self.resolved, 0);
        self.stamps.request(device, encoder, |encoder, stamps| {
            encoder.copy_buffer_to_buffer(&self.resolved, 0, stamps, 0, None);
        });
    }

    pub fn latest(&self) -> Option<Duration> {
        let [start, stop] = self.stamps.latest()?;
        Some(Duration::from_nanos((stop.checked_sub(start)? as f64 * self.nanoseconds_each) as u64))
    }
}
