use std::collections::BTreeMap;

use super::*;
use crate::bytecode::{Kind, Scope};
use crate::name::Name;

fn relation(name: u32, arity: u8, kind: Kind) -> Relation {
    Relation { name: Name::from_bits(name), arity, scope: Scope::Location, kind, declared: true }
}

/// Random edits, past the size at which the index starts, against plain lists and a map.
#[test]
fn a_space_behaves_like_lists_of_rows() {
    let arities = [0, 1, 3];
    let counter = relation(9, 1, Kind::Counter { unchanged: 0.0 });
    let mut named = NamedSpace::default();
    let mut lists: [Vec<Vec<Word>>; 3] = Default::default();
    let mut counters = BTreeMap::new();
    let mut bits = 0;
    let mut below = |count: u64| {
        bits = mix(bits);
        bits % count
    };
    for step in 0..3000 {
        let which = below(3) as usize;
        let at = named.find_or_add(&relation(which as u32, arities[which], Kind::Fact));
        let counted = named.find_or_add(&counter);
        let (space, list) = (&mut named.0, &mut lists[which]);
        let args: Vec<Word> = (0..arities[which]).map(|_| Word(100 + below(6))).collect();
        assert_eq!(space.contains(at, &args), list.contains(&args));
        let found =
            [list.iter().position(|row| *row == args), list.iter().rposition(|r| *r == args)];
        match below(40) {
            0 => {
                assert_eq!(space.remove(at, Take::All, |row| row == args), found[0].is_some());
                list.retain(|row| *row != args);
            }
            end @ (1..=8) => {
                let end = end as usize % 2;
                space.remove(at, [Take::Oldest, Take::Newest][end], |row| row == args);
                found[end].map(|position| list.remove(position));
            }
            9..=12 => {
                let key = Word(below(50));
                assert_eq!(space.counter(counted, &[key]), counters.get(&key).copied());
                space.set_counter(counted, &[key], Word(step));
                counters.insert(key, Word(step));
            }
            13 => space.squeeze(),
            _ => {
                space.push(at, &args);
                list.push(args);
            }
        }
        let arity = usize::from(arities[which]);
        assert!(space.rows(at).map(|row| &row[..arity]).eq(list.iter().map(Vec::as_slice)));
        assert_eq!(space.len(), lists.iter().map(Vec::len).sum::<usize>() + counters.len());
    }
    assert!(named.0.is_indexed());
}
