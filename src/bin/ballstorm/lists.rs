//! The commands that only print.

use crate::cli::Cli;
use crate::failure::{note, print, wrong_call};
use crate::machine;
use ballstorm::app::Language;
use ballstorm::sandbox;
use ballstorm::scene::BUILT_IN;
use ballstorm::target::Gpu;
use clap::CommandFactory;

pub fn scenes(name: Option<&str>) -> anyhow::Result<()> {
    let Some(name) = name else {
        let row = |(key, scene): (u32, &ballstorm::scene::BuiltIn)| {
            print(format_args!("{key}  {:<10} {}", scene.name, scene.summary))
        };
        return (1..).zip(BUILT_IN).try_for_each(row);
    };
    let scene = BUILT_IN.iter().find(|scene| scene.name.eq_ignore_ascii_case(name));
    let scene = scene.ok_or_else(|| {
        wrong_call(format!("there is no built-in scene `{name}`: `ballstorm scenes` lists them"))
    })?;
    print(scene.source.trim_end())
}

pub fn saves() -> anyhow::Result<()> {
    let saves = machine::save_folder().map(|folder| folder.list()).unwrap_or_default();
    for save in &saves {
        let age = sandbox::age(Language::English, save.age);
        let size = indicatif::DecimalBytes(save.bytes).to_string();
        print(format_args!("{age:>15}  {size:>9}  {}", save.path.display()))?;
    }
    note(if saves.is_empty() {
        "Nothing is saved yet: F5 saves in the window."
    } else {
        "`ballstorm --load FILE` opens one."
    });
    Ok(())
}

pub fn adapters() -> anyhow::Result<()> {
    machine::check_room_for_driver()?;
    Gpu::adapters()?.iter().enumerate().try_for_each(|(index, info)| {
        print(format_args!(
            "{index}  {}  {}  {:?}  {}",
            info.name, info.backend, info.device_type, info.driver_info
        ))
    })
}

pub fn completions(shell: clap_complete::Shell) -> anyhow::Result<()> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "ballstorm", &mut script);
    print(String::from_utf8(script)?.trim_end())
}
