//! Ending on Ctrl-C or `kill` without leaving half-written files behind.

use crate::base::files;
use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};
use signal_hook::iterator::Signals;

/// The program still dies of the signal, at once, so that a shell's loop stops as it should.
pub(super) fn leave_no_drafts() {
    let caught = match ignored_signals() {
        Some(ignored) => {
            [SIGINT, SIGTERM, SIGHUP].into_iter().filter(|signal| ignored >> (signal - 1) & 1 == 0).collect()
        }
        // `nohup` must keep working where it cannot be noticed.
        None => vec![SIGINT, SIGTERM],
    };
    let Ok(mut signals) = Signals::new(caught) else { return };
    std::thread::spawn(move || {
        if let Some(signal) = signals.forever().next() {
            files::abandon_drafts_and(|| drop(signal_hook::low_level::emulate_default_handler(signal)));
        }
    });
}

/// A bit for each signal that the program was started deaf to, where the system tells.
fn ignored_signals() -> Option<u64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let mask = status.lines().find_map(|line| line.strip_prefix("SigIgn:"))?;
    u64::from_str_radix(mask.trim(), 16).ok()
}
