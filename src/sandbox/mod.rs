//! The sandbox as an app, for the program and for a web page. It is not part of the stable API.

mod action;
mod controls;
mod game;
mod history;
mod host;
mod memory;
mod saves;
#[cfg(test)]
mod tests;
mod wording;

pub use host::{AnyError, FirstScene, Host, resume};
pub use memory::{BallLimit, Memory, running_bytes_a_ball};
pub use saves::{Save, SaveFolder};
pub use wording::age;

use crate::app::{App, Canvas, Event, Headless, HelpLine, Home, Language, Shell, Ticker};
use crate::render::{Blending, RenderError, Shape, Style};
use crate::sim::{Look, Obstacle, Tool, World};
use crate::{Color, DVec2, Vec2};
use action::{Action, Reply};
use game::Game;

pub struct Sandbox {
    ticker: Ticker<Game>,
    /// What the user did while the world was away on a tick.
    actions: Vec<Action>,
    seen: Seen,

    tool: Option<Tool>,
    /// Whether the tick thread may be writing a save.
    saving: bool,
    /// The latest count that the GPU had room for.
    fitted: usize,
}

/// What frames need to know of the world while it is away.
#[derive(Default)]
struct Seen {
    balls: usize,
    gravity: f32,
    tick_rate: f32,
    size: Vec2,
    look: Look,
    collides: bool,
    obstacles: Vec<Obstacle>,
}

impl Seen {
    fn refresh(&mut self, world: &World) {
        self.balls = world.len();
        self.gravity = world.gravity();
        self.tick_rate = world.tick_rate();
        self.size = world.size();
        self.collides = world.collides();
        self.look.clone_from(world.look());
        world.obstacles().clone_into(&mut self.obstacles);
    }

    fn style(&self) -> Style {
        let look = if self.look.flat { Style::FLAT } else { Style::CLASSIC };
        // Colliding balls do not overlap, so their coverage adds up. A few make no pile that
        // could look dim, and are quicker to draw without the sums.
        const FEWEST_IN_A_PILE: usize = 32;
        let adds_up = self.collides && self.balls >= FEWEST_IN_A_PILE;
        Style { blending: if adds_up { Blending::Coverage } else { Blending::Over }, ..look }
    }
}

impl Sandbox {
    pub fn new(world: World, host: Host) -> Self {
        let mut seen = Seen::default();
        seen.refresh(&world);
        Self {
            ticker: Ticker::new(Game::new(world, host)),
            actions: Vec::new(),
            seen,
            saving: false,
            tool: None,
            fitted: 0,
        }
    }

    /// A sandbox that nobody steers. Its crosshair rests in the middle.
    pub fn offscreen(world: World, headless: &mut Headless, hud: bool) -> Self {
        let mut sandbox = Self::new(world, Host::default());
        headless.shell.hud = hud;
        headless.send(&mut sandbox, Event::Pointer(Some(headless.shell.view().size() / 2.0)));
        sandbox
    }

    /// The world for changing, once its tick has ended. The next frame uploads the balls again.
    pub fn world_mut(&mut self) -> Option<&mut World> {
        self.ticker.wait().map(|game| &mut game.world)
    }

    /// The world, unless it is away on a tick.
    pub fn world(&self) -> Option<&World> {
        self.ticker.state().map(|game| &game.world)
    }

    /// Collects the world, and lets it act on the user's input.
    fn catch_up(&mut self, shell: &mut Shell) {
        if self.ticker.collect(shell).is_some() && !self.actions.is_empty() {
            let (actions, language) = (std::mem::take(&mut self.actions), shell.language);
            self.saving = actions.contains(&Action::Save);
            self.ticker.start_change(move |game| game.carry_out(actions, language));
            self.ticker.collect(shell);
        }
        let Some(game) = self.ticker.state() else { return };
        self.seen.refresh(&game.world);
        self.saving = false;
        // Editing would make the frame upload again.
        if game.replies.is_empty() {
            return;
        }
        let Some(game) = self.ticker.edit() else { return };
        let mut gave_up_undo = false;
        for reply in std::mem::take(&mut game.replies) {
            match reply {
                Reply::Notice(text) if gave_up_undo => {
                    shell.notify(format!("{text} · {}", wording::UNDO_GIVEN_UP.get(shell.language)))
                }
                Reply::Notice(text) => shell.notify(text),
                Reply::UndoGivenUp => {
                    gave_up_undo = true;
                    shell.notify(wording::UNDO_GIVEN_UP.get(shell.language));
                }
                Reply::GoHome => shell.go_home(),
                Reply::Resize(size) => shell.request_size(size),
                Reply::Snap => self.ticker.snap(),
            }
        }
    }

    fn draw_scenery(&self, canvas: &mut Canvas) {
        let (view, Seen { look, size, obstacles, .. }) = (canvas.view(), &self.seen);
        if look.grid {
            canvas.grid(*size);
        }
        let (corner, zoom) = (view.to_screen(DVec2::ZERO), view.camera.zoom as f32);
        let extent = *size * zoom;
        let widest_margin = corner.max(view.size() - corner - extent).max_element();
        if widest_margin > 1.0 {
            let walls = Shape::panel(corner - 1.0, extent + 2.0, 0.0, Color::WHITE.with_alpha(48));
            canvas.shape_below(walls.stroked(1.0));
        }
        for &obstacle in obstacles {
            let (from, to, radius) = match obstacle {
                Obstacle::Peg { center, radius } => (center, center, radius),
                Obstacle::Segment { from, to, radius } => (from, to, radius),
            };
            let [from, to] = [from, to].map(|end| view.to_screen(end.into()));
            canvas.shape(Shape::capsule(from, to, (radius * zoom).max(0.5), look.obstacle_color));
        }
    }
}

impl App for Sandbox {
    fn tick(&mut self, ticks: u32, shell: &mut Shell) {
        self.ticker.start(ticks, shell);
    }

    fn draw(&mut self, canvas: &mut Canvas) {
        self.catch_up(canvas.shell);

        canvas.shell.set_home(Home::Fit {
            min: DVec2::ZERO,
            max: self.seen.size.into(),
            y_up: false,
        });
        canvas.shell.set_title(wording::TITLE.get(canvas.shell.language));
        canvas.background(self.seen.look.background);
        let style = self.seen.style();
        let update = self.ticker.update(canvas.shell);
        let can_back_off = self.seen.balls > self.fitted && self.fitted > 0;
        match canvas.try_circles(&style, update) {
            Ok(()) => self.fitted = self.seen.balls,
            Err(RenderError::OutOfMemory(_)) if can_back_off => {
                self.actions.push(Action::BackOff { fitted: self.fitted });
            }
            Err(error) => canvas.fail(error),
        }
        self.draw_scenery(canvas);
        self.draw_tool(canvas);
        canvas.crosshair();
        canvas.status(wording::Status {
            language: canvas.shell.language,
            balls: self.seen.balls,
            gravity: self.seen.gravity,
        });
    }

    fn input(&mut self, event: Event, shell: &mut Shell) -> bool {
        self.steer(event, shell)
    }

    /// Finishes a save that was asked for just before.
    fn closing(&mut self) {
        if (self.saving || self.actions.contains(&Action::Save))
            && let Some(game) = self.ticker.wait()
        {
            game.carry_out(std::mem::take(&mut self.actions), Language::English);
            for reply in game.replies.drain(..) {
                if let Reply::Notice(text) = reply {
                    (game.host.tell)(&text);
                }
            }
        }
    }

    fn tick_rate(&self) -> f32 {
        self.seen.tick_rate
    }

    fn is_busy(&self) -> bool {
        self.world().is_none() || !self.actions.is_empty()
    }

    fn help(&self) -> &[HelpLine] {
        wording::HELP
    }
}
