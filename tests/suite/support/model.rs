//! A scripted model behind a Chat Completions server.

use serde_json::{Value, json};

use super::mock_server::{MockServer, Request, Response};
use super::sandbox::Sandbox;

/// A prompt that the binary sent.
#[derive(Debug, Clone)]
pub struct Prompt {
    /// For a reviewer added by [`Sandbox::with_reviewers`], its name.
    pub model: String,
    /// `review`, `rulings`, `opinions`, `votes` or `synthesis`.
    pub step: String,
    pub system: String,
    pub user: String,
}

/// A fenced piece of material.
#[derive(Debug, Clone)]
pub struct Block {
    /// What follows the label: `B` in `OPINION B`.
    pub suffix: String,
    pub text: String,
}

pub struct MockModel {
    pub server: MockServer,
}

impl MockModel {
    /// The script returns the reply's JSON, or a string to be sent as it is.
    pub fn new(script: impl Fn(&Prompt) -> Value + Send + Sync + 'static) -> Self {
        Self::with_responses(move |prompt| prompt.respond(script(prompt)))
    }

    /// For a model that also fails or hangs. [`Prompt::answer`] makes its good replies.
    pub fn with_responses(script: impl Fn(&Prompt) -> Response + Send + Sync + 'static) -> Self {
        let server = MockServer::new(move |request| match Prompt::from_request(request) {
            Some(prompt) => script(&prompt),
            // The model list, for `status`. A llama.cpp server accepts any model name.
            None => Response::ok(json!({"data": [{"id": "scripted", "owned_by": "llamacpp"}]})),
        });
        Self { server }
    }

    pub fn prompts(&self) -> Vec<Prompt> {
        self.server.requests().iter().filter_map(Prompt::from_request).collect()
    }
}

impl Sandbox {
    /// Configures a `compatible` reviewer for each name and family.
    pub fn with_reviewers(self, model: &MockModel, reviewers: &[(&str, &str)]) -> Self {
        let route = format!("kind = 'compatible'\nbase_url = '{}/v1'", model.server.url());
        self.with_route(&route, reviewers)
    }

    /// The same behind a vendor's API, so that the reviewers do not count as running on this machine.
    pub fn with_remote_reviewers(self, model: &MockModel, reviewers: &[(&str, &str)]) -> Self {
        let route = format!("kind = 'mistral'\nbase_url = '{}/v1'", model.server.url());
        self.env("MISTRAL_API_KEY", "k3Vb81Qz70Lp").with_route(&route, reviewers)
    }

    fn with_route(self, route: &str, reviewers: &[(&str, &str)]) -> Self {
        reviewers.iter().fold(self, |sandbox, (name, family)| {
            sandbox.config(&format!("[[reviewers]]\nname = '{name}'\nmodel = '{name}'\nfamily = '{family}'\n{route}"))
        })
    }
}

impl Prompt {
    /// For a prompt without a schema, as in MCP sampling. The field that it asks for identifies the step.
    pub fn from_text(model: &str, system: &str, user: &str) -> Self {
        let steps = ["rulings", "opinions", "votes", "synthesis"];
        let step = steps.into_iter().find(|step| system.contains(&format!("\"{step}\""))).unwrap_or("review");
        Self { model: model.into(), step: step.into(), system: system.into(), user: user.into() }
    }

    fn from_request(Request { body, .. }: &Request) -> Option<Self> {
        let message = |index: usize| body["messages"][index]["content"].as_str();
        let mut prompt = Self::from_text(body["model"].as_str()?, message(0)?, message(1)?);
        if let Some(step) = body["response_format"]["json_schema"]["name"].as_str() {
            prompt.step = step.into();
        }
        Some(prompt)
    }

    /// The blocks with this label, such as `DRAFT` or `PASSAGE`. Each round of reading adds blocks with a new marker.
    pub fn blocks(&self, label: &str) -> Vec<Block> {
        let sections = self.user.split("Each block below ends at the line \"END ").skip(1);
        sections.flat_map(|section| Self::blocks_in(section, label)).collect()
    }

    fn blocks_in(section: &str, label: &str) -> Vec<Block> {
        let marker = section.split('"').next().unwrap();
        let block = |fenced: &str| {
            let (before, text) = fenced.split_once(&format!(" {marker}\n"))?;
            let suffix = before.lines().last()?.strip_prefix(label)?;
            Some(Block { suffix: suffix.trim().into(), text: text.into() })
        };
        section.split(&format!("\nEND {marker}")).filter_map(block).collect()
    }

    /// How many rounds of reading have come before this question.
    pub fn rounds_read(&self) -> usize {
        self.user.matches("Those are your reply so far").count()
    }

    /// The numbers of the members that this call speaks for.
    pub fn members(&self) -> Vec<u8> {
        self.system.lines().filter_map(|line| line.strip_prefix("Member ")?.split_once(',')?.0.parse().ok()).collect()
    }

    /// A valid reply to any step: no claims, no rulings, an opinion from each member, and their votes.
    pub fn default_reply(&self) -> Value {
        let each = |entry: &dyn Fn(u8) -> Value| self.members().into_iter().map(entry).collect::<Value>();
        let opinion = |member| json!({"member": member, "opinion": format!("View number {member}.")});
        let vote = |member| json!({"member": member, "reason": "It is apt.", "choice": self.choice_of(member)});
        match self.step.as_str() {
            "review" => json!({"claims": []}),
            "rulings" => json!({"rulings": []}),
            "opinions" => json!({"opinions": each(&opinion)}),
            "votes" => json!({"votes": each(&vote)}),
            "synthesis" => json!({"synthesis": "The council has spoken."}),
            step => panic!("no step is called {step}"),
        }
    }

    /// The first letter on the ballot that is not the member's own.
    fn choice_of(&self, member: u8) -> Option<String> {
        let line = self.system.lines().find(|line| line.starts_with(&format!("Member {member},")))?;
        let mut letters = self.blocks("OPINION").into_iter().map(|block| block.suffix);
        letters.find(|letter| !line.contains(&format!("Opinion {letter} is")))
    }

    /// The reply as a completion.
    pub fn respond(&self, reply: Value) -> Response {
        let content = reply.as_str().map_or_else(|| reply.to_string(), str::to_string);
        Response::ok(json!({
            "model": self.model,
            "choices": [{"finish_reason": "stop", "message": {"role": "assistant", "content": content}}],
            "usage": {"prompt_tokens": 90, "completion_tokens": 60},
        }))
    }
}
