use std::collections::BTreeMap;

use super::label::Label;
use super::tables::{Facts, Take};
use crate::basics::draw::mix;
use crate::basics::name::Name;
use crate::basics::value::Word;
use crate::format::{Kind, Relation, Scope};

fn label(name: u32, arity: u8, kind: Kind) -> Label {
    let name = Name::from_bits(name);
    Label::of(&Relation { name, arity, scope: Scope::Location, kind, declared: true })
}

/// Random edits, from one block to past the size at which tables are indexed, against plain lists.
#[test]
fn facts_behave_like_lists_of_rows() {
    let arities = [0, 1, 3];
    let mut facts = Facts::default();
    let mut lists: [Vec<Vec<Word>>; 3] = Default::default();
    let mut counters = BTreeMap::new();
    let (mut bits, mut steps_while_small) = (0, 0);
    let mut below = |count: u64| {
        bits = mix(bits);
        bits % count
    };
    for step in 0..3000 {
        let which = below(3) as usize;
        let table = facts.find_or_add(label(which as u32, arities[which], Kind::Fact));
        let counted = facts.find_or_add(label(9, 1, Kind::Counter { unchanged: 0.0 }));
        let list = &mut lists[which];
        let args: Vec<Word> = (0..arities[which]).map(|_| Word(100 + below(6))).collect();
        assert_eq!(facts.contains(table, &args), list.contains(&args));
        for (column, &value) in args.iter().enumerate() {
            let known = facts.index(table).and_then(|it| it.has_value(args.len(), column, value));
            assert!(known.is_none_or(|has| has == list.iter().any(|row| row[column] == value)));
        }
        let found =
            [list.iter().position(|row| *row == args), list.iter().rposition(|row| *row == args)];
        match below(40) {
            0 => {
                assert_eq!(facts.remove(table, Take::All, &args), found[0].is_some());
                list.retain(|row| *row != args);
            }
            end @ (1..=8) => {
                let end = end as usize % 2;
                facts.remove(table, [Take::Oldest, Take::Newest][end], &args);
                found[end].map(|position| list.remove(position));
            }
            9..=12 => {
                let key = Word(below(50));
                assert_eq!(facts.counter(counted, &[key]), counters.get(&key).copied());
                facts.set_counter(counted, &[key], Word::number(step.into()).unwrap());
                counters.insert(key, f64::from(step));
            }
            13..=16 if args.len() == 1 => {
                assert_eq!(facts.insert(table, [args[0]]), found[0].is_none());
                list.extend(found[0].is_none().then_some(args));
            }
            17 if args.len() == 1 => {
                assert_eq!(facts.remove_all(table, [args[0]]), found[0].is_some());
                list.retain(|row| *row != args);
            }
            _ => {
                facts.push(table, &args);
                list.push(args);
            }
        }
        let arity = usize::from(arities[which]);
        assert!(facts.rows(table).map(|row| &row[..arity]).eq(list.iter().map(Vec::as_slice)));
        match &facts {
            Facts::Small(_) => steps_while_small += 1,
            Facts::Large(large) => {
                assert_eq!(large.rows, lists.iter().map(Vec::len).sum::<usize>() + counters.len());
            }
        }
    }
    assert!(steps_while_small > 100 && facts.index(0).is_some(), "{steps_while_small}");
}

#[test]
fn a_holder_of_many_names_finds_each() {
    let (mut facts, labels) = (Facts::default(), (0..40).map(|name| label(name, 1, Kind::Fact)));
    labels.clone().for_each(|label| facts.put_named(label, &[Word(label.0)]));
    for (table, label) in labels.enumerate() {
        assert_eq!((facts.find(label), facts.words(table)), (Some(table), &[Word(label.0)][..]));
    }
}
