//! Resolves `renamed` declarations, such as `till to takings` or `state seated to sitting`.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use loiter_runtime::bytecode::{Rename, Renamed};
use loiter_runtime::{TextId, limits};
use rustc_hash::FxHashSet;

use super::plain_cells::bad_value;
use super::{Merged, Outcome, Resolver, over_limit};
use crate::cell::{Cell, Span, Spot, trim};
use crate::diagnostic::{Code, Diagnostic, listed};
use crate::ir::Script;
use crate::spelling::{folded, id_of};
use crate::table::Declaration;

/// The words that say which kind of thing is meant.
const KINDS: [(&str, &[Renamed]); 9] = [
    ("fact", &[Renamed::SceneFact, Renamed::LastingFact]),
    ("counter", &[Renamed::SceneFact, Renamed::LastingFact]),
    ("event", &[Renamed::SceneFact]),
    ("prop", &[Renamed::Prop]),
    ("state", &[Renamed::State]),
    ("role", &[Renamed::Role]),
    ("task", &[Renamed::Task]),
    ("script", &[Renamed::Script]),
    ("line", &[Renamed::Line]),
];

struct Row {
    spot: Spot,
    kinds: Option<&'static [Renamed]>,
    from: String,
    to: String,
}

/// The names that a script has now, by their kind and, for the states of a task, by that task.
type Groups = BTreeMap<(Renamed, Option<String>), BTreeSet<String>>;

impl Resolver<'_> {
    /// Call it once the script has all else.
    pub(super) fn renames(&mut self, merged: &Merged, script: &mut Script) {
        let rows = self.rows(merged);
        if rows.is_empty() || self.broken {
            return;
        }
        let groups = self.groups_of_names(script);
        for row in &rows {
            let meant = meant_by(row, &rows, &groups);
            let meant = self.recover(meant).unwrap_or_default();
            if meant.is_empty() && row.spot.cell.origin == script.origin {
                script.idle_renames.push(leads_nowhere(row, &groups));
            }
            for (kind, task) in meant {
                script.renames.extend(spell_out(row, (*kind, task.as_deref()), &rows, &groups));
            }
            if script.renames.len() > limits::RENAMES {
                let what = "things that are renamed in this script";
                return self.report.push(over_limit(row.spot.clone(), limits::RENAMES, what));
            }
        }
    }

    /// One that several files have counts once.
    fn rows(&mut self, merged: &Merged) -> Vec<Row> {
        let declared = merged.entries.iter().filter_map(|entry| entry.record()?.declaration());
        let mut rows: Vec<Row> = Vec::new();
        for spot in declared.filter(|it| it.0 == Declaration::Renamed).flat_map(|it| entries(it.1))
        {
            if rows.len() == limits::LIST_ENTRIES {
                self.report.push(over_limit(
                    spot,
                    limits::LIST_ENTRIES,
                    "rows of `renamed` in this script",
                ));
                break;
            }
            let is_new = |row: &Row| {
                let is_repeated =
                    |it: &Row| (it.kinds, &it.from, &it.to) == (row.kinds, &row.from, &row.to);
                !rows
                    .iter()
                    .any(|it| is_repeated(it) && it.spot.cell.origin != row.spot.cell.origin)
            };
            let row = self.recover(parse(spot)).filter(is_new);
            rows.extend(row);
        }
        rows
    }

    fn groups_of_names(&self, script: &Script) -> Groups {
        let mut groups = Groups::new();
        let mut add = |kind, name: &str| {
            let (task, name) = match name.split_once('/').filter(|_| kind == Renamed::State) {
                Some((task, state)) => (Some(folded(task)), state),
                None => (None, name),
            };
            groups.entry((kind, task)).or_default().insert(key(kind, name));
        };
        let spelling = |word| self.names.spelling(word);
        add(Renamed::Script, spelling(script.name));
        script.relations.iter().for_each(|it| add(Renamed::of_facts(it.scope), spelling(it.name)));
        script.lines.iter().for_each(|line| add(Renamed::Line, &line.id));
        for role in &self.roles {
            add(Renamed::Role, spelling(role.name));
            add(Renamed::State, spelling(role.start));
        }
        for rule in &script.rules {
            rule.task.iter().for_each(|task| add(Renamed::Task, spelling(task.name)));
            rule.all_states().for_each(|state| add(Renamed::State, spelling(state)));
        }
        groups
    }
}

/// A file that others include may hold the rows for all of them.
pub(super) fn check_that_they_lead_somewhere(scripts: &[Script], report: &mut Vec<Diagnostic>) {
    let parts =
        scripts.iter().flat_map(|it| it.precedence.keys().filter(|&origin| *origin != it.origin));
    let parts: FxHashSet<_> = parts.collect();
    let outermost = scripts.iter().filter(|it| !parts.contains(&it.origin) && !it.rules.is_empty());
    report.extend(outermost.flat_map(|script| script.idle_renames.iter().cloned()));
}

fn entries(cell: &Arc<Cell>) -> impl Iterator<Item = Spot> {
    let mut start = 0;
    cell.text.split([',', ';', '\n']).filter_map(move |piece| {
        let (lead, text) = (start + piece.len() - piece.trim_start().len(), piece.trim());
        start += piece.len() + 1;
        (!text.is_empty()).then(|| cell.spot(Span { start: lead, end: lead + text.len() }))
    })
}

fn parse(spot: Spot) -> Outcome<Row> {
    let words: Vec<&str> = spot.text().split_whitespace().collect();
    let to = (1..words.len().saturating_sub(1)).rfind(|&at| words[at].eq_ignore_ascii_case("to"));
    let Some(to) = to else {
        let error = bad_value(spot.clone(), "this does not say what was renamed to what");
        return Err(error
            .hint("Write the old name and then the new one: `till to takings`.")
            .into());
    };
    let kinds =
        KINDS.iter().find(|kind| to > 1 && words[0].eq_ignore_ascii_case(kind.0)).map(|it| it.1);
    let name = |words: &[&str]| trim(words.join(" ").trim_matches(['"', '“', '”', '„'])).to_owned();
    let (from, to) = (name(&words[usize::from(kinds.is_some())..to]), name(&words[to + 1..]));
    if from == to {
        return Err(bad_value(spot, "the old name and the new one are the same").into());
    } else if from.contains('(') || to.contains('(') {
        let error = bad_value(spot, "only the names belong here, without arguments");
        return Err(error.hint("Write, say, `seat to taken`.").into());
    }
    Ok(Row { spot, kinds, from, to })
}

/// Letter case counts only in the id of a line.
fn key(kind: Renamed, name: &str) -> String {
    if kind == Renamed::Line { name.to_owned() } else { folded(name) }
}

impl Row {
    fn may_be_of(&self, kind: Renamed) -> bool {
        self.kinds.is_none_or(|kinds| kinds.contains(&kind))
    }

    /// Its new name, and all to which other rows lead from there.
    fn leads_to(&self, kind: Renamed, rows: &[Self]) -> BTreeSet<String> {
        let (mut reached, mut open) = (BTreeSet::new(), vec![key(kind, &self.to)]);
        while let Some(name) = open.pop() {
            if reached.insert(name.clone()) {
                let next =
                    rows.iter().filter(|row| row.may_be_of(kind) && key(kind, &row.from) == name);
                open.extend(next.map(|row| key(kind, &row.to)));
            }
        }
        reached
    }
}

/// The groups that have the new name. If the old one is gone from some of them, only those are meant.
fn meant_by<'g>(
    row: &Row,
    rows: &[Row],
    groups: &'g Groups,
) -> Outcome<Vec<&'g (Renamed, Option<String>)>> {
    let mut reached = BTreeMap::new();
    let mut has_the_new = |kind, names: &BTreeSet<String>| {
        row.may_be_of(kind)
            && !names.is_disjoint(reached.entry(kind).or_insert_with(|| row.leads_to(kind, rows)))
    };
    let candidates = groups.iter().filter(|((kind, _), names)| has_the_new(*kind, names));
    let (still_have_it, lack_it): (Vec<_>, Vec<_>) =
        candidates.partition(|((kind, _), names)| names.contains(&key(*kind, &row.from)));
    let kinds: BTreeSet<&str> =
        still_have_it.iter().map(|((kind, _), _)| word_for(*kind)).collect();
    if lack_it.is_empty() && kinds.len() > 1 {
        let Row { from, to, .. } = row;
        let message = format!(
            "`{from}` and `{to}` are names of several kinds: {}",
            listed(Vec::from_iter(&kinds))
        );
        let hint =
            format!("Say which is meant, as in `{} {from} to {to}`.", kinds.first().unwrap_or(&""));
        return Err(bad_value(row.spot.clone(), message).hint(hint).into());
    }
    Ok(if lack_it.is_empty() { still_have_it } else { lack_it }
        .into_iter()
        .map(|it| it.0)
        .collect())
}

/// A task's states are named after it, as in `fetch/default`, so each changes its name with either half.
fn spell_out(
    row: &Row,
    (kind, task): (Renamed, Option<&str>),
    rows: &[Row],
    groups: &Groups,
) -> Vec<Rename> {
    let has = |kind, task: Option<&str>, name: &str| {
        groups.get(&(kind, task.map(folded))).is_some_and(|names| names.contains(&key(kind, name)))
    };
    let of_state = |[from, to]: [(&str, &str); 2]| {
        let [from_name, to_name] = [from, to].map(|(task, state)| format!("{task}/{state}"));
        rename(Renamed::State, &from_name, &to_name, has(Renamed::State, Some(to.0), to.1))
    };
    // The names that lead to any of these, and these themselves.
    let with_former = |kind, mut names: BTreeSet<String>| {
        let leading = rows
            .iter()
            .filter(|it| it.may_be_of(kind) && !it.leads_to(kind, rows).is_disjoint(&names));
        let former: Vec<String> = leading.map(|it| key(kind, &it.from)).collect();
        names.extend(former);
        names
    };
    let Row { from, to, .. } = row;
    if let Some(task) = task {
        let tasks = with_former(Renamed::Task, [task.to_owned()].into());
        return tasks.iter().map(|task| of_state([(task, from), (task, to)])).collect();
    }
    let mut renames = vec![rename(kind, from, to, has(kind, None, to))];
    if kind == Renamed::Task {
        let tasks = row.leads_to(kind, rows).into_iter();
        let states = tasks.filter_map(|task| groups.get(&(Renamed::State, Some(task)))).flatten();
        let states = with_former(Renamed::State, states.cloned().collect());
        renames.extend(states.iter().map(|state| of_state([(from, state), (to, state)])));
    }
    renames
}

fn rename(kind: Renamed, from: &str, to: &str, is_current: bool) -> Rename {
    let [from, to] = [from, to].map(|name| match kind {
        Renamed::Line => TextId::of_line(name).to_bits(),
        _ => id_of(name).to_bits().into(),
    });
    Rename { kind, from, to, is_current }
}

fn word_for(kind: Renamed) -> &'static str {
    KINDS.iter().find(|(_, kinds)| kinds.contains(&kind)).map_or("", |it| it.0)
}

fn leads_nowhere(Row { spot, from, to, .. }: &Row, groups: &Groups) -> Diagnostic {
    let error = Diagnostic::new(
        Code::BadValue,
        spot.clone(),
        format!("this script has nothing of that kind called `{to}`"),
    );
    let is_backwards = groups.iter().any(|((kind, _), names)| names.contains(&key(*kind, from)));
    match is_backwards {
        true => error.hint(format!("The old name comes first. Did you mean `{to} to {from}`?")),
        false => error.suggest(to, groups.values().flatten()).or_hint(
            "If it has been renamed again, add a row for that. If it is gone, remove this one.",
        ),
    }
}
