//! The `council` program.

fn main() -> std::process::ExitCode {
    council::run_command_line()
}
