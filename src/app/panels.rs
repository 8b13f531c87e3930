//! The two panels that a key opens: help and timings.

use super::hud::{ACCENT_COLOR, BACKING, MARGIN, QUIET_COLOR, TEXT_COLOR, fps_color};
use super::timings::GRAPH_FRAMES;
use super::{Canvas, HelpLine, wording};
use crate::render::{Shape, TextStyle};
use glam::Vec2;
use std::fmt::{self, Display};
use std::time::Duration;

const PADDING: Vec2 = Vec2::new(14.0, 10.0);
const ROW: f32 = 21.0;
const GAP: f32 = 18.0;
const PLAIN: TextStyle = TextStyle::new(15.0, TEXT_COLOR);

struct Millis(Option<Duration>);

impl Display for Millis {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0 {
            Some(time) => write!(f, "{:.2} ms", time.as_secs_f64() * 1e3),
            None => f.write_str("—"),
        }
    }
}

impl Canvas<'_> {
    /// Lists the controls, in as many columns as the window's height demands.
    pub(super) fn help_panel(&mut self, top: f32, app_lines: &[HelpLine]) {
        let language = self.shell.language;
        let lines = || app_lines.iter().chain(wording::SHELL_HELP);
        let count = lines().count();
        let fitting =
            ((self.view().size().y - top - MARGIN.y - 2.0 * PADDING.y) / ROW).max(8.0) as usize;
        let rows = count.div_ceil(count.div_ceil(fitting));
        let corner = MARGIN.with_y(top);
        let mut at = corner + PADDING;
        for first in (0..count).step_by(rows) {
            for is_control in [true, false] {
                let style = TextStyle {
                    color: if is_control { ACCENT_COLOR } else { TEXT_COLOR },
                    ..PLAIN
                };
                let mut width = 0.0f32;
                for (row, line) in lines().skip(first).take(rows).enumerate() {
                    let phrase = if is_control { line.control } else { line.effect };
                    width = width.max(
                        self.text(phrase.get(language), at + Vec2::Y * ROW * row as f32, style).x,
                    );
                }
                at.x += width + GAP;
            }
        }
        let end = Vec2::new(at.x - GAP, at.y + ROW * rows as f32) + PADDING;
        self.shape(Shape::panel(corner, end - corner, 10.0, BACKING));
    }

    pub(super) fn timings_panel(&mut self, top: f32) {
        const WIDTH: f32 = 2.0 * GRAPH_FRAMES as f32;
        const GRAPH_HEIGHT: f32 = 64.0;
        let (language, timings) = (self.shell.language, &self.shell.timings);
        let frame = timings.fps.map(|fps| Duration::from_secs_f32(1.0 / fps));
        let (phases, stats) = (timings.steady_phases, self.painters.circles.stats());
        let method = match (stats.cull_rounds > 0, stats.tiled) {
            (false, false) => language.pick("全部绘制", "every ball"),
            (true, false) => language.pick("剔除遮挡", "hidden balls removed"),
            (false, true) => language.pick("分块计算", "tiles"),
            (true, true) => language.pick("剔除遮挡，分块计算", "removal, then tiles"),
        };
        let rows: [(&str, &dyn Display); 6] = [
            (language.pick("每帧", "Frame"), &Millis(frame)),
            (language.pick("物理", "Step"), &Millis(Some(phases.step))),
            (language.pick("上传", "Upload"), &Millis(Some(phases.upload))),
            ("GPU", &Millis(phases.gpu)),
            (language.pick("绘制", "Drawn"), &format_args!("{} / {}", stats.drawn, stats.circles)),
            (language.pick("方式", "Method"), &method),
        ];
        let corner = MARGIN.with_y(top);
        let mut at = corner + PADDING;
        for (name, value) in rows {
            self.text(name, at, TextStyle { color: QUIET_COLOR, ..PLAIN });
            self.text(value, at + Vec2::X * 80.0, PLAIN);
            at.y += ROW;
        }
        let painters = &mut *self.painters;
        at.y += painters
            .text
            .add(&painters.adapter_label, at, TextStyle::new(13.0, QUIET_COLOR).wrapped(WIDTH))
            .y;
        let graph_end = at + Vec2::new(WIDTH, GRAPH_HEIGHT + 8.0);
        self.shape(Shape::panel(corner, graph_end + PADDING - corner, 10.0, BACKING));

        // Newest on the right. The rule marks 60 fps.
        let recent = &self.shell.timings.recent;
        let height_a_second =
            GRAPH_HEIGHT / recent.iter().map(Duration::as_secs_f32).fold(1.0 / 30.0, f32::max);
        let bars = recent.iter().enumerate().map(|(age, time)| {
            let foot = graph_end - Vec2::X * (2.0 * age as f32 + 1.0);
            let seconds = time.as_secs_f32();
            Shape::line(
                foot,
                foot - Vec2::Y * seconds * height_a_second,
                2.0,
                fps_color(1.0 / seconds),
            )
        });
        self.painters.above.shapes.extend(bars);
        let rule = graph_end - Vec2::Y * height_a_second / 60.0;
        self.shape(Shape::line(rule - Vec2::X * WIDTH, rule, 1.0, QUIET_COLOR));
    }
}
