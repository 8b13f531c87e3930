//! egui on the canvas, clicked and typed at with no window.

use crate::{drawing, headless, headless_of};
use ballstorm::app::{App, Button, Event, Headless, Key};
use ballstorm::render::RenderError;
use ballstorm::target::GpuError;
use ballstorm::{Simulation, Vec2, egui};
use std::cell::RefCell;
use std::sync::mpsc;

/// Sends the events, with a frame after each.
fn play(headless: &mut Headless, app: &mut dyn App, events: impl IntoIterator<Item = Event>) {
    for event in events {
        headless.send(app, event);
        headless.picture(app).unwrap();
    }
}

fn click(x: f32, y: f32) -> [Event; 3] {
    [
        Event::Pointer(Some(Vec2::new(x, y))),
        Event::Press(Button::Left),
        Event::Release(Button::Left),
    ]
}

#[test]
fn a_text_box_takes_the_keys_until_it_is_gone() {
    let (text, mut headless) = (RefCell::new(String::new()), headless());
    let mut form =
        drawing(|canvas| canvas.ui(|ui, _| _ = ui.text_edit_singleline(&mut *text.borrow_mut())));
    play(&mut headless, &mut form, click(20.0, 10.0));
    let keys = [Key::Char('l'), Key::Space, Key::Char('x'), Key::Backspace, Key::Char('球')];
    let language = headless.shell.language;
    play(&mut headless, &mut form, keys.map(Event::Key));
    assert_eq!(*text.borrow(), "l 球");
    assert!(!headless.shell.paused && headless.shell.language == language);

    play(&mut headless, &mut drawing(|_| {}), [Event::Woken, Event::Woken, Event::Key(Key::Space)]);
    assert!(headless.shell.paused);
}

#[test]
fn a_slider_reaches_the_function_and_its_clicks_do_not() {
    let (sender, reports) = mpsc::channel();
    let mut simulation = Simulation::new(Vec::new(), move |_, step| {
        let value = step.slider("Speed", 0.0..=10.0, 1.2345678);
        sender.send((value, step.clicked.len(), step.buttons.len())).unwrap();
    });
    let mut headless = headless_of(400, 300, 1.0);
    headless.shell.hud = true;
    let mut report_after = |events: &[Event]| {
        play(&mut headless, &mut simulation, events.iter().copied());
        headless.tick(&mut simulation, 1);
        headless.picture(&mut simulation).unwrap();
        reports.recv().unwrap()
    };
    report_after(&[]);
    assert_eq!(report_after(&[Event::Woken, Event::Woken]), (1.2345678, 0, 0));
    let (value, clicked, held) = report_after(&click(100.0, 268.0)[..2]);
    assert!((value - 5.0).abs() < 0.3 && clicked + held == 0, "{value}");
    report_after(&[Event::Release(Button::Left)]);
    assert_eq!(report_after(&click(350.0, 150.0)[..2]), (value, 1, 1));
}

#[test]
fn two_runs_of_egui_in_a_frame_are_an_error() {
    let twice = |ui: &mut egui::Ui, _: &mut ballstorm::app::Shell| _ = ui.label("twice");
    let outcome = headless().picture(&mut drawing(|canvas| (0..2).for_each(|_| canvas.ui(twice))));
    assert!(matches!(outcome, Err(GpuError::Render(RenderError::DrawnTwice(_)))));
}
