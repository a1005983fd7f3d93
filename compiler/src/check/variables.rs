//! Finds a variable that has lost its capital and become a word, or has gained a typo and become "any".

use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::questions::{Reading, values_of};
use super::{Review, RuleId};
use crate::cell::Cell;
use crate::diagnostic::{Code, Diagnostic};
use crate::ir::{
    Condition, Function, Query, RelationId, Rule, Value, ValueKind, Variable, VariableId,
    VariableSet, members, variables_of,
};
use crate::names::Word;
use crate::spelling::folded;

/// What some values are the arguments of.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Head {
    Relation(RelationId),
    Action,
    Modifier,
    Comparison,
    /// `.roleOf` and the like, whose second argument is a name.
    Description,
    /// `.place`, whose first argument is a name.
    Offer,
    Other,
}

struct List<'a> {
    head: Head,
    args: Vec<(&'a Arc<Cell>, &'a Value)>,
}

/// A rule, a line or a declared condition: whatever has variables of its own.
struct Scope<'a> {
    rule: Option<RuleId>,
    variables: &'a [Variable],
    /// Folded, by variable.
    names: Vec<String>,
    /// Those that stand for something in particular, and not for "any".
    definite: VariableSet,
    lists: Vec<List<'a>>,
}

pub(super) fn check(review: &mut Review) {
    let script = review.script;
    let declared = script.when.iter().chain(&script.never).chain(&script.possible);
    let scopes: Vec<Scope> = (review.rules().map(|(id, rule)| Scope::of_rule(id, rule)))
        .chain(declared.map(|row| Scope::of(&row.variables, Some(&row.content))))
        .chain(script.lines.iter().map(|line| Scope::of(&line.variables, line.condition.as_ref())))
        .collect();
    // Words that are surely meant as words, each with where: `None` stands for anywhere.
    let mut meant: FxHashSet<(Option<Head>, Word)> = FxHashSet::default();
    let mut note = |head, word| meant.extend([(Some(head), word), (None, word)]);
    for change in script.start.iter().map(|row| &row.content) {
        change
            .args
            .iter()
            .filter_map(Value::symbol)
            .for_each(|word| note(Head::Relation(change.relation), word));
    }
    for scope in &scopes {
        for list in scope.lists.iter().filter(|list| list.head != Head::Description) {
            for word in list.args.iter().filter_map(|arg| arg.1.symbol()) {
                if scope.definite_named(review.spelling(word)).is_none_or(|id| list.has(id)) {
                    note(list.head, word);
                }
            }
        }
    }
    for scope in &scopes {
        for list in &scope.lists {
            for (position, &(cell, value)) in list.args.iter().enumerate() {
                let finding = match (value.variable(), list.head) {
                    (Some(id), _) => scope.misspelt(id, list, cell, value).or_else(|| {
                        let word = review.names.find(&scope.variables[id].name)?;
                        let is_word_there = matches!(list.head, Head::Relation(_))
                            && meant.contains(&(Some(list.head), word));
                        (scope.is_lone(id) && is_word_there).then(|| capitalised(cell, value))
                    }),
                    (None, Head::Description) if position == 1 => None,
                    (None, Head::Offer) if position == 0 => None,
                    (None, _) => scope.uncapitalised(list, cell, value, &meant),
                };
                if let Some(finding) = finding {
                    review.report(scope.rule, finding);
                }
            }
        }
    }
}

impl<'a> Scope<'a> {
    fn of(variables: &'a [Variable], condition: Option<&'a Condition>) -> Self {
        let outermost = condition.map_or(0, |condition| condition.test.variables());
        Self::new(variables, outermost, &Reading::of(condition))
    }

    fn of_rule(id: RuleId, rule: &'a Rule) -> Self {
        let mut scope = Self {
            rule: Some(id),
            ..Self::new(&rule.variables, rule.bound, &Reading::of_rule(rule))
        };
        for action in rule.actions().filter(|action| action.call().is_none()) {
            let args = action.args().iter().map(|arg| (&arg.cell, &arg.value)).collect();
            scope.lists.push(List { head: Head::Other, args });
        }
        let calls = rule.calls().map(|call| (Head::Action, call));
        for (head, call) in calls.chain(rule.modifiers.iter().map(|call| (Head::Modifier, call))) {
            scope.lists.push(List {
                head,
                args: call.args.iter().map(|arg| (&arg.cell, &arg.value)).collect(),
            });
        }
        // Other removals are among the questions.
        for change in rule.changes().filter(|change| !change.removes_here()) {
            scope.lists.push(List::of(
                Head::Relation(change.relation),
                &change.spot.cell,
                change.values(),
            ));
        }
        let asks = values_of(rule).find(|(_, value)| {
            rule.prompt.as_ref().is_some_and(|prompt| value.variable() == Some(prompt.into))
        });
        if let Some((prompt, (cell, _))) = rule.prompt.as_ref().zip(asks) {
            scope.lists.push(List::of(Head::Other, cell, &prompt.args));
        }
        scope
    }

    fn new(variables: &'a [Variable], outermost: VariableSet, reading: &Reading<'a>) -> Self {
        let asked = reading.questions.iter().map(|question| {
            let head = match question.query {
                Query::Compare(_) => Head::Comparison,
                Query::Describe(_) => Head::Description,
                Query::Place => Head::Offer,
                Query::Afar(id) => Head::Relation(id),
                query => query.relation().map_or(Head::Other, Head::Relation),
            };
            List::of(head, question.cell, question.args)
        });
        let read = reading.functions.iter().map(|&(cell, function, args)| {
            List::of(
                if let Function::Counter(id) | Function::Afar(id) | Function::Need(id) = function {
                    Head::Relation(id)
                } else {
                    Head::Other
                },
                cell,
                args,
            )
        });
        let lists: Vec<List> = asked.chain(read).collect();
        // A variable that no list has is one of a line's group.
        let listed = variables_of(
            lists
                .iter()
                .flat_map(|list| &list.args)
                .map(|arg| arg.1)
                .filter(|value| !matches!(value.kind, ValueKind::Count(_))),
        );
        let is_definite = |&id: &VariableId| {
            variables[id].uses > 1 || (variables[id].uses == 1 && listed >> id & 1 == 0)
        };
        let definite =
            (0..variables.len()).filter(is_definite).fold(outermost, |set, id| set | 1 << id);
        let names = variables.iter().map(|variable| folded(&variable.name)).collect();
        Self { rule: None, variables, names, definite, lists }
    }

    fn definite_named(&self, name: &str) -> Option<VariableId> {
        let name = folded(name);
        members(self.definite).find(|&id| self.names[id] == name && name != "_")
    }

    fn is_lone(&self, id: VariableId) -> bool {
        self.variables[id].uses == 1
    }

    fn misspelt(
        &self,
        id: VariableId,
        list: &List,
        cell: &Arc<Cell>,
        value: &Value,
    ) -> Option<Diagnostic> {
        // Of two that are each used once, the later is blamed.
        let could_be_meant = |&other: &VariableId| {
            !list.has(other)
                && (other < id || !self.is_lone(other))
                && is_a_slip(&self.variables[id].name, &self.variables[other].name)
        };
        let meant =
            members(if self.is_lone(id) { self.definite } else { 0 }).find(could_be_meant)?;
        let (typed, meant) = (&self.variables[id].name, &self.variables[meant].name);
        let message = format!(
            "`{typed}` is used only here, so it stands for anything, and not for `{meant}`"
        );
        Some(
            Diagnostic::new(Code::MisspeltVariable, cell.spot(value.span), message)
                .hint(format!("Did you mean `{meant}`? If anything will do, write `_`.")),
        )
    }

    fn uncapitalised(
        &self,
        list: &List,
        cell: &Arc<Cell>,
        value: &Value,
        meant: &FxHashSet<(Option<Head>, Word)>,
    ) -> Option<Diagnostic> {
        let (word, spot) = (value.symbol()?, cell.spot(value.span));
        let id = self.definite_named(spot.text())?;
        let lists = |head| self.lists.iter().filter(move |other| other.head == head);
        let is_meant = match list.head {
            Head::Relation(_) => meant.contains(&(Some(list.head), word)),
            // As in `.roleOf(Guest, Role) & Role = guest`.
            Head::Comparison => {
                meant.contains(&(None, word))
                    || lists(Head::Description)
                        .any(|other| other.args[1].1.variable().is_some_and(|name| list.has(name)))
            }
            // As in `open(Door)` with `sound(door)`.
            Head::Modifier => lists(Head::Action).any(|action| action.has(id)),
            Head::Action | Head::Description | Head::Offer | Head::Other => false,
        };
        let (typed, variable) = (spot.text().to_owned(), &self.variables[id].name);
        (!is_meant && !list.has(id)).then(|| {
            let message = format!("`{typed}` is only a word here, and not the variable `{variable}`");
            Diagnostic::new(Code::MissingMarker, spot, message)
                .hint(format!("Write `{variable}`, with its capital. If you mean the word, give the variable another name."))
        })
    }
}

impl<'a> List<'a> {
    fn of(head: Head, cell: &'a Arc<Cell>, args: impl IntoIterator<Item = &'a Value>) -> Self {
        Self { head, args: args.into_iter().map(|value| (cell, value)).collect() }
    }

    fn has(&self, id: VariableId) -> bool {
        self.args.iter().any(|arg| arg.1.variable() == Some(id))
    }
}

/// For `weather(Rain)` in a script that has `weather(rain)`.
fn capitalised(cell: &Arc<Cell>, value: &Value) -> Diagnostic {
    let spot = cell.spot(value.span);
    let (typed, word) = (spot.text().to_owned(), spot.text().to_lowercase());
    let message = format!(
        "`{typed}` has a capital, so it stands for anything, and not for the word `{word}`"
    );
    Diagnostic::new(Code::MisspeltVariable, spot, message)
        .hint(format!("Did you mean `{word}`? If anything will do, write `_`."))
}

/// Names such as `Guest1` and `Guest2`, `SeatA` and `SeatB`, or `Host` and `Post` differ on purpose.
fn is_a_slip(typed: &str, meant: &str) -> bool {
    const LONGEST: usize = 80;
    let stem = |name: &str| name.trim_end_matches(|last: char| !last.is_lowercase()).to_owned();
    let lengths = [typed, meant].map(|name| name.chars().count());
    if lengths[0].abs_diff(lengths[1]) > 1
        || lengths[0] > LONGEST
        || (stem(typed) == stem(meant) && !stem(typed).is_empty())
    {
        return false;
    }
    let (typed, meant) = (folded(typed), folded(meant));
    let digits = |name: &str| name.replace(|letter: char| !letter.is_numeric(), "");
    let is_swap = strsim::levenshtein(&typed, &meant) == 2;
    strsim::osa_distance(&typed, &meant) == 1
        && digits(&typed) == digits(&meant)
        && ![&typed, &meant].iter().all(|name| ["who", "whom"].contains(&name.as_str()))
        && if is_swap {
            lengths[1] >= 3
        } else {
            lengths[1] >= 4 && typed.chars().next() == meant.chars().next()
        }
}
