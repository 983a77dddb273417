//! Saved reviews and debates in a browser.
