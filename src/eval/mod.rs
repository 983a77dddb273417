//! Scores the council on labelled claims.
