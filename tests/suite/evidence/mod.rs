//! Tests of the evidence.
