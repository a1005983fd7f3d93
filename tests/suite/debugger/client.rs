//! Starts a debugger, and asks it what its page would.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use serde_json::{Value as Json, json};

use crate::harness::{Desk, command};

pub const SECOND: u64 = 1_000_000;
pub const WELL: &str = "Rule answer:\n  Pre: bell\n  Action: look_up\n  Del: bell\n\n\
    Rule draw:\n  Pre: bucket(B) & !using(B, _)\n  Action: draw(B)\n  Add: using(B, .me)\n  \
    Del-Deferred: using(B, .me)\n\nRule idle:\n  Action: hum\n\nprop bucket\nevent bell\n";

pub struct Debugger {
    child: Child,
    pub host: String,
    pub token: String,
}

impl Debugger {
    pub fn start(folder: &Path, arguments: &str) -> Self {
        Self::spawn(&mut command(folder, &format!("debug {arguments} --port 0 --no-open")))
    }

    pub fn spawn(command: &mut Command) -> Self {
        let mut child = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        let url = BufReader::new(child.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        assert!(url.starts_with("http://127.0.0.1:"), "{url}");
        let (host, token) = url["http://".len()..].trim_end_matches('/').split_once('/').unwrap();
        Self { child, host: host.to_owned(), token: token.to_owned() }
    }

    /// The response's status, head and body.
    pub fn send(&self, request: &[u8]) -> (u16, String, String) {
        let (mut stream, mut response) = (TcpStream::connect(&self.host).unwrap(), String::new());
        stream.write_all(request).unwrap();
        stream.read_to_string(&mut response).unwrap();
        let (head, body) = response.split_once("\r\n\r\n").unwrap();
        (head[9..12].parse().unwrap(), head.to_owned(), body.to_owned())
    }

    /// The path in `line` is from the page's address.
    pub fn request(&self, line: &str, headers: &str, body: &str) -> (u16, String, String) {
        self.request_whole(&line.replacen(' ', &format!(" /{}", self.token), 1), headers, body)
    }

    pub fn request_whole(&self, line: &str, headers: &str, body: &str) -> (u16, String, String) {
        let (host, length) = (&self.host, body.len());
        let head =
            format!("{line} HTTP/1.0\r\nHost: {host}\r\nContent-Length: {length}\r\n{headers}");
        self.send(format!("{head}\r\n{body}").as_bytes())
    }

    pub fn ask(&self, question: Json) -> Json {
        let headers = "Content-Type: application/json\r\n";
        serde_json::from_str(&self.request("POST /ask", headers, &question.to_string()).2).unwrap()
    }

    pub fn outline(&self) -> Json {
        self.ask(json!({"ask": "outline"}))
    }

    pub fn frame(&self, time: u64, panel: &str) -> Json {
        let focus = json!({"actor": "ana", "panel": panel});
        let mut frame = self.ask(json!({"ask": "frame", "at": {"time": time}, "focus": focus}));
        frame["revision"].take();
        frame
    }

    pub fn go(&self, at: &Json, go: Json) -> Json {
        self.ask(json!({"ask": "frame", "at": at, "go": go, "focus": {"panel": "facts"}}))
    }

    /// An actor's panel at a cursor.
    pub fn panel(&self, at: &Json, actor: &str, panel: &str) -> Json {
        self.ask(json!({"ask": "frame", "at": at, "focus": {"actor": actor, "panel": panel}}))
            [panel]
            .take()
    }

    /// Plays from a cursor to the first break within an hour.
    pub fn play(&self, at: &Json, rules: &Json, facts: Json) -> Json {
        let breaks = json!({"rules": rules, "facts": facts});
        self.go(at, json!({"by": "playing", "to": 3600 * SECOND, "breaks": breaks}))
    }

    pub fn meddle(&self, time: u64, event: Json) -> Json {
        self.ask(json!({"ask": "meddle", "time": time, "event": event}))
    }

    /// That of the one rule with this title.
    pub fn key(&self, title: &str) -> String {
        let outline = self.outline();
        let mut keys = outline["rules"].as_object().unwrap().iter().filter(|it| it.1 == title);
        keys.next().filter(|_| keys.next().is_none()).unwrap().0.clone()
    }

    pub fn marks(&self) -> Json {
        column(&self.outline()["run"]["marks"], "/text")
    }

    pub fn sheets(&self, edition: usize) -> Json {
        self.ask(json!({"ask": "table", "edition": edition}))
    }

    /// What each actor is doing.
    pub fn doings(&self, time: u64) -> Json {
        column(&self.frame(time, "why")["actors"], "/doing/text")
    }

    /// Writes a file, and waits until that has been noticed.
    pub fn save(&self, desk: &Desk, name: &str, content: &str) -> Json {
        let before = self.outline()["saves"].clone();
        desk.write(name, content);
        let outlines = (0..3000).map(|_| {
            std::thread::sleep(Duration::from_millis(20));
            self.outline()
        });
        outlines
            .into_iter()
            .find(|outline| outline["saves"] != before)
            .expect("the save is noticed")
    }
}

impl Drop for Debugger {
    fn drop(&mut self) {
        _ = self.child.kill();
        _ = self.child.wait();
    }
}

pub fn well() -> (Desk, Debugger) {
    opened(&[("well.rules", WELL)])
}

/// On the first of the files.
pub fn opened(files: &[(&str, &str)]) -> (Desk, Debugger) {
    let desk = Desk::with(files);
    let debugger = Debugger::start(&desk.path(""), files[0].0);
    (desk, debugger)
}

pub fn column(rows: &Json, pointer: &str) -> Json {
    rows.as_array().unwrap().iter().map(|row| row.pointer(pointer).cloned()).collect()
}
