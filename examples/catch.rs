//! A small game on the bare runner: catch the hail in a basket.
//!
//! Shows a world of its own size, two sets of circles, a sprite, polygons, a clip, a transform, a
//! form, and keys that are all the game's. The pointer steers, Esc gives up, and F8 records.

use ballstorm::app::{App, Canvas, CircleSet, Event, Home, Key, Options, Shell, Window};
use ballstorm::render::{Image, Shape, Style, TextStyle, Transform, Update};
use ballstorm::{Circle, Color, DVec2, Picture, UVec2, Vec2, egui};
use rand::random_range as random;

const FIELD: Vec2 = Vec2::new(900.0, 600.0);
const BASKET: Vec2 = Vec2::new(120.0, 60.0);
const RIM: f32 = 500.0;
const ROUND_TICKS: u32 = 20 * 60;

struct Catch {
    name: String,
    caught: usize,
    /// At 0 the form is shown.
    ticks_left: u32,
    basket_x: f32,
    lean: f32,
    basket: Image,
    hail: Vec<Circle>,
    stars: Vec<Circle>,
    star_set: CircleSet,
}

/// A woven basket that narrows toward its foot. A game would read a PNG with `formats::read_png`.
fn basket() -> Picture {
    let size = UVec2::new(240, 120);
    let pixel = |index: u32| {
        let (x, y) = (index % size.x, index / size.x);
        let is_inside = x.min(size.x - 1 - x) >= y * y / 400;
        let shade = if (x / 20 + y / 12).is_multiple_of(2) { 0.85 } else { 0.65 };
        Color::hsv(32.0, 0.6, shade).with_alpha(if is_inside { 255 } else { 0 })
    };
    Picture { size, pixels: (0..size.element_product()).map(pixel).collect() }
}

fn scatter(count: usize, top: f32, radius: f32, color: Color) -> Vec<Circle> {
    let circle = |_| Circle::new(random(0.0..FIELD.x), random(top..RIM), radius, color);
    (0..count).map(circle).collect()
}

impl Catch {
    fn draw_field(&self, canvas: &mut Canvas) {
        canvas.shape(Shape::panel(Vec2::ZERO, FIELD, 0.0, Color::rgb(24, 30, 62)));
        // The stars never move, so they are sent once.
        let is_sent = canvas.holds(&self.star_set);
        let stars =
            if is_sent { Update::Unchanged } else { Update::Replaced((&self.stars).into()) };
        canvas.circle_set(&self.star_set, &Style::FLAT, stars);
        for (x, scale, shade) in [(250.0, 1.3, 0.3), (680.0, 1.0, 0.4)] {
            let ridge =
                [(-420.0, 0.0), (-90.0, -190.0), (-20.0, -150.0), (60.0, -240.0), (420.0, 0.0)];
            canvas.transformed(Transform::at(Vec2::new(x, FIELD.y)).scaled(scale), |canvas| {
                canvas.polygon(&ridge.map(Vec2::from), Color::hsv(215.0, 0.5, shade));
            });
        }
        canvas.circles(&Style::CLASSIC, Update::Replaced((&self.hail).into()));
        let basket = self.basket.at(Vec2::new(self.basket_x, RIM)).pivot(Vec2::new(0.5, 0.0));
        canvas.sprite(basket.sized(BASKET).turned(self.lean));
        let score = format!("{}  {}    {} s", self.name, self.caught, self.ticks_left / 60);
        canvas.text(score, Vec2::new(20.0, 14.0), TextStyle::new(28.0, Color::WHITE));
    }

    fn form(&mut self, ui: &mut egui::Ui, shell: &mut Shell) {
        let window = egui::Window::new("Catch").collapsible(false).auto_sized();
        window.anchor(egui::Align2::CENTER_CENTER, [0.0, 0.0]).show(ui, |ui| {
            ui.add(egui::TextEdit::singleline(&mut self.name).hint_text("Your name"));
            ui.horizontal(|ui| {
                if ui.button("Play").clicked() {
                    (self.caught, self.ticks_left) = (0, ROUND_TICKS);
                }
                if ui.button("Quit").clicked() {
                    shell.quit();
                }
            });
        });
    }
}

impl App for Catch {
    fn tick(&mut self, ticks: u32, shell: &mut Shell) {
        let goal = shell.pointer_in_world().map_or(self.basket_x, |pointer| pointer.x as f32);
        for _ in 0..ticks.min(self.ticks_left) {
            self.ticks_left -= 1;
            self.lean = ((goal - self.basket_x) / 400.0).clamp(-0.4, 0.4);
            self.basket_x += (goal - self.basket_x) * 0.15;
            for Circle { position, .. } in &mut self.hail {
                position.y += 4.0;
                let is_at_rim = (RIM..RIM + BASKET.y / 2.0).contains(&position.y);
                let is_caught = is_at_rim && (position.x - self.basket_x).abs() < BASKET.x / 2.0;
                self.caught += usize::from(is_caught);
                if is_caught || position.y > FIELD.y {
                    *position = Vec2::new(random(0.0..FIELD.x), -20.0);
                }
            }
        }
    }

    fn draw(&mut self, canvas: &mut Canvas) {
        canvas.shell.set_home(Home::Fit { min: DVec2::ZERO, max: FIELD.into(), y_up: false });
        canvas
            .in_world(|canvas| canvas.clipped(Vec2::ZERO, FIELD, |canvas| self.draw_field(canvas)));
        if self.ticks_left == 0 {
            canvas.ui(|ui, shell| self.form(ui, shell));
        }
        if let Some(notice) = canvas.shell.notice().map(String::from) {
            let style = TextStyle::new(16.0, Color::WHITE);
            canvas.hud(|canvas| _ = canvas.text(notice, Vec2::new(20.0, 60.0), style));
        }
    }

    fn input(&mut self, event: Event, shell: &mut Shell) -> bool {
        match event {
            Event::Key(Key::Escape) => self.ticks_left = 0,
            Event::Key(Key::F(8)) => shell.set_recording(!shell.is_recording()),
            _ => return false,
        }
        true
    }

    /// A still screen is drawn only on input.
    fn tick_rate(&self) -> f32 {
        if self.ticks_left > 0 { 60.0 } else { 0.0 }
    }
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let game = Catch {
        name: String::new(),
        caught: 0,
        ticks_left: 0,
        basket_x: FIELD.x / 2.0,
        lean: 0.0,
        basket: Image::new(basket())?,
        hail: scatter(40, -100.0, 9.0, Color::rgb(190, 225, 255)),
        stars: scatter(2000, 0.0, 0.7, Color::WHITE.with_alpha(140)),
        star_set: CircleSet::new(),
    };
    let options = Options { title: "Catch".into(), size: FIELD.as_uvec2(), ..Options::default() };
    Ok(Window::new(game, options)?.run()?)
}
