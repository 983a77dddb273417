//! A killed process, a full disk and folders that cannot be written. Setting these up takes Unix's limits and modes.

use std::ffi::OsStr;
use std::fs::{self, Permissions};
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::path::Path;
use std::process::{Command, Output};

use serde_json::Value;

use super::{DRAFT, listed, names, warning, with_reviewer};
use crate::support::sandbox::Sandbox;

const REVIEW: [&str; 4] = ["review", "../draft.md", "--format", "json"];
const NOBODY: u32 = 65534;

/// The draft is long enough for a save to stop at many different places.
fn project() -> Sandbox {
    let draft = format!("{DRAFT}\n\n{}", "And so on. ".repeat(200));
    with_reviewer().config("depth = 'quick'\ncache = false").file("../draft.md", draft)
}

/// Another program, in the sandbox's folder and environment.
fn command_in(sandbox: &Sandbox, program: impl AsRef<OsStr>) -> Command {
    let (council, mut command) = (sandbox.command(&[]), Command::new(program));
    command.env_clear().envs(council.get_envs().filter_map(|(name, value)| Some((name, value?))));
    // A build that measures coverage would meet the limits again as it exits.
    command.current_dir(sandbox.project()).env("LLVM_PROFILE_FILE", "/dev/null");
    command
}

/// No file may grow past this many blocks. The write that tries is killed, or with `survives` fails as on a full disk.
fn limited(sandbox: &Sandbox, arguments: &[&str], blocks: usize, survives: bool) -> Output {
    let trap = if survives { "trap '' XFSZ;" } else { "" };
    let script = format!("{trap} ulimit -c 0; ulimit -f {blocks}; exec \"$@\"");
    command_in(sandbox, "/bin/sh")
        .args(["-c", &script, "sh", env!("CARGO_BIN_EXE_council")])
        .args(arguments)
        .output()
        .unwrap()
}

fn printed(output: &Output) -> Value {
    assert!(output.status.success(), "{output:?}");
    serde_json::from_slice(&output.stdout).unwrap()
}

/// Every file that a reader can see is whole, and no Markdown is without its record.
fn assert_none_is_torn(folder: &Path) {
    for name in names(folder).iter().filter(|name| !name.starts_with('.')) {
        let path = folder.join(name);
        let record = fs::read(path.with_extension("json")).unwrap();
        assert!(serde_json::from_slice::<Value>(&record).is_ok(), "{name} is torn");
        if name.ends_with(".md") {
            let markdown = fs::read_to_string(path).unwrap();
            assert!(markdown.contains("## Reviewers") && markdown.ends_with("|\n"), "{name} is torn");
        }
    }
}

#[test]
fn a_process_killed_in_the_middle_of_any_write_leaves_no_torn_file() {
    let sandbox = project();
    let folder = sandbox.project().join("reviews");
    let kills = (0..100).take_while(|blocks| {
        let output = limited(&sandbox, &REVIEW, *blocks, false);
        assert_none_is_torn(&folder);
        output.status.signal().is_some()
    });
    assert!((3..100).contains(&kills.count()));
    assert_eq!(listed(&sandbox, &[], "outcome"), ["disputed"]);
    assert_eq!(fs::read_to_string(folder.join(".gitignore")).unwrap(), "*\n");
}

#[test]
fn a_process_killed_as_its_files_appear_leaves_no_torn_file() {
    let sandbox = project();
    let folder = sandbox.project().join("reviews");
    sandbox.run(&REVIEW, "");
    for changes in [1, 2, 3, 4].repeat(2) {
        let (mut before, mut seen) = (names(&folder), 0);
        let mut child = sandbox.command(&["review", "../draft.md"]).spawn().unwrap();
        while seen < changes && child.try_wait().unwrap().is_none() {
            let now = names(&folder);
            seen += usize::from(now != before);
            before = now;
        }
        child.kill().unwrap();
        child.wait().unwrap();
        assert_none_is_torn(&folder);
    }
    let record = sandbox.run(&REVIEW, "").json();
    assert!(listed(&sandbox, &[], "id").contains(&record["id"]));
}

#[test]
fn on_a_full_disk_the_review_is_returned_and_nothing_is_left_behind() {
    let sandbox = project();
    let folder = sandbox.project().join("reviews");
    let failures = (0..100).take_while(|blocks| {
        let record = printed(&limited(&sandbox, &REVIEW, *blocks, true));
        assert_eq!(record["outcome"], "disputed");
        let has_failed = record["warnings"].to_string().contains("not_saved");
        let left = names(&folder).into_iter().filter(|name| name != ".gitignore");
        assert_eq!(left.count(), if has_failed { 0 } else { 2 });
        has_failed
    });
    assert!((3..100).contains(&failures.count()));
    assert_none_is_torn(&folder);
    assert_eq!(listed(&sandbox, &[], "outcome"), ["disputed"]);
}

#[test]
fn a_debate_that_outgrows_the_disk_is_returned_and_not_torn() {
    for (blocks, survives) in [(1, true), (4, true), (4, false)] {
        let sandbox = project();
        let output = limited(&sandbox, &["debate", "Is it wise?", "--format", "json"], blocks, survives);
        match survives {
            true => assert_eq!(printed(&output)["results"]["synthesis"], "The council has spoken."),
            false => assert!(output.status.signal().is_some(), "{output:?}"),
        }
        assert_none_is_torn(&sandbox.project().join("debates"));
    }
}

#[test]
fn a_read_only_project_saves_in_the_data_folder_and_says_so() {
    let sandbox = project();
    let mut command = sandbox.command(&REVIEW);
    // Root ignores modes, so the binary runs as the user `nobody`, from a folder that this user can read.
    if sandbox.home().metadata().unwrap().uid() == 0 {
        let (built, binary) = (env!("CARGO_BIN_EXE_council"), sandbox.home().join("council"));
        // A copy made by this process could still be open in another test's fork when it is run.
        assert!(
            fs::hard_link(built, &binary).is_ok()
                || Command::new("cp").arg(built).arg(&binary).status().unwrap().success()
        );
        fs::set_permissions(sandbox.home().parent().unwrap(), Permissions::from_mode(0o755)).unwrap();
        std::os::unix::fs::chown(sandbox.home(), Some(NOBODY), None).unwrap();
        command = command_in(&sandbox, binary);
        command.args(REVIEW).uid(NOBODY).gid(NOBODY);
    }
    fs::set_permissions(sandbox.project(), Permissions::from_mode(0o555)).unwrap();
    let record = printed(&command.output().unwrap());
    let notice = warning(&record, "saved_elsewhere");
    assert!(notice.contains("permission denied") && notice.contains("COUNCIL_REVIEWS_DIR"), "{notice}");
    assert_eq!(listed(&sandbox, &[], "id"), [record["id"].clone()]);
    assert!(names(&sandbox.project()).is_empty());
}

#[test]
fn the_root_folder_is_not_a_project() {
    let sandbox = project();
    let in_root = |arguments: &[&str]| printed(&sandbox.command(arguments).current_dir("/").output().unwrap());
    let record = in_root(&["review", sandbox.project().join("../draft.md").to_str().unwrap(), "--format", "json"]);
    assert!(warning(&record, "saved_elsewhere").contains(sandbox.home().join("data").to_str().unwrap()));
    assert!(warning(&record, "saved_elsewhere").contains("there is no project folder"));
    assert_eq!(in_root(&["show", record["id"].as_str().unwrap(), "--format", "json"]), record);
    assert!(listed(&sandbox, &[], "id").is_empty(), "it belongs to no other project");
}

#[test]
fn what_a_killed_process_left_is_removed_once_it_is_old() {
    // With a file in its way the log of calls is not written, so the first write is the review's.
    let sandbox = project().file("../home/data/council/usage", "");
    let folder = sandbox.project().join("reviews");
    // The first kill comes while the folder is made, and the second while its files are written.
    limited(&sandbox, &REVIEW, 0, false);
    let parts_in = |folder: &Path| names(folder).into_iter().filter(|name| name.ends_with(".part")).collect::<Vec<_>>();
    let make_old = |folder: &Path| {
        assert!(!parts_in(folder).is_empty());
        for name in parts_in(folder) {
            fs::File::open(folder.join(name)).unwrap().set_modified(std::time::UNIX_EPOCH).unwrap();
        }
    };
    make_old(&sandbox.project());
    limited(&sandbox, &REVIEW, 1, false);
    assert!(parts_in(&sandbox.project()).is_empty());

    let recent = parts_in(&folder);
    sandbox.run(&REVIEW, "");
    assert_eq!(parts_in(&folder), recent);
    fs::write(folder.join(".notes.part"), "The user's own.").unwrap();
    make_old(&folder);
    sandbox.run(&REVIEW, "");
    assert_eq!(parts_in(&folder), [".notes.part"]);
}

#[test]
fn a_named_pipe_in_the_cache_is_a_miss() {
    let sandbox = with_reviewer().config("depth = 'quick'").file("../draft.md", DRAFT);
    sandbox.run(&REVIEW, "");
    let replies = sandbox.home().join("cache/council/replies");
    let entry = replies.join(names(&replies).into_iter().next().unwrap());
    fs::remove_file(&entry).unwrap();
    assert!(Command::new("mkfifo").arg(&entry).status().unwrap().success());
    assert_eq!(sandbox.run(&REVIEW, "").json()["reviewers"][0]["calls"], 1);
    assert!(entry.is_file());
}
