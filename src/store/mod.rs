//! Saved reviews and debates.
