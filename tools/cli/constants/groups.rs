//! Sorts a program's names by what they name.

use std::collections::{BTreeSet, HashMap};
use std::fmt;

use loiter_compiler::tooling::folded;
use loiter_runtime::bytecode::{
    Constant, Instruction, Operand, Relation, Scope, Script, Term, Trait,
};
use loiter_runtime::{Name, Program, Symbols, TextId};

pub struct Group {
    /// One word, which takes an s in the plural.
    pub noun: &'static str,
    pub about: &'static str,
    /// Names are in small letters, since which spelling comes first is an accident.
    pub names: BTreeSet<(String, Id)>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Id {
    Name(Name),
    Line(TextId),
}

pub fn of(program: &Program, symbols: &Symbols) -> Vec<Group> {
    let group = |noun, about, names_in: fn(&Script) -> Vec<Name>| {
        // A game never hears of a task's own states, which are spelt as in `fetch/default`.
        let spelled = |name| {
            Some((
                folded(symbols.name(name).filter(|it| noun != "state" || !it.contains('/'))?),
                Id::Name(name),
            ))
        };
        let names = program.images().flat_map(names_in).filter_map(spelled).collect();
        Group { noun, about, names }
    };
    let mut groups = vec![
        group("script", "Scripts, for a location to offer.", |script| {
            Vec::from_iter((!script.lives.is_routine).then_some(script.name))
        }),
        group("role", "Roles.", |script| script.roles.iter().map(|role| role.name).collect()),
        group("state", "States.", |script| script.states.clone()),
        group("action", "Actions, for the game to play.", |script| {
            script.rules.iter().flat_map(|rule| rule.played()).collect()
        }),
        group("modifier", "Modifiers of actions.", |script| {
            script.rules.iter().flat_map(|rule| &rule.modifiers).map(|call| call.name).collect()
        }),
        group("tag", "Tags that roles and rules ask about.", tags),
        group("prop", "Kinds of prop.", |script| declared(script, |it| it.scope == Scope::Prop)),
        group("fact", "Declared facts and events.", |script| {
            declared(script, |it| it.scope != Scope::Prop && !it.is_counter())
        }),
        group("counter", "Declared counters, with goals and likings.", |script| {
            declared(script, Relation::is_counter)
        }),
        group("symbol", "Bare words among the arguments.", |script| {
            script.constants.iter().filter_map(symbol).collect()
        }),
        Group {
            noun: "line",
            about: "Lines, by their IDs.",
            names: program.images().flat_map(lines).collect(),
        },
    ];
    let of_lives = [
        group("routine", "Routines, for an actor to follow.", |script| {
            Vec::from_iter(script.lives.is_routine.then_some(script.name))
        }),
        group("offer", "What places offer, and what rules look for.", offers),
    ];
    // A game that has no lives may have modules of its own with these names.
    groups.extend(of_lives.into_iter().filter(|group| !group.names.is_empty()));
    groups
}

fn offers(script: &Script) -> Vec<Name> {
    let sought = script.code.iter().filter_map(|instruction| {
        let Instruction::Place { offer: Operand::Constant(offer), .. } = *instruction else {
            return None;
        };
        symbol(&script.constants[offer as usize])
    });
    let open_to = script.rules.iter().flat_map(|rule| &rule.open_to);
    script.lives.offers.iter().chain(open_to).copied().chain(sought).collect()
}

fn lines(script: &Script) -> impl Iterator<Item = (String, Id)> {
    script.constants.iter().filter_map(|constant| match constant {
        Constant::Line { id, .. } => Some((id.clone(), Id::Line(TextId::of_line(id)))),
        _ => None,
    })
}

fn symbol(constant: &Constant) -> Option<Name> {
    if let Constant::Symbol(name) = *constant { Some(name) } else { None }
}

fn tags(script: &Script) -> Vec<Name> {
    let in_conditions = script.code.iter().filter_map(|instruction| {
        let Instruction::Describe { by: Trait::Tag, args } = instruction else { return None };
        let [_, Term::Is(Operand::Constant(tag))] = script.terms[args.range()] else { return None };
        symbol(&script.constants[tag as usize])
    });
    script.roles.iter().flat_map(|role| &role.tags).map(|tag| tag.0).chain(in_conditions).collect()
}

fn declared(script: &Script, wanted: fn(&Relation) -> bool) -> Vec<Name> {
    script.relations.iter().filter(|it| it.declared && wanted(it)).map(|it| it.name).collect()
}

impl Group {
    /// Each name's identifier, spelling and id. Where several would get one identifier, all of them get
    /// their id after it, so that a new name can never take over a constant that the game uses.
    pub fn constants(&self, identifier: impl Fn(&str) -> String) -> Vec<(String, &str, Id)> {
        let mut constants: Vec<_> =
            self.names.iter().map(|(name, id)| (identifier(name), name.as_str(), *id)).collect();
        let mut plain: Vec<usize> = (0..constants.len()).collect();
        loop {
            let mut uses: HashMap<String, usize> = HashMap::new();
            constants.iter().for_each(|it| *uses.entry(it.0.clone()).or_default() += 1);
            let clashing: Vec<usize>;
            (clashing, plain) = plain.iter().partition(|&&index| uses[&constants[index].0] > 1);
            if clashing.is_empty() {
                return constants;
            }
            for index in clashing {
                let (identifier, _, id) = &mut constants[index];
                *identifier += &format!("_{id}");
            }
        }
    }
}

impl Id {
    /// The same in Rust and in C#.
    pub fn type_name(self) -> &'static str {
        match self {
            Self::Name(_) => "Name",
            Self::Line(_) => "TextId",
        }
    }
}

impl fmt::Display for Id {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Name(name) => write!(f, "{:08X}", name.to_bits()),
            Self::Line(line) => write!(f, "{:012X}", line.to_bits()),
        }
    }
}
