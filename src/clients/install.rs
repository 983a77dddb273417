//! Works out every change to a client's settings before it writes any.

use std::path::{Path, PathBuf};

use super::client::Client;
use super::command::Launch;
use super::file::{self, Edited, SettingsFile};
use super::hook_status::has_plugin;
use super::{hook_entry, project_entry, server_entry};
use crate::config::Env;

/// What happens to one entry of a file.
pub struct EntryChange {
    pub path: PathBuf,
    pub what: String,
}

pub struct Plan {
    pub changes: Vec<EntryChange>,
    files: Vec<Edited>,
    /// Every file that was read, changed or not.
    paths: Vec<PathBuf>,
}

impl Plan {
    pub fn add(client: Client, env: &Env, launch: &Launch) -> Result<Self, String> {
        let mut files = ClientFiles::read(client, env)?;
        if has_plugin(client, &files.hooks().settings) {
            return Err("Council's plugin is enabled, and it has the server and the hook; to use this in its place, \
                run `claude plugin uninstall council@council` first"
                .into());
        }
        // Codex reads hooks from the servers' file too.
        let has_other_hook = client == Client::Codex && !hook_entry::find(client, &files.servers.settings).is_empty();
        let server =
            change(&mut files.servers, |file| server_entry::add(client, &mut file.settings, launch).map(Some))?;
        let hook = match has_other_hook {
            true => change(&mut files.servers, |_| Ok(Some(hook_entry::kept(client))))?,
            false => change(files.hooks(), |file| hook_entry::add(client, &mut file.settings, launch).map(Some))?,
        };
        files.into_plan([server, hook, None])
    }

    pub fn remove(client: Client, env: &Env) -> Result<Self, String> {
        let mut files = ClientFiles::read(client, env)?;
        let server = change(&mut files.servers, |file| Ok(server_entry::remove(client, file)))?;
        let hook = change(files.hooks(), |file| Ok(hook_entry::remove(client, file)))?;
        let left = match client {
            Client::Codex => change(&mut files.servers, |file| {
                let advice = "kept the hook that you wrote for Council in this file; take it out by hand";
                Ok((!hook_entry::find(client, &file.settings).is_empty()).then(|| advice.into()))
            })?,
            _ => change(files.hooks(), |file| {
                let advice = "kept Council's plugin; `claude plugin uninstall council@council` removes it";
                Ok(has_plugin(client, &file.settings).then(|| advice.into()))
            })?,
        };
        files.into_plan([server, hook, left])
    }

    /// Adds the hooks to the settings that the project in this folder shares, or removes them.
    pub fn for_project(folder: &Path, env: &Env, is_removal: bool) -> Result<Self, String> {
        let path = project_entry::path(folder);
        if Client::Claude.paths(env).is_ok_and(|own| own.hooks == path) {
            return Err("this is your home folder and not a project; run this in the project's folder".into());
        }
        let mut files = ClientFiles { servers: SettingsFile::read(&path).map_err(unchanged)?, hooks: None };
        let hooks = change(files.hooks(), |file| match is_removal {
            true => Ok(project_entry::remove(file)),
            false => project_entry::add(&mut file.settings).map(Some),
        })?;
        files.into_plan([hooks, None, None])
    }

    /// Whether an entry that the user wrote stays, with settings that we do not know.
    pub fn keeps_an_entry(&self) -> bool {
        self.changes.iter().any(|change| change.what.starts_with("kept"))
    }

    pub fn writes_nothing(&self) -> bool {
        self.files.is_empty()
    }

    /// Changes all of the files or none.
    pub fn write(&self) -> Result<(), String> {
        self.paths.iter().for_each(|path| file::remove_leftovers(path));
        file::write_all(&self.files)
    }
}

struct ClientFiles {
    servers: SettingsFile,
    /// `None` where one file has both.
    hooks: Option<SettingsFile>,
}

impl ClientFiles {
    fn read(client: Client, env: &Env) -> Result<Self, String> {
        let paths = client.paths(env)?;
        let hooks = (paths.hooks != paths.servers).then(|| SettingsFile::read(&paths.hooks));
        Ok(Self {
            servers: SettingsFile::read(&paths.servers).map_err(unchanged)?,
            hooks: hooks.transpose().map_err(unchanged)?,
        })
    }

    fn hooks(&mut self) -> &mut SettingsFile {
        self.hooks.as_mut().unwrap_or(&mut self.servers)
    }

    fn into_plan(self, changes: [Option<EntryChange>; 3]) -> Result<Plan, String> {
        let paths = [&self.servers].into_iter().chain(&self.hooks).map(|file| file.path.clone()).collect();
        let edited = [self.servers].into_iter().chain(self.hooks).filter_map(|file| file.edited().transpose());
        let files = edited.collect::<Result<_, _>>().map_err(unchanged)?;
        Ok(Plan { changes: changes.into_iter().flatten().collect(), files, paths })
    }
}

fn change(
    file: &mut SettingsFile,
    edit: impl FnOnce(&mut SettingsFile) -> Result<Option<String>, String>,
) -> Result<Option<EntryChange>, String> {
    let what = edit(file).map_err(|why| unchanged(format!("in {}, {why}", file.path.display())))?;
    Ok(what.map(|what| EntryChange { path: file.path.clone(), what }))
}

fn unchanged(problem: String) -> String {
    format!("{problem}. Nothing was changed; fix the file and run this again.")
}
