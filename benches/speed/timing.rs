//! Measuring, and printing the rows of the table.

use crate::Outcome;
use std::hint::black_box;
use std::path::Path;
use std::process::Command;
use std::time::Instant;

/// The seconds of the fastest of some runs.
pub fn best<T>(runs: usize, mut work: impl FnMut() -> T) -> f64 {
    let mut once = |_| {
        let start = Instant::now();
        let result = black_box(work());
        (start.elapsed().as_secs_f64(), result).0
    };
    (0..runs).map(&mut once).fold(f64::MAX, f64::min)
}

/// Times two pieces of work in turn, and prints the fastest of each, and the median, least and greatest of the rounds' ratios.
pub fn race(work: &str, items: usize, mut ours: impl FnMut(), peer: &str, mut theirs: impl FnMut()) {
    const ROUNDS: usize = 7;
    let mut rounds = [(); ROUNDS].map(|()| [best(1, &mut ours), best(1, &mut theirs)]);
    rounds.sort_by(|a, b| (a[1] / a[0]).total_cmp(&(b[1] / b[0])));
    let [us, them] = [0, 1].map(|side| rounds.iter().map(|round| round[side]).fold(f64::MAX, f64::min) / items as f64);
    let [least, median, greatest] = [0, ROUNDS / 2, ROUNDS - 1].map(|round| rounds[round][1] / rounds[round][0]);
    println!(
        "| {work} | {} | {peer}: {} | {median:.2}× as fast ({least:.2} to {greatest:.2}) |",
        shown(us),
        shown(them)
    );
}

pub fn with_threads<T: Send>(count: usize, work: impl FnOnce() -> T + Send) -> T {
    rayon::ThreadPoolBuilder::new().num_threads(count).build().expect("threads can be started").install(work)
}

fn shown(seconds: f64) -> String {
    let (unit, name) =
        [(1.0, "s"), (1e-3, "ms"), (1e-6, "µs")].into_iter().find(|&(unit, _)| seconds >= unit).unwrap_or((1e-9, "ns"));
    format!("{:.1$} {name}", seconds / unit, if seconds / unit < 10.0 { 2 } else { 0 })
}

pub fn alone(work: &str, ours: f64) {
    println!("| {work} | {} | | |", shown(ours));
}

pub fn faster(work: &str, ours: f64, peer: &str, theirs: f64) {
    println!("| {work} | {} | {peer}: {} | {:.2}× as fast |", shown(ours), shown(theirs), theirs / ours);
}

pub fn longer(work: &str, ours: f64, peer: &str, theirs: f64) {
    println!("| {work} | {} | {peer}: {} | {:.2}× the time |", shown(ours), shown(theirs), ours / theirs);
}

/// The seconds, peak bytes and item count of the fastest of some runs of a job, each in a process of its own. Bytes
/// are known on Linux only.
pub fn in_own_process(runs: usize, job: &str, file: &Path) -> Result<[f64; 3], Box<dyn std::error::Error>> {
    let mut fastest = [f64::MAX; 3];
    for _ in 0..runs {
        let output = Command::new(std::env::current_exe()?).args(["--alone", job]).arg(file).output()?;
        let run: [f64; 3] = serde_json::from_slice(&output.stdout)?;
        fastest = if run[0] < fastest[0] { run } else { fastest };
    }
    Ok(fastest)
}

/// `job` is `load`, a number of segments to grow, or `hoar=` and a size in metres.
pub fn be_alone(job: &str, file: &str) -> Outcome {
    let start = Instant::now();
    let mesh = frostwork::Mesh::load(file)?;
    let (mut seconds, mut count) = (start.elapsed().as_secs_f64(), mesh.info().triangles);
    if let Ok(segments) = job.parse() {
        let start = Instant::now();
        let frost = with_threads(2, || crate::growth::grow(&mesh, segments))?;
        (seconds, count) = (start.elapsed().as_secs_f64(), frost.segment_count());
    }
    if let Some(size) = job.strip_prefix("hoar=") {
        let (start, settings) = (Instant::now(), crate::weather::hoar(size.parse()?));
        let frost = with_threads(2, || frostwork::Frost::grow(&mesh, &settings))?;
        (seconds, count) = (start.elapsed().as_secs_f64(), frost.deposits().count());
    }
    println!("[{seconds}, {}, {count}]", peak_bytes("self").unwrap_or(0.0));
    Ok(())
}

/// Of a process, where the system tells it.
pub fn peak_bytes(process: &str) -> Option<f64> {
    let status = std::fs::read_to_string(format!("/proc/{process}/status")).ok()?;
    let kilobytes: f64 =
        status.lines().find_map(|line| line.strip_prefix("VmHWM:")?.trim().strip_suffix(" kB")?.parse().ok())?;
    Some(kilobytes * 1024.0)
}
