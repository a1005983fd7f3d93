//! Finds a blank `ROLE` or `STATE` that repeated a rule which has since been commented out.

use rustc_hash::FxHashSet;

use super::Review;
use crate::diagnostic::{Code, Diagnostic, listed};
use crate::names::Word;
use crate::table::Column;

pub(super) fn check(review: &mut Review) {
    let script = review.script;
    let of_rules = script
        .rules
        .iter()
        .flat_map(|rule| rule.states.named.iter().chain(&rule.next_state).chain(&rule.fail_state));
    let states: FxHashSet<Word> = of_rules
        .copied()
        .chain(script.roles.iter().map(|role| role.start))
        .chain([script.closing])
        .collect();
    for (id, rule) in review.rules() {
        for (column, text, note) in &rule.commented_out {
            let written: Vec<&str> = text.split([',', ';', '&', '\n']).map(str::trim).collect();
            let is_any = written.iter().any(|name| name.eq_ignore_ascii_case("any"));
            // A remark that merely stands in that column names no role or state.
            let Some(words) = written
                .iter()
                .filter(|name| !name.eq_ignore_ascii_case("any"))
                .map(|name| review.names.find(name))
                .collect::<Option<Vec<Word>>>()
            else {
                continue;
            };
            let (is_same, actual) = if *column == Column::Role {
                let Some(roles) = words
                    .iter()
                    .map(|&role| Some(script.role_set(role)).filter(|&set| set != 0))
                    .sum::<Option<u64>>()
                    .filter(|_| words.len() < 2 || words[0] != words[1])
                else {
                    continue;
                };
                let all = u64::MAX >> (64 - script.roles.len());
                (
                    rule.roles == if is_any { all } else { roles },
                    if rule.names_roles { review.roles(rule.roles) } else { "`any`".into() },
                )
            } else if rule.task.is_none() && words.iter().all(|word| states.contains(word)) {
                let named = &rule.states.named;
                let is_same = is_any == rule.states.any
                    && words.len() == named.len()
                    && words.iter().all(|word| named.contains(word));
                (
                    is_same,
                    listed(
                        named
                            .iter()
                            .map(|&state| review.spelling(state))
                            .chain(rule.states.any.then_some("any")),
                    ),
                )
            } else {
                continue;
            };
            if !is_same {
                let name = column.name();
                let message = format!(
                    "this rule's blank `{name}` is {actual}, and not `{text}` as in the commented-out rule above it"
                );
                let finding =
                    Diagnostic::new(Code::BlankAfterComment, rule.anchor.whole(), message)
                        .also(note.whole(), "this no longer counts");
                review.report(
                    [id],
                    finding.hint(format!("Write the `{name}` that you mean in this rule.")),
                );
            }
        }
    }
}
