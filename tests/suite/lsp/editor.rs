//! A small editor that talks to `loiter lsp`. In a needle, `^` marks the cursor.

use std::collections::BTreeMap;
use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Child, ChildStdout, Stdio};

use percent_encoding::{NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};
use serde_json::{Value as Json, json};

use crate::harness::{Desk, command};

pub struct Editor {
    pub desk: Desk,
    server: Child,
    output: BufReader<ChildStdout>,
    buffers: BTreeMap<String, String>,
    diagnostics: BTreeMap<String, Json>,
    requests: i64,
}

impl Editor {
    pub fn uninitialized(files: &[(&str, &str)]) -> Self {
        Self::started("lsp --stdio", files)
    }

    pub fn started(arguments: &str, files: &[(&str, &str)]) -> Self {
        let desk = Desk::with(files);
        let mut server = command(&desk.path(""), arguments);
        let mut server = server.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let output = BufReader::new(server.stdout.take().unwrap());
        let (buffers, diagnostics) = Default::default();
        Self { desk, server, output, buffers, diagnostics, requests: 0 }
    }

    /// It understands all that the server can send.
    pub fn with(files: &[(&str, &str)]) -> Self {
        let mut editor = Self::uninitialized(files);
        let kinds = json!({"valueSet": (1..=25).collect::<Json>()});
        let capabilities = json!({"textDocument": {
            "hover": {"contentFormat": ["markdown"]},
            "completion": {"completionItemKind": kinds},
            "documentSymbol": {"hierarchicalDocumentSymbolSupport": true, "symbolKind": kinds},
            "publishDiagnostics": {"relatedInformation": true, "versionSupport": true},
        }});
        editor.request(
            "initialize",
            json!({"capabilities": capabilities, "rootUri": editor.uri("")}),
        );
        editor.notify("initialized", json!({}));
        editor
    }

    pub fn uri(&self, name: &str) -> String {
        let path = self.desk.path("").canonicalize().unwrap().join(name);
        let escaped = utf8_percent_encode(path.to_str().unwrap(), NON_ALPHANUMERIC).to_string();
        format!("file://{}", escaped.replace("%2F", "/"))
    }

    pub fn send_bytes(&mut self, bytes: &[u8]) {
        self.server.stdin.as_mut().unwrap().write_all(bytes).unwrap();
    }

    pub fn send(&mut self, body: &str) {
        self.send_bytes(format!("Content-Length: {}\r\n\r\n{body}", body.len()).as_bytes());
    }

    pub fn notify(&mut self, method: &str, params: Json) {
        self.send(&json!({"jsonrpc": "2.0", "method": method, "params": params}).to_string());
    }

    pub fn receive(&mut self) -> Json {
        let mut header = String::new();
        while !header.ends_with("\r\n\r\n") {
            assert!(self.output.read_line(&mut header).unwrap() > 0, "the server has ended");
        }
        let mut body = vec![0; header["Content-Length:".len()..].trim().parse().unwrap()];
        self.output.read_exact(&mut body).unwrap();
        let message: Json = serde_json::from_slice(&body).unwrap();
        if let Some(uri) = message["params"]["uri"].as_str() {
            self.diagnostics.insert(self.name(uri), message["params"]["diagnostics"].clone());
        }
        message
    }

    /// The whole response.
    pub fn request(&mut self, method: &str, params: Json) -> Json {
        self.requests += 1;
        let id = self.requests;
        self.send(
            &json!({"jsonrpc": "2.0", "id": id, "method": method, "params": params}).to_string(),
        );
        loop {
            let message = self.receive();
            assert_ne!(message["method"], "window/logMessage", "{message}");
            if message["id"] == id {
                return message;
            }
        }
    }

    pub fn status(mut self) -> i32 {
        self.server.wait().unwrap().code().unwrap()
    }

    /// Opens the buffer if need be, and replaces its text.
    pub fn write(&mut self, name: &str, text: &str) {
        let document = json!({"uri": self.uri(name), "version": self.requests, "text": text});
        if self.buffers.insert(name.to_owned(), text.to_owned()).is_none() {
            self.notify("textDocument/didOpen", json!({"textDocument": document}));
        } else {
            let params = json!({"textDocument": document, "contentChanges": [{"text": text}]});
            self.notify("textDocument/didChange", params);
        }
    }

    pub fn open(&mut self, name: &str) {
        self.write(name, &self.text(name));
    }

    pub fn close(&mut self, name: &str) {
        self.buffers.remove(name);
        self.notify("textDocument/didClose", json!({"textDocument": {"uri": self.uri(name)}}));
    }

    pub fn diagnostics(&mut self, name: &str) -> Vec<Json> {
        // The server publishes before it answers anything.
        self.request("$/ping", Json::Null);
        self.diagnostics.get(name).map_or(Vec::new(), |all| all.as_array().unwrap().clone())
    }

    /// Each as `code: what is underlined`.
    pub fn findings(&mut self, name: &str) -> Vec<String> {
        let all = self.diagnostics(name);
        all.iter()
            .map(|it| {
                format!("{}: {}", it["code"].as_str().unwrap(), self.marked(name, &it["range"]))
            })
            .collect()
    }

    pub fn ask(&mut self, what: &str, name: &str, needle: &str) -> Json {
        let text = self.text(name);
        let at = text.find(&needle.replace('^', "")).expect(needle) + needle.find('^').unwrap();
        let character = text[..at].rsplit('\n').next().unwrap().encode_utf16().count();
        let position = json!({"line": text[..at].matches('\n').count(), "character": character});
        self.ask_at(what, name, position)
    }

    pub fn ask_at(&mut self, what: &str, name: &str, position: Json) -> Json {
        let params = json!({"textDocument": {"uri": self.uri(name)}, "position": position});
        let response = self.request(&format!("textDocument/{what}"), params);
        response.get("result").unwrap_or_else(|| panic!("{response}")).clone()
    }

    /// Each as `file:line text`.
    pub fn places(&mut self, what: &str, name: &str, needle: &str) -> Vec<String> {
        self.ask(what, name, needle).as_array().unwrap().iter().map(|it| self.place(it)).collect()
    }

    pub fn place(&self, location: &Json) -> String {
        let (name, range) = (self.name(location["uri"].as_str().unwrap()), &location["range"]);
        let line = range["start"]["line"].as_u64().unwrap() + 1;
        format!("{name}:{line} {}", self.marked(&name, range))
    }

    /// Panics if the range is not in the text, or splits a letter.
    pub fn marked(&self, name: &str, range: &Json) -> String {
        let text = self.text(name);
        let [start, end] = ["start", "end"].map(|end| {
            let [line, units] =
                ["line", "character"].map(|it| range[end][it].as_u64().unwrap() as usize);
            let above: usize = text.split_inclusive('\n').take(line).map(str::len).sum();
            let line: Vec<u16> = text.split('\n').nth(line).unwrap().encode_utf16().collect();
            above + String::from_utf16(&line[..units]).unwrap().len()
        });
        text[start..end].to_owned()
    }

    fn text(&self, name: &str) -> String {
        let saved = || String::from_utf8(self.desk.read(name)).unwrap();
        self.buffers.get(name).cloned().unwrap_or_else(saved)
    }

    fn name(&self, uri: &str) -> String {
        assert!(uri.is_ascii() && !uri.contains(' '), "{uri}");
        let [uri, root] =
            [uri, &self.uri("")].map(|it| percent_decode_str(it).decode_utf8_lossy().into_owned());
        uri.strip_prefix(&root).unwrap_or(&uri).to_owned()
    }
}

impl Drop for Editor {
    /// The server ends with its input.
    fn drop(&mut self) {
        _ = self.server.wait();
    }
}
