//! Tests through the real binary. They are one program, so that they are linked once.

mod budget;
mod dashboard;
mod debate;
mod dependencies;
mod embedded;
mod evidence;
mod formats;
mod hook;
mod http;
mod layers;
mod manual;
mod mcp;
mod project;
mod providers;
mod release;
mod review;
mod sending;
mod setup;
mod store;
mod stress;
mod support;
mod work;
