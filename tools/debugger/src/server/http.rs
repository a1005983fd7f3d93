//! As much of HTTP as the page needs, with a limit on all that a request can ask of it.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{Shutdown, TcpListener, TcpStream};
use std::sync::Arc;
use std::sync::mpsc::{self, Sender};
use std::thread;
use std::time::Duration;

use serde_json::json;

use super::page;
use super::token::Token;
use crate::questions::{Answer, Question};

const HEAD_BYTES: u64 = 32 << 10;
/// An edit holds a whole file, in JSON.
const BODY_BYTES: usize = 4 << 20;
const MOST_CONNECTIONS: usize = 128;
const PATIENCE: Duration = Duration::from_secs(10);

const SAFEGUARDS: &str = "Content-Security-Policy: default-src 'none'; script-src 'self'; \
    style-src 'self'; img-src 'self' data:; connect-src 'self'; base-uri 'none'; form-action 'none'; \
    frame-ancestors 'none'; require-trusted-types-for 'script'\r\n\
    Cross-Origin-Resource-Policy: same-origin\r\n\
    X-Content-Type-Options: nosniff\r\n\
    Referrer-Policy: same-origin\r\n\
    Cache-Control: no-store\r\n";

pub type Asker = Sender<(Question, Sender<Answer>)>;

struct Response {
    status: &'static str,
    media_type: &'static str,
    body: String,
    location: Option<String>,
}

/// A request that is not served. Its connection is closed, since it may have a body that is unread.
struct Refusal(&'static str, &'static str);

const MALFORMED: Refusal = Refusal("400 Bad Request", "this is not an HTTP request");
const NO_TOKEN: Refusal = Refusal(
    "403 Forbidden",
    "Open the whole address that `loiter debug` printed. It is new each time the debugger starts.",
);

pub fn accept(listener: &TcpListener, token: &Token, asker: &Asker) {
    let connections = Arc::new(());
    for stream in listener.incoming() {
        match stream {
            Ok(stream) if Arc::strong_count(&connections) <= MOST_CONNECTIONS => {
                let (counted, token, asker) = (connections.clone(), token.clone(), asker.clone());
                _ = thread::Builder::new().spawn(move || {
                    // A connection that breaks concerns nobody else.
                    _ = converse(&stream, &token, &asker);
                    drop(counted);
                });
            }
            Ok(_) => {}
            Err(_) => thread::sleep(Duration::from_millis(50)),
        }
    }
}

fn converse(stream: &TcpStream, token: &Token, asker: &Asker) -> io::Result<()> {
    stream.set_read_timeout(Some(PATIENCE))?;
    stream.set_write_timeout(Some(PATIENCE))?;
    stream.set_nodelay(true)?;
    let mut reader = BufReader::new(stream);
    while !reader.fill_buf()?.is_empty() {
        let head = read_head(&mut reader)?;
        let (response, goes_on) = match respond(&head, &mut reader, token, asker) {
            Ok(served) => served,
            Err(Refusal(status, why)) => (Response::error(status, why), false),
        };
        response.send(stream, goes_on)?;
        if !goes_on {
            // Closing with bytes unread would lose the response.
            stream.shutdown(Shutdown::Write)?;
            return io::copy(&mut reader.take(64 << 20), &mut io::sink()).map(drop);
        }
    }
    Ok(())
}

/// Up to the empty line, or the first line that makes no sense, or the limit.
fn read_head(reader: &mut impl BufRead) -> io::Result<Vec<u8>> {
    let (mut head, mut reader) = (Vec::new(), reader.take(HEAD_BYTES));
    while reader.read_until(b'\n', &mut head)? > 0 {
        let mut headers = [httparse::EMPTY_HEADER; 100];
        if httparse::Request::new(&mut headers).parse(&head) != Ok(httparse::Status::Partial) {
            break;
        }
    }
    Ok(head)
}

/// Also says whether the connection may be used again.
fn respond(
    head: &[u8],
    reader: &mut impl Read,
    token: &Token,
    asker: &Asker,
) -> Result<(Response, bool), Refusal> {
    let mut headers = [httparse::EMPTY_HEADER; 100];
    let mut request = httparse::Request::new(&mut headers);
    match request.parse(head) {
        Ok(httparse::Status::Complete(_)) => {}
        _ if head.len() as u64 == HEAD_BYTES => {
            return Err(Refusal("431 Request Header Fields Too Large", "the request is too long"));
        }
        _ => return Err(MALFORMED),
    }
    check_sender(&request)?;
    let path = request.path.and_then(|path| path.split('?').next()).unwrap_or_default();
    let path = token.unlock(path).ok_or(NO_TOKEN)?;
    let body = read_body(&request, reader)?;
    let response = match (request.method, path, page::file(path)) {
        (Some("GET"), _, Some((media_type, body))) => {
            Response { status: "200 OK", media_type, body: body.into(), location: None }
        }
        // The page names its files from its own address, which therefore has to end in a slash.
        (Some("GET"), "", _) => Response {
            location: Some(format!("{token}/")),
            ..Response::error("307 Temporary Redirect", "the address ends in a slash")
        },
        (Some("POST"), "/ask", _) => ask(&request, &body, asker)?,
        (_, "/ask", _) | (.., Some(_)) => {
            return Err(Refusal("405 Method Not Allowed", "that is the wrong method"));
        }
        _ => Response::error("404 Not Found", "there is no such page"),
    };
    let closes = header(&request, "connection")?.is_some_and(|it| it.eq_ignore_ascii_case("close"));
    Ok((response, request.version == Some(1) && !closes))
}

/// Shuts out other sites' pages, even one that has learnt the token.
///
/// A forwarded port can have any name, so the host is not checked. A site that makes its own name lead
/// here is stopped by the token.
fn check_sender(request: &httparse::Request) -> Result<(), Refusal> {
    let host = header(request, "host")?
        .ok_or(Refusal("403 Forbidden", "a request has to name its host"))?;
    let Some(origin) = header(request, "origin")? else { return Ok(()) };
    // A proxy may put its own word in `Host`. No page can set these two headers for another site.
    let is_own = match header(request, "sec-fetch-site")? {
        Some(site) => site == "same-origin",
        None => {
            let hosts = [Some(host), header(request, "x-forwarded-host")?];
            let named = origin.strip_prefix("http://").or_else(|| origin.strip_prefix("https://"));
            named.is_some_and(|named| {
                hosts.iter().flatten().any(|it| it.eq_ignore_ascii_case(named))
            })
        }
    };
    if is_own {
        Ok(())
    } else {
        Err(Refusal("403 Forbidden", "this server answers only its own page"))
    }
}

fn read_body(request: &httparse::Request, reader: &mut impl Read) -> Result<Vec<u8>, Refusal> {
    if header(request, "transfer-encoding")?.is_some() {
        return Err(Refusal("411 Length Required", "a body needs a Content-Length"));
    }
    let length = header(request, "content-length")?.map_or(Ok(0), str::parse::<usize>);
    let length = length.map_err(|_| MALFORMED)?;
    if length > BODY_BYTES {
        return Err(Refusal("413 Content Too Large", "the request is too long"));
    }
    let mut body = vec![0; length];
    reader.read_exact(&mut body).map_err(|_| MALFORMED)?;
    Ok(body)
}

fn ask(request: &httparse::Request, body: &[u8], asker: &Asker) -> Result<Response, Refusal> {
    let media_type = header(request, "content-type")?.and_then(|value| value.split(';').next());
    if !media_type.is_some_and(|named| named.trim().eq_ignore_ascii_case("application/json")) {
        return Err(Refusal("415 Unsupported Media Type", "a question is application/json"));
    }
    let question = match serde_json::from_slice(body) {
        Ok(question) => question,
        Err(error) => return Ok(Response::error("400 Bad Request", &error.to_string())),
    };
    let (reply, answers) = mpsc::channel();
    _ = asker.send((question, reply));
    Ok(match answers.recv() {
        Ok(Ok(answer)) => Response::json("200 OK", answer),
        Ok(Err(why)) => Response::error("422 Unprocessable Content", &why),
        Err(_) => Response::error("503 Service Unavailable", "the debugger has stopped"),
    })
}

/// A header that comes twice is refused.
fn header<'a>(request: &httparse::Request<'_, 'a>, name: &str) -> Result<Option<&'a str>, Refusal> {
    let mut named = request.headers.iter().filter(|header| header.name.eq_ignore_ascii_case(name));
    match (named.next(), named.next()) {
        (None, _) => Ok(None),
        (Some(only), None) => str::from_utf8(only.value).map(Some).map_err(|_| MALFORMED),
        _ => Err(MALFORMED),
    }
}

impl Response {
    fn json(status: &'static str, body: String) -> Self {
        Self { status, media_type: "application/json", body, location: None }
    }

    fn error(status: &'static str, why: &str) -> Self {
        Self::json(status, json!({"error": why}).to_string())
    }

    fn send(&self, mut stream: &TcpStream, goes_on: bool) -> io::Result<()> {
        let Self { status, media_type, body, location } = self;
        let location = location.as_ref().map_or(String::new(), |to| format!("Location: {to}\r\n"));
        let connection = if goes_on { "keep-alive" } else { "close" };
        let whole = format!(
            "HTTP/1.1 {status}\r\nContent-Type: {media_type}; charset=utf-8\r\n\
             Content-Length: {}\r\nConnection: {connection}\r\n{location}{SAFEGUARDS}\r\n{body}",
            body.len()
        );
        stream.write_all(whole.as_bytes())
    }
}
