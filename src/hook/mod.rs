//! A client's hook: checks every answer, has those reviewed that are worth it, and sends the assistant back at most once.

mod background;
mod event;
mod hint;
mod input;
mod notice;
mod respond;
mod substance;
mod turn;

pub use background::{HookPart, take_note};
pub use event::Event;
pub use notice::Notice;
pub use respond::respond;
