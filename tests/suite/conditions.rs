//! Compiled conditions against trying every value for every variable.

use std::collections::BTreeSet;
use std::fmt::Write;
use std::time::Duration;

use loiter_runtime::{Event, Events, Name, Value, World};

use crate::harness::{Dice, program, seeds};

const VALUES: usize = 3;

#[derive(Clone, Copy)]
enum Term {
    Variable(usize),
    Number(usize),
}

enum Part {
    Link([Term; 2]),
    Less([Term; 2]),
    Same([Term; 2]),
    Either([Vec<Part>; 2]),
    Not(Block),
    /// It holds if the block has more than one match.
    Several(Block),
}

/// A condition, and how many variables it has of its own.
struct Block {
    own: usize,
    parts: Vec<Part>,
}

/// The variables from 0 to `outer` have values.
fn block(dice: &mut Dice, outer: usize, depth: usize) -> Block {
    let own = 1 + dice.below(2);
    let mut parts = tests(dice, outer + own, depth);
    for variable in outer..outer + own {
        let link = |dice: &mut Dice| {
            let mut terms = [Term::Variable(variable), term(dice, variable + 1)];
            dice.shuffle(&mut terms);
            Part::Link(terms)
        };
        parts.push(match dice.below(5) {
            0 => Part::Either([vec![link(dice)], vec![link(dice)]]),
            1 => Part::Same([Term::Variable(variable), term(dice, variable)]),
            _ => link(dice),
        });
    }
    dice.shuffle(&mut parts);
    Block { own, parts }
}

fn tests(dice: &mut Dice, bound: usize, depth: usize) -> Vec<Part> {
    let count = 1 + dice.below(2);
    let test = |_| {
        let terms = [term(dice, bound), term(dice, bound)];
        match dice.below(if depth > 0 { 7 } else { 3 }) {
            0 => Part::Less(terms),
            1 | 2 => Part::Link(terms),
            3 | 4 => Part::Either([(); 2].map(|()| tests(dice, bound, depth - 1))),
            5 => Part::Not(block(dice, bound, depth - 1)),
            _ => Part::Several(block(dice, bound, depth - 1)),
        }
    };
    (0..count).map(test).collect()
}

fn term(dice: &mut Dice, bound: usize) -> Term {
    match dice.below(bound + 1) {
        0 => Term::Number(dice.below(VALUES)),
        variable => Term::Variable(variable - 1),
    }
}

fn text(parts: &[Part]) -> String {
    let term = |term: &Term| match term {
        Term::Variable(variable) => format!("V{variable}"),
        Term::Number(number) => number.to_string(),
    };
    let part = |part: &Part| match part {
        Part::Link([a, b]) => format!("link({}, {})", term(a), term(b)),
        Part::Less([a, b]) => format!("{} < {}", term(a), term(b)),
        Part::Same([a, b]) => format!("{} = {}", term(a), term(b)),
        Part::Either([a, b]) => format!("({} | {})", text(a), text(b)),
        Part::Not(block) => format!("!({})", text(&block.parts)),
        Part::Several(block) => format!(".count({}) > 1", text(&block.parts)),
    };
    parts.iter().map(part).collect::<Vec<_>>().join(" & ")
}

type Links = BTreeSet<[usize; 2]>;

fn matches(block: &Block, outer: &[usize], links: &Links) -> usize {
    let all = (0..VALUES.pow(block.own as u32)).map(|digits| {
        let own = (0..block.own).map(|place| digits / VALUES.pow(place as u32) % VALUES);
        outer.iter().copied().chain(own).collect::<Vec<_>>()
    });
    all.filter(|values| holds(&block.parts, values, links)).count()
}

fn holds(parts: &[Part], values: &[usize], links: &Links) -> bool {
    let value = |term| match term {
        Term::Variable(variable) => values[variable],
        Term::Number(number) => number,
    };
    parts.iter().all(|part| match part {
        Part::Link(terms) => links.contains(&terms.map(value)),
        Part::Less([a, b]) => value(*a) < value(*b),
        Part::Same([a, b]) => value(*a) == value(*b),
        Part::Either(branches) => branches.iter().any(|branch| holds(branch, values, links)),
        Part::Not(block) => matches(block, values, links) == 0,
        Part::Several(block) => matches(block, values, links) > 1,
    })
}

#[test]
fn a_condition_has_the_matches_that_trying_every_value_finds() {
    let mut true_ones = 0;
    for seed in seeds(600) {
        let dice = &mut Dice::new(seed);
        let links: Links = (0..7).map(|_| [dice.below(VALUES), dice.below(VALUES)]).collect();
        let block = block(dice, 0, 2);
        let condition = text(&block.parts);
        let mut rules = format!(
            "Rule:\n  Pre: {condition}\n  Action: yes(.count({}))\nRule:\n  Action: no(0)\n",
            condition.replace('V', "Counted")
        );
        links.iter().for_each(|[a, b]| writeln!(rules, "start link({a}, {b})").unwrap());

        let (mut world, mut events) = (World::new(program(&rules), seed), Events::new());
        world.add_location([0.0; 3], 1.0, &[Name::new("test")]).unwrap();
        world.add_actor([0.0; 3], &[]).unwrap();
        world.tick(Duration::ZERO);
        world.take_events(&mut events);
        let Some(Event::Started { action, args, .. }) = events.iter().last() else {
            panic!("{rules}")
        };
        let expected = matches(&block, &[], &links);
        let answer = Name::new(if expected > 0 { "yes" } else { "no" });
        assert_eq!((action, args[0]), (answer, Value::Number(expected as f64)), "{rules}");
        true_ones += usize::from(expected > 0);
    }
    assert!(true_ones > 150, "{true_ones}");
}
