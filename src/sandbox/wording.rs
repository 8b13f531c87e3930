//! The sandbox's words, in both languages.

use super::AnyError;
use super::game::NoRoom;
use crate::app::{HelpLine, Language, Phrase};
use crate::sim::SimError;
use std::fmt::{self, Display};
use std::path::Path;
use std::time::Duration;

pub const TITLE: Phrase = Phrase::new("Ballstorm — 弹跳小球", "Ballstorm — bouncing balls");
pub const AUTO_THROW: Phrase = Phrase::new("自动抛起", "Auto throw");
pub const COLLISIONS: Phrase = Phrase::new("碰撞", "Collisions");
pub const SPEED_COLORS: Phrase = Phrase::new("按速度着色", "Colour by speed");
pub const UNDO_HINT: Phrase = Phrase::new("按 Ctrl+Z 找回小球", "Ctrl+Z brings them back");
pub const NOTHING_TO_UNDO: Phrase = Phrase::new("没有可撤销的操作", "Nothing to undo");
pub const NOTHING_TO_REDO: Phrase = Phrase::new("没有可重做的操作", "Nothing to redo");
pub const WENT_BACK: Phrase =
    Phrase::new("已回到之前的世界：按 Ctrl+Y 返回", "Back in the earlier world: Ctrl+Y returns");
pub const UNDO_GIVEN_UP: Phrase = Phrase::new(
    "内存不足：已放弃较早的撤销记录",
    "Memory is short: older undo steps were given up",
);
pub const NOTHING_SAVED: Phrase =
    Phrase::new("还没有存档：按 F5 保存", "Nothing is saved yet: F5 saves");

pub const HELP: &[HelpLine] = &[
    HelpLine::new(Phrase::new("左键", "Left click"), "加一个球", "Add a ball"),
    HelpLine::new(Phrase::new("右键", "Right click"), "清空", "Remove all balls"),
    HelpLine::new(Phrase::new("滚轮", "Wheel"), "调重力", "Change gravity"),
    HelpLine::new(Phrase::new("Shift+左键", "Shift+left"), "倒入小球", "Pour balls"),
    HelpLine::new(
        Phrase::new("Ctrl+左键", "Ctrl+left"),
        "抓取、搅动、抛出",
        "Grab, stir and throw",
    ),
    HelpLine::keys("B", "在指针处引爆", "Blast at the pointer"),
    HelpLine::keys("K", "抛起所有球", "Throw every ball up"),
    HelpLine::keys("↑ / ↓", "球数乘以或除以十", "Ten times more or fewer"),
    HelpLine::keys("R", "重新开始", "Restart"),
    HelpLine::keys("Ctrl+Z", "撤销移除、读取或切换场景", "Undo a removal, load or scene"),
    HelpLine::keys("C", COLLISIONS.zh, COLLISIONS.en),
    HelpLine::keys("V", SPEED_COLORS.zh, SPEED_COLORS.en),
    HelpLine::keys("A", AUTO_THROW.zh, AUTO_THROW.en),
    HelpLine::keys("1 – 7", "切换场景", "Switch scene"),
    HelpLine::keys("F5 / S", "保存状态", "Save the state"),
    HelpLine::keys("F9 / O", "读取状态（加 Shift：更早的）", "Open it (Shift: an earlier one)"),
];

/// The line in the status panel.
pub struct Status {
    pub language: Language,
    pub balls: usize,
    pub gravity: f32,
}

impl Display for Status {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { language, balls, gravity } = *self;
        // Four figures hide the rounding of fractional notches.
        let unit = 10f64.powf(3.0 - f64::from(gravity.max(1e-9)).log10().floor());
        let gravity = (f64::from(gravity) * unit).round() / unit;
        match language {
            Language::Chinese => {
                write!(f, "球数 {balls}    重力 {gravity}    左键加球 · 右键清空 · 滚轮调重力")
            }
            Language::English => write!(
                f,
                "Balls {balls}    Gravity {gravity}    Click adds · Right clears · Wheel: gravity"
            ),
        }
    }
}

pub fn switch(language: Language, name: Phrase, on: bool) -> String {
    let state = if on { language.pick("：开", ": on") } else { language.pick("：关", ": off") };
    format!("{}{state}", name.get(language))
}

pub fn saved(language: Language, path: &Path) -> String {
    format!("{} {}", language.pick("已保存", "Saved"), path.display())
}

/// `place` counts from 1, the newest.
pub fn opened(language: Language, place: usize, saves: usize, how_old: Duration) -> String {
    let age = age(language, how_old);
    match language {
        Language::Chinese => format!("已读取存档 {place}/{saves}（{age}）· Shift+F9 读取更早的"),
        Language::English => {
            format!("Opened save {place} of {saves}, from {age} · Shift+F9: an earlier one")
        }
    }
}

/// How long ago something was, in the largest unit of which there are two or more.
pub fn age(language: Language, age: Duration) -> String {
    const UNITS: [(u64, Phrase); 3] = [
        (24 * 60 * 60, Phrase::new("天前", "days ago")),
        (60 * 60, Phrase::new("小时前", "hours ago")),
        (60, Phrase::new("分钟前", "minutes ago")),
    ];
    let seconds = age.as_secs();
    let fitting = UNITS.into_iter().find(|&(length, _)| seconds >= 2 * length);
    let (length, unit) = fitting.unwrap_or((1, Phrase::new("秒前", "s ago")));
    format!("{} {}", seconds / length, unit.get(language))
}

/// Why an action was not carried out. Rare causes keep their English message.
pub fn refusal(language: Language, error: &AnyError) -> String {
    match (language, error.downcast_ref()) {
        (Language::Chinese, Some(SimError::TooManyBalls { limit, .. })) => {
            format!("已达上限：这台电脑最多容纳 {limit} 个球")
        }
        (Language::English, Some(SimError::TooManyBalls { limit, .. })) => {
            format!("At the limit: this machine holds {limit} balls")
        }
        (Language::Chinese, Some(SimError::WorldTooSmall { balls, .. })) => {
            format!("世界太小，放不下 {balls} 个互相碰撞的球")
        }
        (Language::Chinese, _) if error.is::<NoRoom>() => "未能完成：内存不足".into(),
        (Language::Chinese, _) => format!("未能完成：{error}"),
        (Language::English, _) => format!("Not done: {error}"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_status_line_is_the_classic_one() {
        let line = |gravity| Status { language: Language::Chinese, balls: 9, gravity }.to_string();
        assert_eq!(line(1.0), "球数 9    重力 1    左键加球 · 右键清空 · 滚轮调重力");
        for (gravity, shown) in
            [(0.0, "重力 0 "), (0.022 * 1.25, "重力 0.0275 "), (1000.0, "重力 1000 ")]
        {
            assert!(line(gravity).contains(shown), "{}", line(gravity));
        }
    }
}
