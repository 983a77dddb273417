//! The dashboard over HTTP. What needs a browser is in `tests/browser`.

mod evidence;
mod pages;
mod reviewers;
mod safety;
mod search;
mod work;

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::Child;

use regex::Regex;

use crate::support::sandbox::Sandbox;

/// `council dashboard`, running until it is dropped.
pub struct Dashboard {
    child: Child,
    /// Such as `127.0.0.1:4321`.
    address: String,
}

#[derive(Debug)]
pub struct Page {
    pub status: u16,
    head: String,
    body: String,
}

impl Dashboard {
    fn start(sandbox: &Sandbox) -> Self {
        Self::start_with(sandbox, &["dashboard", "--port", "0"])
    }

    pub fn start_with(sandbox: &Sandbox, args: &[&str]) -> Self {
        let child = sandbox.command(args).spawn().unwrap();
        let (mut dashboard, mut url) = (Self { child, address: String::new() }, String::new());
        BufReader::new(dashboard.child.stdout.as_mut().unwrap()).read_line(&mut url).unwrap();
        assert!(url.starts_with("http://127.0.0.1:"), "{url}");
        dashboard.address = url.trim().trim_start_matches("http://").trim_end_matches('/').into();
        dashboard
    }

    fn send(&self, method: &str, path: &str, host: &str) -> Page {
        let (mut stream, mut response) = (TcpStream::connect(&self.address).unwrap(), String::new());
        let request = format!("{method} {path} HTTP/1.1\r\nhost: {host}\r\nconnection: close\r\n\r\n");
        stream.write_all(request.as_bytes()).unwrap();
        stream.read_to_string(&mut response).unwrap();
        let (head, body) = response.split_once("\r\n\r\n").unwrap();
        Page { status: head[9..12].parse().unwrap(), head: head.into(), body: body.into() }
    }

    pub fn get(&self, path: &str) -> Page {
        self.send("GET", path, &self.address)
    }

    /// The titles of a list's rows.
    fn titles(&self, path: &str) -> Vec<String> {
        self.get(path).all(r#"class="subject"[^>]*>(.*?)</a>"#).iter().map(|title| text_of(title)).collect()
    }
}

/// The words of some HTML, on one line.
fn text_of(html: &str) -> String {
    let spaced = html.replace("<p", " <p").replace("<div", " <div");
    let text = dom_query::Document::fragment(spaced).root().text();
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

impl Drop for Dashboard {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

impl Page {
    /// The first group of each match.
    fn all(&self, pattern: &str) -> Vec<String> {
        assert_eq!(self.status, 200, "{self:?}");
        Regex::new(pattern).unwrap().captures_iter(&self.body).map(|found| found[1].into()).collect()
    }

    #[track_caller]
    fn assert_shows(&self, status: u16, words: &str) {
        assert!(self.status == status && self.body.contains(words), "no {words} in {self:#?}");
    }
}
