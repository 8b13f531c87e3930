//! The viewer's words, in Chinese and English.

use crate::flags::with_flags;
use ballstorm::app::{HelpLine, Language, Phrase};
use ballstorm::formats::{Note, Trajectory};

const HELP: &[HelpLine] = &[
    HelpLine::new(Phrase::new("指向小球", "Point at a ball"), "显示数值", "Show its values"),
    HelpLine::new(Phrase::new("滚轮  拖动", "Wheel  drag"), "缩放、平移", "Zoom, pan"),
    HelpLine::new(Phrase::new("拖动进度条", "Drag the bar"), "跳到任意帧", "Go to any frame"),
    HelpLine::keys("←  →", "上一帧、下一帧（Shift 十帧）", "Step a frame (Shift: ten)"),
    HelpLine::keys("PgUp  PgDn", "跳过十分之一", "Jump a tenth"),
    HelpLine::keys("R  End", "第一帧、最后一帧", "First frame, last frame"),
    HelpLine::keys("↑  ↓", "加速、减速", "Play faster, slower"),
];

pub fn help(frames: usize) -> &'static [HelpLine] {
    if frames > 1 { HELP } else { &HELP[..2] }
}

pub fn status(language: Language, data: &Trajectory, frame: usize) -> String {
    let mut status = format!("{} {}", language.pick("球数", "Balls"), data.ball_count(frame));
    if let last @ 1.. = data.frame_count() - 1 {
        status += &format!("    {} {frame} / {last}", language.pick("帧", "Frame"));
    }
    if let Some(step) = data.step(frame).filter(|&step| step != frame as f64) {
        status += &format!("    {} {step}", language.pick("时间步", "Step"));
    }
    status
}

pub fn rate(language: Language, rate: f64) -> String {
    let rate = (rate * 100.0).round() / 100.0;
    language.pick(format!("每秒 {rate} 帧"), format!("{rate} frames a second"))
}

pub fn note(language: Language, note: &Note) -> String {
    let chinese = match note {
        Note::CutOff { frames } => format!("最后一帧不完整，已略去；完整的有 {frames} 帧"),
        Note::MaybeCutOff => "最后一帧可能不完整".into(),
        Note::BadRows { count, .. } => format!("已略去 {count} 行错误数据"),
        Note::IgnoredRows(count) => format!("已略去注释、表头或它上方的 {count} 行"),
        Note::FirstRowMayBeHeader => "第一行已当作小球；如果它是表头或行数，请移除".into(),
        Note::MissingValues(count) => format!("{count} 个小球没有数值，显示为灰色"),
        Note::UnusedTime(name) => format!("所有行同属一帧；要按 {name} 播放，请用 --frame-column"),
        Note::ThirdColumnIsRadius => "第三列已当作半径；如果它是 z，请用 --axes xy".into(),
        Note::BlocksInOneFrame(blocks) => {
            format!("空行分出的 {blocks} 段同属一帧；要逐段播放，请加 frame 列")
        }
        Note::BlocksAsFrames => "两个空行已当作新一帧的开始".into(),
        Note::OneFrameOfMany { .. } => with_flags(note),
    };
    language.pick(chinese, with_flags(note))
}

/// A text from the user's file, on one line of at most `most` characters.
pub fn shortened(text: &str, most: usize) -> String {
    let is_long = text.chars().nth(most).is_some();
    let kept = text.chars().take(most - usize::from(is_long));
    kept.map(|it| if it.is_control() { ' ' } else { it }).chain(is_long.then_some('…')).collect()
}
