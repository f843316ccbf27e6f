//! Opens Frostwork's window on Windows, with no console beside it.
//!
//! There a program either has a console, as the command line needs, or has none. So this one has none, and starts
//! `frostwork.exe` from its own folder with the console hidden.

#![windows_subsystem = "windows"]

use std::process::{Command, ExitCode};

fn run() -> std::io::Result<()> {
    let program = std::env::current_exe()?.with_file_name(format!("frostwork{}", std::env::consts::EXE_SUFFIX));
    let mut command = Command::new(&program);
    #[cfg(windows)]
    {
        const CREATE_NO_WINDOW: u32 = 0x0800_0000;
        std::os::windows::process::CommandExt::creation_flags(&mut command, CREATE_NO_WINDOW);
    }
    let output = command.args(std::env::args_os().skip(1)).output();
    let output =
        output.map_err(|cause| std::io::Error::other(format!("cannot start {}: {cause}", program.display())))?;
    if output.status.success() {
        return Ok(());
    }
    Err(std::io::Error::other(format!("{}\n{}", String::from_utf8_lossy(&output.stderr).trim(), output.status)))
}

fn main() -> ExitCode {
    let Err(error) = run() else { return ExitCode::SUCCESS };
    let message = rfd::MessageDialog::new().set_level(rfd::MessageLevel::Error).set_title("Frostwork");
    message.set_description(error.to_string()).show();
    ExitCode::FAILURE
}
