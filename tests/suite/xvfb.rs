//! The real program in a real window, on a virtual screen of its own, driven by xdotool.

use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

/// In points, as is every place and size that a test gives.
const SCREEN: (usize, usize) = (1000, 700);
/// The picture, clear of the panels, the hint and messages.
pub const PICTURE: [usize; 4] = [20, 150, 570, 520];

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
    points_to_a_pixel: usize,
}

/// The program with `folder` as its home. It keeps Mesa's shader cache, without which each start takes seconds.
pub fn program_at_home(folder: &Path, args: &str) -> Command {
    let mut command = crate::cli::program(folder, args);
    command.envs(["HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_RUNTIME_DIR"].map(|name| (name, folder)));
    command.envs(dirs::cache_dir().map(|cache| ("MESA_SHADER_CACHE_DIR", cache)));
    command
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
    /// At half size, which keeps the window's layout and leaves a quarter of the pixels to draw in software.
    pub fn new() -> Self {
        Self::with_points_to_a_pixel(2)
    }

    pub fn full_size() -> Self {
        Self::with_points_to_a_pixel(1)
    }

    fn with_points_to_a_pixel(points_to_a_pixel: usize) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let mut server = Command::new("Xvfb")
            .args([
                "-displayfd",
                "1",
                "-nolisten",
                "tcp",
                "-noreset",
                "-nocursor",
                "-screen",
                "0",
                &format!("{}x{}x24", SCREEN.0 / points_to_a_pixel, SCREEN.1 / points_to_a_pixel),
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
            points_to_a_pixel,
        }
    }

    pub fn folder(&self) -> &Path {
        self.folder.path()
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder().join(name)
    }

    pub fn launch(&mut self, args: &str) {
        self.app = None;
        let mut command = program_at_home(self.folder(), args);
        // Without a session bus or zenity, the program falls back on its own file dialog.
        command
            .env("DBUS_SESSION_BUS_ADDRESS", format!("unix:path={}", self.path("no-bus").display()))
            .env("PATH", self.folder())
            .envs(self.variables.clone());
        command.env("DISPLAY", &self.display);
        command.env("WINIT_X11_SCALE_FACTOR", (1.0 / self.points_to_a_pixel as f64).to_string());
        self.app = Some(Stopped(command.spawn().unwrap()));
        self.window = until("the window", || {
            self.ask("search --onlyvisible --name ..Frostwork").lines().next().map(String::from)
        });
        self.ask(&format!("windowmove {0} 0 0 windowfocus --sync {0} mousemove 5 400", self.window));
    }

    fn ask(&self, words: &str) -> String {
        let mut words: Vec<String> = words.split(' ').map(String::from).collect();
        for at in 0..words.len() {
            let first = match words[at].as_str() {
                "mousemove" => at + 1,
                "windowsize" => at + 2,
                _ => continue,
            };
            for points in &mut words[first..first + 2] {
                *points = (points.parse::<usize>().unwrap() / self.points_to_a_pixel).to_string();
            }
        }
        let output = Command::new("xdotool").args(words).env("DISPLAY", &self.display).output();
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

    /// The red, green and blue at each point of a part of the screen: left, top, right and bottom.
    pub fn pixels(&self, [left, top, right, bottom]: [usize; 4]) -> Vec<[u8; 3]> {
        let dump = std::fs::read(self.path("Xvfb_screen0")).unwrap();
        let pixel = |points: usize| points / self.points_to_a_pixel;
        let (width, height) = (pixel(SCREEN.0), pixel(SCREEN.1));
        let screen = dump[dump.len() - width * height * 4..].as_chunks::<4>().0;
        (top..bottom)
            .flat_map(|y| (left..right).map(move |x| screen[pixel(y) * width + pixel(x)]))
            .map(|[b, g, r, _]| [r, g, b])
            .collect()
    }

    /// At how many points the picture plainly differs from an earlier one. Beside a bare model's, that is the frost.
    pub fn changed_from(&self, earlier: &[[u8; 3]]) -> usize {
        self.pixels(PICTURE).iter().zip(earlier).filter(|(now, then)| now[1].abs_diff(then[1]) > 20).count()
    }

    /// How many points of the picture are bright enough to be frost.
    pub fn bright_points(&self) -> usize {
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
