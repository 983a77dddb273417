//! What one reply used, from each vendor's way of counting it.

use serde_json::Value;

use crate::record::CostSource;

/// No real call costs nearly this much, so a larger figure is the server's mistake.
const MAX_USD: f64 = 1000.0;

/// The totals include their parts, whether or not the vendor's own figures do.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Usage {
    pub input_tokens: u64,
    pub cache_read_tokens: u64,
    pub cache_write_tokens: u64,
    pub output_tokens: u64,
    pub reasoning_tokens: u64,
    pub searches: u64,
    /// The cost in US dollars, if the reply gives it.
    pub cost: Option<(f64, CostSource)>,
}

/// The sum of the numbers at these JSON pointers.
fn sum(usage: &Value, pointers: &[&str]) -> u64 {
    pointers.iter().filter_map(|pointer| usage.pointer(pointer)?.as_u64()).fold(0, u64::saturating_add)
}

impl Usage {
    pub fn with_cost(self, usd: Option<f64>, source: CostSource) -> Self {
        Self { cost: usd.filter(|usd| (0.0..MAX_USD).contains(usd)).map(|usd| (usd, source)), ..self }
    }

    pub fn of_completions(usage: &Value) -> Self {
        let input_tokens = sum(usage, &["/prompt_tokens"]);
        // Some servers count reasoning in the total alone.
        let rest_of_total = sum(usage, &["/total_tokens"]).saturating_sub(input_tokens);
        let cached = ["/prompt_tokens_details/cached_tokens", "/prompt_cache_hit_tokens"];
        Self {
            input_tokens,
            cache_read_tokens: cached.map(|pointer| sum(usage, &[pointer])).into_iter().max().unwrap_or_default(),
            cache_write_tokens: sum(usage, &["/prompt_tokens_details/cache_write_tokens"]),
            output_tokens: sum(usage, &["/completion_tokens"]).max(rest_of_total),
            reasoning_tokens: sum(usage, &["/completion_tokens_details/reasoning_tokens"]),
            ..Self::default()
        }
    }

    /// Its reasoning comes on top of the completion, and its cost is in ticks.
    pub fn of_xai(usage: &Value) -> Self {
        const TICKS_PER_USD: f64 = 1e10;
        let output_tokens = sum(usage, &["/completion_tokens", "/completion_tokens_details/reasoning_tokens"]);
        let usd = usage["cost_in_usd_ticks"].as_f64().map(|ticks| ticks / TICKS_PER_USD);
        Self { output_tokens, ..Self::of_completions(usage) }.with_cost(usd, CostSource::Reported)
    }

    /// With the user's own vendor key, `cost` is only OpenRouter's fee.
    pub fn of_openrouter(usage: &Value) -> Self {
        let upstream = match usage["is_byok"].as_bool() {
            Some(true) => usage["cost_details"]["upstream_inference_cost"].as_f64(),
            _ => Some(0.0),
        };
        let usd = usage["cost"].as_f64().zip(upstream).map(|(own, upstream)| own + upstream);
        let searches = sum(usage, &["/server_tool_use_details/web_search_requests"]);
        Self { searches, ..Self::of_completions(usage) }.with_cost(usd, CostSource::Reported)
    }

    /// Of the servers that speak this API, Perplexity gives a cost.
    pub fn of_responses(usage: &Value) -> Self {
        let cost = &usage["cost"];
        let is_usd = cost["currency"].as_str().is_none_or(|currency| currency.eq_ignore_ascii_case("usd"));
        let read = ["/input_tokens_details/cached_tokens", "/input_tokens_details/cache_read_input_tokens"];
        let tokens = Self {
            input_tokens: sum(usage, &["/input_tokens"]),
            cache_read_tokens: read.map(|pointer| sum(usage, &[pointer])).into_iter().max().unwrap_or_default(),
            cache_write_tokens: sum(usage, &["/input_tokens_details/cache_write_tokens"]),
            output_tokens: sum(usage, &["/output_tokens"]),
            reasoning_tokens: sum(usage, &["/output_tokens_details/reasoning_tokens"]),
            ..Self::default()
        };
        tokens.with_cost(cost["total_cost"].as_f64().filter(|_| is_usd), CostSource::Reported)
    }

    /// Its cached tokens come on top of the input.
    pub fn of_anthropic(usage: &Value) -> Self {
        Self {
            input_tokens: sum(usage, &["/input_tokens", "/cache_read_input_tokens", "/cache_creation_input_tokens"]),
            cache_read_tokens: sum(usage, &["/cache_read_input_tokens"]),
            cache_write_tokens: sum(usage, &["/cache_creation_input_tokens"]),
            output_tokens: sum(usage, &["/output_tokens"]),
            reasoning_tokens: sum(usage, &["/output_tokens_details/thinking_tokens"]),
            searches: sum(usage, &["/server_tool_use/web_search_requests"]),
            cost: None,
        }
    }

    /// Its thoughts come on top of the reply.
    pub fn of_gemini(usage: &Value) -> Self {
        Self {
            input_tokens: sum(usage, &["/promptTokenCount", "/toolUsePromptTokenCount"]),
            cache_read_tokens: sum(usage, &["/cachedContentTokenCount"]),
            output_tokens: sum(usage, &["/candidatesTokenCount", "/thoughtsTokenCount"]),
            reasoning_tokens: sum(usage, &["/thoughtsTokenCount"]),
            ..Self::default()
        }
    }

    pub fn of_ollama(reply: &Value) -> Self {
        let (input_tokens, output_tokens) = (sum(reply, &["/prompt_eval_count"]), sum(reply, &["/eval_count"]));
        Self { input_tokens, output_tokens, ..Self::default() }
    }

    pub fn of_codex(usage: &Value) -> Self {
        Self {
            input_tokens: sum(usage, &["/input_tokens"]),
            cache_read_tokens: sum(usage, &["/cached_input_tokens"]),
            cache_write_tokens: sum(usage, &["/cache_write_input_tokens"]),
            output_tokens: sum(usage, &["/output_tokens"]),
            reasoning_tokens: sum(usage, &["/reasoning_output_tokens"]),
            ..Self::default()
        }
    }
}
