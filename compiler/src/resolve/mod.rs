//! From a merged script's cells to its [`ir::Script`]: looks up every name, and orders every condition.

mod actions;
mod allowances;
mod built_ins;
mod conditions;
mod curves;
mod day;
mod declarations;
mod effects;
mod exchanges;
mod feelings;
mod library;
mod lines;
mod lives;
mod markers;
mod order;
mod params;
mod partners;
mod places;
mod plain_cells;
mod ranges;
mod relations;
mod renames;
mod roles;
mod rules;
mod senses;
mod stagger;
mod tasks;
mod values;
mod variables;
mod waking;

pub use stagger::YET_TO_STAGGER;

use std::sync::Arc;

use rustc_hash::FxHashMap;

#[allow(unused_imports)]
pub(crate) use built_ins::{BUILT_INS, BuiltIn, Meaning};
pub(crate) use library::{DocumentId, Library, Merged, identity};

use crate::cell::{Cell, Spot};
use crate::diagnostic::{Code, Diagnostic};
use crate::ir;
use crate::names::{Names, Word};
use crate::table::{Column, Document, Record};
use crate::tuning::{Knob, WrittenParam};
use relations::Relations;

/// What came of a script.
pub(crate) enum Resolved {
    Script(Box<ir::Script>),
    /// It runs only when included, because this param has no value.
    Template {
        param: Spot,
        /// The warnings for it, unless something does include it.
        unfilled: Vec<Diagnostic>,
    },
    Broken,
}

struct Resolver<'a> {
    names: &'a mut Names,
    report: &'a mut Vec<Diagnostic>,
    /// Something that could declare names is missing, so unknown ones are not reported.
    incomplete: bool,
    /// Something went wrong, whether or not it was reported from here.
    broken: bool,
    /// By folded name.
    params: FxHashMap<String, params::Declared>,
    written_params: Vec<WrittenParam>,
    namesakes: Vec<markers::Namesake>,
    relations: Relations,
    roles: Vec<ir::Role>,
    /// The declared actions, each with its numbers of arguments.
    actions: FxHashMap<Word, Vec<(usize, Spot)>>,
    /// The groups of lines, likewise.
    groups: FxHashMap<Word, (usize, Spot)>,
    /// Those that only a conversation can use, each with a cell that makes it so.
    exchanges: FxHashMap<Word, Spot>,
    tasks: FxHashMap<Word, (usize, Spot)>,
    emotions: ir::Emotions,
    lives: ir::Lives,
}

/// Why a part of a script could not be resolved.
enum Stop {
    Error(Diagnostic),
    /// It only follows from another mistake, or from a param that an includer will give.
    Quietly,
}

type Outcome<T> = Result<T, Stop>;

impl From<Diagnostic> for Stop {
    fn from(diagnostic: Diagnostic) -> Self {
        Self::Error(diagnostic)
    }
}

pub(crate) fn resolve(
    merged: &Merged,
    tuned: &[(Knob, f64)],
    names: &mut Names,
    report: &mut Vec<Diagnostic>,
) -> Resolved {
    let root = merged.by_precedence[0];
    let reported = report.len();
    let mut resolver = Resolver {
        names,
        report,
        incomplete: merged.incomplete,
        broken: merged.incomplete
            || merged.entries.iter().filter_map(|e| e.record()).any(|r| r.damaged),
        params: FxHashMap::default(),
        written_params: Vec::new(),
        namesakes: Vec::new(),
        relations: Relations::default(),
        roles: Vec::new(),
        actions: FxHashMap::default(),
        groups: FxHashMap::default(),
        exchanges: FxHashMap::default(),
        tasks: FxHashMap::default(),
        emotions: ir::Emotions::default(),
        lives: ir::Lives::default(),
    };
    let (open_param, unfilled) = resolver.declare_params(merged, tuned);
    resolver.incomplete |= open_param.is_some();
    resolver.declare_names(merged);
    resolver.declare_lives(merged);
    resolver.declare_roles(merged);
    let mut script = ir::Script {
        name: resolver.names.intern(&root.name, &root.origin.whole()),
        origin: root.origin.clone(),
        shared_sheets: merged
            .by_precedence
            .iter()
            .filter(|d| d.shares_file)
            .map(|d| d.origin.clone())
            .collect(),
        closing: resolver.names.intern("closing", &root.origin.whole()),
        params: std::mem::take(&mut resolver.written_params),
        lines: resolver.lines(merged),
        emotions: ir::Emotions::default(),
        lives: ir::Lives::default(),
        rules: resolver.rules(merged),
        relations: Vec::new(),
        roles: Vec::new(),
        start: Vec::new(),
        when: Vec::new(),
        never: Vec::new(),
        possible: Vec::new(),
        cooldown: None,
        closing_seconds: None,
        language: None,
        renames: Vec::new(),
        idle_renames: Vec::new(),
        precedence: merged
            .by_precedence
            .iter()
            .map(|document| document.origin.clone())
            .zip(0..)
            .collect(),
        allowances: Vec::new(),
        warnings: Vec::new(),
    };
    resolver.scene_declarations(merged, &mut script);
    script.relations = resolver.finish_relations();
    let slips = resolver.missing_dollars(merged);
    resolver.renames(merged, &mut script);
    (script.roles, script.emotions, script.lives) =
        (resolver.roles, resolver.emotions, resolver.lives);
    match open_param {
        Some(param) => Resolved::Template { param, unfilled },
        None if resolver.broken || resolver.report.len() > reported => Resolved::Broken,
        None => {
            script.warnings = unfilled.into_iter().chain(slips).chain(hidden(root)).collect();
            Resolved::Script(Box::new(script))
        }
    }
}

/// What outlasts a scene must mean the same in every script of a build. The `parts` are never
/// played alone, but their lines go to translators.
pub(crate) fn check_agreement(
    scripts: &[ir::Script],
    parts: &[ir::Script],
    names: &Names,
    report: &mut Vec<Diagnostic>,
) {
    relations::check_agreement(scripts, names, report);
    feelings::check_agreement(scripts, names, report);
    lives::check_agreement(scripts, names, report);
    lines::check_agreement(scripts.iter().chain(parts), report);
    renames::check_that_they_lead_somewhere(scripts, report);
}

impl Resolver<'_> {
    /// Reports a mistake, so that the work can go on with the next cell.
    fn recover<T>(&mut self, outcome: Outcome<T>) -> Option<T> {
        self.broken |= outcome.is_err();
        outcome.map_err(|stop| self.report.extend(stop.into_diagnostic())).ok()
    }

    /// `None` if the cell is blank, or has a mistake, which is then reported.
    fn optional<T>(
        &mut self,
        record: &Record,
        column: Column,
        resolve: impl FnOnce(&mut Self, &Arc<Cell>) -> Outcome<T>,
    ) -> Option<T> {
        let resolved = resolve(self, record.get(column)?);
        self.recover(resolved)
    }

    /// Enough of the known names to suggest one, in a fixed order.
    fn some_of<T>(&self, known: &FxHashMap<Word, T>) -> Vec<&str> {
        let mut names: Vec<&str> =
            known.keys().take(1000).map(|&name| self.names.spelling(name)).collect();
        names.sort_unstable();
        names
    }

    /// The error for a name that should have been declared. `describe` is called only if it is needed.
    fn undeclared(&self, describe: impl FnOnce() -> Diagnostic) -> Stop {
        if self.incomplete { Stop::Quietly } else { describe().into() }
    }
}

impl Stop {
    fn into_diagnostic(self) -> Option<Diagnostic> {
        if let Self::Error(diagnostic) = self { Some(diagnostic) } else { None }
    }
}

fn hidden(document: &Document) -> Option<Diagnostic> {
    let first = document.records().next().filter(|_| document.is_hidden)?;
    let message = format!(
        "the sheet `{}` is hidden, but is built as a script",
        document.origin.sheet.as_ref()?
    );
    let hint = "If it is an old copy, move it to a workbook that is not built. If it is meant to play, unhide it, or `include` it from another sheet.";
    Some(Diagnostic::new(Code::HiddenSheet, first.anchor.whole(), message).hint(hint))
}

fn over_limit(spot: Spot, limit: usize, what: &str) -> Diagnostic {
    Diagnostic::new(Code::OverLimit, spot, format!("there are more than {limit} {what}"))
}
