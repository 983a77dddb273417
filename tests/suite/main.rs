//! Tests through the real binary. They are one program, so that they are linked once.

mod dashboard;
mod embedded;
mod evidence;
mod hook;
mod http;
mod providers;
mod store;
mod support;
