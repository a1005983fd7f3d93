//! From resolved scripts to bytecode and debug symbols.

mod actions;
mod assembler;
mod conditions;
mod kept;
mod lines;
mod rules;
mod symbols;

use loiter_runtime::bytecode::{self, Image, PROGRAM, SYMBOLS, Span, SymbolImage};
use loiter_runtime::limits;
use rustc_hash::FxHashMap;

use crate::diagnostic::{Code, Diagnostic};
use crate::ir::{Condition, Lives, Rule, Scoped, Script};
use crate::names::{Names, Word};
use assembler::{Assembled, Assembler};
use symbols::Paths;

/// The bytes of the bytecode and of the symbols.
pub(crate) fn emit(
    scripts: &[Script],
    names: &Names,
    report: &mut Vec<Diagnostic>,
) -> (Vec<u8>, Vec<u8>) {
    let assembled: Vec<_> = scripts.iter().map(|script| assemble(script, names, report)).collect();
    let paths =
        Paths::of(assembled.iter().flat_map(|script| &script.cells).map(|(cell, _)| &cell.origin));
    let described = scripts
        .iter()
        .zip(&assembled)
        .map(|(script, assembled)| paths.describe(script, assembled, names));
    let symbols = SymbolImage {
        names: names.spellings().map(str::to_owned).collect(),
        scripts: described.collect(),
    };
    let image = Image { scripts: assembled.into_iter().map(|script| script.image).collect() };
    let (bytecode, symbols) = (PROGRAM.write(&image), SYMBOLS.write(&symbols));
    if let Some(last) =
        scripts.last().filter(|_| bytecode.len().max(symbols.len()) > limits::FILE_BYTES)
    {
        let message = format!("the build comes to more than {} MiB", limits::FILE_BYTES >> 20);
        report.push(
            Diagnostic::new(Code::OverLimit, last.origin.whole(), message)
                .hint("Build it in several parts."),
        );
    }
    (bytecode, symbols)
}

fn assemble(script: &Script, names: &Names, report: &mut Vec<Diagnostic>) -> Assembled {
    let (states, known_findings) = (States::of(script), report.len());
    let mut assembler = Assembler::new(script, names, report);
    let roles = script.roles.iter().map(|role| bytecode::Role {
        name: names.id(role.name),
        cell: assembler.mark(&role.spot.cell),
        min: role.min,
        max: role.max,
        tags: role.tags.iter().map(|&(tag, wanted)| (names.id(tag), wanted)).collect(),
        start: states.number(role.start),
        join: role.join,
        rejoin_seconds: role.rejoin,
    });
    assembler.image.roles = roles.collect();
    assembler.image.start = script.start.iter().map(|fact| assembler.start_fact(fact)).collect();
    let mut conditions = |all: &'_ [Scoped<Condition>]| {
        all.iter().map(|condition| assembler.declared_condition(condition)).collect()
    };
    let [when, never, possible] =
        [&script.when, &script.never, &script.possible].map(|all| conditions(all));
    (assembler.image.when, assembler.image.never, assembler.image.possible) =
        (when, never, possible);
    assembler.image.closing_seconds = script.closing_seconds;
    assembler.image.cooldown =
        script.cooldown.as_ref().map(|cooldown| assembler.script_cooldown(cooldown));
    assembler.image.language.clone_from(&script.language);
    assembler.image.renames.clone_from(&script.renames);
    assembler.lines(&script.lines);
    assembler.image.emotions = bytecode::Emotions {
        goals: script
            .emotions
            .goals
            .iter()
            .map(|&(id, is_maintained)| (assembler.relation(id), is_maintained))
            .collect(),
        liking: script.emotions.liking.map(|id| assembler.relation(id)),
        fading: script.emotions.fading.as_ref().map(|fading| fading.0),
    };
    assembler.image.lives = lives(&assembler);
    assembler.image.rules = (0..=u16::MAX)
        .zip(&script.rules)
        .map(|(number, rule)| assembler.rule(number, rule, &states))
        .collect();
    let mut assembled = assembler.finish();
    assembled.image.states = states.all.iter().map(|&state| names.id(state)).collect();
    if let Err(what) = index_rules(script, &states, &mut assembled.image) {
        report.push(Diagnostic::new(
            Code::OverLimit,
            script.origin.whole(),
            format!("this script has too many {what}"),
        ));
    }
    // Code that is past a limit may have indices that have wrapped.
    if report.len() == known_findings {
        assembled.image.seal();
    }
    assembled
}

fn lives(assembler: &Assembler) -> bytecode::Lives {
    let Assembler { script, names, .. } = assembler;
    let Lives {
        are_used,
        is_routine,
        is_director,
        looks_around: _,
        offers,
        needs,
        lasts,
        measured,
        rates,
    } = &script.lives;
    let with_places =
        script.relations.iter().enumerate().filter(|(_, it)| *are_used && it.place_arguments != 0);
    bytecode::Lives {
        is_routine: *is_routine,
        is_director: *is_director,
        measured: measured.iter().map(|&(action, length, _)| (names.id(action), length)).collect(),
        rates: rates
            .iter()
            .map(|&(rate, action, share, _)| (rate, names.id(action), share))
            .collect(),
        offers: offers.iter().map(|(offer, _)| names.id(*offer)).collect(),
        needs: needs.iter().map(|&(id, rate, _)| (assembler.relation(id), rate)).collect(),
        lasts: lasts.iter().map(|&(action, length, _)| (names.id(action), length)).collect(),
        place_arguments: with_places
            .map(|(id, it)| (assembler.relation(id), it.place_arguments))
            .collect(),
    }
}

/// On failure, what there is too much of.
fn index_rules(
    script: &Script,
    states: &States,
    image: &mut bytecode::Script,
) -> Result<(), &'static str> {
    if states.all.len() > limits::STATES {
        return Err("states");
    }
    let entries: usize = script
        .rules
        .iter()
        .map(|rule| rule.roles.count_ones() as usize * (rule.states.named.len() + 1))
        .sum();
    if entries > limits::FILE_BYTES {
        return Err("rules for many roles and states at once");
    }
    for role in 0..script.roles.len() {
        let mut lists = vec![Vec::new(); states.all.len() + 1];
        for (number, rule) in
            (0..=u16::MAX).zip(&script.rules).filter(|(_, rule)| rule.roles >> role & 1 == 1)
        {
            let named = rule.states.named.iter().map(|&state| usize::from(states.number(state)));
            named
                .chain(rule.states.any.then_some(states.all.len()))
                .for_each(|list| lists[list].push(number));
        }
        for list in lists {
            image.index.push(Span { start: image.listed.len() as u32, len: list.len() as u16 });
            image.listed.extend(list);
        }
    }
    Ok(())
}

/// A script's states: `closing`, then the others as they come.
struct States {
    all: Vec<Word>,
    numbers: FxHashMap<Word, u16>,
}

impl States {
    fn of(script: &Script) -> Self {
        let of_rules = script.rules.iter().flat_map(Rule::all_states);
        let mut states = Self { all: Vec::new(), numbers: FxHashMap::default() };
        for state in [script.closing]
            .into_iter()
            .chain(script.roles.iter().map(|role| role.start))
            .chain(of_rules)
        {
            states.numbers.entry(state).or_insert_with(|| {
                states.all.push(state);
                (states.all.len() - 1) as u16
            });
        }
        states
    }

    fn number(&self, state: Word) -> u16 {
        self.numbers[&state]
    }
}
