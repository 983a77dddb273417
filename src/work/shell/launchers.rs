//! Finds the real program behind launchers such as `uv run` and `timeout 60`.

use super::invocation::Invocation;
use crate::text::is_among;

/// Programs that change how the next program runs.
const MODIFIERS: &str = "time sudo env nice nohup command exec stdbuf xvfb-run cross-env";
/// Programs that run the rest of their arguments.
const LAUNCHERS: [&str; 23] = [
    "uv run",
    "uv tool run",
    "uvx",
    "poetry run",
    "pdm run",
    "pipenv run",
    "pipx run",
    "pixi exec",
    "bundle exec",
    "npx",
    "bunx",
    "bun x",
    "npm exec",
    "pnpm exec",
    "pnpm dlx",
    "yarn exec",
    "mise exec",
    "mise x",
    "python -m",
    "py -m",
    "coverage run -m",
    "go tool",
    "dotenv",
];
const LAUNCHER_FLAGS_WITH_VALUE: &str = "--with --extra --group --python --project --directory --package --from -p";

/// The program that these words start.
pub fn of_words(words: &[String]) -> Invocation {
    let mut invocation = Invocation { words: words.to_vec(), ..Invocation::default() };
    while drop_launcher(&mut invocation) {}
    invocation
}

/// Removes one thing that stands before the real program, and returns false once there is none.
pub fn drop_launcher(invocation: &mut Invocation) -> bool {
    // These only look the program up.
    if invocation.after("command -v").is_some() || invocation.after("command -V").is_some() {
        return false;
    }
    let Some(first) = invocation.words.first_mut() else { return false };
    let is_variable = first.split_once('=').is_some_and(|(name, _)| !name.contains(['/', ' ', '-']));
    if !is_variable {
        *first = program_name(first).to_owned();
    }
    let program = first.clone();
    if is_among(&program, "python py") {
        drop_python_options(&mut invocation.words);
    }
    let has_duration = is_among(&program, "timeout gtimeout");
    let mut length = match program.as_str() {
        word if is_variable || has_duration || is_among(word, MODIFIERS) => 1,
        _ => match LAUNCHERS.iter().find(|launcher| invocation.after(launcher).is_some()) {
            Some(launcher) => launcher.split(' ').count(),
            None => return false,
        },
    };
    while let Some(flag) = invocation.words.get(length).filter(|word| word.starts_with('-')) {
        length += if is_among(flag, flags_with_value(&program)) { 2 } else { 1 };
    }
    length += usize::from(has_duration);
    invocation.words.drain(..length.min(invocation.words.len()));
    true
}

fn flags_with_value(launcher: &str) -> &'static str {
    match launcher {
        "timeout" | "gtimeout" => "-k -s --kill-after --signal",
        "env" => "-u --unset",
        "sudo" => "-u -g --user --group",
        "nice" => "-n",
        "time" => "-f -o",
        _ => LAUNCHER_FLAGS_WITH_VALUE,
    }
}

/// Leaves `python -m pytest` of `python -B -W error -m pytest`.
fn drop_python_options(words: &mut Vec<String>) {
    let mut end = 1_usize;
    while let Some(option) = words.get(end).and_then(|word| word.strip_prefix('-')) {
        let is_switch = !option.is_empty() && option.chars().all(|c| "bBdEIOPqRsSuv.0123456789".contains(c));
        if !is_switch && !option.starts_with(['W', 'X']) {
            break;
        }
        end += if is_among(option, "W X") { 2 } else { 1 };
    }
    let end = end.min(words.len());
    words.drain(1..end);
}

/// `.venv/bin/python3.12` is `python`. A script of the project keeps its folder, so that `./test` is not `test`.
fn program_name(word: &str) -> &str {
    let (folder, name) = word.rsplit_once('/').unwrap_or(("bin", word));
    match name.trim_end_matches(".exe") {
        name if name.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.') == "python" => "python",
        "gradlew" => "gradle",
        "mvnw" => "mvn",
        "test" if word != name => word,
        name if folder.ends_with("bin") || folder.ends_with("Scripts") => name,
        _ => word,
    }
}
