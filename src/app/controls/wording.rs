//! The controls' own words, in both languages.

use crate::app::{HelpLine, Phrase};

pub(super) const HINT: Phrase = Phrase::new("H 帮助 · Press L for English", "H help · L 中文");
pub(super) const PAUSED: Phrase = Phrase::new("已暂停 · 空格继续", "Paused · Space resumes");
pub(super) const RECORDING: Phrase = Phrase::new("● 录制中 · F8 停止", "● Recording · F8 stops");
pub(super) const MORE_HELP: Phrase = Phrase::new("H 下一页", "H: next page");

pub(super) const HELP: &[HelpLine] = &[
    HelpLine::new(Phrase::new("空格", "Space"), "暂停或继续", "Pause or resume"),
    HelpLine::new(Phrase::new(". 句点", ". (period)"), "前进一步", "One tick"),
    HelpLine::new(
        Phrase::new("Ctrl+滚轮 / + / -", "Ctrl+wheel / + / -"),
        "缩放（也可捏合）",
        "Zoom (or pinch)",
    ),
    HelpLine::new(Phrase::new("中键或 Alt 拖动", "Middle or Alt drag"), "平移", "Pan"),
    HelpLine::keys("Home / 0", "显示全部", "Fit the view"),
    HelpLine::keys("F3 / I", "性能", "Timings"),
    HelpLine::keys("F11 / F", "全屏", "Full screen"),
    HelpLine::keys("F12 / P", "保存截图", "Save a picture"),
    HelpLine::keys("F8 / Ctrl+R", "开始或停止录制", "Record a film"),
    HelpLine::keys("L", "English", "中文"),
    HelpLine::keys("F1 / H", "帮助", "Help"),
    HelpLine::keys("Esc", "退出", "Quit"),
];
