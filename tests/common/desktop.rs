//! The real window on a private Xvfb display, driven by xdotool. `scripts/test` installs both.

use super::{program, succeeds};
use ballstorm::{Color, Picture, UVec2};
use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::time::{Duration, Instant};

/// A process that ends with its test.
pub struct Owned(pub Child);

impl Owned {
    /// Sends a signal such as `HUP`.
    pub fn signal(&self, name: &str) {
        succeeds(Command::new("sh").args(["-c", &format!("kill -{name} {}", self.0.id())]));
    }
}

impl Drop for Owned {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

/// Polls until `probe` gives something. The limit only bounds a failure; it measures no speed.
#[track_caller]
pub fn eventually<T>(what: &str, mut probe: impl FnMut() -> Option<T>) -> T {
    let started = Instant::now();
    loop {
        if let Some(found) = probe() {
            return found;
        }
        assert!(started.elapsed() < Duration::from_secs(60), "never happened: {what}");
        std::thread::sleep(Duration::from_millis(30));
    }
}

/// A display, and a folder for the program to work in.
pub struct Desktop {
    manager: Option<Owned>,
    server: Owned,
    display: String,
    folder: tempfile::TempDir,
}

impl Desktop {
    pub fn new(width: u32, height: u32) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let mut xvfb = Command::new("Xvfb");
        xvfb.args([
            "-displayfd",
            "1",
            "-nolisten",
            "tcp",
            "-noreset",
            "-screen",
            "0",
            &format!("{width}x{height}x24"),
            "-fbdir",
        ]);
        let spawned = xvfb.arg(folder.path()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn();
        let mut server = Owned(spawned.expect("Xvfb is needed: run scripts/test"));
        let mut number = String::new();
        BufReader::new(server.0.stdout.as_mut().unwrap()).read_line(&mut number).unwrap();
        assert!(!number.is_empty(), "Xvfb did not start");
        Self { manager: None, server, display: format!(":{}", number.trim()), folder }
    }

    /// Adds what minimising and full screen need.
    pub fn with_window_manager(mut self) -> Self {
        let mut openbox = Command::new("openbox");
        openbox.env("DISPLAY", &self.display).env("HOME", self.folder()).stderr(Stdio::null());
        self.manager = Some(Owned(openbox.spawn().expect("openbox is needed: run scripts/test")));
        eventually("the window manager starts", || {
            self.xdotool("get_desktop").output().ok()?.status.success().then_some(())
        });
        self
    }

    pub fn folder(&self) -> &Path {
        self.folder.path()
    }

    /// The program on this display, not yet started.
    pub fn program(&self, arguments: &str) -> Command {
        let mut command = program(self.folder(), arguments);
        self.host(&mut command);
        command
    }

    /// Makes any command work on this display and in its folder.
    pub fn host<'a>(&self, command: &'a mut Command) -> &'a mut Command {
        command.env_remove("WAYLAND_DISPLAY").env_remove("WAYLAND_SOCKET").env_remove("XMODIFIERS");
        command.env("DISPLAY", &self.display).env("WINIT_X11_SCALE_FACTOR", "1");
        command.env("XDG_RUNTIME_DIR", self.folder()).current_dir(self.folder())
    }

    /// Changes the keyboard's layout to one such as `fr`.
    pub fn set_layout(&self, layout: &str) {
        succeeds(self.host(&mut Command::new("setxkbmap")).arg(layout));
    }

    /// Starts the program, and waits until its window has focus and shows a frame.
    pub fn open(&self, command: &mut Command) -> Window<'_> {
        let process = Owned(command.spawn().unwrap());
        let by_process = format!("--pid {}", process.0.id());
        self.find_window(process, &by_process)
    }

    /// The same, for a program that does not mark its window with its process.
    pub fn open_by_class(&self, command: &mut Command, class: &str) -> Window<'_> {
        let process = Owned(command.spawn().expect("it is needed: run scripts/test"));
        self.find_window(process, &format!("--class {class}"))
    }

    fn find_window(&self, mut process: Owned, clue: &str) -> Window<'_> {
        let search = format!("search --onlyvisible {clue}");
        let id = eventually("the window opens", || {
            assert_eq!(process.0.try_wait().unwrap(), None, "the program ended early");
            let found =
                self.xdotool(&search).output().expect("xdotool is needed: run scripts/test");
            String::from_utf8(found.stdout).ok()?.lines().next().map(String::from)
        });
        let window = Window { desktop: self, process, id };
        window.send("windowfocus --sync WINDOW");
        eventually("a frame shows", || {
            self.screen().pixels.iter().any(|&pixel| pixel != Color::BLACK).then_some(())
        });
        window
    }

    fn xdotool(&self, arguments: &str) -> Command {
        let mut command = Command::new("xdotool");
        command.args(arguments.split_whitespace()).env("DISPLAY", &self.display);
        command
    }

    /// What the whole display shows, from the XWD file that Xvfb keeps.
    pub fn screen(&self) -> Picture {
        let file = std::fs::read(self.folder().join("Xvfb_screen0")).unwrap();
        let field = |nth: usize| u32::from_be_bytes(file[4 * nth..][..4].try_into().unwrap());
        let (header, size, palette_entries) = (field(0), UVec2::new(field(4), field(5)), field(19));
        let pixels = file[(header + 12 * palette_entries) as usize..].as_chunks().0.iter();
        Picture { size, pixels: pixels.map(|&[b, g, r, _]| Color::rgb(r, g, b)).collect() }
    }
}

pub struct Window<'a> {
    pub desktop: &'a Desktop,
    pub process: Owned,
    id: String,
}

impl Window<'_> {
    /// Runs xdotool commands, in which `WINDOW` stands for this one, and returns what they print.
    #[track_caller]
    pub fn send(&self, commands: &str) -> String {
        succeeds(&mut self.desktop.xdotool(&commands.replace("WINDOW", &self.id)))
    }

    /// Brings a minimised window back. The manager calls it active before it has the keyboard, and
    /// a key sent in between is lost.
    #[track_caller]
    pub fn restore(&self) {
        self.send("windowactivate --sync WINDOW");
        eventually("the window has the keyboard", || {
            let focus = self.desktop.xdotool("getwindowfocus -f").output().ok()?;
            (focus.stdout.trim_ascii() == self.id.as_bytes()).then_some(())
        });
    }

    /// Presses F12 and returns the picture that the program saves.
    #[track_caller]
    pub fn screenshot(&self) -> Picture {
        let pictures = || {
            let paths = std::fs::read_dir(self.desktop.folder())
                .unwrap()
                .map(|entry| entry.unwrap().path());
            let saved = |name: &str| name.starts_with("ballstorm") && name.ends_with(".png");
            paths.filter(move |path| saved(&path.file_name().unwrap().to_string_lossy()))
        };
        let before: Vec<_> = pictures().collect();
        self.send("key F12");
        let path =
            eventually("a screenshot is saved", || pictures().find(|path| !before.contains(path)));
        ballstorm::formats::read_png(&path).unwrap()
    }

    /// Presses Esc and waits for the program to end.
    pub fn quit(mut self) -> ExitStatus {
        self.send("key Escape");
        eventually("the program ends", || self.process.0.try_wait().unwrap())
    }
}
