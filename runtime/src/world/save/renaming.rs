//! Gives all that an image names the names that the scripts have now, by their rows of `renamed`.

use rustc_hash::FxHashMap;

use super::former_rules::FormerRules;
use crate::basics::name::{Name, TextId};
use crate::basics::value::{Value, Word};
use crate::format::v2::save::{
    self, Bits, Hours, PartialImage, RenamesSeen, SceneOwner, Table, Things, WorldImage,
};
use crate::format::v2::waiting::{Stored, Waiting, WaitingKind};
use crate::format::{self, Relation, Rename, Renamed, Scope};
use crate::program::linked::Program;
use crate::state::feelings::LIKELIHOOD;

/// The rows that the program has gained since an image was made.
pub(super) struct Renaming<'a> {
    program: &'a Program,
    /// By script.
    rows: FxHashMap<Name, Vec<Rename>>,
    /// The names that mean one thing throughout the program.
    shared: FxHashMap<(Renamed, u64), Successor>,
    /// For each script that the image plays.
    former_rules: FxHashMap<Name, FormerRules>,
}

struct Successor {
    name: u64,
    /// The scripts that say so, and those that still use the old name for a fact.
    renamers: Vec<Name>,
    holdouts: Vec<Name>,
}

impl<'a> Renaming<'a> {
    /// `None` if there is nothing to rename.
    pub fn of(program: &'a Program, seen: &RenamesSeen) -> Option<Self> {
        program.has_renames().then_some(())?;
        let scripts = program.images().filter(|script| !script.renames.is_empty());
        let rows = scripts.map(|script| (script.name, unseen_rows(script, seen)));
        let rows: Vec<_> = rows.filter(|(_, rows)| !rows.is_empty()).collect();
        let mut shared = FxHashMap::<_, Successor>::default();
        for (script, rows) in &rows {
            for &Rename { kind, from, .. } in rows.iter().filter(|row| !row.kind.is_local()) {
                let name = Rename::follow(rows, kind, from);
                let first = || Successor { name, renamers: Vec::new(), holdouts: Vec::new() };
                shared.entry((kind, from)).or_insert_with(first).renamers.push(*script);
            }
        }
        for (&(_, from), Successor { renamers, holdouts, .. }) in &mut shared {
            let users =
                program.images().filter(|it| it.relations.iter().any(|it| bits(it.name) == from));
            holdouts.extend(users.map(|script| script.name).filter(|it| !renamers.contains(it)));
        }
        let (rows, former_rules) = (FxHashMap::from_iter(rows), FxHashMap::default());
        (!rows.is_empty()).then_some(Self { program, rows, shared, former_rules })
    }

    pub fn rename_world(mut self, image: &mut WorldImage) {
        self.rename_things(&mut image.things, &mut image.scenes, &mut image.scripts);
        self.rename_the_rest(&mut image.hours, &mut image.waiting);
        self.rename_lasting(&mut image.facts, None);
        let lines = image.heard.iter_mut().map(|heard| &mut heard.0);
        let lines = lines.chain(image.said.iter_mut().map(|said| &mut said.2));
        let values = image.facts.iter_mut().flat_map(|table| &mut table.words);
        lines.chain(values).for_each(|value| self.rename_line(value));
    }

    pub fn rename_part(mut self, part: &mut PartialImage) {
        self.rename_things(&mut part.things, &mut part.scenes, &mut part.scripts);
        self.rename_the_rest(&mut part.hours, &mut part.waiting);
    }

    fn rename_things(
        &mut self,
        things: &mut Things,
        scenes: &mut [save::Scene],
        scripts: &mut [save::Script],
    ) {
        for script in scripts {
            script.name = self.shared_name(Renamed::Script, script.name);
            let former = self.former_rules_of(script);
            for (fingerprint, claim) in &mut script.start {
                former.rename_fingerprint(fingerprint);
                claim.iter_mut().for_each(|it| self.rename_in(script.name, &mut it.relation));
            }
            self.former_rules.insert(script.name, former);
        }
        scenes.iter_mut().for_each(|scene| self.rename_scene(scene));
        let mut offers = FxHashMap::<Bits, Vec<Name>>::default();
        for here in &mut things.locations {
            let offered = offers.entry(here.id).or_default();
            here.offers.retain_mut(|(script, ..)| {
                *script = self.shared_name(Renamed::Script, *script);
                offered.push(*script);
                !offered[..offered.len() - 1].contains(script)
            });
            self.rename_lasting(&mut here.facts, Some(offered));
        }
        let playing = scenes.iter().filter_map(|scene| match scene.owner {
            SceneOwner::Location(id) => Some((id, scene.script)),
            SceneOwner::Actor { .. } => None,
        });
        let playing: FxHashMap<Bits, Name> = playing.collect();
        for actor in &mut things.actors {
            self.rename_lasting(&mut actor.facts, None);
            actor.life.iter_mut().for_each(|life| self.rename_life(life, &playing, &offers));
        }
        let of_scenes = scenes.iter_mut().flat_map(save::Scene::values_mut);
        things.values_mut().chain(of_scenes).for_each(|value| self.rename_line(value));
    }

    fn rename_scene(&self, scene: &mut save::Scene) {
        scene.script = self.shared_name(Renamed::Script, scene.script);
        let script = scene.script;
        scene.facts.iter_mut().for_each(|table| self.rename_in(script, &mut table.relation));
        for member in &mut scene.members {
            member.role = self.local_name(script, Renamed::Role, member.role);
            member.state = self.local_name(script, Renamed::State, member.state);
            for running in member.under_way_mut() {
                running.claims.iter_mut().for_each(|it| self.rename_in(script, &mut it.relation));
                if let Some(pursuit) = &mut running.pursuit {
                    pursuit.state = self.local_name(script, Renamed::State, pursuit.state);
                }
            }
            member.rules_mut().for_each(|rule| self.rename_rule(script, rule));
        }
    }

    /// It is given the script that each location plays, and those that it offers.
    fn rename_life(
        &self,
        life: &mut save::Life,
        playing: &FxHashMap<Bits, Name>,
        offers: &FxHashMap<Bits, Vec<Name>>,
    ) {
        life.routine = life.routine.map(|script| self.shared_name(Renamed::Script, script));
        for (place, role) in &mut life.last_seen_in {
            let scripts =
                playing.get(place).into_iter().chain(offers.get(place).into_iter().flatten());
            let mut names = scripts.map(|&script| self.local_name(script, Renamed::Role, *role));
            *role = names.find(|name| name != role).unwrap_or(*role);
        }
        for visit in &mut life.visits {
            if let Some((script, role)) = &mut visit.role {
                *script = self.shared_name(Renamed::Script, *script);
                *role = self.local_name(*script, Renamed::Role, *role);
            }
            let from = visit.from.map_or(life.routine, |place| playing.get(&place).copied());
            if let Some((rule, script)) = visit.rule.as_mut().zip(from) {
                self.rename_rule(script, rule);
            }
        }
    }

    fn rename_the_rest(&self, hours: &mut Hours, waiting: &mut [Waiting]) {
        let renamed = hours
            .needs
            .iter()
            .map(|&(need, rate)| (self.shared_name(Renamed::LastingFact, need), rate));
        // The old name stays listed, for a script that still has it.
        hours.needs = renamed.chain(hours.needs.iter().copied()).collect();
        for Waiting { kind, row, .. } in waiting {
            match kind {
                WaitingKind::Fact(it) => it.name = self.shared_name(Renamed::LastingFact, it.name),
                WaitingKind::RoutineFact(script, relation) => {
                    *script = self.shared_name(Renamed::Script, *script);
                    self.rename_in(*script, relation);
                }
                WaitingKind::Feeling(_) | WaitingKind::Assignment => {}
            }
            for stored in row {
                if let Stored::Value(Word(value)) = stored {
                    self.rename_line(value);
                }
            }
        }
    }

    /// `readers` are the scripts that a location offers. Where one of them, or for other holders any script,
    /// still has the old name, both names get the values.
    fn rename_lasting(&self, tables: &mut Vec<Table>, readers: Option<&[Name]>) {
        let reads = |script: &Name| readers.is_none_or(|readers| readers.contains(script));
        let mut renamed = Vec::new();
        tables.retain_mut(|table| {
            if table.relation.name == LIKELIHOOD.name {
                table.words.iter_mut().for_each(|value| self.rename_goal(value));
            }
            let Some((name, successor)) = self.successor(&table.relation, reads) else {
                return true;
            };
            renamed.push(Table { relation: Relation { name, ..table.relation }, ..table.clone() });
            table.relation.scope != Scope::Prop && successor.holdouts.iter().any(reads)
        });
        // Where two tables now have one name, a counter in the earlier one stands.
        tables.extend(renamed);
    }

    /// A relation as one script knows it.
    fn rename_in(&self, script: Name, relation: &mut Relation) {
        relation.name = match relation.scope {
            Scope::Scene => self.local_name(script, Renamed::SceneFact, relation.name),
            _ => self.successor(relation, |it| *it == script).map_or(relation.name, |it| it.0),
        };
    }

    /// `None` unless the new name is for one of those who read the relation, or for everyone.
    fn successor(
        &self,
        relation: &Relation,
        reads: impl Fn(&Name) -> bool,
    ) -> Option<(Name, &Successor)> {
        let successor =
            self.shared.get(&(Renamed::of_facts(relation.scope), bits(relation.name)))?;
        (successor.holdouts.is_empty() || successor.renamers.iter().any(reads))
            .then_some((Name::from_bits(successor.name as u32), successor))
    }

    fn rename_goal(&self, value: &mut Bits) {
        if let Some(goal) = Word(*value).as_symbol() {
            *value = Word::symbol(self.shared_name(Renamed::LastingFact, goal)).0;
        }
    }

    fn rename_line(&self, value: &mut Bits) {
        if let Value::Text(line) = Word(*value).to_value()
            && let Some(successor) = self.shared.get(&(Renamed::Line, line.to_bits()))
        {
            *value = Word::text(TextId::from_bits(successor.name)).0;
        }
    }

    fn shared_name(&self, kind: Renamed, name: Name) -> Name {
        self.shared.get(&(kind, bits(name))).map_or(name, |it| Name::from_bits(it.name as u32))
    }

    fn local_name(&self, script: Name, kind: Renamed, name: Name) -> Name {
        let rows = self.rows.get(&script).map_or(&[][..], Vec::as_slice);
        Name::from_bits(Rename::follow(rows, kind, bits(name)) as u32)
    }

    fn rename_rule(&self, script: Name, rule: &mut save::Rule) {
        self.former_rules.get(&script).into_iter().for_each(|former| former.rename(rule));
    }

    fn former_rules_of(
        &self,
        save::Script { name: script, states, .. }: &save::Script,
    ) -> FormerRules {
        let script = *script;
        let rows = self.rows.get(&script).map_or(&[][..], Vec::as_slice);
        let own =
            rows.iter().map(|row| (row.kind, row.from, Rename::follow(rows, row.kind, row.from)));
        let had = |state| states.is_empty() || states.contains(&Name::from_bits(state as u32));
        let own = own.filter(|&(kind, from, _)| kind != Renamed::State || had(from));
        let mut of_others: Vec<_> =
            self.shared.iter().map(|(&(kind, from), it)| (kind, from, it.name)).collect();
        // A visit names the role of another script.
        for rows in self.rows.values() {
            let roles = rows.iter().filter(|row| row.kind == Renamed::Role);
            of_others
                .extend(roles.map(|it| (it.kind, it.from, Rename::follow(rows, it.kind, it.from))));
        }
        of_others.sort_unstable();
        let image = self.program.find_script(script).map(|index| &**self.program.script(index));
        image.map(|it| FormerRules::of(it, own.chain(of_others))).unwrap_or_default()
    }
}

/// A script that the image's program lacked has seen whatever any other had.
fn unseen_rows(script: &format::Script, seen: &RenamesSeen) -> Vec<Rename> {
    let could_be = |name: Name| {
        let was_called = |row: &Rename| (row.kind, row.from) == (Renamed::Script, bits(name));
        name == script.name || script.renames.iter().any(was_called)
    };
    let forebears = seen.iter().filter(|entry| could_be(entry.0)).filter_map(|(name, rows)| {
        let unseen = Rename::unseen(&script.renames, rows);
        (Rename::follow(&unseen, Renamed::Script, bits(*name)) == bits(script.name))
            .then_some(unseen)
    });
    forebears.min_by_key(Vec::len).unwrap_or_else(|| {
        let of_all: Vec<_> = seen.iter().flat_map(|entry| &entry.1).copied().collect();
        Rename::unseen(&script.renames, &of_all)
    })
}

fn bits(name: Name) -> u64 {
    name.to_bits().into()
}
