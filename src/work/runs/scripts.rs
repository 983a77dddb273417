//! What can be told about a program that Council does not know: a project's script, a wrapper, or inline code.

use super::programs::{Checker, Selection, TASK_RUNNERS, kind_of_task, task_names};
use crate::draft::work::RunKind;
use crate::text::{contains_any, file_name, is_among};
use crate::work::shell::{Invocation, invocations, of_words};

const INTERPRETERS: &str = "python py node bun deno tsx ts-node ruby perl php bash sh zsh dash pwsh source .";
const INLINE_FLAGS: &str = "-c -e -p --eval --print";
/// In inline code, these suggest that it runs tests or other programs.
const STARTS_CHECKS: [&str; 7] =
    ["subprocess", "os.system", "child_process", "pytest", "unittest", "doctest", "assert"];
/// These programs run no check of the project, whatever else they may do.
const UNRELATED: &str = "gh glab sqlite3 psql mysql redis-cli mongosh aws gcloud az vercel wrangler ffmpeg convert \
    magick md5 shasum zip gzip gunzip nc ping dig netstat ss top osascript pbcopy code jj";
/// Tasks whose names start with one of these serve or generate something, and check nothing.
const OTHER_TASKS: &str = "start dev serve preview docs generate gen seed migrate db new publish";
const CONTAINER_PROGRAMS: &str = "docker podman docker-compose kubectl";
/// After one of these words, a wrapper's arguments may be a command that it runs.
const PASSES_THROUGH: &str = "-- exec run x -c --command";
/// A wrapper's own arguments are few.
const MAX_WRAPPER_WORDS: usize = 24;
/// With these and the name of a kind of check, a script's name says all that it does, as `run_all_tests.sh` does.
const PLAIN_NAME_PARTS: &str = "run all do ci integration";

/// Whether it starts a file or a task of the project.
pub fn is_script(invocation: &Invocation) -> bool {
    script_path(invocation).is_some()
        || (is_among(invocation.program(), TASK_RUNNERS) && inline_code(invocation).is_none())
}

pub(super) fn script_path(invocation: &Invocation) -> Option<&str> {
    let program = invocation.program();
    match is_among(program, INTERPRETERS) {
        true if invocation.has("-n --check") || inline_code(invocation).is_some() => None,
        true => invocation.operands().find(|word| *word != "run").filter(|file| file.contains(['/', '.'])),
        false => Some(program).filter(|program| program.contains('/')),
    }
}

/// The code that an interpreter is given in the command itself.
pub fn inline_code(invocation: &Invocation) -> Option<&str> {
    let mut pairs = invocation.words.windows(2);
    let in_argument = pairs.find(|pair| is_among(&pair[0], INLINE_FLAGS)).map(|pair| &pair[1]);
    let in_input =
        invocation.here_documents.first().filter(|_| invocation.arguments().first().is_none_or(|it| it == "-"));
    in_argument.or(in_input).filter(|_| is_among(invocation.program(), INTERPRETERS)).map(String::as_str)
}

/// Whether a program of unknown purpose could have run the project's tests, linter, type checker or build.
pub fn may_run_checks(invocation: &Invocation) -> bool {
    let program = invocation.program();
    match inline_code(invocation) {
        Some(_) if is_among(program, "bash sh zsh") => true,
        Some(code) => contains_any(code, &STARTS_CHECKS),
        None if is_among(program, CONTAINER_PROGRAMS) => invocation.has("run exec up build"),
        None if is_among(program, TASK_RUNNERS) && task_names(invocation).next().is_some_and(is_other_task) => false,
        None if is_among(program, INTERPRETERS) => !invocation.has("-n --check"),
        None if program == "xargs" => wrapped_checker(invocation).is_some(),
        None => !is_among(program, UNRELATED) && !program.starts_with("json."),
    }
}

fn is_other_task(name: &str) -> bool {
    !name.contains(['/', '.']) && name.split([':', '-', '_']).next().is_some_and(|verb| is_among(verb, OTHER_TASKS))
}

/// What a program of unknown purpose seems to check. Its kinds are empty if only its output can tell.
pub fn guessed_checker(invocation: &Invocation) -> Option<Checker> {
    let program = invocation.program();
    // A script in a folder for temporary files is an experiment, and another machine has other code.
    let is_scratch = script_path(invocation).is_some_and(|path| path.starts_with("/tmp/") || path.starts_with('$'));
    let is_remote = is_among(program, "ssh kubectl");
    if is_scratch || is_remote || !may_run_checks(invocation) || inline_code(invocation).is_some() {
        return None;
    }
    let builds_all = is_among(program, "make ninja") && task_names(invocation).all(|task| task == "all");
    let by_name = script_path(invocation).and_then(kind_of_script).or(builds_all.then_some(RunKind::Build));
    let checker = wrapped_checker(invocation).unwrap_or_else(|| Checker::task(Vec::from_iter(by_name), Selection::All));
    Some(Checker { is_guess: true, ..checker })
}

/// The checker in `docker compose exec app pytest`, `doppler run -- npm test` or `./with-env.sh pytest`.
fn wrapped_checker(wrapper: &Invocation) -> Option<Checker> {
    if let Some((_, script)) = wrapper.shell_script() {
        return invocations(script).iter().rev().find_map(Invocation::checker);
    }
    let words = &wrapper.words;
    let may_start_at = |start: &usize| *start == 1 || words[..*start].iter().any(|word| is_among(word, PASSES_THROUGH));
    let mut starts = (1..words.len().min(MAX_WRAPPER_WORDS)).filter(may_start_at);
    starts.find_map(|start| of_words(&words[start..]).checker())
}

fn kind_of_script(path: &str) -> Option<RunKind> {
    let stem = file_name(path).split('.').next()?;
    let mut parts = stem.split(['-', '_']).filter(|part| !is_among(part, PLAIN_NAME_PARTS));
    let kind = kind_of_task(parts.next()?)?;
    parts.all(|part| kind_of_task(part) == Some(kind)).then_some(kind)
}
