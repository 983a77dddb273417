//! What a program is for: which checks it runs, or whether it changes files.

use itertools::Itertools;

use crate::draft::work::RunKind::{self, Build, Lint, Tests, Types};
use crate::text::{contains_any, is_among};
use crate::work::file_kinds::is_test_file;
use crate::work::shell::Invocation;

/// Commands, separated by commas, and what they check.
const CHECKERS: [(&str, RunKind); 4] = [
    (
        "pytest,py.test,unittest,python manage.py test,cargo test,cargo t,cargo nextest,go test,gotestsum,jest,vitest,\
         mocha,ava,tap,node --test,tsx --test,bun test,deno test,playwright test,prove,bats,rspec,rails test,phpunit,\
         dotnet test,ctest,swift test,mix test",
        Tests,
    ),
    (
        "ruff check,flake8,pylint,eslint,oxlint,biome check,biome lint,biome ci,stylelint,deno lint,cargo clippy,\
         golangci-lint run,go vet,staticcheck,rubocop,standardrb,shellcheck,ktlint,swiftlint",
        Lint,
    ),
    ("mypy,pyright,basedpyright,ty check,pyrefly check,tsc,vue-tsc,tsgo,svelte-check,deno check,cargo check", Types),
    (
        "cargo build,cargo b,go build,dotnet build,swift build,vite build,next build,webpack,cmake --build,gcc,g++,cc,c++,clang,clang++,javac",
        Build,
    ),
];
/// They run tasks of the project's own, whose names are all that we know of them.
pub const TASK_RUNNERS: &str = "make just mise task npm pnpm yarn bun rake poe pixi hatch turbo nx composer mvn gradle";
const TASK_NAMES: [(&str, RunKind); 4] = [
    ("test tests spec specs t e2e unit pytest jest vitest", Tests),
    ("lint clippy eslint vet ruff checkstyle", Lint),
    ("typecheck types type tsc mypy pyright", Types),
    ("build compile assemble classes", Build),
];
const RUNNER_FLAGS_WITH_VALUE: &str =
    "-C -f -w -F -pl --prefix --filter --workspace --cwd --dir --tests -x --exclude-task -j";
/// Their tests and linters compile the code first.
const COMPILERS: &str = "cargo go gotestsum golangci-lint dotnet swift mvn gradle";
/// With one of these, a checker checks nothing.
const IDLE_FLAGS: &str = "--help -h --version --collect-only --co --list -list --listTests --dry-run --no-run --init";
/// The same, where the flag means something else to other programs.
const IDLE_FLAGS_BY_PROGRAM: [(&str, &str); 8] = [
    ("make", "-n --just-print"),
    ("pytest", "-V --fixtures --markers --setup-plan"),
    ("ruff mypy", "-V --show-settings --show-files"),
    ("eslint", "-v --print-config"),
    ("tsc", "-v --showConfig --listFilesOnly"),
    ("jest vitest", "-v --showConfig --clearCache"),
    ("dotnet", "--list-tests"),
    ("ctest", "-N"),
];
const NAME_FILTERS: &str = "-k -run -skip -t -g --grep --testNamePattern --test-name-pattern --filter --tests -Dtest \
    --lf --last-failed --deselect --ignore --example --testPathPattern --onlyChanged";
const CARGO_FLAGS_WITH_VALUE: &str = "--features -F --target --manifest-path --profile -j --jobs --color \
    --message-format --test-threads --target-dir -p --package";

/// Programs that neither check nor change the code.
const PASSIVE: &str = "cd pushd popd man pwd ls ll tree cat bat head tail less more grep egrep rg ag find fd wc sort uniq \
    cut tr awk jq yq diff cmp comm echo printf true false test [ [[ which type whereis file stat du df date sleep wait \
    export unset set source . mkdir rmdir touch chmod ps pgrep kill pkill lsof basename dirname realpath readlink printenv \
    whoami uname nl column xxd od hexdump strings base64 md5sum sha256sum shasum open curl wget tee exit \
    read mktemp pip pip3 brew apt apt-get sed gofmt goimports black isort prettier rustfmt command";
const PASSIVE_SUBCOMMANDS: &str = "fmt format install i ci add remove sync mod get list ls doc env version tree \
    metadata view info outdated audit trust tasks which clean update";
const FILE_WRITERS: &str = "mv cp rm ln patch rsync tar unzip";
const GIT_WRITERS: &str =
    "checkout switch restore reset stash merge rebase pull cherry-pick revert apply am mv rm clean";

#[derive(Debug, Clone, PartialEq)]
pub enum Purpose {
    Checks(Checker),
    /// It changes files without showing how.
    Writes,
    Passive,
    /// It could do anything.
    Unknown,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Checker {
    pub kinds: Vec<RunKind>,
    /// A task of the project's, which may run more than its name says.
    pub is_task: bool,
    pub compiles: bool,
    pub selection: Selection,
    /// The program is unknown, and only its name or its arguments suggest this.
    pub is_guess: bool,
}

impl Checker {
    /// A task of the project's that makes these kinds of run.
    pub fn task(kinds: Vec<RunKind>, selection: Selection) -> Self {
        Self { kinds, is_task: true, compiles: false, selection, is_guess: false }
    }
}

/// Which of the tests a command runs.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Selection {
    All,
    /// So many files or packages, which may be all that there are.
    Files(usize),
    Names,
}

impl Invocation {
    pub fn purpose(&self) -> Purpose {
        classify(self)
    }

    pub fn checker(&self) -> Option<Checker> {
        match self.purpose() {
            Purpose::Checks(checker) => Some(checker),
            _ => None,
        }
    }
}

fn classify(invocation: &Invocation) -> Purpose {
    let program = invocation.program();
    let is_idle = IDLE_FLAGS_BY_PROGRAM.iter().any(|(names, flags)| is_among(program, names) && invocation.has(flags));
    if invocation.words.is_empty() || invocation.has(IDLE_FLAGS) || is_idle {
        return Purpose::Passive;
    }
    if let Some(checker) = declared(invocation).or_else(|| checker(invocation)).or_else(|| task(invocation)) {
        return Purpose::Checks(checker);
    }
    let mut from_editor = invocation.words.iter().skip_while(|word| !is_among(word, "sed perl"));
    let edits_in_place = is_among(program, "sed perl xargs find fd") && from_editor.any(|word| is_in_place(word));
    let subcommand = task_names(invocation).next().unwrap_or_default();
    match invocation.git_subcommand() {
        Some(_) if invocation.has("-b -B list show drop clear --soft --staged --cached --check") => Purpose::Passive,
        Some("switch") if invocation.has("-c") => Purpose::Passive,
        Some(subcommand) if is_among(subcommand, GIT_WRITERS) => Purpose::Writes,
        Some(_) => Purpose::Passive,
        None if edits_in_place || is_among(program, FILE_WRITERS) => Purpose::Writes,
        None if starts_other_code(invocation) => Purpose::Unknown,
        None if is_among(program, PASSIVE) => Purpose::Passive,
        // It can show the results of a run elsewhere, and can merge.
        None if program == "gh" && invocation.has("checks run workflow merge sync") => Purpose::Unknown,
        None if program == "gh" && invocation.typed.contains("statusCheckRollup") => Purpose::Unknown,
        None if program == "gh" => Purpose::Passive,
        None if is_among(program, "mvn gradle") || (subcommand == "ci" && program != "npm") => Purpose::Unknown,
        None if is_toolchain(program) && is_among(subcommand, PASSIVE_SUBCOMMANDS) => Purpose::Passive,
        None => Purpose::Unknown,
    }
}

/// Whether the program starts other code, as `source test.sh` and `find -exec python` do.
fn starts_other_code(invocation: &Invocation) -> bool {
    let arguments = invocation.arguments();
    let sets_variables = |file: &String| contains_any(file, &["activate", "env", "rc", "profile", "nvm"]);
    match invocation.program() {
        "source" | "." => !arguments.first().is_some_and(sets_variables),
        "find" | "fd" => {
            arguments.windows(2).any(|it| is_among(&it[0], "-exec -execdir -x") && !is_among(&it[1], PASSIVE))
        }
        _ => false,
    }
}

fn is_in_place(flag: &str) -> bool {
    let switches = flag.strip_prefix('-').map(|rest| rest.trim_start_matches(['p', 'n', 'E', 'r', '0']));
    switches.is_some_and(|rest| rest.starts_with('i') || rest.starts_with("-in-place"))
}

fn is_toolchain(program: &str) -> bool {
    is_among(program, TASK_RUNNERS) || is_among(program, "cargo go uv poetry bundle dotnet ruff")
}

fn checker(invocation: &Invocation) -> Option<Checker> {
    // A toolchain, as in `cargo +nightly test`, stands before the subcommand.
    if invocation.arguments().first().is_some_and(|word| word.starts_with('+')) {
        let words = [&invocation.words[..1], &invocation.words[2..]].concat();
        return checker(&Invocation { words, ..Invocation::default() });
    }
    let (arguments, kind) = CHECKERS.iter().find_map(|(commands, kind)| {
        let mut candidates = commands.split(',').filter(|command| command.starts_with(invocation.program()));
        Some((candidates.find_map(|command| invocation.after(command))?, *kind))
    })?;
    let program = invocation.program();
    let compiles = is_among(program, COMPILERS) || program.ends_with("tsc") || program == "next";
    let selection = if kind == Tests { selection(invocation, arguments) } else { Selection::All };
    Some(Checker { kinds: vec![kind], is_task: false, compiles, selection, is_guess: false })
}

fn declared(invocation: &Invocation) -> Option<Checker> {
    let kinds = invocation.declared_kinds.clone().filter(|kinds| !kinds.is_empty())?;
    Some(Checker::task(kinds, selection(invocation, invocation.arguments())))
}

fn task(invocation: &Invocation) -> Option<Checker> {
    let program = invocation.program();
    if !is_among(program, TASK_RUNNERS) || task_names(invocation).next().is_some_and(|it| is_among(it, "add i exec")) {
        return None;
    }
    // These take several tasks at once. After another runner's task come its arguments.
    let count = if is_among(program, "make just mvn gradle rake turbo") { usize::MAX } else { 1 };
    let mut kinds: Vec<RunKind> = task_names(invocation).take(count).filter_map(kind_of_task).collect();
    let is_java = is_among(program, "mvn gradle");
    if is_java && invocation.has("verify package install build check") {
        kinds.extend([Build, Tests]);
    }
    if is_java && skips_tests(invocation) && kinds.contains(&Tests) {
        kinds.retain(|kind| *kind != Tests);
        kinds.push(Build);
    }
    let task = Checker::task(kinds.into_iter().unique().collect(), selection(invocation, invocation.arguments()));
    (!task.kinds.is_empty()).then_some(Checker { compiles: is_java, ..task })
}

fn skips_tests(invocation: &Invocation) -> bool {
    let is_skip = |word: &String| is_among(word.trim_end_matches("=true"), "-DskipTests -Dmaven.test.skip");
    let excludes_tests =
        |pair: &[String]| is_among(&pair[0], "-x --exclude-task") && kind_of_task(&pair[1]) == Some(Tests);
    invocation.words.iter().any(is_skip) || invocation.words.windows(2).any(excludes_tests)
}

/// The arguments that are not flags or their values, without a leading `run`.
pub fn task_names(invocation: &Invocation) -> impl Iterator<Item = &str> {
    let plain = invocation.operands_except(|flag, _| is_among(flag, RUNNER_FLAGS_WITH_VALUE));
    plain.skip_while(|word| is_among(word, "run run-script r"))
}

/// A task such as `test:types` or `compileTestJava` does something else to the tests, and does not run them.
pub fn kind_of_task(name: &str) -> Option<RunKind> {
    if name.contains(['=', '/', '.']) {
        return None;
    }
    let mark_start = |c: char| c.is_ascii_uppercase().then_some('-').into_iter().chain([c.to_ascii_lowercase()]);
    let words: String = name.chars().flat_map(mark_start).collect();
    let kind_of = |part| TASK_NAMES.iter().find(|(names, _)| is_among(part, names)).map(|(_, kind)| *kind);
    let parts = words.split([':', '-', '_']).filter(|part| part.len() > 1 || name.len() == 1);
    parts.filter_map(kind_of).min_by_key(|kind| *kind == Tests)
}

fn selection(invocation: &Invocation, arguments: &[String]) -> Selection {
    let program = invocation.program();
    let after_flags = std::iter::once("").chain(arguments.iter().map(String::as_str)).zip(arguments);
    let plain: Vec<(&str, &String)> = after_flags.filter(|(_, word)| !word.starts_with('-')).collect();
    let is_cargo_filter =
        |(before, word): &(&str, &String)| *word != "run" && !is_among(before, CARGO_FLAGS_WITH_VALUE);
    let names_tests = invocation.has(NAME_FILTERS)
        || plain.iter().any(|(_, word)| word.contains("::"))
        || (program == "cargo" && plain.iter().any(is_cargo_filter));
    let is_part = |word: &str| match program {
        "go" => word.starts_with("./") && !word.ends_with("..."),
        _ => is_test_file(word) && !word.contains('*'),
    };
    match plain.iter().filter(|(_, word)| is_part(word)).count() {
        _ if names_tests => Selection::Names,
        0 => Selection::All,
        files => Selection::Files(files),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::work::shell::invocations;

    fn purpose_of(line: &str) -> Purpose {
        invocations(line)[0].purpose()
    }

    #[test]
    fn checkers_are_known_directly_and_behind_tasks() {
        for (line, kinds, selection) in [
            ("python3 -m pytest tests/ -q", &[Tests][..], Selection::All),
            ("pytest tests/test_cart.py", &[Tests], Selection::Files(1)),
            ("pytest -k refund", &[Tests], Selection::Names),
            ("cargo +nightly test --features tls", &[Tests], Selection::All),
            ("cargo test parser", &[Tests], Selection::Names),
            ("go test -race ./...", &[Tests], Selection::All),
            ("go test ./cart", &[Tests], Selection::Files(1)),
            ("mise run test:ci -- -run Cart", &[Tests], Selection::Names),
            ("make -C api lint test", &[Lint, Tests], Selection::All),
            ("pnpm --filter web run type-check", &[Types], Selection::Names),
            ("./mvnw -q package -DskipTests", &[Build], Selection::All),
            ("npx tsc --noEmit", &[Types], Selection::All),
        ] {
            let Purpose::Checks(checker) = purpose_of(line) else { panic!("{line}") };
            assert_eq!((checker.kinds.as_slice(), checker.selection), (kinds, selection), "{line}");
        }
    }

    #[test]
    fn other_programs_are_passive_only_when_known() {
        for line in ["grep -rn pytest .", "pytest --collect-only", "npm install jest", "git status", "cargo fmt"] {
            assert_eq!(purpose_of(line), Purpose::Passive, "{line}");
        }
        for line in ["./test", "make", "just ci", "python check.py", "gh pr checks 4", "docker compose run app"] {
            assert_eq!(purpose_of(line), Purpose::Unknown, "{line}");
        }
        for line in ["sed -i s/a/b/ cart.py", "git stash pop", "mv a.py b.py"] {
            assert_eq!(purpose_of(line), Purpose::Writes, "{line}");
        }
    }
}
