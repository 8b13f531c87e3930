//! The commands that only print.

use crate::cli::Cli;
use crate::failure::{print, wrong_call};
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

pub fn adapters() -> anyhow::Result<()> {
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
