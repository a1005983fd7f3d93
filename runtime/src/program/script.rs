//! A valid script, with what the runtime works out about it once.

use std::ops::Deref;
use std::sync::OnceLock;

use rustc_hash::FxHashMap;

use super::effects::{self, Effect};
use super::goals::Goals;
use super::heads::{self, Head};
use super::input::Input;
use super::lists::{Listed, Lists};
use super::ops::lower::{Code, without_draws};
use super::ops::run::{Column, Op};
use super::probes::Probe;
use crate::basics::event::Site;
use crate::basics::name::Name;
use crate::basics::value::Word;
use crate::format::{
    self, Action, Address, Edit, Instruction, ME, Operand, Relation, Rule, Scope, Sense, Span, Term,
};
use crate::limits;
use crate::state::appraisal::Goal;
use crate::state::facts::Label;
use crate::state::scene::Frame;
use crate::state::shared::FeelingRules;

pub(crate) struct Script {
    image: format::Script,
    /// By constant.
    pub words: Vec<Word>,
    /// By term.
    pub inputs: Vec<Input>,
    /// By address.
    pub ops: Vec<Op>,
    ops_without_draws: OnceLock<Vec<Op>>,
    pub probes: Vec<Probe>,
    pub columns: Vec<Column>,
    /// By rule.
    pub heads: Vec<Head>,
    /// By change.
    pub effects: Vec<Effect>,
    /// By relation.
    pub labels: Vec<Label>,
    /// How many of the relations belong to the scene.
    pub scene_relations: usize,
    pub frame: Frame,
    /// How many slots its code uses.
    pub slots: usize,
    /// Those of the builds that have it, whose symbols all fit.
    pub checksums: Vec<u32>,
    /// Whether the inner loop looks at any facts but the scene's.
    pub reads_lasting_facts: bool,
    /// Whether it needs no prop and has no `when`.
    pub may_always_start: bool,
    pub has_partners: bool,
    pub changes_roles: bool,
    pub mixes_lines: bool,
    /// Whether a rule adds to the counter of an actor other than its own, who may leave meanwhile.
    pub claims_from_others: bool,
    /// The most rounds in one settling.
    pub rounds: usize,
    pub goals: Goals,
    /// Whether it comes to know of actors outside its scene, by `.near` or by a signal of the program.
    pub notices_outsiders: bool,
    /// For each of the scene's own tables, whether anything asks about it.
    pub is_read: Vec<bool>,
    /// Where each group's lines are, if it has conversations.
    groups: FxHashMap<Name, Span>,
    lists: Lists,
    by_name: FxHashMap<Name, u16>,
}

impl Script {
    /// `words` are the values of its constants.
    pub fn lower(image: format::Script, words: Vec<Word>) -> Self {
        let with_actions = || image.rules.iter().filter(|rule| rule.action != Action::None);
        let most_claims = with_actions().map(|rule| u32::from(rule.fire.additions.len)).max();
        let mut code = Code::lower(&image, &words);
        let heads = heads::lower(&image, &mut code);
        code.finish();
        let any_rule = |test| image.rules.iter().any(test);
        let scene_relations = image.relations.partition_point(|it| it.scope == Scope::Scene);
        let mut is_read = vec![false; scene_relations];
        for relation in image.code.iter().filter_map(|instruction| instruction.relation()) {
            is_read.get_mut(usize::from(relation)).into_iter().for_each(|it| *it = true);
        }
        let is_near = |it: &Instruction| matches!(it, Instruction::Sense { by: Sense::Near, .. });
        // For those who draw nothing, the inner loop goes through such facts itself.
        let draws_a_lasting_fact = |it: &Instruction| matches!(*it, Instruction::AnyOf { relation, .. } if usize::from(relation) >= scene_relations);
        Self {
            notices_outsiders: image.code.iter().any(is_near),
            is_read,
            has_partners: any_rule(Rule::is_joint as fn(&Rule) -> bool),
            changes_roles: any_rule(Rule::changes_roles),
            mixes_lines: image.lines.iter().any(|line| line.is_mixed),
            rounds: if any_rule(Rule::calls) || image.lives.is_director {
                limits::ROUNDS_WITH_TASKS
            } else {
                limits::ROUNDS
            },
            claims_from_others: with_actions().any(|rule| claims_from_others(&image, rule)),
            goals: Goals::of(&image),
            groups: if any_rule(Rule::converses) { groups(&image) } else { FxHashMap::default() },
            reads_lasting_facts: code.ops.iter().any(|op| op.scope != Scope::Scene)
                || image.code.iter().any(draws_a_lasting_fact),
            may_always_start: image.when.is_empty()
                && image.relations.iter().all(|it| it.scope != Scope::Prop),
            lists: Lists::new(&image, &heads),
            inputs: image.terms.iter().map(|&term| Input::of_term(&words, term)).collect(),
            ops: code.ops,
            ops_without_draws: OnceLock::new(),
            probes: code.probes,
            columns: code.columns,
            heads,
            effects: effects::lower(&image, &words),
            labels: image.relations.iter().map(Label::of).collect(),
            scene_relations,
            frame: Frame {
                kept: with_actions().map(|rule| rule.kept.len() as u8).max().unwrap_or(0),
                claim_words: most_claims
                    .filter(|&it| it > u8::BITS)
                    .map_or(0, |it| it.div_ceil(64) as u8),
            },
            slots: slots_used(&image),
            checksums: vec![image.checksum],
            by_name: image
                .relations
                .iter()
                .map(|relation| relation.name)
                .zip(0..=u16::MAX)
                .collect(),
            words,
            image,
        }
    }

    pub fn ops_without_draws(&self) -> &[Op] {
        self.ops_without_draws.get_or_init(|| without_draws(self, &self.words, &self.ops))
    }

    /// Where a search for a further match begins.
    pub fn next_match(&self) -> Address {
        self.code.len() as Address + 1
    }

    pub fn find_relation(&self, name: Name) -> Option<u16> {
        self.by_name.get(&name).copied()
    }

    /// The one with the same name, if it has the same shape too.
    pub fn find_alike(&self, relation: &Relation) -> Option<u16> {
        self.find_relation(relation.name).filter(|&index| self.relation(index).is_like(relation))
    }

    #[inline]
    pub fn relation(&self, index: u16) -> &Relation {
        &self.image.relations[usize::from(index)]
    }

    #[inline]
    pub fn rule(&self, number: u16) -> &Rule {
        &self.image.rules[usize::from(number)]
    }

    #[inline]
    pub fn head(&self, number: u16) -> &Head {
        &self.heads[usize::from(number)]
    }

    #[inline]
    pub fn inputs(&self, terms: Span) -> &[Input] {
        &self.inputs[terms.range()]
    }

    /// The scope by whose rules a fact may name entities. A location's may name anyone.
    pub fn naming_scope(&self, scope: Scope) -> Scope {
        if scope == Scope::Scene && self.notices_outsiders { Scope::Location } else { scope }
    }

    /// Those of the scene's own tables.
    pub fn scene_labels(&self) -> &[Label] {
        &self.labels[..self.scene_relations]
    }

    /// The rules for an actor in a role and state, from the top.
    #[inline(always)]
    pub fn rules_in(&self, role: u8, state: u16, is_closing: bool) -> &[Listed] {
        self.lists.get(&self.image, &self.heads, role, state, is_closing)
    }

    /// Whether a role has a rule in a state, be it a means or not.
    pub fn has_rule(&self, role: u8, state: u16, is_closing: bool, rule: u16) -> bool {
        let lists = |state| self.rules_for(role.into(), state).binary_search(&rule).is_ok();
        lists(Some(state)) || (!is_closing && lists(None))
    }

    /// Those of a group that a conversation can come to.
    pub fn lines_of(&self, group: Name) -> Span {
        self.groups.get(&group).copied().unwrap_or_default()
    }

    pub fn goal(&self, name: Name) -> Option<Goal> {
        let mut goals = self.emotions.goals.iter();
        let &(goal, is_maintained) = goals.find(|goal| self.relation(goal.0).name == name)?;
        Some(Goal { relation: *self.relation(goal), is_maintained })
    }

    /// Its own declaration has the number with which its rules count.
    pub fn liking(&self, of_program: FeelingRules) -> Option<Relation> {
        self.emotions.liking.map(|liking| *self.relation(liking)).or(of_program.liking)
    }

    #[inline]
    pub fn site(&self, cell: u32) -> Site {
        Site { script: self.name, cell }
    }
}

impl Deref for Script {
    type Target = format::Script;

    #[inline(always)]
    fn deref(&self) -> &format::Script {
        &self.image
    }
}

fn claims_from_others(image: &format::Script, rule: &Rule) -> bool {
    image.changes[rule.fire.additions.range()].iter().any(|change| {
        matches!(change.edit, Edit::Increase(_) | Edit::Decrease(_))
            && image.relations[usize::from(change.relation)].scope == Scope::Actor
            && image.terms[change.args.range()][0] != Term::Is(Operand::Slot(ME))
    })
}

fn groups(image: &format::Script) -> FxHashMap<Name, Span> {
    let mut start = 0;
    let groups = image.lines.chunk_by(|line, next| line.group == next.group).map(|lines| {
        let span = Span { start, len: lines.len() as u16 };
        start += lines.len() as u32;
        (lines[0].group, span)
    });
    groups.collect()
}

fn slots_used(image: &format::Script) -> usize {
    let bound = image.terms.iter().filter_map(|term| match *term {
        Term::Bind(slot) => Some(slot),
        Term::Any | Term::Is(_) => None,
    });
    let written = image.code.iter().filter_map(|instruction| instruction.output());
    let prompts = image.rules.iter().filter_map(|rule| rule.prompt);
    let of_lines = prompts.flat_map(|prompt| [prompt.into, prompt.args.len as u8]);
    let progress = image.rules.iter().filter_map(|rule| rule.progress);
    let of_actions = image.rules.iter().flat_map(Rule::actions).filter_map(|action| match action {
        Action::Do(call, _) => Some(call.args.len as u8),
        Action::Converse(_, slots) => Some((slots.slots().end - 1) as u8),
        _ => None,
    });
    bound
        .chain(of_actions)
        .chain(written)
        .chain(of_lines)
        .chain(progress)
        .max()
        .map_or(1, |slot| usize::from(slot) + 1)
}
