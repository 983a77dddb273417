//! Every kind of reviewer, against stand-ins that speak as its vendor does.

#[cfg(unix)]
mod agents;
mod contract;
mod limits;
mod network;
mod quirks;
mod rig;
mod sampling;
mod setup;
mod vendors;
