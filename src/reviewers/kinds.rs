//! The providers that are reached over HTTP. One that speaks a known format is one entry of [`KINDS`].

use super::http::profile::{ReplyFormat, RequestProfile};
use super::http::wire::Wire;
use super::reviewer::DEFAULT_PROMPT_CHARS;

/// This is about 4,000 tokens. It suits a local model, which reads slowly, and a free tier of 8,000 tokens a minute.
const SHORT_PROMPT_CHARS: usize = 16_000;

/// What a reviewer's `kind` stands for. A field is an empty string if the provider has no such thing.
pub struct ProviderKind {
    pub name: &'static str,
    pub wire: Wire,
    /// The profile of the first request. It is simplified if the server rejects it.
    pub profile: RequestProfile,
    pub base_url: &'static str,
    /// The path that follows the base URL, where the vendor's own variable leaves it out.
    pub version: &'static str,
    pub model: &'static str,
    /// The family of a model whose name says nothing.
    pub vendor: Option<&'static str>,
    /// The vendor's id in the table of prices.
    pub price_id: &'static str,
    pub key_variable: &'static str,
    pub url_variable: &'static str,
    pub model_variable: &'static str,
    pub max_prompt_chars: usize,
    pub web_search: ProviderSearch,
}

impl ProviderKind {
    pub fn named(name: &str) -> Option<&'static Self> {
        KINDS.iter().find(|kind| kind.name.eq_ignore_ascii_case(name.trim()))
    }
}

/// Whether the provider's own search is used where the settings do not say.
#[derive(Clone, Copy, PartialEq)]
pub enum ProviderSearch {
    /// It has no search that returns the sources' text. Gemini has one, but its terms forbid caching the results.
    Unavailable,
    Off,
    On,
}

/// These are added when their keys are set and the user configures no panel.
pub const ENABLED_BY_KEY: [&ProviderKind; 2] = [&GEMINI, &OPENAI];

const COMPATIBLE: ProviderKind = ProviderKind {
    name: "compatible",
    wire: Wire::Completions,
    profile: RequestProfile::PLAIN,
    base_url: "",
    version: "",
    model: "",
    vendor: None,
    price_id: "",
    key_variable: "",
    url_variable: "",
    model_variable: "",
    max_prompt_chars: DEFAULT_PROMPT_CHARS,
    web_search: ProviderSearch::Unavailable,
};

pub const GEMINI: ProviderKind = ProviderKind {
    wire: Wire::Gemini,
    version: "v1beta",
    vendor: Some("google"),
    price_id: "google",
    url_variable: "GOOGLE_GEMINI_BASE_URL",
    model_variable: "GEMINI_MODEL",
    ..hosted("gemini", "https://generativelanguage.googleapis.com", "GEMINI_API_KEY", "gemini-3.5-flash-lite")
};

const OPENAI: ProviderKind = ProviderKind {
    wire: Wire::Responses,
    web_search: ProviderSearch::Off,
    vendor: Some("openai"),
    url_variable: "OPENAI_BASE_URL",
    model_variable: "OPENAI_MODEL",
    ..hosted("openai", "https://api.openai.com/v1", "OPENAI_API_KEY", "gpt-6-luna")
};

pub const OLLAMA: ProviderKind = ProviderKind {
    name: "ollama",
    wire: Wire::Ollama,
    profile: RequestProfile { cap: 4096, ..RequestProfile::PLAIN },
    base_url: "http://127.0.0.1:11434",
    url_variable: "OLLAMA_HOST",
    max_prompt_chars: SHORT_PROMPT_CHARS,
    ..COMPATIBLE
};

pub static KINDS: &[ProviderKind] = &[
    GEMINI,
    OPENAI,
    ProviderKind {
        wire: Wire::Anthropic,
        web_search: ProviderSearch::Off,
        version: "v1",
        vendor: Some(super::family::CLAUDE),
        url_variable: "ANTHROPIC_BASE_URL",
        ..hosted("anthropic", "https://api.anthropic.com", "ANTHROPIC_API_KEY", "claude-haiku-5-5")
    },
    ProviderKind {
        wire: Wire::Perplexity,
        web_search: ProviderSearch::On,
        profile: RequestProfile::PLAIN,
        version: "v1",
        url_variable: "PERPLEXITY_BASE_URL",
        ..hosted("perplexity", "https://api.perplexity.ai", "PERPLEXITY_API_KEY", "perplexity/sonar")
    },
    ProviderKind {
        wire: Wire::XAi,
        price_id: "x-ai",
        ..hosted("xai", "https://api.x.ai/v1", "XAI_API_KEY", "grok-4.3")
    },
    ProviderKind {
        wire: Wire::OpenRouter,
        web_search: ProviderSearch::Off,
        // It finds no route to DeepSeek's models for `max_completion_tokens`.
        profile: RequestProfile { low_effort: true, ..RequestProfile::PLAIN },
        ..hosted("openrouter", "https://openrouter.ai/api/v1", "OPENROUTER_API_KEY", "")
    },
    ProviderKind {
        profile: RequestProfile { format: ReplyFormat::Json, low_effort: true, ..RequestProfile::PLAIN },
        url_variable: "DEEPSEEK_BASE_URL",
        ..hosted("deepseek", "https://api.deepseek.com", "DEEPSEEK_API_KEY", "deepseek-flash")
    },
    ProviderKind {
        max_prompt_chars: SHORT_PROMPT_CHARS,
        ..hosted("groq", "https://api.groq.com/openai/v1", "GROQ_API_KEY", "openai/gpt-oss-120b")
    },
    ProviderKind {
        profile: RequestProfile::PLAIN,
        ..hosted("mistral", "https://api.mistral.ai/v1", "MISTRAL_API_KEY", "mistral-small-latest")
    },
    OLLAMA,
    COMPATIBLE,
];

/// A vendor that speaks Chat Completions as OpenAI does today.
const fn hosted(
    name: &'static str,
    base_url: &'static str,
    key_variable: &'static str,
    model: &'static str,
) -> ProviderKind {
    ProviderKind {
        name,
        base_url,
        key_variable,
        model,
        price_id: name,
        profile: RequestProfile::REASONING,
        ..COMPATIBLE
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::reviewers::prices::PriceList;
    use crate::reviewers::usage::Usage;

    #[test]
    fn every_default_model_has_a_list_price() {
        let usage = Usage { input_tokens: 1000, output_tokens: 100, ..Usage::default() };
        for kind in KINDS.iter().filter(|kind| !kind.model.is_empty()) {
            for prices in [PriceList::Vendor(kind.price_id), PriceList::AtAddress(kind.base_url)] {
                assert!(prices.cost(kind.model, &usage).is_some_and(|(usd, _)| usd > 0.0), "{prices:?}");
            }
        }
    }
}
