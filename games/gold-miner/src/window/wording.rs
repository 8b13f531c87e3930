//! Names and faults in both languages. Words that one screen alone uses are in that screen.

use ballstorm::app::Language;

use super::art::Piece;
use crate::net::{CodeError, HostError, JoinError};
use crate::rules::{BuyError, Difficulty, Item};
use crate::store::{MAX_PASSWORD_CHARS, StoreError};
use crate::{Name, NameError};

pub fn game_name(language: Language) -> &'static str {
    language.pick("黄金矿工", "Gold Miner")
}

pub fn dollars(money: u32) -> String {
    format!("${money}")
}

pub fn level(level: u32, language: Language) -> String {
    language.pick(format!("第 {level} 关"), format!("Level {level}"))
}

pub fn difficulty(difficulty: Difficulty, language: Language) -> &'static str {
    match difficulty {
        Difficulty::Easy => language.pick("简单", "Easy"),
        Difficulty::Normal => language.pick("普通", "Normal"),
        Difficulty::Hard => language.pick("困难", "Hard"),
    }
}

pub fn icon(item: Item) -> Piece {
    match item {
        Item::Dynamite => Piece::Dynamite,
        Item::Potion => Piece::Potion,
        Item::Snowflake => Piece::Snowflake,
        Item::Capsule => Piece::Capsule,
    }
}

/// A fault that can be put to the player.
pub trait Explain {
    fn explain(&self, language: Language) -> String;
}

/// The English is the error's own message, as a sentence.
fn either(language: Language, chinese: &str, error: &dyn std::error::Error) -> String {
    let mut english = format!("{error}.");
    if let Some(first) = english.get_mut(..1) {
        first.make_ascii_uppercase();
    }
    language.pick(format!("{chinese}。"), english)
}

impl Explain for NameError {
    fn explain(&self, language: Language) -> String {
        let chinese = match self {
            Self::Empty => "请输入名字",
            Self::TooLong => &format!("名字最多 {} 个字", Name::MAX_CHARS),
            Self::Unprintable => "名字里不能有换行、控制字符或不可见字符",
        };
        either(language, chinese, self)
    }
}

impl Explain for StoreError {
    fn explain(&self, language: Language) -> String {
        let (path, chinese, english) = match self {
            Self::NameTaken => return either(language, "这个名字已经有人用了", self),
            Self::WrongLogin => return either(language, "名字或密码不对", self),
            Self::EmptyPassword => return either(language, "请输入密码", self),
            Self::LongPassword => {
                return either(language, &format!("密码最多 {MAX_PASSWORD_CHARS} 个字符"), self);
            }
            Self::NoFolder => {
                return either(language, "找不到存档目录，请用 GOLD_MINER_DATA 指定一个", self);
            }
            Self::Damaged { path } => (
                path,
                "这个存档文件已损坏，游戏没有改动它",
                "This file is damaged, and has been left as it is",
            ),
            Self::Newer { path } => (
                path,
                "这个存档文件来自更新的版本，游戏没有改动它",
                "This file is from a newer Gold Miner, and has been left as it is",
            ),
            Self::Unusable { path, cause } => (
                path,
                &*format!("无法使用这个存档文件（{cause}）"),
                &*format!("This file cannot be used ({cause})"),
            ),
        };
        let path = path.display();
        language.pick(format!("{chinese}：\n{path}"), format!("{english}:\n{path}"))
    }
}

impl Explain for CodeError {
    fn explain(&self, language: Language) -> String {
        let chinese = match self {
            Self::Length => "邀请码由 16 个字母和数字组成",
            Self::Character(found) => &format!("邀请码里只有字母和数字，没有 {found:?}"),
            Self::Mistyped => "邀请码输错了，请和房主核对，注意 0 和 O、1 和 I",
        };
        either(language, chinese, self)
    }
}

impl Explain for JoinError {
    fn explain(&self, language: Language) -> String {
        let chinese = match self {
            Self::Unreachable => "找不到房间。请确认房主还在、你们在同一个网络里，并且防火墙已放行",
            Self::WrongCode => "邀请码不对，或者属于之前的房间",
            Self::Full => "房间已经满了",
            Self::Started => "比赛已经开始了",
            Self::OtherVersion => "房主的游戏版本和你的不同",
            Self::HostLost => "和房主的连接断开了",
        };
        either(language, chinese, self)
    }
}

impl Explain for HostError {
    fn explain(&self, language: Language) -> String {
        let chinese = match self {
            Self::Players => "不支持这个人数",
            Self::Seconds => "不支持这个时长",
            Self::Listen { address, cause } => &format!("无法在 {address} 上开房间：{cause}"),
        };
        either(language, chinese, self)
    }
}

impl Explain for BuyError {
    fn explain(&self, language: Language) -> String {
        let words = match self {
            Self::SoldOut => {
                language.pick("这个卖完啦，下次再来。", "Sold out. Come back next time.")
            }
            Self::TooDear => {
                language.pick("钱不够哦，本店概不赊账。", "Too dear for you, and I give no credit.")
            }
            Self::BarFull => {
                language.pick("你已经拿不下啦。", "You can't carry any more of those.")
            }
        };
        words.into()
    }
}
