//! The packages that a draft installs or depends on.

use super::outline::Outline;
use super::packages::{PackageReference, Registry};
use super::{commands, manifests};

pub fn find_packages(outline: &Outline<'_>) -> Vec<PackageReference> {
    let mut packages = commands::find(outline);
    packages.extend(manifests::find(outline));
    let defined = manifests::defined_names(outline);
    packages.retain(|package| !defined.contains(&package.registry.canonical(&package.name)));
    let replaced = replaced_registries(outline.draft);
    packages.retain(|package| !replaced.contains(&package.registry));
    packages.sort_by_key(|package| package.span.start);
    packages
}

/// The registries for which the draft sets up another, whose packages may be private.
fn replaced_registries(draft: &str) -> Vec<Registry> {
    const SETTINGS: [(Registry, &str); 3] = [
        (
            Registry::Pypi,
            ".index-url|.extra-index-url|index-url = |index_url|uv_index|uv_default_index|poetry source add|--tool pip|\
             \n--index-url|\n--extra-index-url|[[tool.uv.index]]|[[tool.poetry.source]]|[[tool.pdm.source]]",
        ),
        (Registry::Npm, "set registry|\nregistry=|:registry|npm_config_registry|npmregistryserver|--tool npm"),
        (Registry::Crates, "[registries|replace-with|cargo_registries_|cargo_registry_default"),
    ];
    let draft = draft.to_lowercase();
    let replaced = SETTINGS.iter().filter(|(_, settings)| settings.split('|').any(|setting| draft.contains(setting)));
    let logs_in =
        |line: &str| line.contains("--registry") && (line.contains("npm login") || line.contains("npm adduser"));
    replaced.map(|(registry, _)| *registry).chain(draft.lines().any(logs_in).then_some(Registry::Npm)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn check(cases: &[(&str, &str)]) {
        for (draft, expected) in cases {
            let show = |package: PackageReference| {
                assert!(package.span.of(draft).contains(&package.name), "{draft}");
                let version = package.version.map(|v| format!("{}{}", if v.is_exact { "=" } else { "^" }, v.number));
                format!("{:?}:{}{}", package.registry, package.name, version.unwrap_or_default())
            };
            let found: Vec<_> = find_packages(&Outline::of(draft)).into_iter().map(show).collect();
            assert_eq!(found.join(" "), *expected, "{draft}");
        }
    }

    #[test]
    fn install_commands() {
        check(&[
            ("`cargo add kiln@1.2 glaze -F fast,hot --rename oven`", "Crates:kiln^1.2 Crates:glaze"),
            ("`cargo add kiln --features fast hot`", "Crates:kiln"),
            ("`cargo +nightly install --locked kiln --version 1.2.3`", "Crates:kiln=1.2.3"),
            (
                "```\n$ python3 -m pip install -U \"kiln[hot]>=2.1,<3\" \\\n  glaze==1.0 # both\n```",
                "Pypi:kiln^2.1 Pypi:glaze=1.0",
            ),
            ("```\ncd app && uv add --group dev kiln; pip install -r needs.txt > log\n```", "Pypi:kiln"),
            (
                "```\nnpm i -D @clay/kiln@^2 glaze@1.2.3 slip@next -w web\n```",
                "Npm:@clay/kiln^2 Npm:glaze=1.2.3 Npm:slip",
            ),
            ("`pnpm --filter web add kiln` `pnpm -w add glaze` `npm -g install slip`", "Npm:kiln Npm:glaze Npm:slip"),
            ("`yarn workspace web add kiln` `uv --project app add glaze`", "Npm:kiln Pypi:glaze"),
            ("`.venv/bin/pip install kiln` `python3.12 -m pip install glaze`", "Pypi:kiln Pypi:glaze"),
            ("`py -3.12 -m pip -q install kiln` `.venv\\Scripts\\pip.exe install glaze`", "Pypi:kiln Pypi:glaze"),
            ("`CI=1 sudo -H /usr/bin/python3 -m pip install kiln`", "Pypi:kiln"),
            ("`npx -y kiln-cli fire now`", "Npm:kiln-cli"),
            ("Run pip install kiln-tools before firing.", "Pypi:kiln-tools"),
            ("Run npm -g install kiln-cli, or pnpm --filter web add glaze-ui.", "Npm:kiln-cli Npm:glaze-ui"),
            ("Steps:\npip install kiln glaze", "Pypi:kiln Pypi:glaze"),
        ]);
    }

    #[test]
    fn dependency_snippets() {
        check(&[
            (
                "```toml\n[package]\nedition = \"2024\"\n[dependencies]\n...\nkiln = \"=1.2.3\" # hot\n\
                 oven = { package = \"glaze\", version = \"0.4\", features = [\n  \"a\",\n] }\n\
                 [dev-dependencies.slip]\nversion = \"2\"\n[features]\nfast = []\n```",
                "Crates:kiln=1.2.3 Crates:glaze^0.4 Crates:slip^2",
            ),
            ("```toml\n[dependencies]\nkiln = \"1\" # [sic\nglaze = \"2\"\n```", "Crates:kiln^1 Crates:glaze^2"),
            ("In Cargo.toml:\n```toml\nkiln = \"1.2\"\nrust-version = \"1.80\"\n```", "Crates:kiln^1.2"),
            (
                "```toml\n[project]\ndependencies = [\n \"kiln>=2; os_name == 'nt'\",\n]\nkeywords = [\"clay\"]\n```",
                "Pypi:kiln^2",
            ),
            ("```toml\n[tool.poetry.dependencies]\npython = \"^3.11\"\nkiln = \"^2.1\"\n```", "Pypi:kiln^2.1"),
            (
                "```json\n{\"version\": \"1.0.0\", \"dependencies\": {\n\"kiln\": \"~1.2.3\"}, \"main\": \"a\"}\n```",
                "Npm:kiln^1.2.3",
            ),
            ("```text\n# pinned\nkiln==2.1.0\nglaze\n```", "Pypi:kiln=2.1.0 Pypi:glaze"),
        ]);
    }

    #[test]
    fn what_no_public_registry_holds_is_left_out() {
        check(&[
            ("`cargo install --path cli kiln` `cargo add kiln --registry works` `cargo install --git=x kiln`", ""),
            ("`pip install -i https://pkgs.kiln.dev kiln` `pip install -e . dist/a.whl git+https://a.dev/b`", ""),
            ("`npm --registry=https://a.dev i kiln` `PIP_INDEX_URL=x pip install kiln` `npm -s run install kiln`", ""),
            ("`npm i clay/kiln ../glaze slip@workspace:*` `npx tsc` `npm install`", ""),
            ("`pip install <package> my-package package_name $NAME PACKAGE` `cargo add some_crate foo`", ""),
            ("Use pip install to get it, since npm install fails.\nnpm install is slow", ""),
            ("```sh\n# npm install pulls everything\necho \"pip install failed badly\"\n```", ""),
            ("```toml\n[dependencies]\na1 = { path = \"../a\", version = \"1\" }\nb1.workspace = true\n```", ""),
            ("```toml\n[dependencies]\ncrate-that-fires-pots = \"...\"\n```", ""),
            ("```toml\n[package]\nname = \"kiln\"\n```\nThen `cargo install kiln`.", ""),
            ("```toml\ntimeout = \"1.5\"\n```\n```\nratio >= 0.5\n```\n```python\nx==1.0\n```", ""),
            ("```\npip config set global.index-url https://pkgs.kiln.dev\npip install kiln\n```", ""),
            (
                "Run `npm config set registry https://pkgs.kiln.dev`, then `npm i kiln` and `pip install glaze`.",
                "Pypi:glaze",
            ),
            ("`npm login --scope=@clay --registry=https://pkgs.kiln.dev` `npm i @clay/kiln`", ""),
            ("In `dub.json`:\n```json\n{\"dependencies\": {\"vibe-d\": \"0.9.1\"}}\n```", ""),
            ("```json\n{\"dependencies\": {\"vibe-d\": \"~>0.9\"}}\n```", ""),
            ("In `alire.toml`:\n```toml\n[dependencies]\nkiln = \"1\"\n```", ""),
            ("`cargo add kiln@x.y.z` `pip install 'glaze<3' slip==1.x.y`", "Crates:kiln Pypi:glaze Pypi:slip"),
        ]);
    }
}
