//! Apps of a user's own. Each test starts itself again as a second process, which opens the window.

use crate::common::desktop::{Desktop, eventually};
use crate::common::succeeds;
use ballstorm::app::{App, Canvas, Event, Key, Options, Shell, Window};
use ballstorm::{Circle, Color, Simulation};
use std::process::Command;
use std::time::Duration;

const IS_THE_APP: &str = "BALLSTORM_TEST_IS_THE_APP";

/// In the second process, runs `app` and ends. In the first, returns how to start the second.
fn as_own_process(test: &str, app: impl FnOnce()) -> (Desktop, Command) {
    if std::env::var_os(IS_THE_APP).is_some() {
        app();
        std::process::exit(0);
    }
    let desktop = Desktop::new(1000, 700);
    let mut command = Command::new(std::env::current_exe().unwrap());
    command.args([test, "--exact", "--nocapture"]).env(IS_THE_APP, "1");
    command.stdout(std::process::Stdio::null());
    desktop.host(&mut command);
    (desktop, command)
}

/// Leaves word for the first process.
fn report(text: impl ToString) {
    ballstorm::formats::write_whole("report".as_ref(), |file| write!(file, "{}", text.to_string()))
        .unwrap();
}

fn reported(desktop: &Desktop) -> String {
    std::fs::read_to_string(desktop.folder().join("report")).unwrap_or_default()
}

#[derive(Default)]
struct Counter {
    frames: u32,
    ticks: u32,
    closings: u32,
    is_host: bool,
}

impl App for Counter {
    fn tick(&mut self, ticks: u32, _: &mut Shell) {
        assert!((1..=4).contains(&ticks));
        self.ticks += ticks;
        report(self.ticks);
    }

    fn draw(&mut self, _: &mut Canvas) {
        self.frames += 1;
    }

    fn input(&mut self, event: Event, shell: &mut Shell) -> bool {
        if matches!(event, Event::Woken | Event::Key(Key::Escape)) {
            shell.quit();
        }
        false
    }

    fn closing(&mut self) {
        self.closings += 1;
    }

    fn tick_rate(&self) -> f32 {
        if self.is_host { 60.0 } else { 0.0 }
    }

    fn ticks_while_hidden(&self) -> bool {
        self.is_host
    }
}

#[test]
fn a_window_is_stepped_woken_and_opened_again() {
    let name = "own_apps::a_window_is_stepped_woken_and_opened_again";
    let (_desktop, mut command) = as_own_process(name, || {
        let is_shown = || {
            let search = Command::new("xdotool").args(["search", "--name", "Ballstorm"]).output();
            search.unwrap().status.success()
        };
        let mut app = Counter::default();
        for round in 1..=3 {
            let mut window = Window::new(&mut app, Options::default()).unwrap();
            let refusal = Window::new(Counter::default(), Options::default()).err().unwrap();
            assert!(refusal.to_string().contains("one window at a time"), "{refusal}");
            for _ in 0..3 {
                window.app_mut().frames = 0;
                while window.app().frames == 0 {
                    assert!(window.step(Duration::MAX).unwrap());
                }
            }
            assert!(window.step(Duration::from_millis(1)).unwrap() && is_shown());
            if round == 2 {
                drop(window);
            } else {
                let waker = window.waker();
                std::thread::spawn(|| waker.wake());
                window.run().unwrap();
            }
            eventually("the window is gone", || (!is_shown()).then_some(()));
            assert_eq!(app.closings, round);
        }
    });
    succeeds(&mut command);
}

fn run_host() {
    let host = Counter { is_host: true, ..Counter::default() };
    Window::new(host, Options::default()).unwrap().run().unwrap();
}

fn wait_for_a_second_of_ticks(desktop: &Desktop) {
    let ticks = || reported(desktop).parse().unwrap_or(0);
    let before: u32 = ticks();
    eventually("a second of ticks passes", || (ticks() > before + 60).then_some(()));
}

#[test]
fn a_host_ticks_on_while_it_is_minimised() {
    let (desktop, mut command) =
        as_own_process("own_apps::a_host_ticks_on_while_it_is_minimised", run_host);
    let desktop = desktop.with_window_manager();
    let window = desktop.open(&mut command);
    window.send("windowminimize --sync WINDOW sleep 0.3");
    wait_for_a_second_of_ticks(&desktop);
    window.restore();
    assert!(window.quit().success());
}

#[test]
fn a_host_ticks_on_while_wayland_grants_no_frames() {
    let name = "own_apps::a_host_ticks_on_while_wayland_grants_no_frames";
    let (desktop, mut command) = as_own_process(name, run_host);
    let (weston, _host) = crate::wayland::in_weston(&desktop, &mut command);
    weston.process.signal("STOP");
    wait_for_a_second_of_ticks(&desktop);
}

#[test]
fn the_camera_moves_while_a_tick_never_ends() {
    let (desktop, mut command) =
        as_own_process("own_apps::the_camera_moves_while_a_tick_never_ends", || {
            let stuck = |_: &mut Vec<Circle>, _: &ballstorm::Step| {
                report("stuck");
                std::thread::sleep(Duration::MAX);
            };
            Simulation::new(vec![Circle::new(300.0, 300.0, 20.0, Color::WHITE)], stuck)
                .run()
                .unwrap();
        });
    let window = desktop.open(&mut command);
    eventually("the tick starts", || (reported(&desktop) == "stuck").then_some(()));
    window.send("mousemove 300 300 mousedown 2 mousemove 500 400 mouseup 2");
    eventually("the circle follows", || {
        (desktop.screen().pixel(500, 400) == Color::WHITE).then_some(())
    });
    assert!(window.quit().success());
}

#[test]
fn an_app_follows_the_language_of_the_system() {
    let (desktop, mut command) =
        as_own_process("own_apps::an_app_follows_the_language_of_the_system", || {
            report(format!("{:?}", Options::default().language));
        });
    for (locale, language) in
        [("zh_CN.UTF-8", "Chinese"), ("de_DE.UTF-8", "English"), ("C", "English")]
    {
        succeeds(command.env_remove("LANGUAGE").env("LC_ALL", locale));
        assert_eq!(reported(&desktop), language);
    }
}

#[cfg(feature = "widgets")]
mod form {
    use super::*;
    use ballstorm::egui::TextEdit;

    /// Two text boxes, the second for a password.
    #[derive(Default)]
    struct Form([String; 2]);

    impl App for Form {
        fn tick(&mut self, _: u32, _: &mut Shell) {}

        fn draw(&mut self, canvas: &mut Canvas) {
            let [name, password] = &mut self.0;
            canvas.ui(|ui, _| {
                let name_box = ui.text_edit_singleline(name);
                ui.add(TextEdit::singleline(password).password(true));
                report(format!("{} {name}/{password}", name_box.has_focus()));
            });
        }

        fn tick_rate(&self) -> f32 {
            0.0
        }
    }

    #[test]
    fn chinese_is_typed_copied_and_pasted() {
        let (desktop, mut command) =
            as_own_process("own_apps::form::chinese_is_typed_copied_and_pasted", || {
                let options = Options { scale_factor: Some(1.5), ..Options::default() };
                ballstorm::app::run_window(&mut Form::default(), &options).unwrap();
            });
        let window = desktop.open(&mut command);
        let shows = |input: &str, expected: &str| {
            window.send(input);
            eventually(expected, || (reported(&desktop) == expected).then_some(()));
        };
        shows("mousemove 380 12 click 1", "true /");
        // Keys of its own for these, as xdotool would lend one only for a moment.
        succeeds(desktop.host(&mut Command::new("xmodmap")).args([
            "-e",
            "keycode 200 = U77FF",
            "-e",
            "keycode 201 = U5DE5",
        ]));
        // Outside a text box, P would save a picture.
        shows("sleep 0.3 key 200 201 p", "true 矿工p/");
        window.send("key ctrl+a ctrl+c");
        eventually("the clipboard has it", || {
            let held = desktop
                .host(&mut Command::new("xclip"))
                .args(["-o", "-selection", "clipboard"])
                .output();
            (held.expect("xclip is needed: run scripts/test").stdout == "矿工p".as_bytes())
                .then_some(())
        });
        shows("key Tab", "false 矿工p/");
        shows("key ctrl+v", "false 矿工p/矿工p");
        assert!(!desktop.folder().join("ballstorm-001.png").exists());
    }
}
