//! Serves the page on this computer, and answers it.

mod browser;
mod http;
mod page;
mod token;

use std::io;
use std::net::{Ipv4Addr, TcpListener};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};

use loiter_project::Watch;
use tempfile::TempPath;
use typed_arena::Arena;

use crate::session::Session;
use crate::subject::Subject;
use token::Token;

/// The port that is tried when none is asked for.
const USUAL_PORT: u16 = 5648;
/// How long a browser may take to start.
const BROWSER_START: Duration = Duration::from_secs(120);

/// Has its port, but answers nothing yet.
pub struct Server {
    listener: TcpListener,
    port: u16,
    token: Token,
    /// The file that leads the browser to the page.
    redirect: Option<TempPath>,
}

impl Server {
    /// Listens on loopback. Without a port it takes the usual one, or else any that is free.
    pub fn bind(port: Option<u16>) -> io::Result<Self> {
        let bind = |port| TcpListener::bind((Ipv4Addr::LOCALHOST, port));
        let listener = match port {
            Some(port) => bind(port).map_err(|error| {
                io::Error::other(format!("cannot listen on port {port}: {error}"))
            })?,
            None => bind(USUAL_PORT).or_else(|_| bind(0))?,
        };
        let port = listener.local_addr()?.port();
        Ok(Self { listener, port, token: Token::random()?, redirect: None })
    }

    /// Where the page is. Whoever knows this can read the scripts.
    pub fn url(&self) -> String {
        format!("http://127.0.0.1:{}/{}/", self.port, self.token)
    }

    /// Opens the page in the user's browser.
    pub fn open_browser(&mut self) -> io::Result<()> {
        self.redirect = browser::open(&self.url())?;
        Ok(())
    }

    /// Answers the page until the process is ended.
    pub fn serve(self, subject: &Subject) -> io::Result<()> {
        let Self { listener, token, mut redirect, .. } = self;
        let (asker, questions) = mpsc::channel();
        thread::Builder::new().spawn(move || http::accept(&listener, &token, &asker))?;
        let productions = Arena::new();
        let mut session = Session::new(subject, &productions);
        let (started, mut looked) = (Instant::now(), Instant::now());
        loop {
            let asked = questions.recv_timeout(Watch::INTERVAL);
            if asked.is_ok() || started.elapsed() > BROWSER_START {
                drop(redirect.take());
            }
            match asked {
                Ok((question, reply)) => _ = reply.send(session.answer(question)),
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => return Ok(()),
            }
            if looked.elapsed() >= Watch::INTERVAL {
                session.notice_saves();
                looked = Instant::now();
            }
        }
    }
}
