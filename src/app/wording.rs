//! The HUD's two languages, and the shell's own words in both.

/// The HUD's language.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Language {
    /// Simplified Chinese.
    #[default]
    Chinese,
    /// English.
    English,
}

impl Language {
    /// Whichever of the two is in this language.
    pub fn pick<T>(self, chinese: T, english: T) -> T {
        match self {
            Self::Chinese => chinese,
            Self::English => english,
        }
    }
}

/// Fixed words in both languages.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Phrase {
    /// In Chinese.
    pub zh: &'static str,
    /// In English.
    pub en: &'static str,
}

impl Phrase {
    /// A phrase from its two forms.
    pub const fn new(zh: &'static str, en: &'static str) -> Self {
        Self { zh, en }
    }

    /// The form for `language`.
    pub fn get(self, language: Language) -> &'static str {
        language.pick(self.zh, self.en)
    }
}

/// One row of the help panel.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct HelpLine {
    /// What to press.
    pub control: Phrase,
    /// What it does.
    pub effect: Phrase,
}

impl HelpLine {
    /// A row for a control whose name differs between the languages.
    pub const fn new(control: Phrase, zh: &'static str, en: &'static str) -> Self {
        Self { control, effect: Phrase::new(zh, en) }
    }

    /// A row for keys that have one name in both languages.
    pub const fn keys(keys: &'static str, zh: &'static str, en: &'static str) -> Self {
        Self::new(Phrase::new(keys, keys), zh, en)
    }
}

pub(super) const HINT: Phrase = Phrase::new("H 帮助 · Press L for English", "H help · L 中文");
pub(super) const PAUSED: Phrase = Phrase::new("已暂停 · 空格继续", "Paused · Space resumes");

pub(super) const SHELL_HELP: &[HelpLine] = &[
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
    HelpLine::keys("L", "English", "中文"),
    HelpLine::keys("F1 / H", "帮助", "Help"),
    HelpLine::keys("Esc", "退出", "Quit"),
];
