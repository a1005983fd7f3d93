//! Each build of the scripts that the debugger has seen, with its table and its problems.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use loiter_compiler::{Diagnostic, Severity};
use loiter_project::{Production, Watch, is_stage, scripts_of};
use loiter_runtime::Symbols;
use loiter_stage::Recording;
use typed_arena::Arena;

use crate::rule_keys::RuleKeys;
use crate::shapes::{Problem, Sheet};
use crate::subject::Files;
use crate::table::Table;

const MOST_PROBLEMS: usize = 200;

#[derive(Default)]
pub struct Editions<'a> {
    /// The latest last.
    pub builds: Vec<&'a Production>,
    /// One for each of those.
    pages: Vec<Page>,
    /// The files as they are, while they do not compile.
    draft: Option<Page>,
    pub keys: RuleKeys,
    pub remarks: Vec<String>,
    /// Those that the latest load read or tried to.
    pub files: Vec<PathBuf>,
}

struct Page {
    table: Table,
    diagnostics: Vec<Diagnostic>,
}

pub enum Loading {
    Broken,
    /// The scripts and the stage are those of the latest edition.
    Unchanged,
    New,
}

impl<'a> Editions<'a> {
    pub fn of_recording(recording: &'a Recording) -> Self {
        let mut editions = Self::default();
        for production in recording.productions() {
            let mut table = Table::default();
            table.add_built(production);
            editions.add(production, Page { table, diagnostics: Vec::new() });
        }
        editions
            .remarks
            .extend(recording.damage.iter().map(|why| format!("The recording ends early: {why}")));
        editions
    }

    pub fn load(
        &mut self,
        files: &Files,
        watch: &mut Watch,
        arena: &'a Arena<Production>,
    ) -> Loading {
        let load = || {
            let mut loaded = loiter_project::load(&files.path, files.actors, files.encoding);
            files.language.iter().for_each(|file| loaded.translate(file));
            loaded
        };
        let mut loaded = watch.read(load, |loaded| &loaded.files);
        loaded.files.retain(|file| Some(file) != files.language.as_ref());
        loaded.diagnostics.sort_by_key(|problem| problem.severity() != Severity::Error);
        let table = Table::from_files(&loaded.files, files.encoding);
        let mut page = Page { table, diagnostics: loaded.diagnostics };
        (self.remarks, self.files) = (loaded.remarks, loaded.files);
        let Some(production) = loaded.content else {
            // A broken stage may not even say which the scripts are.
            if let Some(latest) = self.pages.last().filter(|_| page.table.is_empty()) {
                page.table = latest.table.clone();
            }
            page.table.add_stages_with(&page.diagnostics);
            self.draft = Some(page);
            return Loading::Broken;
        };
        self.draft = None;
        page.table.add_built(&production);
        if let Some((latest, old)) = self.builds.last().zip(self.pages.last_mut())
            && latest.program.images().eq(production.program.images())
            && latest.stage.plays_like(&production.stage)
            && latest.stage.seconds == production.stage.seconds
            && old.table == page.table
            && files.language.is_none()
        {
            *old = page;
            return Loading::Unchanged;
        }
        self.add(arena.alloc(production), page);
        Loading::New
    }

    pub fn latest(&self) -> Option<&'a Production> {
        self.builds.last().copied()
    }

    pub fn is_broken(&self) -> bool {
        self.draft.is_some()
    }

    pub fn number_of(&self, symbols: &Arc<Symbols>) -> usize {
        self.builds.iter().position(|build| Arc::ptr_eq(&build.symbols, symbols)).unwrap_or(0)
    }

    /// Those of the files as they are.
    pub fn problems(&self) -> Vec<Problem> {
        self.draft.as_ref().or(self.pages.last()).map(Page::problems).unwrap_or_default()
    }

    /// Each with the problems that it had. While the files do not compile, they are shown instead.
    pub fn sheets(&self, edition: usize) -> Vec<Sheet> {
        let latest = self.builds.len().saturating_sub(1);
        let edition = if self.is_broken() { latest } else { edition.min(latest) };
        let Some(page) = self.draft.as_ref().or(self.pages.get(edition)) else { return Vec::new() };
        let mut sheets =
            page.table.shown(self.builds.get(edition).copied(), &self.keys, self.is_broken());
        for problem in page.problems().into_iter().filter(|it| it.row.is_some()) {
            if let Some(sheet) = problem.sheet {
                sheets[sheet].problems.push(problem);
            }
        }
        sheets
    }

    fn add(&mut self, production: &'a Production, page: Page) {
        self.keys.add(production);
        self.builds.push(production);
        self.pages.push(page);
    }
}

impl Page {
    fn problems(&self) -> Vec<Problem> {
        self.diagnostics.iter().take(MOST_PROBLEMS).map(|it| self.table.problem(it)).collect()
    }
}

/// Make it before the files are first loaded.
pub fn watch(path: &Path) -> Watch {
    let listed = is_stage(path).then(|| scripts_of(path).content).flatten();
    Watch::new(&[vec![PathBuf::from(path)], listed.unwrap_or_default()].concat())
}
