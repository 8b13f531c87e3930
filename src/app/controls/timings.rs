//! The panel of timings.

use super::hud::{QUIET_COLOR, fps_color};
use super::panel::{self, PLAIN, ROW};
use crate::app::Canvas;
use crate::app::timings::GRAPH_FRAMES;
use crate::render::{PassTimes, Shape, TextStyle};
use glam::Vec2;
use std::time::Duration;

const BAR_WIDTH: f32 = 2.0;
const WIDTH: f32 = BAR_WIDTH * GRAPH_FRAMES as f32;
const VALUES_START: f32 = 80.0;
const GRAPH_HEIGHT: f32 = 64.0;
const GRAPH_GAP: f32 = 8.0;
/// The graph spans at least this many seconds, and has a rule at that many.
const SHORTEST_SPAN: f32 = 1.0 / 30.0;
const RULE: f32 = 1.0 / 60.0;
const ADAPTER: TextStyle = TextStyle::new(13.0, QUIET_COLOR).wrapped(WIDTH);

fn millis(time: Option<Duration>) -> String {
    time.map_or("—".into(), |time| format!("{:.2} ms", time.as_secs_f64() * 1e3))
}

/// Each row's name and value.
fn rows(canvas: &Canvas) -> Vec<(&'static str, String)> {
    let (language, timings) = (canvas.shell.language, &canvas.shell.timings);
    let frame = timings.fps.map(|fps| Duration::from_secs_f32(1.0 / fps));
    let (phases, stats) = (timings.steady_phases, canvas.painters.circles.stats());
    let method = match (stats.cull_rounds > 0, stats.tiled) {
        _ if stats.on_cpu => language.pick("CPU 剔除并绘制", "removal and paint on CPU"),
        (false, false) => language.pick("全部绘制", "every ball"),
        (true, false) => language.pick("剔除遮挡", "hidden balls removed"),
        (false, true) => language.pick("分块计算", "tiles"),
        (true, true) => language.pick("剔除遮挡，分块计算", "removal, then tiles"),
    };
    let pass = |time: fn(PassTimes) -> Duration| millis(phases.passes.map(time));
    vec![
        (language.pick("每帧", "Frame"), millis(frame)),
        (language.pick("物理", "Step"), millis(Some(phases.step))),
        (language.pick("上传", "Upload"), millis(Some(phases.upload))),
        ("GPU", millis(phases.gpu)),
        (language.pick("  复制", "  copy"), pass(|times| times.copy)),
        (language.pick("  剔除", "  cull"), pass(|times| times.cull)),
        (language.pick("  分块", "  tiles"), pass(|times| times.tiles)),
        (language.pick("  图层", "  quads"), pass(|times| times.quads)),
        (language.pick("  显示", "  show"), pass(|times| times.show)),
        (language.pick("绘制", "Drawn"), format!("{} / {}", stats.drawn, stats.circles)),
        (language.pick("方式", "Method"), method.into()),
    ]
}

pub(super) fn draw(canvas: &mut Canvas, top: f32) {
    let (rows, adapter) = (rows(canvas), canvas.painters.adapter_label.clone());
    let rows_end = ROW * rows.len() as f32;
    let height = rows_end + canvas.measure(&adapter, ADAPTER).y + GRAPH_GAP + GRAPH_HEIGHT;
    let size = Vec2::new(WIDTH, height);
    panel::draw(canvas, top, size, |canvas| {
        for (row, (name, value)) in rows.into_iter().enumerate() {
            let at = Vec2::Y * ROW * row as f32;
            canvas.text(name, at, TextStyle { color: QUIET_COLOR, ..PLAIN });
            canvas.text(value, at.with_x(VALUES_START), PLAIN);
        }
        canvas.text(adapter, Vec2::Y * rows_end, ADAPTER);
        graph(canvas, size);
    });
}

/// The time of recent frames, with the newest on the right.
fn graph(canvas: &mut Canvas, bottom_right: Vec2) {
    let recent: Vec<f32> = canvas.shell.timings.recent.iter().map(Duration::as_secs_f32).collect();
    let up_a_second =
        Vec2::NEG_Y * GRAPH_HEIGHT / recent.iter().copied().fold(SHORTEST_SPAN, f32::max);
    for (age, seconds) in recent.into_iter().enumerate() {
        let foot = bottom_right - Vec2::X * BAR_WIDTH * (age as f32 + 0.5);
        let color = fps_color(1.0 / seconds);
        canvas.shape(Shape::line(foot, foot + up_a_second * seconds, BAR_WIDTH, color));
    }
    let rule_end = bottom_right + up_a_second * RULE;
    canvas.shape(Shape::line(rule_end.with_x(0.0), rule_end, 1.0, QUIET_COLOR));
}
