//! A scripted model behind a Chat Completions server.

use serde_json::{Value, json};

use super::sandbox::Sandbox;
use super::stand_in::{Heard, Said, StandIn};

/// A question from the council.
#[derive(Debug, Clone)]
pub struct Asked {
    /// For a reviewer that [`Sandbox::seat`] seated, its name.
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

pub struct Model {
    pub server: StandIn,
}

impl Model {
    /// The script returns the reply's JSON, or a string to be said as it is.
    pub fn new(script: impl Fn(&Asked) -> Value + Send + Sync + 'static) -> Self {
        Self::over_http(move |asked| asked.answer(script(asked)))
    }

    /// For a model that also fails or hangs. [`Asked::answer`] makes its good replies.
    pub fn over_http(script: impl Fn(&Asked) -> Said + Send + Sync + 'static) -> Self {
        let server = StandIn::new(move |heard| match Asked::from_request(heard) {
            Some(asked) => script(&asked),
            // What `status` asks. A server of llama.cpp's answers to any model's name.
            None => Said::ok(json!({"data": [{"id": "scripted", "owned_by": "llamacpp"}]})),
        });
        Self { server }
    }

    pub fn asked(&self) -> Vec<Asked> {
        self.server.heard().iter().filter_map(Asked::from_request).collect()
    }
}

impl Sandbox {
    /// Seats a `compatible` reviewer for each name and family.
    pub fn seat(self, model: &Model, reviewers: &[(&str, &str)]) -> Self {
        let route = format!("kind = 'compatible'\nbase_url = '{}/v1'", model.server.url());
        reviewers.iter().fold(self, |sandbox, (name, family)| {
            sandbox.config(&format!("[[reviewers]]\nname = '{name}'\nmodel = '{name}'\nfamily = '{family}'\n{route}"))
        })
    }
}

impl Asked {
    /// For a question that comes without a schema, as by MCP sampling. The field that it asks for tells the step.
    pub fn from_prompt(model: &str, system: &str, user: &str) -> Self {
        let steps = ["rulings", "opinions", "votes", "synthesis"];
        let step = steps.into_iter().find(|step| system.contains(&format!("\"{step}\""))).unwrap_or("review");
        Self { model: model.into(), step: step.into(), system: system.into(), user: user.into() }
    }

    fn from_request(Heard { body, .. }: &Heard) -> Option<Self> {
        let message = |index: usize| body["messages"][index]["content"].as_str();
        let mut asked = Self::from_prompt(body["model"].as_str()?, message(0)?, message(1)?);
        if let Some(step) = body["response_format"]["json_schema"]["name"].as_str() {
            asked.step = step.into();
        }
        Some(asked)
    }

    /// The blocks with this label, such as `DRAFT` or `PASSAGE`.
    pub fn blocks(&self, label: &str) -> Vec<Block> {
        let Some((_, rest)) = self.user.split_once("\"END ") else { return Vec::new() };
        let marker = rest.split('"').next().unwrap();
        let block = |fenced: &str| {
            let (before, text) = fenced.split_once(&format!(" {marker}\n"))?;
            let suffix = before.lines().last()?.strip_prefix(label)?;
            Some(Block { suffix: suffix.trim().into(), text: text.into() })
        };
        rest.split(&format!("\nEND {marker}")).filter_map(block).collect()
    }

    /// The numbers of the members that this call speaks for.
    pub fn members(&self) -> Vec<u8> {
        self.system.lines().filter_map(|line| line.strip_prefix("Member ")?.split_once(',')?.0.parse().ok()).collect()
    }

    /// A valid reply to any step: no claims, no rulings, an opinion from each member, and their votes.
    pub fn usual(&self) -> Value {
        let each = |entry: &dyn Fn(u8) -> Value| self.members().into_iter().map(entry).collect::<Value>();
        let opinion = |member| json!({"member": member, "opinion": format!("View number {member}.")});
        let vote = |member| json!({"member": member, "reasoning": "It is apt.", "choice": self.choice_of(member)});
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
    pub fn answer(&self, reply: Value) -> Said {
        let content = reply.as_str().map_or_else(|| reply.to_string(), str::to_string);
        Said::ok(json!({
            "model": self.model,
            "choices": [{"finish_reason": "stop", "message": {"role": "assistant", "content": content}}],
            "usage": {"prompt_tokens": 90, "completion_tokens": 60},
        }))
    }
}
