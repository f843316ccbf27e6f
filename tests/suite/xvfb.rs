//! The real program in a real window, on a virtual screen of its own, driven by xdotool.

use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

/// Two windows drawing in software at once would only slow each other.
static TURN: Mutex<()> = Mutex::new(());
const SCREEN: (usize, usize) = (1000, 700);
/// The picture, clear of the panels and of messages.
pub const PICTURE: [usize; 4] = [20, 150, 570, 540];

pub struct Stopped(pub Child);

impl Drop for Stopped {
    fn drop(&mut self) {
        // A plain `kill` lets Xvfb remove its socket.
        let _ = Command::new("sh").args(["-c", &format!("kill {}", self.0.id())]).stderr(Stdio::null()).status();
        let _ = self.0.wait();
    }
}

pub struct Desktop {
    app: Option<Stopped>,
    /// For the next launch.
    pub variables: Vec<(&'static str, String)>,
    _server: Stopped,
    display: String,
    window: String,
    folder: tempfile::TempDir,
    _turn: MutexGuard<'static, ()>,
}

/// Polls until there is a value. The limit only turns a hang into a failure.
pub fn until<T>(what: &str, mut probe: impl FnMut() -> Option<T>) -> T {
    let start = Instant::now();
    loop {
        if let Some(value) = probe() {
            return value;
        }
        assert!(start.elapsed() < Duration::from_secs(120), "gave up waiting for {what}");
        std::thread::sleep(Duration::from_millis(100));
    }
}

impl Desktop {
    pub fn new() -> Self {
        let (turn, folder) = (TURN.lock().unwrap_or_else(PoisonError::into_inner), tempfile::tempdir().unwrap());
        let mut server = Command::new("Xvfb")
            .args([
                "-displayfd",
                "1",
                "-nolisten",
                "tcp",
                "-noreset",
                "-screen",
                "0",
                &format!("{}x{}x24", SCREEN.0, SCREEN.1),
                "-fbdir",
            ])
            .arg(folder.path())
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()
            .expect("Xvfb is missing; scripts/test installs it");
        let number = BufReader::new(server.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        Self {
            app: None,
            variables: Vec::new(),
            _server: Stopped(server),
            display: format!(":{number}"),
            window: String::new(),
            folder,
            _turn: turn,
        }
    }

    pub fn folder(&self) -> &Path {
        self.folder.path()
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder().join(name)
    }

    /// In lines, which come to rest at once and are easy to count.
    pub fn launch(&mut self, args: &str) {
        self.launch_as_typed(&format!("{args} --set style=lines"));
    }

    pub fn launch_as_typed(&mut self, args: &str) {
        self.app = None;
        let mut command = crate::cli::program(self.folder(), args);
        for name in ["HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_RUNTIME_DIR"] {
            command.env(name, self.folder());
        }
        // Without a session bus or zenity, the program falls back on its own file dialog.
        command
            .env("DBUS_SESSION_BUS_ADDRESS", format!("unix:path={}", self.path("no-bus").display()))
            .env("PATH", self.folder())
            .envs(self.variables.clone());
        self.app =
            Some(Stopped(command.env("DISPLAY", &self.display).env("WINIT_X11_SCALE_FACTOR", "1").spawn().unwrap()));
        self.window = until("the window", || {
            self.ask("search --onlyvisible --name ..Frostwork").lines().next().map(String::from)
        });
        self.ask(&format!("windowmove {0} 0 0 windowfocus --sync {0} mousemove 5 400", self.window));
    }

    fn ask(&self, words: &str) -> String {
        let output = Command::new("xdotool").args(words.split(' ')).env("DISPLAY", &self.display).output();
        String::from_utf8(output.expect("xdotool is missing; scripts/test installs it").stdout).unwrap()
    }

    /// Runs xdotool commands, separated by semicolons, letting the program come to rest after each.
    pub fn act(&self, commands: &str) {
        for command in commands.split(';') {
            self.ask(&command.trim().replace("WINDOW", &self.window));
            self.rest();
        }
    }

    /// Sends keys, and any commands after them, without waiting for rest.
    pub fn press(&self, keys: &str) {
        self.ask(&format!("key {keys}").replace("WINDOW", &self.window));
    }

    pub fn title(&self) -> String {
        self.ask(&format!("getwindowname {}", self.window)).trim().into()
    }

    /// Waits until the program uses no processor time at all for a while, which it must whenever nothing moves.
    pub fn rest(&self) {
        let used = || {
            let stat = std::fs::read_to_string(format!("/proc/{}/stat", self.app.as_ref().unwrap().0.id())).unwrap();
            stat.rsplit(") ")
                .next()
                .unwrap()
                .split(' ')
                .skip(11)
                .take(2)
                .map(|ticks| ticks.parse::<u64>().unwrap())
                .sum::<u64>()
        };
        until("the program to come to rest", || {
            let before = used();
            std::thread::sleep(Duration::from_millis(450));
            (used() == before).then_some(())
        });
    }

    /// The red, green and blue of each pixel of a part of the screen: left, top, right and bottom.
    pub fn pixels(&self, [left, top, right, bottom]: [usize; 4]) -> Vec<[u8; 3]> {
        let dump = std::fs::read(self.path("Xvfb_screen0")).unwrap();
        let screen = dump[dump.len() - SCREEN.0 * SCREEN.1 * 4..].as_chunks::<4>().0;
        (top..bottom)
            .flat_map(|y| (left..right).map(move |x| screen[y * SCREEN.0 + x]))
            .map(|[b, g, r, _]| [r, g, b])
            .collect()
    }

    /// How many pixels of the picture are bright enough to be frost.
    pub fn frost(&self) -> usize {
        self.pixels(PICTURE).iter().filter(|pixel| pixel[1] > 170).count()
    }

    /// The memory that the program holds.
    pub fn megabytes(&self) -> u64 {
        let pages = std::fs::read_to_string(format!("/proc/{}/statm", self.app.as_ref().unwrap().0.id())).unwrap();
        pages.split(' ').nth(1).unwrap().parse::<u64>().unwrap() / 256
    }

    pub fn exit_status(&mut self) -> std::process::ExitStatus {
        until("the program to end", || self.app.as_mut().unwrap().0.try_wait().unwrap())
    }
}
