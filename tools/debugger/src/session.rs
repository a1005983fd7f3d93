//! What is open, how it follows saves, and the answers to the page's questions.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use loiter_compiler::{Diagnostic, Severity};
use loiter_project::{LONGEST_SECONDS, Production, Watch, is_stage, scripts_of};
use loiter_stage::Recording;
use serde::Serialize;
use typed_arena::Arena;

use crate::log::Entry;
use crate::outline::{describe, describe_event, run, words};
use crate::player::Player;
use crate::questions::{Answer, Focus, Move, Question};
use crate::shapes::{Frame, Outline, RunKind, Sheet};
use crate::subject::{Files, Subject};
use crate::table::{Table, problem};
use crate::time::{Cursor, Time};
use crate::timeline::{Input, Timeline};
use crate::{feelings, frame, lanes, lives};

const PLAYING_ON: Time = 120_000_000;
const MOST_LISTED: usize = 200;

pub struct Session<'a> {
    productions: &'a Arena<Production>,
    title: String,
    /// `None` for a recording.
    source: Option<(Files, Watch)>,
    /// Each build that plays on the timeline, the latest last.
    editions: Vec<Edition<'a>>,
    /// The files as they are, while they do not compile.
    draft: Option<Table>,
    diagnostics: Vec<Diagnostic>,
    remarks: Vec<String>,
    /// `None` until something has compiled.
    timeline: Option<Timeline<'a>>,
    /// The time that the page last showed, which is when a save takes effect.
    shown: Time,
    revision: u64,
    /// How often the files have been loaded, and what came of the last time.
    saves: u64,
    news: String,
}

struct Edition<'a> {
    production: &'a Production,
    table: Table,
}

impl<'a> Session<'a> {
    pub fn new(subject: &'a Subject, productions: &'a Arena<Production>) -> Self {
        let (Subject::Files(Files { path, .. }) | Subject::Recording(path, _)) = subject;
        let whole = path.canonicalize().unwrap_or_else(|_| path.clone());
        let title = whole.file_name().unwrap_or_default().to_string_lossy().into_owned();
        let (source, editions, draft, diagnostics, remarks, timeline) = Default::default();
        let (shown, revision, saves, news) = Default::default();
        let mut session = Self {
            productions,
            title,
            source,
            editions,
            draft,
            diagnostics,
            remarks,
            timeline,
            shown,
            revision,
            saves,
            news,
        };
        match subject {
            Subject::Files(files) => {
                session.source = Some((files.clone(), watch(&files.path)));
                session.load();
            }
            Subject::Recording(_, recording) => session.open(recording),
        }
        session
    }

    pub fn notice_saves(&mut self) {
        if self.source.as_mut().is_some_and(|(_, watch)| watch.has_changed()) {
            self.load();
        }
    }

    pub fn answer(&mut self, question: Question) -> Answer {
        match question {
            Question::Revision => json(self.revision),
            Question::Outline => json(self.outline()),
            Question::Table { edition } => json(self.table(edition)),
            Question::Frame { at, go, focus } => json(self.frame(at, go, &focus)?),
            Question::Lanes { actors, from, to } => {
                let log = &self.timeline()?.log;
                let actors = actors.iter().take(MOST_LISTED);
                json(actors.map(|actor| lanes::lane(log, actor, [from, to])).collect::<Vec<_>>())
            }
            Question::Day { actors, from, to } => {
                self.revision += u64::from(self.timeline()?.reach(to));
                let diary = self.timeline()?.diary.as_ref();
                let actors = actors.iter().take(MOST_LISTED);
                json(actors.filter_map(|it| Some(diary?.row(it, [from, to]))).collect::<Vec<_>>())
            }
            Question::Needs { actor, from, to } => {
                let Timeline { diary, known, .. } = self.timeline()?;
                let needs = diary.as_ref().map(|diary| diary.needs(&actor, [from, to.min(*known)]));
                json(needs.unwrap_or_default())
            }
            Question::Feelings { actor, from, to } => {
                json(feelings::over_time(self.timeline()?, &actor, [from, to]))
            }
            Question::Meddle { time, event } => self.meddle(time, |production| {
                Ok((production.with_event(&event)?, describe_event(&event)))
            }),
            Question::Guest { time, location, tags } => self.meddle(time, |production| {
                let tags: Vec<&str> = tags.iter().map(String::as_str).collect();
                let (production, name) = production.with_guest(&location, &tags)?;
                Ok((production, format!("add {name}")))
            }),
            Question::Undo => self.undo(),
            Question::Restart { seed } => self.reseed(seed),
            Question::PlayOn => {
                let is_endless = self.kind() == RunKind::Stage;
                let timeline = self.timeline()?;
                timeline.end += if is_endless { PLAYING_ON } else { 0 };
                timeline.foresee(timeline.known);
                self.changed()
            }
        }
    }

    fn timeline(&mut self) -> Result<&mut Timeline<'a>, String> {
        self.timeline.as_mut().ok_or_else(|| "nothing has compiled yet".into())
    }

    fn changed(&mut self) -> Answer {
        self.revision += 1;
        json(self.revision)
    }

    fn kind(&self) -> RunKind {
        match (&self.source, self.editions.last()) {
            (None, _) => RunKind::Recording,
            (_, Some(latest)) if latest.production.stage.is_playback() => RunKind::Playback,
            _ => RunKind::Stage,
        }
    }

    fn open(&mut self, recording: &'a Recording) {
        let edition = |production| Edition { production, table: Table::from_symbols(production) };
        self.editions = recording.productions().iter().map(edition).collect();
        self.remarks
            .extend(recording.damage.iter().map(|why| format!("The recording ends early: {why}")));
        self.begin(Player::recorded(recording), recording.span());
    }

    fn begin(&mut self, player: std::io::Result<Player<'a>>, span: [Time; 2]) {
        self.remarks.extend(player.as_ref().err().map(ToString::to_string));
        let has_lives = self.editions.iter().any(|edition| lives::are_in(edition.production));
        self.timeline = player.ok().map(|player| Timeline::new(player, span, has_lives));
    }

    fn load(&mut self) {
        let Some((files, watch)) = &mut self.source else { return };
        let load = || {
            let mut loaded = loiter_project::load(&files.path, files.actors, files.encoding);
            files.language.iter().for_each(|file| loaded.translate(file));
            loaded
        };
        let mut loaded = watch.read(load, |loaded| &loaded.files);
        loaded.files.retain(|file| Some(file) != files.language.as_ref());
        let mut table = Table::from_files(&loaded.files, files.encoding);
        (self.diagnostics, self.remarks) = (loaded.diagnostics, loaded.remarks);
        (self.revision, self.saves) = (self.revision + 1, self.saves + 1);
        let Some(production) = loaded.content else { return self.draft = Some(table) };
        table.add_built(&production);
        let production = &*self.productions.alloc(production);
        let latest = self.editions.last().map(|latest| &latest.production.stage);
        let goes_on = latest.is_some_and(|stage| stage.plays_like(&production.stage));
        self.draft = None;
        self.editions.push(Edition { production, table });
        if let Some(timeline) = self.timeline.as_mut() {
            timeline.end = length(production).max(timeline.known);
        }
        let has_begun = self.timeline.as_ref().is_some_and(|timeline| self.shown > timeline.start);
        if !(goes_on && has_begun) {
            self.restart();
            self.news = "Loaded, and played from the start.".into();
        } else if let Err(why) = self.catch_up(self.shown) {
            self.news = format!("The edit cannot be played from here: {why}");
        } else if let Some(input) =
            self.timeline.as_ref().and_then(|timeline| timeline.inputs.last())
        {
            self.news = format!("{}.", input.text);
        }
    }

    /// Plays the latest build from the start, with no meddling.
    fn restart(&mut self) {
        self.editions.drain(..self.editions.len().saturating_sub(1));
        let (Some((files, _)), Some(latest)) = (&self.source, self.editions.last()) else { return };
        let mut production = latest.production.clone();
        let (mut end, stage) = (length(&production), &mut production.stage);
        stage.seed = files.seed.unwrap_or(stage.seed);
        if !stage.is_playback() {
            (stage.seconds, end) = (LONGEST_SECONDS, end.max(self.shown));
        }
        self.begin(Player::staged(self.productions.alloc(production)), [0, end]);
    }

    fn reseed(&mut self, seed: Option<String>) -> Answer {
        let (files, _) = self.source.as_mut().ok_or("a recording cannot be changed")?;
        if let Some(seed) = seed {
            files.seed = Some(seed.trim().parse().map_err(|_| "A seed is a whole number.")?);
        }
        self.shown = 0;
        self.restart();
        self.changed()
    }

    /// Makes the latest build play from `time` on, unless it does.
    fn catch_up(&mut self, time: Time) -> Result<(), String> {
        let latest = self.editions.last().ok_or("nothing has compiled yet")?.production;
        if Arc::ptr_eq(&self.playing_at(time)?.symbols, &latest.symbols) {
            return Ok(());
        }
        self.steer(time, false, |playing| Ok((playing.with_scripts_of(latest), "Reloaded".into())))
    }

    fn playing_at(&mut self, time: Time) -> Result<&'a Production, String> {
        let timeline = self.timeline()?;
        let (cursor, _) = timeline.settle(Cursor { time, entry: None });
        Ok(timeline.seek(cursor).0.player.view().production())
    }

    fn meddle(&mut self, time: Time, alter: impl Alter) -> Answer {
        self.source.as_ref().ok_or("a recording cannot be changed")?;
        self.revision += 1;
        self.catch_up(time)?;
        self.steer(time, true, alter)?;
        self.changed()
    }

    fn steer(&mut self, time: Time, is_meddling: bool, alter: impl Alter) -> Result<(), String> {
        let (production, mut text) = alter(self.playing_at(time)?)?;
        let production = &*self.productions.alloc(production);
        let timeline = self.timeline()?;
        let (cursor, _) = timeline.settle(Cursor { time, entry: None });
        // On a copy first, so that what the runtime refuses leaves the run as it was.
        let mut trial = timeline.seek(cursor).0.player.clone();
        text += &describe(&trial.adopt(production).map_err(|error| error.to_string())?);
        timeline.add(Input { time: trial.now(), production, text, is_meddling });
        Ok(())
    }

    fn undo(&mut self) -> Answer {
        let timeline = self.timeline()?;
        let last = timeline.inputs.iter().rposition(|input| input.is_meddling);
        let last = last.ok_or("There is nothing to take back.")?;
        let reload = timeline.inputs[last + 1..].last().map(|input| input.time);
        timeline.keep_inputs(last);
        self.revision += 1;
        reload.map_or(Ok(()), |time| self.catch_up(time))?;
        self.changed()
    }

    fn frame(&mut self, at: Cursor, go: Option<Move>, focus: &Focus) -> Result<Frame, String> {
        let timeline = self.timeline.as_mut().ok_or("nothing has compiled yet")?;
        let wanted = if let Some(Move::Playing { to, .. }) = go { to } else { at.time };
        self.revision += u64::from(timeline.foresee(wanted));
        let (cursor, pause) = go.map_or((at, None), |go| frame::follow(timeline, at, &go));
        let is_fault = pause.is_some_and(Entry::is_bad);
        let pause = pause.map(Entry::headline);
        let (cursor, count) = timeline.settle(cursor);
        self.shown = cursor.time;
        let frame = frame::frame(timeline, cursor, count, focus);
        let symbols = &timeline.seek(cursor).0.player.view().production().symbols;
        let is_playing = |edition: &Edition| Arc::ptr_eq(&edition.production.symbols, symbols);
        let edition = self.editions.iter().position(is_playing).unwrap_or(0);
        Ok(Frame { revision: self.revision, edition, pause, is_fault, ..frame })
    }

    fn table(&self, edition: usize) -> Vec<Sheet> {
        let edition = self.editions.get(edition).or(self.editions.last());
        let table = self.draft.as_ref().or(edition.map(|edition| &edition.table));
        table.map_or(Vec::new(), |table| table.shown(edition.map(|edition| edition.production)))
    }

    fn outline(&self) -> Outline {
        let latest = self.editions.last();
        let table = self.draft.as_ref().or(latest.map(|latest| &latest.table));
        let mut problems: Vec<&Diagnostic> = self.diagnostics.iter().collect();
        problems.sort_by_key(|problem| problem.severity() != Severity::Error);
        let problems = problems.iter().take(MOST_LISTED).map(|found| problem(found, table));
        let seed = self.source.as_ref().zip(latest).map(|((files, _), latest)| {
            files.seed.unwrap_or(latest.production.stage.seed).to_string()
        });
        Outline {
            revision: self.revision,
            title: self.title.clone(),
            kind: self.kind(),
            seed,
            editions: self.editions.len(),
            saves: self.saves,
            news: self.news.clone(),
            is_broken: self.draft.is_some(),
            problems: problems.collect(),
            remarks: self.remarks.clone(),
            words: latest.map(|latest| words(latest.production)),
            run: self.timeline.as_ref().map(|timeline| {
                run(
                    timeline,
                    self.shown,
                    latest.map_or(&[], |it| &it.production.stage.expectations),
                )
            }),
        }
    }
}

/// Gives a changed production, and a few words for the timeline.
trait Alter: FnOnce(&Production) -> Result<(Production, String), String> {}
impl<F: FnOnce(&Production) -> Result<(Production, String), String>> Alter for F {}

fn json(answer: impl Serialize) -> Answer {
    serde_json::to_string(&answer).map_err(|error| error.to_string())
}

fn length(production: &Production) -> Time {
    (production.stage.seconds * 1e6).round() as Time
}

fn watch(path: &Path) -> Watch {
    let listed = is_stage(path).then(|| scripts_of(path).content).flatten();
    Watch::new(&[vec![PathBuf::from(path)], listed.unwrap_or_default()].concat())
}
