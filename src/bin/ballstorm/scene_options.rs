//! The options that describe a world.

use crate::{progress, values};
use ballstorm::UVec2;
use ballstorm::formats;
use ballstorm::sandbox::{self, BallLimit, FirstScene};
use ballstorm::scene::{Overrides, Scene};
use ballstorm::sim::{Command, MAX_GRAVITY, RadiusRange, Start, World};
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

#[derive(Clone, Debug, Default, PartialEq, clap::Args)]
#[command(next_help_heading = "Scene")]
pub struct SceneOptions {
    /// A built-in scene or a scene file; other options override it [default: sandbox]
    #[arg(long, value_name = "NAME|FILE.toml")]
    pub scene: Option<String>,

    /// The number of balls, such as 100000, 100k or 1e6
    #[arg(long, value_name = "N", allow_negative_numbers = true, value_parser = values::count)]
    pub balls: Option<usize>,

    /// The radii of new balls
    #[arg(long, value_name = "MIN..MAX", allow_hyphen_values = true)]
    pub radius: Option<RadiusRange>,

    /// The window or picture, in logical pixels
    #[arg(long, value_name = "WxH", allow_hyphen_values = true, value_parser = values::size)]
    pub size: Option<UVec2>,

    /// A world of its own size, which the camera fits [default: the window]
    #[arg(long, value_name = "WxH", allow_hyphen_values = true, value_parser = values::size)]
    pub world: Option<UVec2>,

    /// The speed that a ball gains in a tick
    #[arg(long, value_name = "G", allow_negative_numbers = true, value_parser = values::within(0.0, MAX_GRAVITY))]
    pub gravity: Option<f32>,

    /// The seed of all random values [default: 0, or any in a window]
    #[arg(long, value_name = "S", allow_negative_numbers = true)]
    pub seed: Option<u64>,

    /// The starting balls: a header, then x,y and any of r,vx,vy,color
    #[arg(long, value_name = "FILE.csv", conflicts_with = "balls")]
    pub from: Option<PathBuf>,

    /// Resume a state that F5 saved; `ballstorm saves` lists them
    #[arg(long, value_name = "FILE")]
    #[arg(conflicts_with_all = ["scene", "balls", "radius", "size", "world", "gravity", "seed", "from", "collide", "restitution", "friction"])]
    pub load: Option<PathBuf>,

    /// Make balls hit each other
    #[arg(long)]
    pub collide: bool,

    /// The share of its speed that a hit gives back [default: 0.5]
    #[arg(long, value_name = "E", allow_negative_numbers = true, value_parser = values::within(0.0f32, 1.0))]
    pub restitution: Option<f32>,

    /// The coefficient of friction [default: 0]
    #[arg(long, value_name = "F", allow_negative_numbers = true, value_parser = values::within(0.0f32, 10.0))]
    pub friction: Option<f32>,

    /// Throw a crowd of over 1,000 up again before it sinks [default in a window]
    #[arg(long, conflicts_with = "classic")]
    pub auto_throw: bool,

    /// Let a crowd sink into a band, as the classic rules have it [default without a window]
    #[arg(long)]
    pub classic: bool,
}

impl SceneOptions {
    /// Whether the options say which balls there are.
    pub fn names_a_world(&self) -> bool {
        self.scene.is_some() || self.balls.is_some() || self.from.is_some() || self.load.is_some()
    }

    /// The same options, with what differs in a window filled in.
    pub fn for_window(&self) -> Self {
        Self {
            seed: self.seed.or_else(|| Some(rand::random())),
            auto_throw: self.auto_throw || (!self.classic && self.load.is_none()),
            ..self.clone()
        }
    }

    pub fn scene_name(&self) -> &str {
        self.scene.as_deref().unwrap_or("sandbox")
    }

    /// How to build this scene again, unless it is a save.
    pub fn into_first_scene(self) -> Option<FirstScene> {
        if self.load.is_some() {
            return None;
        }
        let name = self.scene_name().into();
        let build = move |size, limit| Ok(Self { size: Some(size), ..self.clone() }.build(limit)?);
        Some(FirstScene { name, build: Box::new(build) })
    }

    /// The files that building may read.
    pub fn inputs(&self) -> impl Iterator<Item = &Path> {
        let scene = self.scene.as_deref().map(Path::new);
        [scene, self.from.as_deref(), self.load.as_deref()].into_iter().flatten()
    }

    pub fn build(&self, limit: BallLimit) -> anyhow::Result<World> {
        let mut world = match &self.load {
            Some(save) => sandbox::resume::<anyhow::Error>(save, limit)?,
            None => self.build_scene(limit)?,
        };
        if world.is_classic() && (self.restitution.is_some() || self.friction.is_some()) {
            crate::failure::note(
                "note: --restitution and --friction act only while balls collide; add --collide",
            );
        }
        if self.auto_throw || self.classic {
            world.apply(Command::SetAutoThrow(self.auto_throw))?;
        }
        Ok(world)
    }

    fn build_scene(&self, limit: BallLimit) -> anyhow::Result<World> {
        let scene = Scene::find(self.scene_name())?;
        let ball_limit = limit.get(self.collide || scene.setup().collide);
        let most_rows = ball_limit.min(limit.given);
        Ok(scene.build(&Overrides {
            balls: self.balls,
            radius: self.radius,
            size: self.size,
            world: self.world.map(|size| size.as_vec2()),
            gravity: self.gravity,
            seed: self.seed.unwrap_or(0),
            ball_limit: Some(ball_limit),
            start: self.from.as_deref().map(|path| read_start(path, most_rows)).transpose()?,
            collide: self.collide,
            restitution: self.restitution,
            friction: self.friction,
        })?)
    }
}

fn read_start(path: &Path, ball_limit: usize) -> anyhow::Result<Start> {
    // A pipe can be read only once, but its scene's number key builds the scene again.
    static PIPED: OnceLock<Start> = OnceLock::new();
    if let Some(start) = PIPED.get() {
        return Ok(start.clone());
    }
    let (start, notes) = formats::read_start(path, ball_limit)?;
    crate::failure::report_notes(&notes);
    if !path.is_file() {
        PIPED.get_or_init(|| start.clone());
    }
    Ok(start)
}

/// Runs the ticks that come before a picture or a measurement.
pub fn run_ticks(world: &mut World, ticks: u64) {
    for _ in progress::bar("ticks", ticks).wrap_iter(0..ticks) {
        world.tick();
    }
}
