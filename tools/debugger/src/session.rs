//! What is open, how it follows saves, and the answers to the page's questions.

use std::path::Path;

use loiter_project::{Production, Watch};
use serde::Serialize;
use typed_arena::Arena;

use crate::direction::Direction;
use crate::editions::{Editions, Loading, watch};
use crate::editor::Editor;
use crate::log::Entry;
use crate::outline::{mark_text, run, words};
use crate::player::Player;
use crate::questions::{Answer, Focus, Move, Question, Tab};
use crate::setup::{Deed, Setup};
use crate::shapes::{Finding, Frame, Outline, RunKind};
use crate::subject::{Files, Subject};
use crate::time::{Cursor, Time};
use crate::timeline::Timeline;
use crate::{feelings, finding, frame, lanes, lives, moves, patterns};

const PLAYING_ON: Time = 120_000_000;
const MOST_LISTED: usize = 200;

/// One run, with the files that it comes from.
pub struct Session<'a> {
    title: String,
    /// `None` for a recording.
    source: Option<Source>,
    editions: Editions<'a>,
    direction: Direction<'a>,
    finding: Option<Finding>,
    /// The time at which a save takes effect, and the tab that shows it: the one that was used last.
    shown: Time,
    leading_tab: Option<String>,
    revision: u64,
    /// How often the files have been loaded, and what came of the last time.
    saves: u64,
    news: String,
}

struct Source {
    files: Files,
    watch: Watch,
    editor: Editor,
}

impl<'a> Session<'a> {
    /// Every build that it goes on to play is kept in `productions`.
    pub fn new(subject: &'a Subject, productions: &'a Arena<Production>) -> Self {
        match subject {
            Subject::Files(files) => Self::of_files(files.clone(), productions),
            Subject::Recording(path, recording) => {
                let mut session = Self::empty(path, Direction::new(productions, None));
                session.editions = Editions::of_recording(recording);
                let has_lives = recording.productions().iter().any(lives::are_in);
                match Player::recorded(recording) {
                    Ok(player) => {
                        session.direction.timeline =
                            Some(Timeline::new(player, recording.span(), has_lives))
                    }
                    Err(error) => session.editions.remarks.push(error.to_string()),
                }
                session
            }
        }
    }

    /// Loads the files again if they have changed.
    pub fn notice_saves(&mut self) {
        if self.source.as_mut().is_some_and(|it| it.watch.has_changed()) {
            self.load();
        }
    }

    /// Does what the page asks.
    pub fn answer(&mut self, question: Question) -> Answer {
        match question {
            Question::Revision => json(self.revision),
            Question::Outline => json(self.outline()),
            Question::Table { edition } => json(self.editions.sheets(edition)),
            Question::Frame { at, go, focus, tab } => json(self.frame(at, go, &focus, tab)?),
            Question::Lanes { actors, from, to } => {
                let log = &self.direction.timeline()?.log;
                let actors = actors.iter().take(MOST_LISTED);
                json(actors.map(|actor| lanes::lane(log, actor, [from, to])).collect::<Vec<_>>())
            }
            Question::Day { actors, from, to } => {
                self.revision += u64::from(self.direction.timeline()?.reach(to));
                let diary = self.direction.timeline()?.diary.as_ref();
                let actors = actors.iter().take(MOST_LISTED);
                json(actors.filter_map(|it| Some(diary?.row(it, [from, to]))).collect::<Vec<_>>())
            }
            Question::Needs { actor, from, to } => {
                let Timeline { diary, known, .. } = self.direction.timeline()?;
                let needs = diary.as_ref().map(|diary| diary.needs(&actor, [from, to.min(*known)]));
                json(needs.unwrap_or_default())
            }
            Question::Feelings { actor, from, to } => {
                json(feelings::over_time(self.direction.timeline()?, &actor, [from, to]))
            }
            Question::Pattern { time, text } => {
                let timeline = self.direction.timeline()?;
                let (head, log) = timeline.seek(timeline.settle(Cursor { time, entry: None }).0);
                json(patterns::for_a_break(&text, head.player.view(), log)?)
            }
            Question::Meddle { time, entry, event } => {
                self.meddle(Cursor { time, entry }, Deed::Event(event))
            }
            Question::Guest { time, location, tags } => {
                let name = self.direction.name_for_a_guest()?;
                self.meddle(Cursor { time, entry: None }, Deed::Guest { name, location, tags })
            }
            Question::Drop { act, revision } => self.drop_meddling(act, revision),
            Question::Undo => self.turn(true),
            Question::Redo => self.turn(false),
            Question::Restart { seed } => self.restart(seed),
            Question::Open { run } => self.open(run),
            Question::PlayOn => {
                let is_endless = self.kind() == RunKind::Stage;
                let timeline = self.direction.timeline()?;
                timeline.end += if is_endless { PLAYING_ON } else { 0 };
                timeline.foresee(timeline.known);
                self.revision += 1;
                json(self.revision)
            }
            Question::Document { file } => json(self.source()?.editor.document(&file)?),
            Question::Edit { file, version, change } => {
                let Source { files, watch, editor } = self.source()?;
                if !editor.write(&file, &version, &change)? {
                    return json(());
                }
                let document = editor.document(&file);
                files.halt = None;
                watch.catch_up();
                self.load();
                json(document?)
            }
            Question::Complete { file, before, after } => {
                json(self.source()?.editor.completion(&file, &before, &after))
            }
        }
    }

    fn source(&mut self) -> Result<&mut Source, String> {
        self.source.as_mut().ok_or_else(|| "A recording cannot be changed.".into())
    }

    fn empty(path: &Path, direction: Direction<'a>) -> Self {
        let whole = path.canonicalize().unwrap_or_else(|_| path.into());
        let (source, editions, finding, shown, leading_tab, revision, saves, news) =
            Default::default();
        let title = file_name(&whole);
        Self {
            title,
            source,
            editions,
            direction,
            finding,
            shown,
            leading_tab,
            revision,
            saves,
            news,
        }
    }

    fn of_files(files: Files, productions: &'a Arena<Production>) -> Self {
        let mut session = Self::empty(&files.path, Direction::new(productions, files.seed));
        session.source =
            Some(Source { watch: watch(&files.path), editor: Editor::new(&files), files });
        session.load();
        if let Some((timeline, latest)) =
            session.direction.timeline.as_mut().zip(session.editions.latest())
        {
            session.finding = finding::locate(timeline, latest, &session.editions.keys);
            session.shown = session.finding.as_ref().map_or(0, |it| it.time);
        }
        session
    }

    /// Another of the runs in a folder.
    fn open(&mut self, run: usize) -> Answer {
        let files = self.source.as_ref().map(|source| &source.files);
        let (files, path) =
            files.and_then(|it| Some((it, it.runs.get(run)?))).ok_or("There is no such run.")?;
        let opened = Self::of_files(
            Files { path: path.clone(), ..files.clone() },
            self.direction.productions,
        );
        *self = Self { revision: self.revision + 1, saves: self.saves, ..opened };
        json(self.revision)
    }

    fn kind(&self) -> RunKind {
        match (&self.source, self.editions.latest()) {
            (None, _) => RunKind::Recording,
            (_, Some(latest)) if latest.stage.is_playback() => RunKind::Playback,
            _ => RunKind::Stage,
        }
    }

    fn load(&mut self) {
        let Some(Source { files, watch, editor }) = &mut self.source else { return };
        let loading = self.editions.load(files, watch, self.direction.productions);
        editor.admit(&self.editions.files);
        (self.revision, self.saves) = (self.revision + 1, self.saves + 1);
        if let Some(why) = &files.halt {
            return self.editions.remarks.push(why.clone());
        }
        let (builds, present) = (&self.editions.builds, &self.direction.history.present);
        let latest = builds.len().saturating_sub(1);
        match loading {
            Loading::Broken => return,
            Loading::Unchanged
                if present.last_edition() == latest && self.direction.timeline.is_some() =>
            {
                return self.news = "Nothing that plays has changed.".into();
            }
            Loading::Unchanged | Loading::New => {}
        }
        let goes_on =
            self.shown > 0 && builds[present.edition].stage.plays_like(&builds[latest].stage);
        let from =
            self.direction.timeline.as_ref().filter(|_| goes_on).map(|it| self.shown.min(it.known));
        self.direction.history.change(present.with_edition(latest, from), "the save".into());
        self.news = match self.follow() {
            Err(why) => format!("The edit cannot be played: {why}"),
            Ok(()) => self.describe_save(),
        };
    }

    fn describe_save(&self) -> String {
        let (acts, timeline) =
            (&self.direction.history.present.acts, self.direction.timeline.as_ref());
        let reload = acts.iter().rposition(|act| !act.deed.is_meddling()).zip(timeline);
        let later = acts[reload.map_or(0, |(at, _)| at)..].iter().any(|act| act.deed.is_meddling());
        let text = reload.map(|(at, timeline)| mark_text(timeline, at, &acts[at]));
        let text = text.unwrap_or_else(|| "Loaded, and played from the start".into());
        format!("{text}.{}", if later { " Your meddling plays again." } else { "" })
    }

    fn follow(&mut self) -> Result<(), String> {
        self.revision += 1;
        let outcome = self.direction.follow(&self.editions.builds, self.shown);
        self.editions.remarks.extend(outcome.clone().err());
        outcome
    }

    fn check_it_can_change(&mut self) -> Result<(), String> {
        self.source()?;
        self.direction.timeline().map(drop)
    }

    fn meddle(&mut self, at: Cursor, deed: Deed) -> Answer {
        self.check_it_can_change()?;
        let time = self.direction.meddle(&self.editions.builds, at, deed)?;
        self.revision += 1;
        json(time)
    }

    /// The list may have changed in another tab since the page drew it.
    fn drop_meddling(&mut self, act: usize, revision: u64) -> Answer {
        let mut setup = self.direction.history.present.clone();
        if revision != self.revision || !setup.acts.get(act).is_some_and(|it| it.deed.is_meddling())
        {
            return Err("The run has changed meanwhile. Try again.".into());
        }
        let words = setup.acts.remove(act).deed.words();
        self.direction.history.change(setup, format!("dropping {words}"));
        self.follow().and_then(|()| json(words))
    }

    fn turn(&mut self, back: bool) -> Answer {
        let missing =
            if back { "There is nothing to take back." } else { "Nothing has been taken back." };
        let words = self.direction.history.turn(back).ok_or(missing)?;
        self.follow().and_then(|()| json(words))
    }

    /// Plays the latest build from the start, with no meddling.
    fn restart(&mut self, seed: Option<String>) -> Answer {
        self.check_it_can_change()?;
        let seed = seed.map(|seed| seed.trim().parse().map_err(|_| "A seed is a whole number."));
        let seed = seed.transpose()?.or(self.direction.history.present.seed);
        let setup = Setup { edition: self.editions.builds.len() - 1, seed, acts: Vec::new() };
        self.direction.history.change(setup, "the restart".into());
        self.shown = 0;
        self.follow().and_then(|()| json(self.revision))
    }

    fn frame(
        &mut self,
        at: Cursor,
        go: Option<Move>,
        focus: &Focus,
        tab: Option<Tab>,
    ) -> Result<Frame, String> {
        let (timeline, keys) = (self.direction.timeline()?, &self.editions.keys);
        let known = timeline.known;
        timeline.foresee(if let Some(Move::Playing { to, .. }) = go { to } else { at.time });
        let (cursor, pause) = go.map_or((at, None), |go| moves::follow(timeline, keys, at, &go));
        let pause = pause.map(|at| &timeline.log.entries[at]);
        let (is_fault, pause) = (pause.is_some_and(Entry::is_bad), pause.map(Entry::headline));
        self.revision += u64::from(timeline.known != known);
        let (cursor, count) = timeline.settle(cursor);
        let id = tab.as_ref().map(|tab| tab.id.clone());
        if tab.is_none_or(|tab| tab.is_in_use) || id == self.leading_tab {
            (self.shown, self.leading_tab) = (cursor.time, id);
        }
        let frame = frame::frame(timeline, keys, cursor, count, focus);
        let edition =
            self.editions.number_of(&timeline.seek(cursor).0.player.view().production().symbols);
        Ok(Frame { revision: self.revision, edition, pause, is_fault, ..frame })
    }

    fn outline(&self) -> Outline {
        let (latest, history) = (self.editions.latest(), &self.direction.history);
        let (files, setup) = (self.source.as_ref().map(|it| &it.files), &history.present);
        let first = self.editions.builds.get(setup.edition).filter(|_| files.is_some());
        let expectations = latest.map_or(&[][..], |it| &it.stage.expectations);
        Outline {
            revision: self.revision,
            title: self.title.clone(),
            runs: files.iter().flat_map(|it| &it.runs).map(|it| file_name(it)).collect(),
            files: self.source.iter().flat_map(|it| it.editor.list()).collect(),
            finding: self.finding.clone(),
            kind: self.kind(),
            seed: first.map(|first| setup.seed.unwrap_or(first.stage.seed).to_string()),
            editions: self.editions.builds.len(),
            rules: self.editions.keys.titles(),
            saves: self.saves,
            news: self.news.clone(),
            undo: history.past.last().map(|it| it.1.clone()),
            redo: history.future.last().map(|it| it.1.clone()),
            is_broken: self.editions.is_broken(),
            problems: self.editions.problems(),
            remarks: self.editions.remarks.clone(),
            words: latest.map(words),
            run: self
                .direction
                .timeline
                .as_ref()
                .map(|it| run(it, &setup.acts, self.shown, expectations)),
        }
    }
}

fn json(answer: impl Serialize) -> Answer {
    serde_json::to_string(&answer).map_err(|error| error.to_string())
}

fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}
