//! The `frostwork` program.

fn main() -> std::process::ExitCode {
    frostwork::run_program()
}
