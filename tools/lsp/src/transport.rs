//! Reads messages. `lsp_server`'s own reader gives up at the first bad one, and cannot say whose it was.

use std::io::{self, BufRead, Read, Write};

use lsp_server::{ErrorCode, Message};
use serde::Deserialize;
use serde_json::{Value as Json, json};

/// What came in place of a message.
pub(crate) struct Malformed {
    id: Json,
    code: ErrorCode,
    reason: String,
}

/// `None` once the editor has gone.
pub(crate) fn receive(input: &mut impl BufRead) -> Option<Result<Message, Malformed>> {
    let Some(length) = content_length(input)? else {
        return Some(Err(unreadable("the header has no `Content-Length` with a number".into())));
    };
    let mut body = Vec::new();
    input.take(length).read_to_end(&mut body).ok().filter(|&read| read as u64 == length)?;
    let json = serde_json::from_slice(&body);
    Some(json.map_err(|error| unreadable(format!("this is not JSON: {error}"))).and_then(message))
}

impl Malformed {
    /// Its id may be one that [`lsp_server::Response`] cannot hold.
    pub fn refuse(self, output: &mut impl Write) -> io::Result<()> {
        let error = json!({"code": self.code as i32, "message": self.reason});
        let body = json!({"jsonrpc": "2.0", "id": self.id, "error": error}).to_string();
        write!(output, "Content-Length: {}\r\n\r\n{body}", body.len())?;
        output.flush()
    }
}

/// Reads up to the empty line that ends a header.
fn content_length(input: &mut impl BufRead) -> Option<Option<u64>> {
    let mut length = None;
    loop {
        let mut line = Vec::new();
        input.read_until(b'\n', &mut line).ok().filter(|&read| read > 0)?;
        let line = String::from_utf8_lossy(line.trim_ascii()).to_ascii_lowercase();
        if line.is_empty() {
            return Some(length);
        }
        // After a wrong length, the rest of the last body stands before it.
        if let Some((_, number)) = line.rsplit_once("content-length:") {
            length = number.trim().parse().ok();
        }
    }
}

fn message(json: Json) -> Result<Message, Malformed> {
    let id = json.get("id").cloned();
    match Message::deserialize(json) {
        Ok(Message::Notification(_)) if id.is_some() => {
            Err(invalid(id, "an id is a string or a 32-bit integer"))
        }
        Ok(message) => Ok(message),
        Err(_) => Err(invalid(id, "a request is an object with an `id` and a `method`")),
    }
}

fn unreadable(reason: String) -> Malformed {
    Malformed { id: Json::Null, code: ErrorCode::ParseError, reason }
}

fn invalid(id: Option<Json>, reason: &str) -> Malformed {
    let id = id.filter(|id| id.is_number() || id.is_string()).unwrap_or_default();
    Malformed { id, code: ErrorCode::InvalidRequest, reason: reason.to_owned() }
}
