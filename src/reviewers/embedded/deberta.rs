//! The forward pass of a DeBERTa-v3 classifier, arranged for many short inputs on a CPU.
//!
//! Inputs are laid end to end, so each dense layer is one matrix product with no padding. Only attention treats
//! them apart.

use std::collections::BTreeMap;

use candle_core::{DType, Device, Result, Tensor, bail};
use candle_nn::{LayerNorm, Module, VarBuilder};
use rayon::prelude::*;
use serde::Deserialize;

use super::kernels::{AddBias, AttentionWeights};

/// The longest input. Positions are projected for no greater distance.
pub const MAX_TOKENS: usize = 256;

/// A model's `config.json`.
#[derive(Deserialize)]
pub struct Architecture {
    pub id2label: BTreeMap<usize, String>,
    vocab_size: usize,
    hidden_size: usize,
    intermediate_size: usize,
    num_attention_heads: usize,
    num_hidden_layers: usize,
    layer_norm_eps: f64,
    max_position_embeddings: usize,
    position_buckets: usize,
    share_att_key: bool,
    position_biased_input: bool,
    #[serde(default)]
    conv_kernel_size: usize,
}

impl Architecture {
    fn is_v3(&self) -> bool {
        self.share_att_key
            && !self.position_biased_input
            && self.conv_kernel_size == 0
            && (1..=64).contains(&self.num_hidden_layers)
            && self.hidden_size.min(self.intermediate_size) > 0
            && self.hidden_size.is_multiple_of(self.num_attention_heads)
            && (4..self.max_position_embeddings).contains(&self.position_buckets)
    }

    /// The row of the position table for a distance. Near distances have a row each; far ones share.
    fn position_row(&self, distance: isize) -> usize {
        let (near, length) = ((self.position_buckets / 2) as f64, distance.unsigned_abs() as f64);
        let far = (length / near).ln() / ((self.max_position_embeddings - 1) as f64 / near).ln();
        let bucket = if length <= near { length } else { (far * (near - 1.0)).ceil() + near };
        let row = self.position_buckets.saturating_add_signed(bucket as isize * distance.signum());
        row.min(2 * self.position_buckets - 1)
    }
}

pub struct Deberta {
    /// This table stays in half precision, since it is over half of the model and is read a few rows at a time.
    words: Tensor,
    words_norm: LayerNorm,
    /// For each distance from `1 - MAX_TOKENS` up, its row in the layers' position tables.
    position_rows: Vec<usize>,
    layers: Vec<Layer>,
    pooler: Dense,
    classifier: Dense,
}

impl Deberta {
    pub fn load(shape: &Architecture, weights: &VarBuilder) -> Result<Self> {
        if !shape.is_v3() {
            bail!("it is not a DeBERTa-v3 model");
        }
        let (width, body) = (shape.hidden_size, weights.pp("deberta"));
        let reach = MAX_TOKENS as isize - 1;
        let (first, last) = (shape.position_row(-reach), shape.position_row(reach));
        let positions = body.get((2 * shape.position_buckets, width), "encoder.rel_embeddings.weight")?;
        let positions = norm(shape, body.pp("encoder"))?.forward(&positions.narrow(0, first, last + 1 - first)?)?;
        let layer = |index| Layer::load(shape, &body.pp(format!("encoder.layer.{index}")), &positions);
        Ok(Self {
            words: body.to_dtype(DType::F16).get((shape.vocab_size, width), "embeddings.word_embeddings.weight")?,
            words_norm: norm(shape, body.pp("embeddings"))?,
            position_rows: (-reach..=reach).map(|distance| shape.position_row(distance) - first).collect(),
            layers: (0..shape.num_hidden_layers).into_par_iter().map(layer).collect::<Result<_>>()?,
            pooler: Dense { gelu: true, ..Dense::load(width, width, &weights.pp("pooler.dense"))? },
            classifier: Dense::load(width, shape.id2label.len(), &weights.pp("classifier"))?,
        })
    }

    /// The logits of each input, which has from 1 to [`MAX_TOKENS`] tokens; or `None` once `stop` returns true.
    pub fn logits(&self, inputs: &[Vec<u32>], stop: &dyn Fn() -> bool) -> Result<Option<Vec<Vec<f32>>>> {
        let mut layouts = Vec::new();
        let mut start = 0;
        for length in inputs.iter().map(Vec::len) {
            let rows = &self.position_rows[MAX_TOKENS - length..MAX_TOKENS + length - 1];
            let columns = rows.iter().map(|row| row - rows[0]).collect();
            layouts.push(InputLayout { start, length, first_position: rows[0], columns });
            start += length;
        }
        let tokens = Tensor::new(inputs.concat(), &Device::Cpu)?;
        let mut states = self.words_norm.forward(&self.words.index_select(&tokens, 0)?.to_dtype(DType::F32)?)?;
        for (index, layer) in self.layers.iter().enumerate() {
            if stop() {
                return Ok(None);
            }
            states = layer.forward(&states, &layouts, index + 1 == self.layers.len())?;
        }
        self.classifier.apply(&self.pooler.apply(&states)?)?.to_vec2().map(Some)
    }
}

/// Where one input lies among the packed rows, and the part of the position tables that it needs.
struct InputLayout {
    start: usize,
    length: usize,
    first_position: usize,
    columns: Vec<usize>,
}

struct Layer {
    heads: usize,
    query: Dense,
    key: Dense,
    value: Dense,
    /// The position table as queries and as keys. It does not depend on the input, so it is projected once.
    position_queries: Tensor,
    position_keys: Tensor,
    mix: Dense,
    mix_norm: LayerNorm,
    widen: Dense,
    shrink: Dense,
    shrink_norm: LayerNorm,
}

impl Layer {
    fn load(shape: &Architecture, weights: &VarBuilder, positions: &Tensor) -> Result<Self> {
        let (width, wide) = (shape.hidden_size, shape.intermediate_size);
        let square = |name| Dense::load(width, width, &weights.pp("attention").pp(name));
        let (query, key) = (square("self.query_proj")?, square("self.key_proj")?);
        Ok(Self {
            heads: shape.num_attention_heads,
            position_queries: query.apply(positions)?,
            position_keys: key.apply(positions)?,
            query,
            key,
            value: square("self.value_proj")?,
            mix: square("output.dense")?,
            mix_norm: norm(shape, weights.pp("attention.output"))?,
            widen: Dense { gelu: true, ..Dense::load(width, wide, &weights.pp("intermediate.dense"))? },
            shrink: Dense::load(wide, width, &weights.pp("output.dense"))?,
            shrink_norm: norm(shape, weights.pp("output"))?,
        })
    }

    /// The classifier reads only each input's first token, so the last layer computes no other.
    fn forward(&self, states: &Tensor, layouts: &[InputLayout], is_last: bool) -> Result<Tensor> {
        let (keys, values) = (self.key.apply(states)?, self.value.apply(states)?);
        let firsts = Tensor::from_iter(layouts.iter().map(|layout| layout.start as u32), &Device::Cpu)?;
        let states = if is_last { states.index_select(&firsts, 0)? } else { states.clone() };
        let queries = self.query.apply(&states)?;
        let attend = |(index, layout): (usize, &InputLayout)| {
            let (start, length) = if is_last { (index, 1) } else { (layout.start, layout.length) };
            self.attend(&self.by_head(&queries, start, length)?, &keys, &values, layout)
        };
        let attended: Vec<Tensor> = layouts.par_iter().enumerate().map(attend).collect::<Result<_>>()?;
        let states = self.mix_norm.forward(&(self.mix.apply(&Tensor::cat(&attended, 0)?)? + states)?)?;
        self.shrink_norm.forward(&(self.shrink.apply(&self.widen.apply(&states)?)? + states)?)
    }

    fn attend(&self, queries: &Tensor, keys: &Tensor, values: &Tensor, layout: &InputLayout) -> Result<Tensor> {
        let keys = self.by_head(keys, layout.start, layout.length)?;
        let values = self.by_head(values, layout.start, layout.length)?;
        let count = layout.columns.last().map_or(0, |last| last + 1);
        let positions = |table| self.by_head(table, layout.first_position, count)?.t();
        let scale = (3.0 * keys.dim(2)? as f32).sqrt().recip();
        let weights = queries.matmul(&keys.t()?)?.apply_op3_no_bwd(
            &queries.matmul(&positions(&self.position_keys)?)?,
            &keys.matmul(&positions(&self.position_queries)?)?,
            &AttentionWeights { columns: &layout.columns, scale },
        )?;
        weights.matmul(&values)?.transpose(0, 1)?.flatten_from(1)
    }

    /// Some rows as one matrix for each head, without copying them.
    fn by_head(&self, rows: &Tensor, start: usize, length: usize) -> Result<Tensor> {
        rows.narrow(0, start, length)?.reshape((length, self.heads, ()))?.transpose(0, 1)
    }
}

struct Dense {
    weight: Tensor,
    bias: Tensor,
    /// Whether GELU is applied to the result.
    gelu: bool,
}

impl Dense {
    fn load(inputs: usize, outputs: usize, weights: &VarBuilder) -> Result<Self> {
        let weight = weights.get((outputs, inputs), "weight")?.t()?;
        Ok(Self { weight, bias: weights.get(outputs, "bias")?, gelu: false })
    }

    fn apply(&self, rows: &Tensor) -> Result<Tensor> {
        let product = rows.matmul(&self.weight)?;
        product.inplace_op2(&self.bias, &AddBias { gelu: self.gelu })?;
        Ok(product)
    }
}

fn norm(shape: &Architecture, weights: VarBuilder) -> Result<LayerNorm> {
    candle_nn::layer_norm(shape.hidden_size, shape.layer_norm_eps, weights.pp("LayerNorm"))
}

#[cfg(test)]
mod tests {
    use candle_core::Shape;
    use candle_nn::Init;
    use candle_nn::var_builder::SimpleBackend;
    use serde_json::json;

    use super::*;

    /// Weights that any language can make again from a tensor's name.
    struct Scrambled;

    impl SimpleBackend for Scrambled {
        fn get(&self, shape: Shape, name: &str, _: Init, dtype: DType, device: &Device) -> Result<Tensor> {
            let seed: usize = name.bytes().map(usize::from).sum();
            let weights = (seed..seed + shape.elem_count()).map(|at| (at * at * 31 % 257) as f32 / 128.0 - 1.0);
            Tensor::from_iter(weights, device)?.reshape(shape)?.to_dtype(dtype)
        }

        fn get_unchecked(&self, name: &str, _: DType, _: &Device) -> Result<Tensor> {
            bail!("{name} needs a shape")
        }

        fn contains_tensor(&self, _: &str) -> bool {
            true
        }
    }

    fn tiny() -> Deberta {
        let shape = json!({
            "id2label": {"0": "a", "1": "b", "2": "c"}, "vocab_size": 50, "hidden_size": 8, "intermediate_size": 12,
            "num_attention_heads": 2, "num_hidden_layers": 3, "layer_norm_eps": 1e-7, "max_position_embeddings": 64,
            "position_buckets": 16, "share_att_key": true, "position_biased_input": false,
        });
        let weights = VarBuilder::from_backend(Box::new(Scrambled), DType::F32, Device::Cpu);
        Deberta::load(&serde_json::from_value(shape).unwrap(), &weights).unwrap()
    }

    /// The reference is PyTorch's `DebertaV2ForSequenceClassification`, with these weights and one input at a time.
    #[test]
    fn packed_inputs_give_the_reference_logits() {
        let reference = [
            (1, [0.79412, -0.18374, -0.13566]),
            (7, [0.78889, -0.17436, -0.1336]),
            (40, [0.79303, -0.18223, -0.13616]),
            (256, [0.79553, -0.18972, -0.13903]),
        ];
        let inputs = reference.map(|(length, _)| (0..length).map(|at| (length + at * at) % 50).collect::<Vec<u32>>());
        let logits = tiny().logits(&inputs, &|| false).unwrap().unwrap();
        assert_eq!(logits.len(), reference.len());
        for (found, (length, expected)) in logits.iter().zip(reference) {
            assert!(
                found.iter().zip(expected).all(|(found, expected)| (found - expected).abs() < 1e-4),
                "{length}: {found:?}"
            );
        }
    }

    #[test]
    fn it_stops_between_layers() {
        let asked = std::cell::Cell::new(0);
        assert_eq!(tiny().logits(&[vec![1, 2]], &|| asked.replace(asked.get() + 1) == 1).unwrap(), None);
        assert_eq!(asked.get(), 2);
    }
}
