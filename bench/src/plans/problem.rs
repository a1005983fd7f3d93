//! A planning problem, as a Loiter script and as the ground actions that the peers need.

use std::collections::{BTreeMap, BTreeSet};

use serde::Deserialize;

/// A name, and then its arguments. Those that start with `?` are variables.
type Fact = Vec<String>;

#[derive(Deserialize)]
pub struct Problem {
    pub name: String,
    #[serde(default)]
    pub reachable_states: usize,
    /// The kind of each object, and the wider kind of each kind.
    objects: BTreeMap<String, String>,
    types: BTreeMap<String, String>,
    init: Vec<Fact>,
    goal: Vec<Fact>,
    actions: Vec<Operator>,
}

#[derive(Deserialize)]
struct Operator {
    name: String,
    params: Vec<(String, String)>,
    pre: Vec<Fact>,
    add: Vec<Fact>,
    del: Vec<Fact>,
    cost: Option<usize>,
}

/// It has no variables, no facts that never change, and no action that can never be taken.
pub struct Ground {
    pub start: BTreeMap<String, bool>,
    pub goal: Vec<String>,
    pub actions: Vec<GroundAction>,
}

pub struct GroundAction {
    pub name: String,
    pub needs: Vec<String>,
    pub sets: BTreeMap<String, bool>,
    pub cost: usize,
}

impl Problem {
    /// Its actor plans while the world has the fact `go`.
    pub fn script(&self) -> String {
        let list =
            |facts: &[Fact]| facts.iter().map(|it| written(it)).collect::<Vec<_>>().join(" & ");
        let mut script = format!(
            "world go\nRule:\n  Pre: go\n  Action: .achieve({})\n  Until: !go\n  Fail-State: beaten
Rule:\n  State: beaten\n  Action: give_up\n  Until: !go\n  Next-State: default\n",
            list(&self.goal)
        );
        let kinds = self.objects.keys().flat_map(|it| self.kinds_of(it).map(|kind| is_a(kind, it)));
        for fact in self.init.iter().cloned().chain(kinds) {
            script += &format!("start {}\n", written(&fact));
        }
        for operator in &self.actions {
            let kinds = operator.params.iter().map(|(name, kind)| is_a(kind, name));
            let mut pre: Vec<Fact> = operator.pre.iter().cloned().chain(kinds).collect();
            // A writer asks for the kind of a thing last, and the peers are spared such tests altogether.
            pre.sort_by_key(|fact| fact.len() == 2 && !self.can_change(&fact[0]));
            let params = operator.params.iter().map(|it| it.0.clone());
            let action: Fact =
                [format!("do_{}", operator.name)].into_iter().chain(params).collect();
            script += &format!(
                "Rule:\n  Pre: {}\n  Action: {}\n  Del-Deferred: {}\n  Add-Deferred: {}\n  Cost: {}\n",
                list(&pre),
                written(&action),
                list(&operator.del),
                list(&operator.add),
                operator.cost.unwrap_or(1)
            );
        }
        script
    }

    pub fn ground(&self) -> Ground {
        let init: BTreeSet<String> = self.init.iter().map(|fact| fact.join(" ")).collect();
        let mut waiting: Vec<_> = self.actions.iter().flat_map(|it| self.instances(it)).collect();
        let (mut possible, mut actions) = (init.clone(), Vec::new());
        while let Some(next) =
            waiting.iter().position(|it| it.needs.iter().all(|it| possible.contains(it)))
        {
            let action = waiting.remove(next);
            possible.extend(action.sets.iter().filter(|it| *it.1).map(|it| it.0.clone()));
            actions.push(action);
        }
        let goal: Vec<String> = self.goal.iter().map(|fact| fact.join(" ")).collect();
        let changing = actions.iter().flat_map(|it| it.sets.keys()).chain(&goal);
        let start: BTreeMap<_, _> =
            changing.map(|fact| (fact.clone(), init.contains(fact))).collect();
        for action in &mut actions {
            action.needs.retain(|fact| start.contains_key(fact));
        }
        Ground { start, goal, actions }
    }

    fn instances(&self, operator: &Operator) -> Vec<GroundAction> {
        let mut bindings = vec![BTreeMap::new()];
        for (variable, kind) in &operator.params {
            let fitting =
                || self.objects.keys().filter(|it| self.kinds_of(it).any(|it| it == kind));
            let extended = bindings.iter().flat_map(|bound: &BTreeMap<_, _>| {
                fitting()
                    .map(|object| bound.clone().into_iter().chain([(variable, object)]).collect())
            });
            bindings = extended.collect();
        }
        let instance = |bound: BTreeMap<&String, &String>| {
            let fill = |fact: &Fact| {
                let words = fact.iter().map(|word| bound.get(word).unwrap_or(&word).as_str());
                words.collect::<Vec<_>>().join(" ")
            };
            let removed = operator.del.iter().map(|fact| (fill(fact), false));
            GroundAction {
                name: operator.name.clone(),
                needs: operator.pre.iter().map(fill).collect(),
                sets: removed.chain(operator.add.iter().map(|fact| (fill(fact), true))).collect(),
                cost: operator.cost.unwrap_or(1),
            }
        };
        bindings.into_iter().map(instance).collect()
    }

    fn can_change(&self, name: &str) -> bool {
        self.actions.iter().flat_map(|it| it.add.iter().chain(&it.del)).any(|fact| fact[0] == name)
    }

    fn kinds_of(&self, object: &str) -> impl Iterator<Item = &str> {
        let wider = |kind: &&str| {
            (*kind != "object").then(|| self.types.get(*kind).map_or("object", |it| it))
        };
        std::iter::successors(self.objects.get(object).map(String::as_str), wider)
    }
}

fn is_a(kind: &str, thing: &str) -> Fact {
    vec![format!("is_{kind}"), thing.to_owned()]
}

fn written(fact: &[String]) -> String {
    let word = |word: &String| word.replace('-', "_").replace('?', "V");
    let args: Vec<String> = fact[1..].iter().map(word).collect();
    let name = format!("p_{}", word(&fact[0]));
    if args.is_empty() { name } else { format!("{name}({})", args.join(", ")) }
}
