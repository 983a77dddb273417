//! Packages in install commands.

use super::outline::{Outline, Zone};
use super::packages::{PackageReference, Registry};
use crate::text::{Span, contains_any, is_among, is_stop_word};

/// The programs, the words that may follow them, and the registry that they then install from.
const INSTALLERS: [(&str, &[&str], Registry); 8] = [
    ("cargo", &["add", "install", "binstall"], Registry::Crates),
    ("pip pipx pipenv", &["install"], Registry::Pypi),
    ("uv", &["add", "pip install", "tool install"], Registry::Pypi),
    ("poetry pdm", &["add"], Registry::Pypi),
    ("npm pnpm bun", &["install", "i", "add"], Registry::Npm),
    ("yarn", &["add", "global add"], Registry::Npm),
    // Without `-y`, npx may mean a command of a package that is installed already.
    ("npx", &["-y", "--yes"], Registry::Npm),
    ("uvx", &[""], Registry::Pypi),
];
/// What may come before the program.
const COMMAND_PREFIXES: &str = "$ > % sudo env time RUN run: - python py";
/// Of the flags that may come before the verb, these have a value, as does yarn's `workspace`.
const GLOBAL_OPTIONS: &str = "--filter -F -C --dir --prefix -w --workspace workspace --cwd --directory --project --python \
    --proxy --cache-dir --cert --timeout --retries --log --loglevel --location --color --config -Z";
/// With one of these the packages come from somewhere else.
const OTHER_SOURCE_FLAGS: &str = "--git --path --registry --index --index-url --extra-index-url --default-index --find-links \
    --no-index --source --from";
/// Any other flag is taken to have a value, so that no value is mistaken for a package.
const SWITCHES: &str = "-U -D -g -S -E -O -P -q -y -v -d -f --upgrade --user --dev --global --save --locked --force --quiet \
    --pre --build --exact --yes --verbose --frozen --offline --debug --all-features --legacy-peer-deps --ignore-scripts \
    --force-reinstall --break-system-packages --system --save-dev --save-exact --save-optional --save-peer --save-prod";

pub fn find(outline: &Outline<'_>) -> Vec<PackageReference> {
    let draft = outline.draft;
    let lines = outline.blocks.iter().flat_map(|it| it.lines.split_inclusive(|line| !line.trim_end().ends_with('\\')));
    let in_blocks = lines.map(|continued| continued.iter().flat_map(|line| shell_words(line)).collect());
    let commands = in_blocks.chain(outline.inline_code.iter().map(|code| shell_words(code)));
    let in_code = commands.flat_map(|words| in_line(&words, draft));
    in_code.chain(draft.lines().flat_map(|line| in_prose(line, outline))).collect()
}

/// Splits at spaces outside quotation marks, up to a comment.
fn shell_words(line: &str) -> Vec<&str> {
    let mut quote = None;
    let is_break = |c: char| {
        if quote == Some(c) || (quote.is_none() && matches!(c, '"' | '\'')) {
            quote = quote.xor(Some(c));
        }
        quote.is_none() && c.is_whitespace()
    };
    let words = line.split(is_break).filter(|word| !word.is_empty() && *word != "\\");
    words.take_while(|word| !word.starts_with('#') && *word != "//").collect()
}

fn in_line(words: &[&str], draft: &str) -> Vec<PackageReference> {
    let commands = words.split_inclusive(|word| is_among(word, "&& || |") || word.ends_with(';'));
    let in_command = |command: &[&str]| {
        let leads = command.iter().take_while(|word| may_lead(word)).count();
        installed(&command[leads..], draft).unwrap_or_default()
    };
    commands.flat_map(in_command).collect()
}

/// Whether the word may come before the installer: `sudo -H`, `python3.12 -m`, `CI=1`.
fn may_lead(word: &str) -> bool {
    let is_setting = word.split_once('=').is_some_and(|(name, _)| {
        let names_source = contains_any(name, &["INDEX", "REGISTR", "FIND_LINKS", "CONFIG"]);
        name.chars().all(|c| c.is_ascii_uppercase() || c == '_') && !names_source
    });
    is_setting || word.starts_with('-') || is_among(word, COMMAND_PREFIXES) || is_among(program_name(word), "python py")
}

/// `.venv/bin/pip3.12` and `!pip.exe` are both `pip`.
fn program_name(word: &str) -> &str {
    let file = word.trim_start_matches(['!', '%']).rsplit(['/', '\\']).next().unwrap_or(word);
    let name = file.trim_matches(['"', '\'']).trim_end_matches(".exe").trim_end_matches(".cmd");
    match name.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.') {
        unversioned if name.ends_with(|c: char| c.is_ascii_digit()) => unversioned,
        _ => name,
    }
}

/// The verb, and the words after it. `None` if there is none, or a flag before it names another source.
fn split_verb<'v, 'w, 'a>(mut words: &'w [&'a str], verbs: &[&'v str]) -> Option<(&'v str, &'w [&'a str])> {
    let mut may_be_value = false;
    loop {
        for verb in verbs {
            let parts: Vec<&str> = verb.split_whitespace().collect();
            if words.starts_with(&parts) {
                return Some((verb, &words[parts.len()..]));
            }
        }
        let (word, rest) = words.split_first()?;
        let is_flag = word.starts_with(['-', '+']) || is_among(word, GLOBAL_OPTIONS);
        if !(is_flag || may_be_value) || is_among(word.split('=').next()?, OTHER_SOURCE_FLAGS) {
            return None;
        }
        (words, may_be_value) = (rest, is_among(word, GLOBAL_OPTIONS));
    }
}

/// Nothing marks the end of a command in a sentence, so only a first word that looks like a package counts.
fn in_prose(line: &str, outline: &Outline<'_>) -> Vec<PackageReference> {
    let is_prose = |word: &&str| outline.zone(Span::locate(word, outline.draft).start) == Zone::Prose;
    let words: Vec<&str> = line.split_whitespace().collect();
    let is_sentence = words.iter().skip(2).any(|word| is_stop_word(word) || word.ends_with(['.', ',', ':', '?', '!']));
    if !is_sentence && words.iter().all(is_prose) && line.is_ascii() {
        let alone = in_line(&shell_words(line), outline.draft);
        if !alone.is_empty() {
            return alone;
        }
    }
    if OTHER_SOURCE_FLAGS.split(' ').any(|flag| line.contains(flag)) {
        return Vec::new();
    }
    let starting_at = |start: usize| {
        // A flag and its value may come before the verb.
        let longest = if words.get(start + 1)?.starts_with('-') { 5 } else { 3 };
        let commands = (3..=longest).filter_map(|length| words.get(start..start + length));
        commands.filter(|words| words.iter().all(is_prose)).find_map(|words| last_word(words, outline.draft))
    };
    (0..words.len()).filter_map(starting_at).collect()
}

/// The package that the command ends in, if it is the only one and no ordinary word.
fn last_word(command: &[&str], draft: &str) -> Option<PackageReference> {
    let (last, before) = command.split_last()?;
    let name = last.trim_end_matches(['.', ',', ')', ':', '?', '!']);
    if !name.contains(|c: char| c.is_ascii_digit() || "-_@=".contains(c)) {
        return None;
    }
    let mut packages = installed(&[before, &[name]].concat(), draft)?;
    packages.pop().filter(|_| packages.is_empty())
}

/// The packages of one command. `None` if it installs none from a public registry.
fn installed(command: &[&str], draft: &str) -> Option<Vec<PackageReference>> {
    let (program, rest) = command.split_first()?;
    let program = program_name(program);
    let (_, verbs, registry) = INSTALLERS.iter().find(|(programs, ..)| is_among(program, programs))?;
    let (verb, rest) = split_verb(rest, verbs)?;
    let mut arguments = rest.iter().map(|word| word.trim_end_matches(';').trim_matches(['"', '\'']));
    let (mut names, mut version) = (Vec::new(), None);
    while let Some(word) = arguments.next() {
        let (flag, value) = word.split_once('=').map_or((word, None), |(flag, value)| (flag, Some(value)));
        if is_among(flag, OTHER_SOURCE_FLAGS) || (*registry == Registry::Pypi && is_among(flag, "-i -f")) {
            return None;
        } else if is_among(flag, "--version --vers") {
            version = value.or_else(|| arguments.next());
        } else if is_among(flag, "--features -F") && !names.is_empty() {
            // The words after it may be more features; a later flag still counts.
            if arguments.any(|word| OTHER_SOURCE_FLAGS.split(' ').any(|flag| word.starts_with(flag))) {
                return None;
            }
        } else if word.starts_with('-') {
            if value.is_none() && !is_among(flag, SWITCHES) && !flag.starts_with("--no-") {
                arguments.next();
            }
        } else if word.starts_with(['>', '(', '@']) && !word.contains('/')
            || word.starts_with("2>")
            || is_stop_word(word)
        {
            // `name @ url` names no package of the registry.
            names.truncate(names.len().saturating_sub(usize::from(word == "@")));
            break;
        } else if !(word.len() > 6 && word.chars().all(|c| c.is_ascii_uppercase() || c == '_')) {
            names.push(word);
            if is_among(program, "npx uvx") {
                break;
            }
        }
    }
    // To `cargo install`, a bare version is an exact version.
    let is_pinning = *registry == Registry::Crates && verb != "add";
    let package = |word: &str| {
        let written = version.map_or(word.into(), |version| format!("{word}@{version}"));
        let pins =
            is_pinning && written.split_once('@').is_some_and(|(_, version)| version.starts_with(char::is_numeric));
        let requirement = if pins { written.replace('@', "@=") } else { written };
        PackageReference::parse(*registry, &requirement, Span::locate(word, draft))
    };
    Some(names.into_iter().filter_map(package).collect())
}
