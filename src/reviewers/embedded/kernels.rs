//! The steps of the forward pass that are too slow as separate tensor operations.

use candle_core::{CpuStorage, CustomOp3, InplaceOp2, Layout, Result, Shape, bail};
use rayon::prelude::*;

/// Adds a bias to every row, in place, and then applies GELU if asked to.
pub struct AddBias {
    pub gelu: bool,
}

impl InplaceOp2 for AddBias {
    fn name(&self) -> &'static str {
        "add-bias"
    }

    fn cpu_fwd(&self, rows: &mut CpuStorage, layout: &Layout, bias: &CpuStorage, bias_layout: &Layout) -> Result<()> {
        let bias = floats(bias, bias_layout)?;
        let (CpuStorage::F32(rows), Some((start, end))) = (rows, layout.contiguous_offsets()) else {
            bail!("expected contiguous floats")
        };
        rows[start..end].par_chunks_mut(bias.len()).for_each(|row| {
            row.iter_mut().zip(bias).for_each(|(value, bias)| *value += bias);
            if self.gelu {
                row.iter_mut().for_each(|value| *value = gelu(*value));
            }
        });
        Ok(())
    }
}

/// Abramowitz and Stegun's formula 7.1.28 for erf calls no function, so the loop around it is vectorised.
#[inline(always)]
fn gelu(x: f32) -> f32 {
    let z = x.abs() * std::f32::consts::FRAC_1_SQRT_2;
    let high = 0.009_270_527 + z * (0.000_152_014_3 + z * (0.000_276_567_2 + z * 0.000_043_063_8));
    let root = 1.0 / (1.0 + z * (0.070_523_08 + z * (0.042_282_01 + z * high)));
    let fourth = (root * root) * (root * root);
    let erf = 1.0 - (fourth * fourth) * (fourth * fourth);
    0.5 * (x + x.abs() * erf)
}

/// Sums DeBERTa's three attention scores and takes their softmax.
///
/// The inputs are query by key, query by position and key by position, each with one matrix for each head.
pub struct AttentionWeights<'a> {
    /// The position column for each distance from a key to its query, starting at the most negative.
    pub columns: &'a [usize],
    pub scale: f32,
}

impl CustomOp3 for AttentionWeights<'_> {
    fn name(&self) -> &'static str {
        "attention-weights"
    }

    fn cpu_fwd(
        &self,
        content: &CpuStorage,
        content_layout: &Layout,
        by_query: &CpuStorage,
        by_query_layout: &Layout,
        by_key: &CpuStorage,
        by_key_layout: &Layout,
    ) -> Result<(CpuStorage, Shape)> {
        let (_, queries, keys) = content_layout.shape().dims3()?;
        let (_, _, positions) = by_query_layout.shape().dims3()?;
        let (by_query, by_key) = (floats(by_query, by_query_layout)?, floats(by_key, by_key_layout)?);
        let mut weights = floats(content, content_layout)?.to_vec();
        for (index, row) in weights.chunks_mut(keys).enumerate() {
            let (head, query) = (index / queries, index % queries);
            let (by_query, by_key) = (&by_query[index * positions..], &by_key[head * keys * positions..]);
            for (key, score) in row.iter_mut().enumerate() {
                let column = self.columns[query + keys - 1 - key];
                *score = (*score + by_query[column] + by_key[key * positions + column]) * self.scale;
            }
            softmax(row);
        }
        Ok((CpuStorage::F32(weights), content_layout.shape().clone()))
    }
}

pub fn softmax(scores: &mut [f32]) {
    let highest = scores.iter().copied().fold(f32::MIN, f32::max);
    // The floor keeps out subnormal numbers, which slow the next matrix product many times over.
    scores.iter_mut().for_each(|score| *score = (*score - highest).max(-40.0).exp());
    let total: f32 = scores.iter().sum();
    scores.iter_mut().for_each(|score| *score /= total);
}

fn floats<'a>(storage: &'a CpuStorage, layout: &Layout) -> Result<&'a [f32]> {
    let Some((start, end)) = layout.contiguous_offsets() else { bail!("expected contiguous floats") };
    Ok(&storage.as_slice()?[start..end])
}

#[cfg(test)]
mod tests {
    use candle_core::{Device, Tensor};

    use super::*;

    #[test]
    fn gelu_agrees_with_the_exact_function() {
        let inputs: Vec<f32> = (-1200..1200).map(|step| step as f32 / 100.0).chain([-1e9, 1e9]).collect();
        let exact: Vec<f32> = Tensor::new(&*inputs, &Device::Cpu).unwrap().gelu_erf().unwrap().to_vec1().unwrap();
        for (input, exact) in inputs.into_iter().zip(exact) {
            assert!((gelu(input) - exact).abs() < 1e-5, "{input}");
        }
    }
}
