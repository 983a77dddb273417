//! Who trained a model, told from its name, so that one model through two routes has one vote.

pub const CLAUDE: &str = "anthropic";

/// A family, and the words that its models' names begin with or hold.
const FAMILIES: &[(&str, &[&str])] = &[
    (CLAUDE, &["claude", "sonnet", "haiku", "opus"]),
    ("google", &["gemini", "gemma", "codegemma"]),
    ("openai", &["gpt", "chatgpt", "codex", "o1", "o3", "o4"]),
    ("meta", &["llama", "codellama"]),
    ("mistral", &["mistral", "mixtral", "ministral", "magistral", "codestral", "devstral", "pixtral"]),
    ("xai", &["grok"]),
    ("deepseek", &[]),
    ("alibaba", &["qwen", "qwq"]),
    ("perplexity", &["sonar"]),
    ("microsoft", &["phi"]),
    ("moonshot", &["kimi"]),
    ("zhipu", &["glm"]),
    ("amazon", &["nova"]),
    ("ibm", &["granite"]),
    ("nvidia", &["nemotron"]),
    ("cohere", &[]),
    ("minimax", &[]),
    ("allenai", &["olmo"]),
    ("huggingface", &["smollm"]),
];

/// The family of the first word that has one. The model's own name counts before the vendor or folder in front of it.
pub fn recognise(model: &str) -> Option<&'static str> {
    let model = model.to_lowercase();
    let mut words = model.rsplit(['/', '\\']).flat_map(|part| part.split(|c: char| !c.is_ascii_alphanumeric()));
    words.find_map(|word| {
        // `llama3` and `gemma3n` are versions; `phind` is another name.
        let is_named =
            |name: &&str| word.strip_prefix(*name).is_some_and(|rest| !rest.starts_with(char::is_alphabetic));
        FAMILIES
            .iter()
            .find(|(family, names)| is_named(family) || names.iter().any(is_named))
            .map(|(family, _)| *family)
    })
}

/// The family of a model that nobody recognises: its name, without the vendor in front or the tag behind.
pub fn bare_name(model: &str) -> String {
    let name = model.rsplit('/').next().and_then(|name| name.split(':').next());
    name.filter(|name| !name.is_empty()).unwrap_or(model).to_lowercase()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_family_is_the_same_by_every_route() {
        let cases = [
            ("google", ["gemini-3.5-flash-lite", "google/gemini-4-hydrogen", "gemma3n:e4b"]),
            ("openai", ["gpt-6-luna", "openai/gpt-oss-120b", "o3-mini"]),
            ("anthropic", ["claude-haiku-5-5", "us.anthropic.claude-sonnet-5-6-v1:0", "sonnet"]),
            ("meta", ["llama3.2:3b", "meta-llama/Llama-3.3-70B-Instruct", "/home/phi/Meta-Llama-3-8B.gguf"]),
            ("deepseek", ["deepseek-flash", "deepseek-r1-distill-llama-70b", "hf.co/unsloth/DeepSeek-V4:Q4"]),
            ("alibaba", ["qwen2.5-coder:7b", "Qwen/QwQ-32B", "qwen/next"]),
        ];
        for (family, models) in cases {
            assert_eq!(models.map(recognise), [Some(family); 3]);
        }
    }

    #[test]
    fn an_unknown_model_is_its_own_family() {
        assert_eq!(["phind-v2", "metamath", ""].map(recognise), [None; 3]);
        assert_eq!(["lab/Heron-2", "heron-2:latest"].map(bare_name), ["heron-2"; 2]);
    }
}
