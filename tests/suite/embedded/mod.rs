//! Tests of the embedded.
