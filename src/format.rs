//! The version of the files that Council saves.

/// The format of the reviews and debates that this release writes, and the newest that it reads.
/// Adding a field or a value does not change it.
pub const FORMAT: u32 = 1;
