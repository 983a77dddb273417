//! A natural-language-inference model: whether one text follows from another.

use std::error::Error;
use std::path::Path;

use candle_core::{DType, Device};
use candle_nn::VarBuilder;
use tokenizers::{Tokenizer, TruncationParams};

use super::deberta::{Architecture, Deberta, MAX_TOKENS};
use super::kernels::softmax;
use super::model::{CONFIG, TOKENIZER, WEIGHTS};
use crate::text;

/// A batch has enough rows for the matrix products to run at full speed, and few enough to stop promptly.
const BATCH_TOKENS: usize = 768;

pub type ModelError = Box<dyn Error + Send + Sync>;

/// The model's probabilities for one pair. What is left of 1 is "neither".
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct EntailmentScores {
    pub entailment: f32,
    pub contradiction: f32,
    /// The length of the pair.
    pub tokens: usize,
}

impl EntailmentScores {
    /// Whether the end of the claim may have gone unread.
    pub fn is_truncated(&self) -> bool {
        self.tokens >= MAX_TOKENS
    }
}

pub struct Classifier {
    tokenizer: Tokenizer,
    network: Deberta,
    entailment: usize,
    contradiction: usize,
}

impl Classifier {
    pub fn load(folder: &Path) -> Result<Self, ModelError> {
        let read = |name| Ok::<_, ModelError>(text::decode(&std::fs::read(folder.join(name))?)?);
        let architecture: Architecture = serde_json::from_str(&read(CONFIG)?)
            .map_err(|error| format!("{CONFIG} is not that of a DeBERTa-v3 classifier: {error}"))?;
        let label = |wanted: &str| {
            let found = architecture.id2label.values().position(|label| label.eq_ignore_ascii_case(wanted));
            found.ok_or_else(|| format!("{CONFIG} has no `{wanted}` label"))
        };
        let (entailment, contradiction) = (label("entailment")?, label("contradiction")?);
        let network = || {
            // SAFETY: the mapping ends with this closure, and a download replaces the file only by renaming.
            let weights =
                unsafe { VarBuilder::from_mmaped_safetensors(&[folder.join(WEIGHTS)], DType::F32, &Device::Cpu) };
            Deberta::load(&architecture, &weights?)
        };
        let (tokenizer, network) = rayon::join(|| read(TOKENIZER)?.parse::<Tokenizer>(), network);
        let mut tokenizer = tokenizer.map_err(|error| format!("{TOKENIZER}: {error}"))?;
        tokenizer.with_padding(None);
        tokenizer.with_truncation(Some(TruncationParams { max_length: MAX_TOKENS, ..TruncationParams::default() }))?;
        // A draft that spells out `[SEP]` must not be able to supply its own evidence.
        tokenizer.set_encode_special_tokens(true);
        Ok(Self { tokenizer, network: network?, entailment, contradiction })
    }

    /// Scores pairs of evidence and claim, in order. Once `stop` returns true, the rest are left out.
    pub fn score(&self, pairs: &[(&str, &str)], stop: &dyn Fn() -> bool) -> Result<Vec<EntailmentScores>, ModelError> {
        let inputs: Vec<Vec<u32>> = pairs.iter().map(|pair| self.tokens(*pair)).collect::<Result<_, _>>()?;
        let batches = inputs.iter().map(Vec::len).sum::<usize>().div_ceil(BATCH_TOKENS).max(1);
        let mut scores = Vec::new();
        for batch in inputs.chunks(inputs.len().div_ceil(batches).max(1)) {
            let Some(logits) = self.network.logits(batch, stop)? else { break };
            for (mut probabilities, input) in logits.into_iter().zip(batch) {
                softmax(&mut probabilities);
                let (entailment, contradiction) = (probabilities[self.entailment], probabilities[self.contradiction]);
                scores.push(EntailmentScores { entailment, contradiction, tokens: input.len() });
            }
        }
        Ok(scores)
    }

    fn tokens(&self, pair: (&str, &str)) -> Result<Vec<u32>, ModelError> {
        let tokens = self.tokenizer.encode_fast(pair, true)?.get_ids().to_vec();
        if !(1..=MAX_TOKENS).contains(&tokens.len()) {
            return Err(format!("{TOKENIZER} made {} tokens of a pair of sentences", tokens.len()).into());
        }
        Ok(tokens)
    }
}
