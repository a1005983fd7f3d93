//! Finds lines that are never said, because whenever they could be, one with more parts wins.

use loiter_runtime::bytecode::{Comparison, Trait};
use rustc_hash::FxHashMap;

use super::Review;
use super::logic::{Block, Claim, Prover, Term};
use crate::diagnostic::{Code, Diagnostic};
use crate::ir::{Constant, Function, Line, Query, Script};
use crate::names::Word;

/// Of the lines that would win over one, only so many are tried.
const MOST_RIVALS: usize = 64;
const MOST_ROLES: usize = 8;

/// Something that must be so, as the ways in which it can be.
type Ways = Vec<Vec<Claim>>;

struct Rival<'a> {
    line: &'a Line,
    /// How it can fail to be sayable.
    silences: Ways,
}

struct Search<'a> {
    script: &'a Script,
    steps_left: usize,
}

pub(super) fn check(review: &mut Review) {
    let script = review.script;
    let mut groups: FxHashMap<Word, Vec<Rival>> = FxHashMap::default();
    for (id, line) in script
        .lines
        .iter()
        .enumerate()
        .filter(|(_, line)| line.cooldown == 0.0 && line.condition.is_some())
    {
        groups
            .entry(line.group)
            .or_default()
            .push(Rival { line, silences: negation(block_of(id, line)) });
    }
    groups.values_mut().for_each(|rivals| rivals.sort_by_key(|rival| parts(rival.line)));
    let roles = one_of_the_roles(script);
    let mut search = Search { script, steps_left: 2_000_000 + 200 * script.lines.len() };
    for (id, line) in script.lines.iter().enumerate().filter(|(_, line)| !line.is_mixed) {
        let all = groups.get(&line.group).map_or(&[][..], Vec::as_slice);
        let mut rivals: Vec<&Rival> = all
            [all.partition_point(|rival| parts(rival.line) <= parts(line))..]
            .iter()
            .take(MOST_RIVALS)
            // In each condition, `.me` is that line's own speaker.
            .filter(|rival| rival.line.speaker == line.speaker)
            .collect();
        let own = block_of(id, line).claims;
        let mut lock_it_out = |rivals: &[&Rival]| {
            let musts: Vec<&Ways> =
                rivals.iter().map(|rival| &rival.silences).chain([&roles]).collect();
            search.is_impossible(&mut own.clone(), &musts)
        };
        // A condition that can never be true has a warning of its own.
        if rivals.is_empty() || !lock_it_out(&rivals) || lock_it_out(&[]) {
            continue;
        }
        for at in (0..rivals.len()).rev() {
            let rival = rivals.remove(at);
            if !lock_it_out(&rivals) {
                rivals.insert(at, rival);
            }
        }
        review.report(None, describe(line, &rivals));
    }
}

impl Search<'_> {
    /// Whether `known` rules out every way of meeting all of `musts`. "No" once the budget is spent.
    fn is_impossible(&mut self, known: &mut Vec<Claim>, musts: &[&Ways]) -> bool {
        self.steps_left = self.steps_left.saturating_sub(1 + known.len().saturating_pow(2));
        if self.steps_left == 0 {
            return false;
        }
        Prover::new(self.script).is_impossible(known)
            || musts.split_first().is_some_and(|(ways, rest)| {
                ways.iter().all(|way| {
                    let length = known.len();
                    known.extend(way.iter().cloned());
                    let is_impossible = self.is_impossible(known, rest);
                    known.truncate(length);
                    is_impossible
                })
            })
    }
}

fn parts(line: &Line) -> usize {
    line.condition.as_ref().map_or(0, |condition| condition.test.parts().len())
}

/// The group's arguments are the same variables in all its lines.
fn block_of(id: usize, line: &Line) -> Block {
    let Some(condition) = &line.condition else { return Block::default() };
    let block = Block::of(id + 1, &condition.cell, [&condition.test], (1 << line.arity) - 1);
    block.map(&|(owner, number)| {
        (owner == id + 1 && number < line.arity).then_some(Term::Variable((0, number)))
    })
}

fn negation(block: Block) -> Ways {
    // Parts that share a variable of the block's own are false only together.
    let is_tied = |claim: &Claim| claim.mentions(&block.own);
    let (tied, free): (Vec<Claim>, Vec<Claim>) = block.claims.iter().cloned().partition(is_tied);
    let together = (!tied.is_empty())
        .then(|| vec![Claim::Not(Block { own: block.own.clone(), claims: tied })]);
    free.into_iter().flat_map(opposite).chain(together).collect()
}

fn opposite(claim: Claim) -> Ways {
    use Comparison::{Equal, Greater, GreaterOrEqual, Less, LessOrEqual, NotEqual};
    match claim {
        Claim::Ask(Query::Compare(how), sides) => {
            let are_numbers = sides.iter().all(|side| match side {
                Term::Apply(function, _) => *function != Function::Here,
                _ => matches!(side, Term::Count(_) | Term::Constant(Constant::Number(_))),
            });
            let others: &[Comparison] = match how {
                Equal if are_numbers => &[Less, Greater],
                Equal => &[NotEqual],
                NotEqual => &[Equal],
                Less => &[GreaterOrEqual],
                LessOrEqual => &[Greater],
                Greater => &[LessOrEqual],
                GreaterOrEqual => &[Less],
            };
            others.iter().map(|&how| vec![Claim::Ask(Query::Compare(how), sides.clone())]).collect()
        }
        Claim::Not(block) => vec![block.claims],
        Claim::Either(branches) => {
            let ways = |claims| Claim::Either(negation(Block { own: Vec::new(), claims }));
            vec![branches.into_iter().map(ways).collect()]
        }
        Claim::During(hours) => vec![vec![Claim::During(hours.others())]],
        Claim::Ask(..) | Claim::Switch(_) | Claim::Room(_) => {
            vec![vec![Claim::Not(Block { own: Vec::new(), claims: vec![claim] })]]
        }
    }
}

/// Whoever speaks has one of the script's roles.
fn one_of_the_roles(script: &Script) -> Ways {
    if script.roles.len() > MOST_ROLES || script.lives.is_routine {
        return vec![Vec::new()];
    }
    let has = |role| {
        Claim::Ask(
            Query::Describe(Trait::Role),
            vec![Term::Me, Term::Constant(Constant::Symbol(role))],
        )
    };
    script.roles.iter().map(|role| vec![has(role.name)]).collect()
}

fn describe(line: &Line, rivals: &[&Rival]) -> Diagnostic {
    const MOST_SHOWN: usize = 4;
    let winner = if rivals.len() == 1 { "another line" } else { "one of the other lines" };
    let message = format!(
        "this line is never said: whenever it could be, {winner} wins by having more parts in its condition"
    );
    let conditions =
        rivals.iter().filter_map(|rival| rival.line.condition.as_ref()).take(MOST_SHOWN);
    conditions
        .fold(Diagnostic::new(Code::DeadLine, line.cell.whole(), message), |finding, condition| finding.also(condition.cell.whole(), "this wins"))
        .hint("To have it take turns with them, write `yes` under `MIX`. Or give the others a `COOLDOWN`.")
}
