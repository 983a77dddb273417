//! `council setup`.

use itertools::Itertools;

use super::exit::Exit;
use super::output;
use super::settings::Settings;
use crate::clients::{self, Client, DEFAULT_REVIEWERS_FLAG, Launch, SetupPlan};
use crate::config::{self, Config, Env, NO_REVIEWERS, ReviewerConfig};
use crate::pipeline::Council;
use crate::report::Style;
use crate::reviewers::{self, RequestOptions};
use crate::workspace::packages::registry_variables;

/// What Council reads besides its own settings and its reviewers'.
const SYSTEM_VARIABLES: &str = "XDG_CONFIG_HOME XDG_CACHE_HOME XDG_DATA_HOME HTTPS_PROXY https_proxy HTTP_PROXY \
    http_proxy NO_PROXY no_proxy SSL_CERT_FILE CARGO_HOME VIRTUAL_ENV CONDA_PREFIX GOPATH GOMODCACHE";
const STYLE: Style = Style::Terminal;

#[derive(clap::Args)]
pub struct SetupArgs {
    /// The client whose settings to change
    #[arg(value_enum, ignore_case = true)]
    client: Client,
    /// The models that review answers, or `none`. `command:claude` needs no key, and spends your Claude plan's usage
    #[arg(long, value_name = "LIST", conflicts_with_all = ["remove", "project"])]
    reviewers: Option<String>,
    /// Change the project's shared settings of Claude Code, so that everyone's answers are checked by code
    #[arg(long)]
    project: bool,
    /// Take the server and the hook out again
    #[arg(long)]
    remove: bool,
    /// Say what would change, and change nothing
    #[arg(long)]
    dry_run: bool,
}

pub async fn run(args: SetupArgs, settings: &Settings) -> Exit {
    match (args.project, args.remove) {
        (true, _) => change_project(&args),
        (false, true) => remove(&args),
        (false, false) => add(&args, settings).await,
    }
}

fn change_project(args: &SetupArgs) -> Exit {
    if args.client != Client::Claude {
        return Err("--project is only for Claude Code; run `council setup claude --project`".into());
    }
    let env: Env = config::process_variables().collect();
    let plan = SetupPlan::for_project(&std::env::current_dir()?, &env, args.remove)?;
    let changes = carry_out(&plan, args)?;
    let next = [
        "Commit that file. Each answer is then checked by code, for everyone who has `council` on their PATH.",
        "No answer or file goes to a model. Public package names and citations are looked up in their registries.",
        "Each person can add the review tool and reviewers with `council setup claude`, or opt out with \
         COUNCIL_HOOK_DEPTH=off.",
        "To undo this: `council setup claude --project --remove`.",
    ];
    let next = (!args.remove).then(|| section("Next", next));
    output::print(&[changes].into_iter().chain(next).join("\n\n"))
}

async fn add(args: &SetupArgs, settings: &Settings) -> Exit {
    let mut config = settings.load()?;
    let defaults = default_reviewers(args, &config, settings);
    if args.reviewers.is_some() {
        check_named_reviewers(&defaults, &config)?;
    }
    config.use_default_reviewers(&defaults);
    let council = Council::new(config.clone())?;
    let launch = launch(&config, &council, settings, defaults)?;
    let plan = SetupPlan::add(args.client, &config.env, &launch)?;
    let changes = carry_out(&plan, args)?;
    let mut leaves = what_leaves(&config, &council);
    if plan.keeps_an_entry() {
        leaves.push(
            "The entry that you wrote was kept, and may send more than this. To replace it, \
             delete it from the file and run this again."
                .into(),
        );
    }
    let next = next_steps(args.client, &config, &launch);
    let blocks = [changes, section("What will leave this machine", leaves), section("Next", next)];
    let exit = output::print(&blocks.join("\n\n"));
    if args.dry_run {
        return exit;
    }
    let mut status = council.status(&RequestOptions::default()).await;
    status.advice.retain(|advice| !blocks.iter().any(|block| block.contains(&STYLE.source(advice))));
    output::print(&format!("\n{}", status.show(STYLE)))
}

/// It reads none of Council's own settings, so that it works when they are broken.
fn remove(args: &SetupArgs) -> Exit {
    let env: Env = config::process_variables().collect();
    let plan = SetupPlan::remove(args.client, &env)?;
    let changes = carry_out(&plan, args)?;
    let mut left = vec!["Saved reviews and debates, in each project's reviews/ and debates/".to_string()];
    let folders = config::own_folders(&env).filter(|(_, folder)| folder.exists());
    left.extend(folders.map(|(what, folder)| format!("{what}, in {}", folder.display())));
    left.extend(clients::own_path(&env).map(|program| format!("This program, {}", program.display())));
    output::print(&[changes, section("Left for you to keep or delete", left)].join("\n\n"))
}

/// The panel is written into the client's settings, so that a key which appears later adds no reviewer unasked.
fn default_reviewers(args: &SetupArgs, config: &Config, settings: &Settings) -> String {
    let named = args.reviewers.as_deref().or(config.env.get("COUNCIL_REVIEWERS"));
    // A panel that the user named in an earlier run stays. One that only followed the keys follows them again.
    let was_named = |list: &String| list.split(',').any(|it| it != NO_REVIEWERS && !reviewers::is_enabled_by_key(it));
    let earlier = clients::installed_reviewers(args.client, config).filter(was_named);
    let with_keys = reviewers::kinds_with_keys(&config.env);
    match named.or(settings.default_reviewers.as_deref()).or(earlier.as_deref()) {
        Some(named) => named.into(),
        None if config.panel.is_empty() && !with_keys.is_empty() => with_keys.join(","),
        None => NO_REVIEWERS.into(),
    }
}

/// Refuses a list that is misspelt, or that the user's own settings would override.
fn check_named_reviewers(list: &str, config: &Config) -> Result<(), String> {
    if list.trim().is_empty() {
        return Err("--reviewers is empty; name a reviewer such as `command:claude`, or `none`".into());
    }
    let mut named = Config { panel: Vec::new(), ..config.clone() };
    named.use_default_reviewers(list);
    let names = |config: &Config| config.panel.iter().map(ReviewerConfig::name).join(",");
    if config.panel.is_empty() {
        named.panel.iter().try_for_each(reviewers::check_kind)
    } else if names(config) == names(&named) {
        Ok(())
    } else {
        Err(format!(
            "COUNCIL_REVIEWERS or your configuration file already names the panel ({}), and it would be used in place of \
             --reviewers; change the panel there. Nothing was changed.",
            names(config)
        ))
    }
}

fn launch(config: &Config, council: &Council, settings: &Settings, reviewer_list: String) -> Result<Launch, String> {
    let program = clients::own_path(&config.env)?.into_os_string().into_string();
    let program = program.map_err(|_| "this program's path is not UTF-8; move it to another folder")?;
    let keys = config.panel.iter().filter_map(reviewers::key_variable).chain(council.search_key_variables());
    let own = config::variable_names().filter(|name| *name != "COUNCIL_HTTP_TOKEN");
    let variables = config.panel.iter().flat_map(reviewers::other_variables).chain(own).chain(registry_variables());
    Ok(Launch {
        program,
        flags: [vec![DEFAULT_REVIEWERS_FLAG.into(), reviewer_list], settings.as_flags()?].concat(),
        keys: keys.sorted().dedup().map(Into::into).collect(),
        variables: variables.chain(SYSTEM_VARIABLES.split_whitespace()).map(Into::into).collect(),
    })
}

/// Writes the files unless this is a dry run, and describes the changes.
fn carry_out(plan: &SetupPlan, args: &SetupArgs) -> Result<String, String> {
    if !args.dry_run {
        plan.write()?;
    }
    let owner = if args.project { "this project's" } else { "your" };
    let settings = format!("{owner} {} settings", args.client.title());
    let title = match (args.dry_run, plan.writes_nothing()) {
        _ if plan.changes.is_empty() => return Ok(format!("Council is not in {settings}.")),
        (_, true) => format!("Nothing to change in {settings}"),
        (true, false) => {
            format!("This is a dry run, and nothing was written. These would be the changes to {settings}")
        }
        (false, false) => format!("Changed {settings}"),
    };
    Ok(section(&title, plan.changes.iter().map(|(path, what)| format!("{}: {what}.", path.display()))))
}

fn what_leaves(config: &Config, council: &Council) -> Vec<String> {
    if config.offline {
        return vec!["Nothing. Council is offline, and talks only to this machine.".into()];
    }
    let mut lines = Vec::new();
    if config.panel.is_empty() {
        lines.push(
            "No answer or file is sent, since there is no reviewer. The hook runs only the checks by code.".into(),
        );
    } else {
        let drafts = match config.hook.depth.asks_reviewers() {
            false => "Each draft that the assistant sends to the server goes",
            true => "Each substantial answer goes, with your question,",
        };
        lines.push(format!("{drafts} to {}.", council.destinations().join("; ")));
        lines.push(match config.evidence.project_files {
            true => "So do passages of project files and of tools' output, with secrets masked. \
                COUNCIL_PROJECT_FILES=0 keeps them out."
                .into(),
            false => "No project file or tool output is sent.".into(),
        });
    }
    lines.push("Public package names, DOIs and arXiv ids in an answer are looked up in their registries.".into());
    lines.push(match config.hook.links {
        true => "The links in every answer are fetched, since hook.links is on.".into(),
        false => "Links are fetched only in a review that you or the assistant ask for, and never by the hook.".into(),
    });
    if !config.evidence.search.is_empty() {
        lines.push("At standard depth, Council searches the web for general facts that a reviewer doubts.".into());
    }
    lines
}

fn next_steps(client: Client, config: &Config, launch: &Launch) -> Vec<String> {
    let (title, setup) = (client.title(), format!("council setup {}", client.id()));
    let own = launch.variables.iter().filter(|name| name.starts_with("COUNCIL_") && *name != "COUNCIL_LOG");
    let mut exported = launch.keys.iter().chain(own.filter(|name| config.env.get(name).is_some()));
    let mut lines = vec![match exported.join(", ") {
        names if names.is_empty() => format!("Restart {title}."),
        names => format!("Restart {title} from a shell that exports {names}. No key was written to a file."),
    }];
    lines.extend(match client {
        Client::Claude | Client::Copilot | Client::OpenCode => None,
        Client::Cursor => Some(
            "Leave Cursor's transcripts on, since the hook reads the answer there. They do not show how a command ended, \
             so reports of tests cannot be checked. Cursor shows the hook's notes only in its output panel, under Hooks."
                .into(),
        ),
        Client::Codex => Some("Type /hooks there, and trust Council's. Codex skips a new or changed hook.".into()),
        Client::Gemini => Some("Gemini CLI starts servers only in folders that you trust.".into()),
    });
    if config.panel.is_empty() {
        lines.extend(client.subscription_offer());
        lines.push(format!(
            "For a reviewer from another vendor, get a free key at https://aistudio.google.com/apikey, export it as GEMINI_API_KEY, \
             and run `{setup}` again."
        ));
    }
    if config.panel.iter().any(|reviewer| reviewer.preset.is_some()) {
        let note = if config.offline {
            "An installed agent cannot review while Council is offline, since it sends the answer to its vendor. \
             Online, each of its reviews spends some of its plan's usage limits."
        } else {
            "Each review by an installed agent spends some of its plan's usage limits; `council usage` counts them."
        };
        lines.push(note.into());
    }
    if clients::is_temporary(launch.program.as_ref()) {
        lines.push(format!(
            "This program is in a cache or build folder, and the hook stops when that is cleaned. \
             Install it, and run `{setup}` again."
        ));
    }
    lines.push(format!("To undo this: `{setup} --remove`."));
    lines
}

fn section(title: &str, lines: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    let list = lines.into_iter().map(|line| STYLE.source(line.as_ref())).join("\n- ");
    format!("{}\n- {list}", STYLE.heading(2, title))
}
