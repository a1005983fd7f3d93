//! Follows values through the bytecode: which hold a time or a random number, and which can change
//! what happens.

mod game;
mod walk;

use loiter_runtime::bytecode::{
    Address, Instruction, Line, Operand, Prompt, Relation, Scope, Script,
};
use loiter_runtime::{Name, Site};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::reasoning::Proved;

pub(super) type NodeId = usize;

/// A relation's name, and the script that it belongs to unless it outlasts scenes.
pub(super) type TableId = (Option<Name>, Name);

/// A moment: `.now`, give or take some seconds.
pub(super) const TIME: u8 = 1;
/// Made from the clock in any other way.
const VAGUE: u8 = 2;
const RANDOM: u8 = 4;
pub(super) const ACTOR: u8 = 8;
/// Made from a feeling, a line or a distance that changes, which no state holds.
const UNTRACKED: u8 = 16;
/// Made from a number so large that, as seconds, it would reach from one timer to the next.
const HUGE: u8 = 32;
/// A moment that was drawn at random, and one such that may be past as soon as it is made.
const DRAWN: u8 = 64;
const SHAKY: u8 = 128;

/// What makes more of a script's values count.
#[derive(Clone, Copy)]
pub(super) struct Hazards<'h> {
    /// By script. It says which cells could have a fault.
    pub proved: &'h FxHashMap<Name, Proved>,
    pub is_adrift: bool,
    /// Whether the cast has more than one actor.
    pub has_company: bool,
}

/// What is sure of a number. A `.rand` is taken never to hit its lower limit exactly.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
enum Sign {
    #[default]
    Any,
    NotNegative,
    Positive,
}

#[derive(Default)]
pub(super) struct Dataflow {
    nodes: Vec<Node>,
    columns: FxHashMap<(TableId, usize), NodeId>,
    uses: Vec<(NodeId, Use, Site)>,
    /// The arguments of facts that two actors could add alike.
    stamps: Vec<(NodeId, Site)>,
    /// The columns to which a rule may add a fact's second time, and those by which one removes a fact.
    restamps: Vec<(NodeId, Site)>,
    keys: FxHashSet<NodeId>,
    clock_comparisons: Vec<([NodeId; 2], i16, Site)>,
    doubts: Vec<(Site, &'static str)>,
    /// By script and address.
    pub rands: FxHashMap<(Name, Address), NodeId>,
    pub measures: FxHashMap<(Name, Address), Vec<f64>>,
    /// By script and rule, what each slot holds once it has fired.
    pub kept: FxHashMap<(Name, usize), Vec<NodeId>>,
}

#[derive(Default)]
pub(super) struct Node {
    operation: Operation,
    inputs: Vec<NodeId>,
    pub kinds: u8,
    /// Whether it can change what happens, and whether then its exact value counts.
    pub is_live: bool,
    pub is_exact: bool,
    has_marked_dice: bool,
    sign: Sign,
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Operation {
    #[default]
    Either,
    Add,
    Subtract,
    Other,
    /// The whole number below a `.rand`, of which there are few enough to try them all.
    Die,
    Now,
    Waited,
    Rand,
}

#[derive(Clone, Copy, PartialEq)]
enum Use {
    Number,
    /// It is matched against an argument.
    Key,
    /// The same in a condition, where two times that were stored apart could yet be equal.
    Join,
    /// It is a length of time, which only has to pass.
    Seconds,
    /// A few of its values are a fault, whatever becomes of the result.
    Operand,
}

pub(super) fn table_id(script: &Script, relation: &Relation) -> TableId {
    ((relation.scope == Scope::Scene).then_some(script.name), relation.name)
}

impl Dataflow {
    pub fn column(&mut self, table: TableId, position: usize) -> NodeId {
        *self.columns.entry((table, position)).or_insert_with(|| {
            self.nodes.push(Node::default());
            self.nodes.len() - 1
        })
    }

    pub fn node(&mut self, id: NodeId) -> &mut Node {
        &mut self.nodes[id]
    }

    /// Gives the places where time or chance is used in a way that cannot be followed, and why.
    pub fn solve(&mut self) -> Vec<(Site, &'static str)> {
        self.spread_kinds();
        let mut doubts = std::mem::take(&mut self.doubts);
        let stamps = self.stamps.iter().filter(|it| self.nodes[it.0].kinds & TIME != 0);
        doubts.extend(stamps.map(|it| {
            (it.1, "stores a time without `.me`, so the facts of two actors could be one")
        }));
        let is_a_timed_key =
            |id: NodeId| self.nodes[id].kinds & TIME != 0 && self.keys.contains(&id);
        doubts.extend(self.restamps.iter().filter(|it| is_a_timed_key(it.0)).map(|it| {
            (it.1, "may store a time beside an equal one. Remove the old fact in the same rule, or remove with `_` for the time")
        }));
        for (sides, slope, site) in std::mem::take(&mut self.clock_comparisons) {
            let mut signed = Vec::new();
            sides
                .into_iter()
                .zip([1, -1])
                .for_each(|(side, sign)| self.addends(side, sign, &mut signed));
            let mut terms: Vec<NodeId> = signed.iter().map(|it| it.0).collect();
            signed.retain(|it| self.nodes[it.0].kinds & TIME != 0);
            if signed.len() > 1 && signed.iter().map(|it| it.1).sum::<i32>() != 0 {
                doubts.push((site, "adds one moment to another"));
            }
            let is_stored = |id: &NodeId| {
                self.nodes[*id].operation == Operation::Waited
                    || (self.nodes[*id].operation != Operation::Now
                        && self.nodes[*id].kinds & TIME != 0)
            };
            if slope.abs() != 1 || terms.iter().filter(|id| is_stored(id)).count() > 1 {
                doubts.push((site, "compares more than one moment with the clock"));
            }
            if terms.iter().any(|&id| self.nodes[id].kinds & HUGE != 0) {
                doubts.push((site, "waits for longer than the search can tell apart"));
            }
            let has = |kinds: u8| terms.iter().any(|&id| self.nodes[id].kinds & kinds != 0);
            if has(SHAKY) || (has(DRAWN) && terms.len() > 2) {
                doubts.push((site, "compares the clock with a random moment that may be past already. Write it as `.now + .rand(1, 5)`, and compare just that"));
            }
            terms.retain(|&id| self.nodes[id].operation != Operation::Waited);
            self.uses.extend(terms.into_iter().map(|id| (id, Use::Key, site)));
        }
        for (id, how, site) in std::mem::take(&mut self.uses) {
            let (kinds, is_exact) =
                (self.nodes[id].kinds, !matches!(how, Use::Seconds | Use::Operand));
            if kinds & UNTRACKED != 0 {
                doubts.push((site, "depends on feelings, on which line is said or on a sum with a changing distance, and the search does not follow those"));
            } else if kinds & VAGUE != 0 || (kinds & TIME != 0 && how != Use::Key) {
                doubts.push((site, "uses a stored time other than by comparing it with `.now`"));
            } else if kinds & RANDOM != 0 && is_exact {
                doubts.push((
                    site,
                    "depends on a number from `.rand`, of which only a few can be tried",
                ));
            }
            self.mark_live(id, is_exact);
            if how == Use::Operand {
                self.mark_dice(id);
            }
        }
        doubts
    }

    fn add(&mut self, operation: Operation, inputs: Vec<NodeId>) -> NodeId {
        self.nodes.push(Node { operation, inputs, ..Node::default() });
        self.nodes.len() - 1
    }

    fn spread_kinds(&mut self) {
        let mut readers = vec![Vec::new(); self.nodes.len()];
        for (id, node) in self.nodes.iter().enumerate() {
            node.inputs.iter().for_each(|&input| readers[input].push(id));
        }
        let mut open: Vec<NodeId> = (0..self.nodes.len()).rev().collect();
        while let Some(id) = open.pop() {
            let kinds = self.nodes[id].kinds | self.kinds_from_inputs(&self.nodes[id]);
            if std::mem::replace(&mut self.nodes[id].kinds, kinds) != kinds {
                open.extend(&readers[id]);
            }
        }
    }

    fn kinds_from_inputs(&self, node: &Node) -> u8 {
        let input = |position: usize| self.nodes[node.inputs[position]].kinds;
        let all = node.inputs.iter().fold(0, |all, &id| all | self.nodes[id].kinds);
        let blurred =
            all & (VAGUE | RANDOM | UNTRACKED | HUGE) | if all & TIME != 0 { VAGUE } else { 0 };
        let moment = |is_ahead: bool| {
            let chance = if all & (RANDOM | DRAWN) == 0 {
                0
            } else if is_ahead {
                DRAWN
            } else {
                SHAKY
            };
            all & (TIME | VAGUE | UNTRACKED | SHAKY) | chance
        };
        match node.operation {
            Operation::Either => all,
            Operation::Now => TIME,
            Operation::Waited => VAGUE,
            Operation::Rand => blurred | RANDOM,
            Operation::Die => {
                self.nodes[node.inputs[0]]
                    .inputs
                    .iter()
                    .fold(0, |all, &id| all | self.nodes[id].kinds)
                    & RANDOM
                    | all & (VAGUE | UNTRACKED)
            }
            // A random while from now is just another moment.
            Operation::Add if (input(0) ^ input(1)) & TIME != 0 => {
                let (time, length) = if input(0) & TIME != 0 { (0, 1) } else { (1, 0) };
                let is_from_now = self.nodes[node.inputs[time]].operation == Operation::Now;
                let is_ahead =
                    is_from_now && self.nodes[node.inputs[length]].sign == Sign::Positive;
                moment(is_ahead) | if is_from_now { 0 } else { all & HUGE }
            }
            Operation::Subtract if input(0) & !input(1) & TIME != 0 => moment(false) | all & HUGE,
            Operation::Add | Operation::Subtract | Operation::Other => blurred,
        }
    }

    fn addends(&self, id: NodeId, sign: i32, found: &mut Vec<(NodeId, i32)>) {
        match &self.nodes[id] {
            Node { operation: how @ (Operation::Add | Operation::Subtract), inputs, .. }
                if found.len() < 256 =>
            {
                self.addends(inputs[0], sign, found);
                self.addends(inputs[1], if *how == Operation::Add { sign } else { -sign }, found);
            }
            _ => found.push((id, sign)),
        }
    }

    /// Has every side tried of the dice that a value is made from.
    fn mark_dice(&mut self, id: NodeId) {
        let mut open = vec![id];
        while let Some(id) = open.pop() {
            if self.nodes[id].operation == Operation::Die {
                self.mark_live(id, true);
            } else if !std::mem::replace(&mut self.nodes[id].has_marked_dice, true) {
                open.extend(&self.nodes[id].inputs);
            }
        }
    }

    fn mark_live(&mut self, id: NodeId, is_exact: bool) {
        let mut open = vec![(id, is_exact)];
        while let Some((id, is_exact)) = open.pop() {
            let node = &mut self.nodes[id];
            if !node.is_live || (is_exact && !node.is_exact) {
                (node.is_live, node.is_exact) = (true, node.is_exact || is_exact);
                let is_a_moment = node.operation != Operation::Either && node.kinds & TIME != 0;
                open.extend(node.inputs.iter().map(|&input| (input, is_exact && !is_a_moment)));
                if is_exact && is_a_moment {
                    self.mark_dice(id);
                }
            }
        }
    }
}

/// Those on which it depends whether there is anything to say.
pub(super) fn deciding_lines<'a>(script: &'a Script, prompt: &Prompt) -> &'a [Line] {
    Some(&script.lines[prompt.lines.range()])
        .filter(|lines| !lines.iter().any(Line::is_always_ready))
        .unwrap_or_default()
}

/// Whether there is a `.rand` at this address whose result is rounded down at once.
pub(super) fn is_die(script: &Script, address: Address) -> bool {
    matches!(
        script.code[address as usize..],
        [Instruction::Rand { into, .. }, Instruction::Floor { value, .. }, ..] if value == Operand::Slot(into)
    )
}
