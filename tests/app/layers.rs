//! The bare runner, and the controls over it.

use crate::{headless, headless_of};
use ballstorm::app::{App, Button, Canvas, Event, HelpLine, Key, Language, Modifiers, Shell};
use ballstorm::{Color, Picture, Vec2};

const CTRL: Event = Event::Modifiers(Modifiers { ctrl: true, shift: false, alt: false });

#[derive(Default)]
struct Listener {
    events: Vec<Event>,
    background: Option<Color>,
    help: Vec<HelpLine>,
}

impl App for Listener {
    fn tick(&mut self, _: u32, _: &mut Shell) {}

    fn draw(&mut self, canvas: &mut Canvas) {
        if let Some(background) = self.background {
            canvas.background(background);
            canvas.status("Balls 9    Gravity 1    Click adds · Right clears · Wheel: gravity");
        }
    }

    fn input(&mut self, event: Event, _: &mut Shell) -> bool {
        self.events.push(event);
        false
    }

    fn help(&self) -> &[HelpLine] {
        &self.help
    }
}

#[test]
fn a_bare_app_gets_every_event_and_nothing_else_happens() {
    let events = [
        Event::Key(Key::Escape),
        Event::Key(Key::Space),
        Event::Key(Key::Char('h')),
        Event::Wheel(0.1),
        Event::Pinch(2.0),
        Event::Press(Button::Middle),
        Event::Pointer(Some(Vec2::ZERO)),
        Event::Pointer(Some(Vec2::ONE)),
        CTRL,
        Event::Wheel(1.0),
    ];
    let (mut bare, mut app) = (headless().bare(), Listener::default());
    bare.shell.hud = true;
    let view = bare.shell.view();
    events.into_iter().for_each(|event| bare.send(&mut app, event));
    assert_eq!(
        (app.events.as_slice(), bare.shell.view(), bare.shell.paused),
        (&events[..], view, false)
    );
    assert!(bare.picture(&mut app).unwrap().pixels.iter().all(|&pixel| pixel == Color::NIGHT));
}

#[test]
fn a_headless_runner_and_a_simulation_can_move_to_another_thread() {
    let (mut headless, mut simulation) =
        (headless(), ballstorm::Simulation::new(Vec::new(), |_, _| {}));
    let drawn = std::thread::spawn(move || headless.picture(&mut simulation).unwrap());
    assert_eq!(drawn.join().unwrap().pixel(0, 0), Color::NIGHT);
}

#[test]
fn what_is_held_comes_up_when_the_keyboard_is_lost() {
    let (mut headless, mut app) = (headless(), Listener::default());
    for event in [Event::Key(Key::Up), Event::Press(Button::Right), CTRL, Event::Focus(false)] {
        headless.send(&mut app, event);
    }
    let none = Event::Modifiers(Modifiers::default());
    let releases =
        [Event::KeyUp(Key::Up), Event::Release(Button::Right), none, Event::Focus(false)];
    assert_eq!((&app.events[3..], headless.shell.input()), (&releases[..], &Default::default()));
}

#[test]
fn the_frame_rate_gets_a_backing_on_a_bright_background() {
    for (background, is_backed) in [(Color::NIGHT, false), (Color::rgb(16, 153, 187), true)] {
        let mut headless = headless_of(800, 100, 1.0);
        let mut app = Listener { background: Some(background), ..Listener::default() };
        headless.shell.hud = true;
        (0..2).for_each(|_| headless.draw(&mut app).unwrap());
        let beside_the_figures = headless.read().unwrap().pixel(684, 34);
        assert!(beside_the_figures.g < 40 && (beside_the_figures != background) == is_backed);
    }
}

#[test]
fn help_fits_any_window_and_every_line_is_on_a_page() {
    let is_clear_at_the_edges = |picture: &Picture| {
        let (right, bottom) = (picture.size.x - 5, picture.size.y - 5);
        (0..bottom).all(|y| picture.pixel(right, y) == Color::WHITE)
            && (0..right).all(|x| picture.pixel(x, bottom) == Color::WHITE)
    };
    // No letter has a solid square of 7 pixels, so those are the lines' dots.
    let count_dots = |picture: &Picture| {
        let is_ink = |x, y| picture.pixel(x, y).r > 200 && picture.pixel(x, y).b < 120;
        let is_solid = |x, y| (0..7).all(|dx| (0..7).all(|dy| is_ink(x + dx, y + dy)));
        let mut dots: Vec<(u32, u32)> = Vec::new();
        for (x, y) in
            (0..picture.size.y - 7).flat_map(|y| (0..picture.size.x - 7).map(move |x| (x, y)))
        {
            if is_solid(x, y)
                && dots.iter().all(|dot| dot.0.abs_diff(x) > 20 || dot.1.abs_diff(y) > 20)
            {
                dots.push((x, y));
            }
        }
        dots.len()
    };
    for (width, height, language) in [
        (420, 320, Language::English),
        (420, 320, Language::Chinese),
        (920, 620, Language::English),
    ] {
        let mut headless = headless_of(width, height, 2.0);
        let help = vec![HelpLine::plain("●", "Bring back what was removed"); 20];
        let mut app = Listener { background: Some(Color::WHITE), help, ..Listener::default() };
        (headless.shell.hud, headless.shell.language) = (true, language);
        let closed = headless.picture(&mut app).unwrap();
        let next_page = || {
            headless.send(&mut app, Event::Key(Key::Char('h')));
            Some(headless.picture(&mut app).unwrap()).filter(|picture| *picture != closed)
        };
        let pages: Vec<Picture> = std::iter::from_fn(next_page).take(20).collect();
        assert!(pages.iter().all(is_clear_at_the_edges), "{width} {language:?}");
        assert_eq!(pages.iter().map(count_dots).sum::<usize>(), 20);
        assert_eq!(pages.len() == 1, width == 920);
    }
}
