//! Takes a condition apart into its alternatives, and compares the facts that two conditions ask about.

use loiter_runtime::bytecode::{
    Address, Change, Instruction, Kind, Line, ME, Operand, Prompt, Rule, Scope, Script, Step, Term,
};

const MOST_PATHS: usize = 32;

/// The instructions of one alternative. A `!` or a `.count` is one entry.
pub(super) type Path = Vec<Address>;

/// A test that there is a fact, or that there is none.
#[derive(Clone, PartialEq)]
pub(super) struct Literal {
    pub relation: u16,
    /// `Any` where nothing is known of an argument.
    pub args: Vec<Term>,
    /// Whether the test is of no less than `args` say.
    pub is_whole: bool,
    pub is_there: bool,
}

/// `None` if there are too many. No condition at all has one, which is empty.
pub(super) fn paths(script: &Script, entry: Option<Address>) -> Option<Vec<Path>> {
    let Some(entry) = entry else { return Some(vec![Path::new()]) };
    let (mut open, mut all) = (vec![(entry, Path::new())], Vec::new());
    while let Some((at, mut path)) = open.pop() {
        let next = match script.code[at as usize] {
            Instruction::Accept => {
                all.push(path);
                (all.len() <= MOST_PATHS).then_some(())?;
                continue;
            }
            Instruction::Jump { to } => to,
            Instruction::Either { or } => {
                open.push((or, path.clone()));
                at + 1
            }
            Instruction::Not { end } | Instruction::Count { end, .. } => {
                path.push(at);
                end
            }
            _ => {
                path.push(at);
                at + 1
            }
        };
        open.push((next, path));
    }
    Some(all)
}

pub(super) fn is_afar(script: &Script, at: Address) -> bool {
    matches!(script.code[..at as usize], [.., Instruction::At { .. }])
}

/// The tests of one alternative, in terms of the values that a rule keeps. In the precondition a variable stands
/// for the value that it gets, and elsewhere for anything.
pub(super) fn literals(
    script: &Script,
    rule: &Rule,
    path: &[Address],
    is_the_precondition: bool,
) -> Vec<Literal> {
    let lasts = |slot| {
        slot == ME
            || rule.kept.contains(&slot)
            || (is_the_precondition && is_bound_once(script, path, slot))
    };
    let literal = |&at: &Address| {
        let instruction = script.code[at as usize];
        let (terms, is_there) = match instruction {
            _ if is_afar(script, at) => return None,
            Instruction::Has { args, expected, .. } => {
                (script.terms[args.range()].to_vec(), expected)
            }
            Instruction::Each { args, .. } | Instruction::Oldest { args, .. } => {
                (script.terms[args.range()].to_vec(), true)
            }
            Instruction::AnyOf { item, .. } | Instruction::ClosestOf { item, .. } => {
                (vec![item], true)
            }
            _ => return None,
        };
        let mut is_whole =
            matches!(instruction, Instruction::Has { .. } | Instruction::Each { .. });
        let arg = |term| match term {
            Term::Bind(slot) if is_there && is_the_precondition && lasts(slot) => {
                Term::Is(Operand::Slot(slot))
            }
            Term::Bind(_) => Term::Any,
            Term::Is(Operand::Slot(slot))
                if !lasts(slot) || (!is_there && terms.contains(&Term::Bind(slot))) =>
            {
                is_whole = false;
                Term::Any
            }
            known => known,
        };
        let (args, relation): (Vec<_>, _) =
            (terms.iter().copied().map(arg).collect(), instruction.relation()?);
        // `_` is any of the scene's actors, but a variable may hold someone else.
        let is_of_the_cast =
            script.relations[usize::from(relation)].scope == Scope::Actor && args[0] == Term::Any;
        Some(Literal { relation, args, is_whole: is_whole && !is_of_the_cast, is_there })
    };
    path.iter().filter_map(literal).collect()
}

/// A slot for a passing result may be used again for another.
fn is_bound_once(script: &Script, path: &[Address], slot: u8) -> bool {
    let binds = |instruction: Instruction| {
        script.terms[instruction.span().range()].contains(&Term::Bind(slot))
    };
    let is_picked = |it: Instruction| {
        matches!(
            it,
            Instruction::AnyOf { .. }
                | Instruction::ClosestOf { .. }
                | Instruction::AnyActor { .. }
        )
    };
    let writers = path
        .iter()
        .map(|&at| script.code[at as usize])
        .filter(|&it| binds(it) || it.output() == Some(slot));
    matches!(writers.collect::<Vec<_>>()[..], [only] if binds(only) || is_picked(only))
}

/// Whether each fact that fits `narrow` fits `wide`.
pub(super) fn covers(wide: &[Term], narrow: &[Term]) -> bool {
    wide.iter().zip(narrow).all(|(wide, narrow)| *wide == Term::Any || wide == narrow)
}

impl Literal {
    /// Whether this being true makes the other true.
    pub fn implies(&self, other: &Self) -> bool {
        (self.relation, self.is_there) == (other.relation, other.is_there)
            && if self.is_there {
                other.is_whole && covers(&other.args, &self.args)
            } else {
                self.is_whole && covers(&self.args, &other.args)
            }
    }

    pub fn rules_out(&self, other: &Self) -> bool {
        let (there, absent) = if self.is_there { (self, other) } else { (other, self) };
        self.relation == other.relation
            && self.is_there != other.is_there
            && absent.is_whole
            && covers(&absent.args, &there.args)
    }

    /// Whether a removal takes away a fact that this has found.
    pub fn is_used_up_by(&self, script: &Script, removal: &Change) -> bool {
        let (relation, removed) =
            (&script.relations[usize::from(self.relation)], &script.terms[removal.args.range()]);
        self.is_there
            && (removal.relation, removal.place) == (self.relation, None)
            && !matches!(relation.kind, Kind::Counter { .. })
            && covers(removed, &self.args)
            && (relation.scope != Scope::Actor || self.is_of_one_in_reach(script, removed[0]))
    }

    /// A routine changes only its own actor's facts, and `_` only those of the scene's actors. Both can read others'.
    fn is_of_one_in_reach(&self, script: &Script, whose: Term) -> bool {
        self.args[0] == Term::Is(Operand::Slot(ME))
            || (!script.lives.is_routine && whose != Term::Any)
    }
}

/// The tests by which a rule, however it has matched, has found a fact that one of its steps removes.
pub(super) fn used_up(script: &Script, rule: &Rule, step: &Step) -> Vec<Literal> {
    let sums = [rule.fire.values, step.values].into_iter().flatten();
    let results: Vec<Term> = (sums.flat_map(|entry| script.code_from(entry)))
        .filter_map(|it| Some(Term::Is(Operand::Slot(it.1.output()?))))
        .collect();
    let is_used_up = |test: &Literal| {
        !test.args.iter().any(|it| results.contains(it))
            && script.changes[step.removals.range()].iter().any(|it| test.is_used_up_by(script, it))
    };
    let of_path = |path: &Path| -> Vec<Literal> {
        literals(script, rule, path, true).into_iter().filter(is_used_up).collect()
    };
    let shared =
        paths(script, rule.precondition).into_iter().flatten().map(|it| of_path(&it)).reduce(
            |mut all, more| {
                all.retain(|it| more.contains(it));
                all
            },
        );
    shared.unwrap_or_default()
}

/// Whether a group has a line that can be said at any time.
pub(super) fn has_a_ready_line(script: &Script, prompt: Prompt) -> bool {
    script.lines[prompt.lines.range()].iter().any(Line::is_always_ready)
}

/// What each alternative of a rule's precondition says, and with `has_fired` what is left of that once it has fired.
pub(super) fn given(script: &Script, rule: &Rule, has_fired: bool) -> Option<Vec<Vec<Literal>>> {
    let changes = |span: loiter_runtime::bytecode::Span| {
        script.changes[span.range()].iter().filter(|_| has_fired)
    };
    let stands = |literal: &Literal| {
        let undoing = if literal.is_there { rule.fire.removals } else { rule.fire.additions };
        changes(undoing).all(|change| change.relation != literal.relation)
    };
    // A fact that names another actor is not added if that one is outside the scene.
    let is_own = |term: &Term| matches!(term, Term::Is(Operand::Slot(ME) | Operand::Constant(_)));
    let added = changes(rule.fire.additions).filter_map(|change| {
        let args = script.terms[change.args.range()].to_vec();
        let is_sure = change.edit == loiter_runtime::bytecode::Edit::Add
            && change.place.is_none()
            && args.iter().all(is_own);
        is_sure.then_some(Literal {
            relation: change.relation,
            args,
            is_whole: true,
            is_there: true,
        })
    });
    let added: Vec<Literal> = added.collect();
    let known = |path: &Path| {
        literals(script, rule, path, true).into_iter().filter(stands).chain(added.clone()).collect()
    };
    Some(paths(script, rule.precondition)?.iter().map(known).collect())
}

/// Whether one of a rule's conditions is sure to be as `expected` just before it fires, or just after.
pub(super) fn is_surely(
    expected: bool,
    script: &Script,
    rule: &Rule,
    condition: Address,
    has_fired: bool,
) -> bool {
    let Some((given, paths)) = given(script, rule, has_fired).zip(paths(script, Some(condition)))
    else {
        return false;
    };
    let alternatives: Vec<_> =
        paths.iter().map(|path| (path.len(), literals(script, rule, path, false))).collect();
    given.iter().all(|known| {
        let is_true = |(length, tests): &(usize, Vec<Literal>)| {
            *length == tests.len()
                && tests.iter().all(|test| known.iter().any(|it| it.implies(test)))
        };
        let is_false = |(_, tests): &(usize, Vec<Literal>)| {
            tests.iter().any(|test| known.iter().any(|it| it.rules_out(test)))
        };
        if expected { alternatives.iter().any(is_true) } else { alternatives.iter().all(is_false) }
    })
}
