//! The life of a server: from `initialize` to `exit`, one message at a time.

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::PathBuf;
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::time::Duration;

use loiter_compiler::Encoding;
use loiter_compiler::editing::Workspace;
use lsp_server::{ErrorCode, Message, Notification, Request, Response};
use serde::Deserialize;
use serde_json::{Value as Json, json};

use crate::client::Client;
use crate::documents::{Documents, Identifier};
use crate::rename;
use crate::{answers, transport, uri};

/// How often the disk is looked at. Not every editor can tell of a spreadsheet that was saved.
const POLL: Duration = Duration::from_secs(1);

/// How the editor took its leave.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    /// It asked for `shutdown` first.
    Orderly,
    /// It did not.
    Abrupt,
}

struct Server<W> {
    output: W,
    file_encoding: Option<Encoding>,
    phase: Phase,
    /// What the editor was last told of each URI.
    published: BTreeMap<String, Json>,
}

enum Phase {
    Starting,
    Serving(Box<Documents>),
    ShutDown,
}

type Outcome<T> = Result<T, (ErrorCode, String)>;

/// Serves the editor at standard input and output until it says `exit` or goes away.
/// `file_encoding` is that of the saved text files that are not UTF-8.
pub fn serve(file_encoding: Option<Encoding>) -> io::Result<Ending> {
    let (sender, inbox) = channel();
    std::thread::spawn(move || {
        let mut input = io::stdin().lock();
        std::iter::from_fn(|| transport::receive(&mut input)).all(|it| sender.send(it).is_ok())
    });
    let output = io::BufWriter::new(io::stdout().lock());
    let mut server =
        Server { output, file_encoding, phase: Phase::Starting, published: BTreeMap::new() };
    loop {
        // Changes that have piled up are checked together.
        let next = match inbox.try_recv() {
            Ok(next) => Ok(next),
            Err(_) => {
                server.catch_up()?;
                inbox.recv_timeout(POLL)
            }
        };
        match next {
            Ok(Ok(Message::Request(request))) => server.respond(request)?,
            Ok(Ok(Message::Notification(notice))) if notice.method == "exit" => break,
            Ok(Ok(Message::Notification(notice))) => server.take_notice(notice)?,
            Ok(Err(malformed)) => malformed.refuse(&mut server.output)?,
            Ok(Ok(Message::Response(_))) | Err(RecvTimeoutError::Timeout) => {}
            Err(RecvTimeoutError::Disconnected) => break,
        }
    }
    Ok(if matches!(server.phase, Phase::ShutDown) { Ending::Orderly } else { Ending::Abrupt })
}

impl<W: Write> Server<W> {
    fn respond(&mut self, Request { id, method, params }: Request) -> io::Result<()> {
        if let Phase::Serving(documents) = &mut self.phase
            && let Some(uri) = params["textDocument"]["uri"].as_str()
        {
            documents.turn_to(uri);
        }
        self.catch_up()?;
        let response = match guarded(|| self.answer(&method, &params)) {
            Ok(result) => Response::new_ok(id, result),
            // The editor shows this one to the writer.
            Err((code @ ErrorCode::RequestFailed, reason)) => {
                Response::new_err(id, code as i32, reason)
            }
            Err((code, reason)) => {
                Response::new_err(id, code as i32, format!("{method}: {reason}"))
            }
        };
        Message::from(response).write(&mut self.output)
    }

    fn answer(&mut self, method: &str, params: &Json) -> Outcome<Json> {
        let refuse = |code, reason: &str| Err((code, reason.to_owned()));
        let failed = |reason| (ErrorCode::RequestFailed, reason);
        let documents = match (&self.phase, method) {
            (Phase::Starting, "initialize") => return Ok(self.initialize(params)),
            (Phase::Starting, _) => {
                return refuse(ErrorCode::ServerNotInitialized, "`initialize` comes first");
            }
            (Phase::ShutDown, _) => {
                return refuse(ErrorCode::InvalidRequest, "the server has been shut down");
            }
            (Phase::Serving(documents), _) => documents,
        };
        let at_cursor = match method {
            "textDocument/completion" => answers::completion,
            "textDocument/hover" => answers::hover,
            "textDocument/definition" => answers::definition,
            "textDocument/references" => answers::references,
            "textDocument/documentHighlight" => answers::highlights,
            "textDocument/documentSymbol" => {
                return Ok(answers::symbols(documents, &parse(&params["textDocument"])?));
            }
            "textDocument/prepareRename" => {
                return rename::prepare(documents, &parse(params)?).map_err(failed);
            }
            "textDocument/rename" => {
                let new: String = parse(&params["newName"])?;
                return rename::rename(documents, &parse(params)?, &new).map_err(failed);
            }
            "initialize" => return refuse(ErrorCode::InvalidRequest, "it comes only once"),
            "shutdown" => {
                self.phase = Phase::ShutDown;
                return Ok(Json::Null);
            }
            _ => return refuse(ErrorCode::MethodNotFound, "the server has no such method"),
        };
        Ok(at_cursor(documents, &parse(params)?))
    }

    fn initialize(&mut self, params: &Json) -> Json {
        let mut documents = Documents::new(
            Workspace::new(self.file_encoding),
            Client::new(&params["capabilities"]),
        );
        let mut roots = folders(&params["workspaceFolders"]);
        if roots.is_empty() {
            let root = params["rootUri"].as_str().and_then(uri::to_path);
            roots.extend(root.or(params["rootPath"].as_str().map(PathBuf::from)));
        }
        documents.change_roots(&roots, &[]);
        let encoding = documents.client.encoding;
        self.phase = Phase::Serving(documents.into());
        json!({
            "capabilities": answers::capabilities(encoding),
            "serverInfo": {"name": "loiter", "version": env!("CARGO_PKG_VERSION")},
        })
    }

    fn take_notice(&mut self, Notification { method, params }: Notification) -> io::Result<()> {
        let Phase::Serving(documents) = &mut self.phase else { return Ok(()) };
        let which = &params["textDocument"];
        let taken = guarded(|| {
            match method.as_str() {
                "textDocument/didOpen" => documents.open(parse(which)?),
                "textDocument/didChange" => {
                    documents.change(&parse(which)?, parse(&params["contentChanges"])?);
                }
                "textDocument/didClose" => documents.close(&parse::<Identifier>(which)?.uri),
                "workspace/didChangeWorkspaceFolders" => {
                    let event = &params["event"];
                    documents.change_roots(&folders(&event["added"]), &folders(&event["removed"]));
                }
                _ => {}
            }
            Ok(())
        });
        taken.or_else(|(_, reason)| self.log(&format!("{method}: {reason}")))
    }

    /// Reads what has changed, and publishes the diagnostics that differ for it.
    fn catch_up(&mut self) -> io::Result<()> {
        let Phase::Serving(documents) = &mut self.phase else { return Ok(()) };
        let wants_versions = documents.client.diagnostic_versions;
        let checked =
            guarded(|| Ok(documents.workspace.refresh().then(|| answers::diagnostics(documents))));
        let current = match checked {
            Ok(Some(current)) => current,
            Ok(None) => return Ok(()),
            Err((_, reason)) => return self.log(&reason),
        };
        let earlier = std::mem::take(&mut self.published);
        let gone = earlier.keys().filter(|uri| !current.contains_key(*uri));
        let cleared = gone.map(|uri| json!({"uri": uri, "diagnostics": []}));
        let changed = current.iter().filter(|(uri, params)| earlier.get(*uri) != Some(params));
        for mut params in cleared.chain(changed.map(|(_, params)| params.clone())) {
            // The version is dropped only here, so that every editor is told afresh after each change.
            if let Some(fields) = params.as_object_mut().filter(|_| !wants_versions) {
                fields.remove("version");
            }
            self.notify("textDocument/publishDiagnostics", params)?;
        }
        self.published = current;
        Ok(())
    }

    fn log(&mut self, error: &str) -> io::Result<()> {
        self.notify("window/logMessage", json!({"type": 1, "message": error}))
    }

    fn notify(&mut self, method: &str, params: Json) -> io::Result<()> {
        Message::from(Notification { method: method.to_owned(), params }).write(&mut self.output)
    }
}

/// Those that are on the disk.
fn folders(list: &Json) -> Vec<PathBuf> {
    let list = list.as_array().into_iter().flatten();
    list.filter_map(|folder| uri::to_path(folder["uri"].as_str()?)).collect()
}

fn parse<'a, T: Deserialize<'a>>(params: &'a Json) -> Outcome<T> {
    T::deserialize(params).map_err(|error| (ErrorCode::InvalidParams, error.to_string()))
}

/// A bug costs one answer, and the server carries on.
fn guarded<T>(work: impl FnOnce() -> Outcome<T>) -> Outcome<T> {
    let bug =
        |_| Err((ErrorCode::InternalError, "Loiter has a bug; see its standard error".into()));
    catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(bug)
}
