//! The queue, and the shutdown.

use std::io::{BufRead, BufReader};
use std::net::TcpStream;
use std::sync::{Mutex, mpsc};

use serde_json::json;

use super::served::{PATIENCE, Reply, Served};
use super::{disputing, quick_review, seated, text_of};
use crate::support::model::Model;

/// A model that says when a question has come, and answers none until `release` is dropped.
struct Slow {
    model: Model,
    arrivals: mpsc::Receiver<()>,
    release: mpsc::Sender<()>,
}

impl Slow {
    fn new() -> Self {
        let ((arrived, arrivals), (release, released)) = (mpsc::channel(), mpsc::channel());
        let released = Mutex::new(released);
        let model = Model::new(move |asked| {
            arrived.send(()).ok();
            released.lock().unwrap().recv().ok();
            disputing(asked)
        });
        Self { model, arrivals, release }
    }

    fn running(&self, served: &Served) -> TcpStream {
        let call = served.begin("council_review", quick_review("Running"));
        self.arrivals.recv_timeout(PATIENCE).unwrap();
        call
    }
}

fn waiting(served: &Served) -> impl Iterator<Item = String> + use<> {
    let mut lines = BufReader::new(served.begin("council_review", quick_review("Waiting"))).lines().map(Result::unwrap);
    assert!(lines.any(|line| line.contains("Waiting for other reviews")));
    lines
}

#[test]
fn past_the_limit_calls_wait_and_past_the_queue_they_are_refused() {
    let slow = Slow::new();
    let served = Served::start(&seated(&slow.model).config("[http]\nreviews_at_once = 1\nreviews_waiting = 1"));
    let (first, mut second) = (slow.running(&served), waiting(&served));
    let third = served.call("council_debate", json!({"prompt": "Tabs or spaces?"}));
    assert!(third["isError"] == true && text_of(&third).contains("too busy"), "{third}");
    assert_eq!(text_of(&served.call("council_history", json!({}))), "No review is saved yet.");
    assert_eq!(slow.model.asked().len(), 1);

    drop(slow.release);
    assert!(text_of(&Reply::read(first).result()).contains("1 disputed"));
    assert!(second.any(|line| line.contains("1 disputed")));
}

#[test]
fn a_caller_that_hangs_up_gives_up_its_turn() {
    let slow = Slow::new();
    let served = Served::start(&seated(&slow.model).config("[http]\nreviews_at_once = 1"));
    drop(slow.running(&served));
    slow.running(&served);
}

#[test]
fn a_crowd_loses_nothing() {
    let model = Model::new(disputing);
    let sandbox = seated(&model);
    let served = Served::start(&sandbox.config("[http]\nreviews_at_once = 8"));
    let calls: Vec<_> = (0..50).map(|_| served.begin("council_review", quick_review("The same"))).collect();
    for call in calls {
        assert_eq!(Reply::read(call).result()["structuredContent"]["outcome"], "disputed");
    }
    assert_eq!(text_of(&served.call("council_history", json!({"limit": 99}))).matches("The same").count(), 50);
}

#[cfg(unix)]
fn terminate(served: &Served) {
    let pid = served.process.id();
    assert!(std::process::Command::new("sh").args(["-c", &format!("kill {pid}")]).status().unwrap().success());
}

#[cfg(unix)]
#[test]
fn a_shutdown_finishes_the_reviews_that_run_or_wait() {
    let slow = Slow::new();
    let sandbox = seated(&slow.model).config("[http]\nreviews_at_once = 1");
    let mut served = Served::start(&sandbox);
    let (first, mut second) = (slow.running(&served), waiting(&served));
    terminate(&served);
    assert!(served.next_line().starts_with("stopping"));

    drop(slow.release);
    assert!(text_of(&Reply::read(first).result()).contains("1 disputed"));
    assert!(second.any(|line| line.contains("1 disputed")));
    assert_eq!(served.process.wait().unwrap().code(), Some(0));
    assert_eq!(sandbox.run(&["list", "--format", "json"], "").json().as_array().unwrap().len(), 2);
}

#[cfg(unix)]
#[test]
fn a_second_signal_drops_them() {
    let slow = Slow::new();
    let mut served = Served::start(&seated(&slow.model));
    let _call = slow.running(&served);
    terminate(&served);
    served.next_line();
    terminate(&served);
    assert_eq!(served.process.wait().unwrap().code(), Some(130));
}
