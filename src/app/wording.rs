//! The HUD's two languages.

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
    /// Chinese if that is the user's first language, and otherwise English.
    pub fn of_system() -> Self {
        let is_chinese = sys_locale::get_locale().is_some_and(|locale| locale.starts_with("zh"));
        if is_chinese { Self::Chinese } else { Self::English }
    }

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

    /// A row that reads the same in every language.
    pub const fn plain(control: &'static str, effect: &'static str) -> Self {
        Self::keys(control, effect, effect)
    }

    /// A row for keys that have one name in both languages.
    pub const fn keys(keys: &'static str, zh: &'static str, en: &'static str) -> Self {
        Self::new(Phrase::new(keys, keys), zh, en)
    }
}
