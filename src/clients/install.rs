//! Works out every change to a client's settings before it writes any.

use std::path::{Path, PathBuf};

use itertools::Itertools;
use serde_json::Value;

use super::client::Client;
use super::command::Launch;
use super::file::{self, EditedFile, SettingsFile};
use super::hook_status::has_plugin;
use super::{hook_entry, project_entry, server_entry};
use crate::config::Env;

pub struct SetupPlan {
    /// The path of a file, and what happens to one of its entries.
    pub changes: Vec<(PathBuf, String)>,
    /// Every file that was read, whether or not it changes.
    files: Vec<EditedFile>,
}

impl SetupPlan {
    pub fn add(client: Client, env: &Env, launch: &Launch) -> Result<Self, String> {
        let mut files = ClientFiles::read(client, env)?;
        if has_plugin(client, &files.hooks().settings) {
            return Err("Council's plugin is enabled, and it has the server and the hook; to use this in its place, \
                run `claude plugin uninstall council@council` first"
                .into());
        }
        // Codex reads hooks from the servers' file too.
        let has_other_hook = client == Client::Codex && !hook_entry::find(client, &files.servers.settings).is_empty();
        let server = add_to(&mut files.servers, |settings| server_entry::add(client, settings, launch))?;
        let hook = match has_other_hook {
            true => (files.servers.path.clone(), hook_entry::kept(client)),
            false => add_to(files.hooks(), |settings| hook_entry::add(client, settings, launch))?,
        };
        files.into_plan([server, hook])
    }

    pub fn remove(client: Client, env: &Env) -> Result<Self, String> {
        let mut files = ClientFiles::read(client, env)?;
        let (servers, hooks) = (files.servers.path.clone(), files.hooks().path.clone());
        let mut changes = Vec::new();
        changes.extend(server_entry::remove(client, &mut files.servers).map(|what| (servers.clone(), what)));
        changes.extend(hook_entry::remove(client, files.hooks()).map(|what| (hooks.clone(), what)));
        if client == Client::Codex && !hook_entry::find(client, &files.servers.settings).is_empty() {
            changes
                .push((servers, "kept the hook that you wrote for Council in this file; take it out by hand".into()));
        }
        if has_plugin(client, &files.hooks().settings) {
            changes.push((hooks, "kept Council's plugin; `claude plugin uninstall council@council` removes it".into()));
        }
        files.into_plan(changes)
    }

    /// Adds the hooks to the settings that the project in this folder shares, or removes them.
    pub fn for_project(folder: &Path, env: &Env, is_removal: bool) -> Result<Self, String> {
        let path = project_entry::path(folder);
        if Client::Claude.paths(env).is_ok_and(|own| own.hooks == path) {
            return Err("this is your home folder and not a project; run this in the project's folder".into());
        }
        let mut files = ClientFiles { servers: SettingsFile::read(&path).map_err(unchanged)?, hooks: None };
        let change = match is_removal {
            true => project_entry::remove(files.hooks()).map(|what| (path, what)),
            false => Some(add_to(files.hooks(), project_entry::add)?),
        };
        files.into_plan(change)
    }

    /// Whether an entry that the user wrote stays, with settings that we do not know.
    pub fn keeps_an_entry(&self) -> bool {
        self.changes.iter().any(|(_, what)| what.starts_with("kept"))
    }

    pub fn writes_nothing(&self) -> bool {
        !self.files.iter().any(EditedFile::is_changed)
    }

    /// Changes all of the files or none.
    pub fn write(&self) -> Result<(), String> {
        file::write_all(&self.files)
    }
}

struct ClientFiles {
    servers: SettingsFile,
    /// This is `None` if the servers' file has the hooks too.
    hooks: Option<SettingsFile>,
}

impl ClientFiles {
    fn read(client: Client, env: &Env) -> Result<Self, String> {
        let paths = client.paths(env)?;
        let read = |path| SettingsFile::read(path).map_err(unchanged);
        let servers = read(&paths.servers)?;
        Ok(Self { servers, hooks: (paths.hooks != paths.servers).then(|| read(&paths.hooks)).transpose()? })
    }

    fn hooks(&mut self) -> &mut SettingsFile {
        self.hooks.as_mut().unwrap_or(&mut self.servers)
    }

    fn into_plan(self, changes: impl IntoIterator<Item = (PathBuf, String)>) -> Result<SetupPlan, String> {
        let files = [self.servers].into_iter().chain(self.hooks).map(SettingsFile::edited);
        Ok(SetupPlan { changes: changes.into_iter().collect(), files: files.try_collect().map_err(unchanged)? })
    }
}

fn add_to(
    file: &mut SettingsFile,
    add: impl FnOnce(&mut Value) -> Result<String, String>,
) -> Result<(PathBuf, String), String> {
    let what = add(&mut file.settings).map_err(|why| unchanged(format!("in {}, {why}", file.path.display())))?;
    Ok((file.path.clone(), what))
}

fn unchanged(problem: String) -> String {
    format!("{problem}. Nothing was changed; fix the file and run this again.")
}
