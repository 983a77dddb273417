//! Requests that nobody approved: the hook's links, single-use links, and private package names.

use serde_json::json;

use super::{judging_all, with_reviewer, with_web};
use crate::support::mock_server::{MockServer, Response};
use crate::support::model::MockModel;
use crate::support::sandbox::Sandbox;

const PIP: &str = "pip install kiln-billing";
const NPM: &str = "npm install kiln-billing";
const SCOPED: &str = "npm install @kiln/billing";
const CARGO: &str = "cargo add kiln-billing";

fn paths(web: &MockServer) -> Vec<String> {
    let mut paths: Vec<String> = web.requests().into_iter().map(|request| request.path).collect();
    paths.sort();
    paths
}

#[test]
fn the_hook_fetches_no_link_unless_it_is_told_to() {
    for (setting, expected) in [("", vec![]), ("1", vec!["/deploy/prod", "/suggested"])] {
        let web = MockServer::routes([]);
        let suggested = format!("{}/suggested", web.url());
        let model = MockModel::new(move |_| json!({"claims": [], "missed_resources": [suggested]}));
        let sandbox = with_web(with_reviewer(&model), &web).env("COUNCIL_HOOK_LINKS", setting);
        let answer = format!("Dune was written by Isaac Asimov in 1965. See {}/deploy/prod for more.", web.url());
        sandbox.run(&["hook"], json!({"last_assistant_message": answer}).to_string());
        assert_eq!(model.prompts().len(), 1);
        assert_eq!(paths(&web), expected);
    }
}

#[test]
fn a_review_fetches_no_link_with_a_token_in_its_path() {
    let private = "/share/Zx81Lm02Pz93Kd74Wn65aa /s/a8Kd93Lx2Q /d/1b4e28ba-2fa1-41d2-883f-0016d3cca427/view \
        /p/9f8e7d6c5b4a39281706f8e7d6c5b4a3.pdf /once/qHvTzkWmRbXyLpNcDfGsJu /n/kq3-Vx_8mPzR4tYw2LbN \
        /d/Zx81-Lm02_Pz93-Kd74_Wn65";
    let public = "/api/Uint8ClampedArray /blob/9f8e7d6c5b4a392817069f8e7d6c5b4a39281706/a.rs /docs/release-notes-2024-10 \
        /questions/12345678/why /short /std/struct.TcpListener.html /wiki/2022_FIFA_World_Cup_Group_A";
    let web = MockServer::routes([("/short", Response::text(302, "").header("location", "/s/a8Kd93Lx2Q"))]);
    let links = private.split(' ').chain(public.split(' ')).map(|path| format!("- {}{path}\n", web.url()));
    let sandbox = with_web(with_reviewer(&judging_all("VERIFIED")), &web);
    sandbox.review(&links.collect::<String>(), &["--depth", "checks"]);
    assert_eq!(paths(&web), public.split(' ').collect::<Vec<_>>());

    // The user approves a source by naming it.
    sandbox.review("Kilns are hot.", &["--depth", "quick", "--source", &format!("{}/s/a8Kd93Lx2Q", web.url())]);
    assert!(paths(&web).contains(&"/s/a8Kd93Lx2Q".to_owned()));
}

/// A place in capitals is a variable, and any other is a file.
fn is_looked_up(command: &str, place: &str, content: &str) -> bool {
    let web = MockServer::routes([]);
    let sandbox = with_web(Sandbox::new(), &web);
    let is_variable = place.chars().all(|c| c.is_ascii_uppercase() || c == '_');
    let sandbox = if is_variable { sandbox.env(place, content) } else { sandbox.file(place, content) };
    let record = sandbox.review(&format!("Run `{command}`."), &["--depth", "checks"]);
    let is_looked_up = !web.requests().is_empty();
    assert_eq!(record["checks"][0]["result"] != "undecided", is_looked_up, "{place}: {record:#}");
    is_looked_up
}

#[test]
fn no_public_registry_is_asked_about_a_name_that_may_be_private() {
    let lock = r#"{"packages": {"node_modules/kiln-billing": {"resolved": "https://npm.kiln.invalid/a.tgz"}}}"#;
    for (command, place, content) in [
        (PIP, "setup.py", "setup(\n    name='kiln_billing',\n)"),
        (PIP, "setup.cfg", "[metadata]\nname = kiln-billing"),
        (PIP, "requirements.txt", "kiln-billing @ git+ssh://git@git.kiln.invalid/b.git"),
        (PIP, "requirements/dev.in", "-e git+https://git.kiln.invalid/b.git#egg=kiln_billing"),
        (PIP, "pyproject.toml", "[project]\ndependencies = ['kiln-billing @ git+ssh://git.kiln.invalid/b']"),
        (PIP, "pyproject.toml", "[tool.uv.sources]\nkiln-billing = { workspace = true }"),
        (PIP, "uv.lock", "[[package]]\nname = 'kiln-billing'\nsource = { registry = 'https://py.kiln.invalid' }"),
        (PIP, "requirements.txt", "--index-url https://py.kiln.invalid/simple\nflask"),
        (PIP, "requirements.txt", "-i https://pypi.org.kiln.invalid/simple"),
        (PIP, "pyproject.toml", "[[tool.poetry.source]]\nname = 'works'\nurl = 'https://py.kiln.invalid'"),
        (PIP, "Pipfile", "[[source]]\nurl = 'https://py.kiln.invalid'"),
        (PIP, "../home/config/pip/pip.conf", "[global]\r\nindex-url = https://py.kiln.invalid\r\n"),
        (
            PIP,
            "../home/.pip/pip.conf",
            "[global]\nextra-index-url =\n  https://pypi.org/simple\n  https://py.kiln.invalid",
        ),
        (PIP, "../home/config/uv/uv.toml", "[[index]]\nurl = 'https://py.kiln.invalid'"),
        (PIP, "Dockerfile", "RUN pip install --index-url https://py.kiln.invalid/simple flask"),
        (PIP, "environment.yml", "dependencies:\n- pip:\n  - --extra-index-url https://py.kiln.invalid/simple"),
        (PIP, "PIP_EXTRA_INDEX_URL", "https://py.kiln.invalid"),
        (PIP, "UV_DEFAULT_INDEX", "https://py.kiln.invalid"),
        (PIP, "COUNCIL_PROJECT_FILES", "0"),
        (NPM, "package.json", r#"{"optionalDependencies": {"kiln-billing": "github:kiln/billing"}}"#),
        (NPM, "package-lock.json", lock),
        (NPM, "yarn.lock", "kiln-billing@1:\n  resolved \"https://npm.kiln.invalid/kiln-billing/-/1.tgz\""),
        (NPM, "../home/.npmrc", "registry = https://npm.kiln.invalid/"),
        (NPM, ".yarnrc", "registry \"https://npm.kiln.invalid/\""),
        (NPM, ".yarnrc.yml", "npmRegistryServer: \"https://npm.kiln.invalid/\""),
        (NPM, "bunfig.toml", "[install]\nregistry = { url = 'https://npm.kiln.invalid/' }"),
        (NPM, "NPM_CONFIG_REGISTRY", "https://npm.kiln.invalid/"),
        (SCOPED, ".npmrc", "@kiln:registry=https://npm.kiln.invalid/"),
        (SCOPED, ".yarnrc.yml", "npmScopes:\n  kiln:\n    npmRegistryServer: https://npm.kiln.invalid/"),
        (SCOPED, "package.json", r#"{"name": "@kiln/web"}"#),
        (CARGO, "Cargo.lock", "[[package]]\nname = 'kiln-billing'\nsource = 'git+ssh://git.kiln.invalid/b'"),
        (CARGO, "../.cargo/config.toml", "[source.crates-io]\nreplace-with = 'works'"),
        (CARGO, "../home/.cargo/config.toml", "[registries.works]\nindex = 'sparse+https://rs.kiln.invalid/'"),
        (CARGO, "CARGO_REGISTRY_DEFAULT", "works"),
    ] {
        assert!(!is_looked_up(command, place, content), "{place}: {content}");
    }
}

#[test]
fn settings_that_name_only_the_public_registry_stop_no_look_up() {
    let lock = "[[package]]\nname = 'kiln-billing'\nsource = 'registry+https://github.com/rust-lang/crates.io-index'";
    for (command, place, content) in [
        (
            PIP,
            "requirements.txt",
            "# --index-url https://py.kiln.invalid\n-i https://pypi.org/simple\nkiln-billing==1.0",
        ),
        (PIP, "../home/.pip/pip.conf", "[global]\nproxy = http://proxy.kiln.invalid\ntimeout = 60"),
        (PIP, "pyproject.toml", "[project]\ndependencies = ['kiln-billing']\n[tool.coverage.run]\nsource = ['src']"),
        (PIP, "Pipfile", "[[source]]\nurl = 'https://pypi.org/simple'\nname = 'pypi'"),
        (PIP, "NPM_CONFIG_REGISTRY", "https://npm.kiln.invalid/"),
        (NPM, ".npmrc", "registry=https://registry.npmjs.org\n@kiln:registry=https://npm.kiln.invalid/"),
        (CARGO, "Cargo.lock", lock),
        (CARGO, "../home/.cargo/config.toml", "[build]\njobs = 2"),
    ] {
        assert!(is_looked_up(command, place, content), "{place}: {content}");
    }
}
