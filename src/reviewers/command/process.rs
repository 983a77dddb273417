//! Runs a program with no shell, in an empty folder, and ends it with its children.

use std::io;
use std::path::PathBuf;
use std::process::{ExitStatus, Stdio};

use process_wrap::tokio::{ChildWrapper, CommandWrap};
use tokio::io::{AsyncRead, AsyncReadExt, AsyncWriteExt};

use crate::config::Env;
use crate::net::NetError;
use crate::reviewers::provider::MAX_REPLY_BYTES;
use crate::text;

/// Tells a `council` that the program starts not to review, or two councils could call each other for ever.
pub const INSIDE_REVIEWER: &str = "COUNCIL_INSIDE_REVIEWER";
/// These would lead an agent back to the project, or make it take itself for part of the caller's session.
const REMOVED_VARIABLES: [&str; 4] = ["CLAUDE_PROJECT_DIR", "CLAUDECODE", "PWD", "OLDPWD"];

pub struct Program {
    pub path: PathBuf,
    /// The user's own, which come first.
    pub arguments: Vec<String>,
    pub env: Env,
}

/// One run's input.
#[derive(Default)]
pub struct ProcessInput {
    pub arguments: Vec<String>,
    /// Flags that take a file, each with the file's content.
    pub files: Vec<(&'static str, String)>,
    pub variables: Vec<(&'static str, String)>,
    pub stdin: String,
}

pub struct ProcessOutput {
    pub status: ExitStatus,
    pub stdout: String,
    pub stderr: String,
}

/// Kills the whole process group when the call is dropped.
struct RunningProcess(Box<dyn ChildWrapper>);

impl Drop for RunningProcess {
    fn drop(&mut self) {
        // An error means that they have all ended.
        let _ = self.0.start_kill();
    }
}

/// Looks a program up. Relative folders are never searched, since they would lie in the project.
pub fn find(name: &str, env: &Env) -> Result<PathBuf, String> {
    // Windows calls the variable `Path`.
    let search_path = env.iter().find(|(name, _)| name.eq_ignore_ascii_case("PATH")).map_or("", |(_, value)| value);
    let path = env.expand_home(name);
    let places: Vec<PathBuf> = match path.components().count() {
        1 => std::env::split_paths(search_path).map(|folder| folder.join(&path)).collect(),
        _ => vec![path],
    };
    let endings: &[&str] = if cfg!(windows) { &["exe", "cmd", "bat", ""] } else { &[""] };
    let absolute = places.iter().filter(|place| place.is_absolute());
    absolute
        .flat_map(|place| endings.iter().map(|ending| place.with_added_extension(ending)))
        .find(|candidate| candidate.is_file())
        .ok_or_else(|| format!("the program `{name}` was not found; install it, or give its full path in `command`"))
}

impl Program {
    pub async fn run(&self, invocation: ProcessInput) -> Result<ProcessOutput, String> {
        self.try_to_run(invocation).await.map_err(|error| match error.kind() {
            io::ErrorKind::FileTooLarge => NetError::TooLarge(MAX_REPLY_BYTES).to_string(),
            _ => format!("cannot run {}: {error}; check `command`", self.path.display()),
        })
    }

    async fn try_to_run(&self, invocation: ProcessInput) -> io::Result<ProcessOutput> {
        let mut builder = tempfile::Builder::new();
        #[cfg(unix)]
        builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
        let scratch = builder.prefix("council-").tempdir()?;
        let working = scratch.path().join("empty");
        std::fs::create_dir(&working)?;

        let mut command = tokio::process::Command::new(&self.path);
        command.args(&self.arguments).args(&invocation.arguments).current_dir(working);
        for (flag, content) in &invocation.files {
            let path = scratch.path().join(flag.trim_start_matches('-'));
            std::fs::write(&path, content)?;
            command.arg(flag).arg(path);
        }
        command.env_clear().envs(self.env.iter().filter(|(name, _)| !REMOVED_VARIABLES.contains(name)));
        command.envs(invocation.variables).env(INSIDE_REVIEWER, "1");
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut command = CommandWrap::from(command);
        #[cfg(unix)]
        command.wrap(process_wrap::tokio::ProcessGroup::leader());
        #[cfg(windows)]
        command.wrap(process_wrap::tokio::JobObject);

        let mut child = RunningProcess(command.spawn()?);
        let (stdin, stdout, stderr) = (child.0.stdin().take(), child.0.stdout().take(), child.0.stderr().take());
        let feed = async {
            if let Some(mut stdin) = stdin {
                // A program that stops reading says why on its other streams.
                let _ = stdin.write_all(invocation.stdin.as_bytes()).await;
            }
            Ok(())
        };
        let wait = async {
            let status = child.0.inner_mut().wait().await;
            // Anything that it left running would hold the pipes open.
            let _ = child.0.start_kill();
            status
        };
        let ((), stdout, stderr, status) = tokio::try_join!(feed, read(stdout), read(stderr), wait)?;
        Ok(ProcessOutput { status, stdout, stderr })
    }
}

async fn read(pipe: Option<impl AsyncRead + Unpin>) -> io::Result<String> {
    let mut bytes = Vec::new();
    if let Some(pipe) = pipe {
        pipe.take(MAX_REPLY_BYTES as u64 + 1).read_to_end(&mut bytes).await?;
    }
    if bytes.len() > MAX_REPLY_BYTES {
        return Err(io::ErrorKind::FileTooLarge.into());
    }
    Ok(text::clean(&text::to_unicode(&bytes, None)))
}
