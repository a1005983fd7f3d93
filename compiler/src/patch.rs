//! Says what a save from an earlier build would lose under this one, and which rows of `renamed` would keep it.

use std::collections::BTreeSet;

use loiter_runtime::bytecode::{CLOSING, Constant, Relation, Rename, Renamed, Scope, Script};
use loiter_runtime::{Name, Program, Symbols, TextId};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::cell::Spot;
use crate::diagnostic::{Code, Diagnostic, closest};
use crate::ir;
use crate::names::Names;
use crate::spelling::id_of;

/// A build that players have saves from.
#[derive(Clone, Debug)]
pub struct Released {
    /// Its bytecode.
    pub program: Program,
    /// Without its symbols, old names can be shown only as numbers.
    pub symbols: Symbols,
}

/// One of the present scripts, as it was resolved and as it was emitted.
#[derive(Clone, Copy)]
struct Present<'a> {
    source: &'a ir::Script,
    image: &'a Script,
}

struct Comparison<'a> {
    released: &'a Released,
    names: &'a Names,
    present: Vec<Present<'a>>,
    /// Each name of a lasting fact, as the present scripts have it.
    lasting: FxHashMap<Name, Relation>,
    /// The names of lasting facts that have been reported, which several scripts may share.
    reported: FxHashSet<Name>,
    losses: Vec<Diagnostic>,
}

/// An old script, what it has become, and the rows that its saves have not seen.
struct Pair<'a> {
    old: &'a Script,
    new: Present<'a>,
    rows: Vec<Rename>,
}

pub(crate) fn losses(
    released: &Released,
    sources: &[ir::Script],
    images: &[Script],
    names: &Names,
) -> Vec<Diagnostic> {
    let present: Vec<_> =
        sources.iter().zip(images).map(|(source, image)| Present { source, image }).collect();
    let relations = images.iter().flat_map(|image| &image.relations).filter(|it| it.is_shared());
    let (lasting, reported) = (relations.map(|it| (it.name, *it)).collect(), FxHashSet::default());
    let mut comparison =
        Comparison { released, names, present, lasting, reported, losses: Vec::new() };
    let pairs = comparison.pair_scripts();
    let shared: Vec<&[Rename]> =
        pairs.iter().map(|it| &it.rows[..]).filter(|it| !it.is_empty()).collect();
    for pair in &pairs {
        comparison.compare_facts(pair, &shared);
        comparison.compare_parts(pair);
        comparison.compare_lines(pair);
    }
    comparison.losses
}

impl Pair<'_> {
    fn now(&self, kind: Renamed, name: Name) -> Name {
        follow(&self.rows, kind, name)
    }
}

fn follow(rows: &[Rename], kind: Renamed, name: Name) -> Name {
    Name::from_bits(Rename::follow(rows, kind, name.to_bits().into()) as u32)
}

impl<'a> Comparison<'a> {
    /// A script that is gone is paired with the new one that is most like it, so that one run tells of all.
    fn pair_scripts(&mut self) -> Vec<Pair<'a>> {
        let pair = |old: &'a Script, new: Present<'a>| {
            let seen: Vec<_> = old.renames.iter().map(Rename::row).collect();
            Pair { old, new, rows: Rename::unseen(&new.image.renames, &seen) }
        };
        let by_name: FxHashMap<Name, Present> =
            self.present.iter().map(|&it| (it.image.name, it)).collect();
        let is_renamed =
            |it: &Present| it.image.renames.iter().any(|row| row.kind == Renamed::Script);
        let renamed: Vec<Present> = self.present.iter().copied().filter(is_renamed).collect();
        let (mut pairs, mut gone) = (Vec::new(), Vec::new());
        for old in self.released.program.images() {
            let candidates =
                renamed.iter().filter(|it| it.image.name != old.name).chain(by_name.get(&old.name));
            let mut candidates = candidates.map(|&new| pair(old, new));
            match candidates.find(|it| it.now(Renamed::Script, old.name) == it.new.image.name) {
                Some(pair) => pairs.push(pair),
                None => gone.extend(Some(old).filter(|old| !old.rules.is_empty())),
            }
        }
        for old in gone {
            let marks = |script: &'a Script| {
                script
                    .rules
                    .iter()
                    .flat_map(|it| [Some(it.fingerprint), it.name.map(|it| it.to_bits().into())])
            };
            let own: FxHashSet<u64> = marks(old).flatten().collect();
            let is_new =
                |it: &Present| pairs.iter().all(|pair: &Pair| pair.new.image.name != it.image.name);
            let likeness =
                |it: &Present<'a>| marks(it.image).flatten().filter(|it| own.contains(it)).count();
            let heir = self
                .present
                .iter()
                .copied()
                .filter(is_new)
                .max_by_key(likeness)
                .filter(|it| likeness(it) > 0);
            let Some(place) = heir.or(self.present.first().copied()) else { continue };
            let loss = "its scenes would end, and its places and actors would have nothing to play";
            let successor = heir.map(|it| self.names.spelling(it.source.name));
            self.report(
                place.source.origin.whole(),
                ("script", &self.spelling(old.name)),
                successor,
                loss,
            );
            pairs.extend(heir.map(|new| pair(old, new)));
        }
        pairs
    }

    /// `shared` has the unseen rows of every script.
    fn compare_facts(&mut self, pair: &Pair, shared: &[&[Rename]]) {
        let now = |old: &Relation| match old.is_shared() {
            true => [&pair.rows[..]]
                .iter()
                .chain(shared)
                .map(|rows| follow(rows, Renamed::LastingFact, old.name))
                .find(|&it| it != old.name)
                .unwrap_or(old.name),
            false => pair.now(Renamed::of_facts(old.scope), old.name),
        };
        let kept: FxHashSet<Name> = pair.old.relations.iter().map(now).collect();
        let own: FxHashMap<Name, &Relation> =
            pair.new.image.relations.iter().map(|it| (it.name, it)).collect();
        let spot_of = |name| {
            let relation =
                pair.new.source.relations.iter().find(|it| self.names.id(it.name) == name);
            relation.map_or_else(|| pair.new.source.origin.whole(), |it| it.spot.clone())
        };
        let mut new: Vec<&Relation> =
            pair.new.image.relations.iter().filter(|it| !kept.contains(&it.name)).collect();
        let mut found = Vec::new();
        for old in pair
            .old
            .relations
            .iter()
            .filter(|old| own.get(&now(old)).is_none_or(|it| !it.is_like(old)))
        {
            let elsewhere = self.lasting.get(&now(old)).filter(|_| old.is_shared());
            let is_reshaped =
                own.contains_key(&now(old)) || elsewhere.is_some_and(|it| !it.is_like(old));
            let alike = new.iter().filter(|it| it.is_like(old) && !is_reshaped).map(|it| it.name);
            let successor = self.likeliest(old.name, alike.collect());
            new.retain(|it| Some(it.name) != successor);
            let is_still_there = !is_reshaped && (old.scope == Scope::Prop || elsewhere.is_some());
            if successor.is_some() || !is_still_there {
                found.push((old, spot_of(successor.unwrap_or(now(old))), successor, is_reshaped));
            }
        }
        for (old, spot, successor, is_reshaped) in found {
            let (what, name) = (word_for(old), self.spelling(old.name));
            let loss = match old.scope {
                Scope::Scene => "a scene that is under way would lose it, and may have to end",
                Scope::Prop => "the props in a save would keep their old kind",
                _ if old.is_shared() && !self.reported.insert(old.name) => continue,
                _ => "no rule would see what a save holds of it",
            };
            if is_reshaped {
                let message = format!(
                    "the {what} `{name}` has other arguments, another owner or another kind than it had, so {loss}"
                );
                let hint = "Give it its old shape, and use a new name for the new one.";
                self.losses.push(Diagnostic::new(Code::LostInSaves, spot, message).hint(hint));
            } else {
                self.report(
                    spot,
                    (what, &name),
                    successor.map(|it| self.present_spelling(it)),
                    loss,
                );
            }
        }
    }

    /// Roles, tasks and states.
    fn compare_parts(&mut self, pair: &Pair) {
        let (old, Present { source, image }) = (pair.old, pair.new);
        if old.lives.is_routine != image.lives.is_routine {
            let message = format!(
                "`{}` has changed between a routine and a scene, so all who play it would stop",
                self.spelling(old.name)
            );
            let hint = "Keep the old script, and give the new one another name.";
            return self.losses.push(
                Diagnostic::new(Code::LostInSaves, source.origin.whole(), message).hint(hint),
            );
        }
        let roles = |script: &Script| script.roles.iter().map(|role| role.name).collect();
        let roles_now = self.compare_names(
            pair,
            Renamed::Role,
            [old, image].map(roles),
            "its scenes would end",
        );
        let tasks = |script: &Script| script.rules.iter().filter_map(|rule| rule.task).collect();
        let tasks_now = self.compare_names(
            pair,
            Renamed::Task,
            [old, image].map(tasks),
            "whoever is doing it would be stopped",
        );
        let lost_tasks = tasks_now
            .iter()
            .filter(|it| pair.now(Renamed::Task, *it.0) != it.1.unwrap_or_default());
        let lost_tasks: Vec<String> =
            lost_tasks.map(|it| format!("{}/", self.spelling(*it.0))).collect();

        let mut told = FxHashSet::default();
        for (role, saved) in (0..=u8::MAX).zip(&old.roles) {
            let now = image.roles.iter().position(|it| Some(it.name) == roles_now[&saved.name]);
            let Some(now) = now else { continue };
            let [mut then, now] =
                [(old, role), (image, now as u8)].map(|(script, role)| states_of(script, role));
            then.retain(|&state| {
                !lost_tasks.iter().any(|task| self.spelling(state).starts_with(task))
            });
            let is_lost = |state: &Name| !now.contains(&pair.now(Renamed::State, *state));
            then.retain(|state| !is_lost(state) || told.insert(*state));
            self.compare_names(
                pair,
                Renamed::State,
                [then, now],
                "whoever is in it would have to start again",
            );
        }
    }

    /// Reports the old names that are gone. Gives what each old one is now, or seems to be.
    fn compare_names(
        &mut self,
        pair: &Pair,
        kind: Renamed,
        [old, new]: [Vec<Name>; 2],
        loss: &str,
    ) -> FxHashMap<Name, Option<Name>> {
        let (kept, present) = (
            FxHashSet::from_iter(old.iter().map(|&it| pair.now(kind, it))),
            FxHashSet::from_iter(&new),
        );
        let mut unclaimed: Vec<Name> =
            new.iter().copied().filter(|it| !kept.contains(it)).collect();
        let mut outcome = FxHashMap::default();
        for name in old {
            if present.contains(&pair.now(kind, name)) || outcome.contains_key(&name) {
                outcome.entry(name).or_insert(Some(pair.now(kind, name)));
                continue;
            }
            let spelling = self.spelling(name);
            let of_its_task = |it: &Name| {
                task_of(self.present_spelling(*it)).is_some() == task_of(&spelling).is_some()
            };
            let successor =
                self.likeliest(name, unclaimed.iter().copied().filter(of_its_task).collect());
            unclaimed.retain(|&it| Some(it) != successor);
            outcome.insert(name, successor);
            let what = format!("{kind:?}").to_lowercase();
            let bare = successor.map(|it| without_task(self.present_spelling(it)));
            self.report(
                self.spot_of(pair.new.source, kind, successor),
                (&what, without_task(&spelling)),
                bare,
                loss,
            );
        }
        outcome
    }

    /// A line that is simply gone is no loss, but one whose words have a new id would be said again too soon.
    fn compare_lines(&mut self, pair: &Pair) {
        let lines = &pair.new.source.lines;
        let ids: FxHashSet<u64> =
            lines.iter().map(|line| TextId::of_line(&line.id).to_bits()).collect();
        let old = pair.old.constants.iter().filter_map(|it| {
            if let Constant::Line { id, text } = it { Some((id, text)) } else { None }
        });
        let known: FxHashSet<&String> = old.clone().map(|line| line.0).collect();
        let new: FxHashMap<_, _> = lines
            .iter()
            .filter(|it| it.is_named && !known.contains(&it.id))
            .map(|it| (&it.text, it))
            .collect();
        for (id, text) in old {
            let now = Rename::follow(&pair.rows, Renamed::Line, TextId::of_line(id).to_bits());
            if let Some(line) = new.get(text).filter(|_| !ids.contains(&now)) {
                self.report(
                    line.cell.whole(),
                    ("line", id),
                    Some(&line.id),
                    "saves would forget that it was said",
                );
            }
        }
    }

    fn report(
        &mut self,
        spot: Spot,
        (what, name): (&str, &str),
        successor: Option<&str>,
        loss: &str,
    ) {
        let error = Diagnostic::new(
            Code::LostInSaves,
            spot,
            format!("the {what} `{name}` is gone, so {loss}"),
        );
        self.losses.push(error.hint(match successor {
            Some(new) => format!("If it is now `{new}`, declare `renamed {name} to {new}`."),
            None => format!("If it has a new name, declare `renamed {name} to` that name."),
        }));
    }

    /// The one that is spelt most like it, or else the first.
    fn likeliest(&self, old: Name, candidates: Vec<Name>) -> Option<Name> {
        let spellings = candidates.iter().map(|&it| self.present_spelling(it));
        closest(&self.spelling(old), spellings).map(id_of).or(candidates.first().copied())
    }

    fn spot_of(&self, script: &ir::Script, kind: Renamed, name: Option<Name>) -> Spot {
        let is_it = |word| Some(self.names.id(word)) == name;
        let role = script.roles.iter().find(|role| kind == Renamed::Role && is_it(role.name));
        let mut rules = script.rules.iter();
        let rule =
            rules.find(|it| it.all_states().chain(it.task.as_ref().map(|it| it.name)).any(is_it));
        role.map(|it| it.spot.clone())
            .or(rule.map(|it| it.anchor.whole()))
            .unwrap_or_else(|| script.origin.whole())
    }

    fn spelling(&self, old: Name) -> String {
        self.released.symbols.name(old).map_or_else(|| old.to_string(), str::to_owned)
    }

    fn present_spelling(&self, name: Name) -> &'a str {
        self.names.spelling_of_id(name).unwrap_or_default()
    }
}

/// In the script's order.
fn states_of(script: &Script, role: u8) -> Vec<Name> {
    let rules = script.rules_of(role).into_iter().map(|number| &script.rules[usize::from(number)]);
    let entered = rules.flat_map(|rule| [rule.next_state, rule.fail_state]).flatten();
    let with_rules = (0..=u16::MAX)
        .take(script.states.len())
        .filter(|&it| !script.rules_for(role.into(), Some(it)).is_empty());
    let all = entered.chain(with_rules).chain([CLOSING, script.roles[usize::from(role)].start]);
    BTreeSet::from_iter(all).into_iter().map(|state| script.states[usize::from(state)]).collect()
}

fn task_of(state: &str) -> Option<&str> {
    state.split_once('/').map(|it| it.0)
}

fn without_task(state: &str) -> &str {
    state.split_once('/').map_or(state, |it| it.1)
}

fn word_for(relation: &Relation) -> &'static str {
    match relation.scope {
        Scope::Prop => "prop",
        _ if relation.is_counter() => "counter",
        _ => "fact",
    }
}
