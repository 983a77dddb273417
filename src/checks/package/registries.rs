//! The wire formats of crates.io, PyPI and npm.

use crate::config::EvidenceConfig;
use crate::draft::references::Registry;
use crate::evidence::web::{Api, Limits, Service};
use crate::net::Net;

const CRATES: Service =
    Service { key: "crates", title: "crates.io", base_url: "https://crates.io", limits: Limits::new(1000, 1, 1) };
const PYPI: Service =
    Service { key: "pypi", title: "PyPI", base_url: "https://pypi.org", limits: Limits::new(100, 20, 4) };
const NPM: Service =
    Service { key: "npm", title: "npm", base_url: "https://registry.npmjs.org", limits: Limits::new(100, 20, 4) };

pub struct Registries {
    crates: Api,
    pypi: Api,
    npm: Api,
}

pub struct Release {
    pub version: String,
    pub is_yanked: bool,
}

impl Registries {
    pub fn new(config: &EvidenceConfig, net: &Net) -> Self {
        Self {
            crates: Api::new(CRATES, config.endpoints.crates.as_deref(), net),
            pypi: Api::new(PYPI, config.endpoints.pypi.as_deref(), net),
            npm: Api::new(NPM, config.endpoints.npm.as_deref(), net),
        }
    }

    pub fn title(&self, registry: Registry) -> &'static str {
        self.api(registry).service.title
    }

    /// That version of the package, or else its latest. It is `None` if the registry says that there is none.
    pub async fn release(
        &self,
        registry: Registry,
        name: &str,
        version: Option<&str>,
    ) -> Result<Option<Release>, String> {
        let (path, version_at, yanked_at): (&[&str], _, _) = match (registry, version) {
            (Registry::Crates, None) => (&["api", "v1", "crates", name], "/crate/default_version", "/crate/yanked"),
            (Registry::Crates, Some(version)) => {
                (&["api", "v1", "crates", name, version], "/version/num", "/version/yanked")
            }
            (Registry::Pypi, None) => (&["pypi", name, "json"], "/info/version", "/info/yanked"),
            (Registry::Pypi, Some(version)) => (&["pypi", name, version, "json"], "/info/version", "/info/yanked"),
            // npm deletes a version where the others would yank it.
            (Registry::Npm, version) => (&[name, version.unwrap_or("latest")], "/version", "/yanked"),
        };
        let mut url = self.api(registry).url(path)?;
        if registry == Registry::Crates && version.is_none() {
            url.set_query(Some("include=default_version"));
        }
        let Some(body) = self.api(registry).get(url).await?.found()? else { return Ok(None) };
        let version =
            body.pointer(version_at).and_then(|version| version.as_str()).ok_or("its reply names no version")?;
        let is_yanked = body.pointer(yanked_at).is_some_and(|yanked| yanked == true);
        Ok(Some(Release { version: crate::text::cut(&crate::text::one_line(version), 60).into(), is_yanked }))
    }

    fn api(&self, registry: Registry) -> &Api {
        match registry {
            Registry::Crates => &self.crates,
            Registry::Pypi => &self.pypi,
            Registry::Npm => &self.npm,
        }
    }
}
