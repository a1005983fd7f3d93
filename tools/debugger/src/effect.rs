//! What came of a meddling or a reload.

use loiter_compiler::tooling::counted;
use loiter_runtime::Adjustment;

use crate::log::{Entry, Kind};
use crate::setup::Deed;

#[derive(Clone)]
pub struct Effect {
    /// Such as `, 2 actions cancelled`.
    pub adjustments: String,
    has_changed_facts: bool,
    has_entries: bool,
    /// Why a fact could not be raised.
    loss: Option<String>,
}

impl Effect {
    pub fn of(entries: &[Entry], adjustments: &[Adjustment]) -> Self {
        Self {
            adjustments: describe(adjustments),
            has_changed_facts: entries.iter().any(|it| matches!(it.kind, Kind::Fact { .. })),
            has_entries: !entries.is_empty(),
            loss: entries.iter().find(|it| it.kind == Kind::Lost).map(|it| it.text.clone()),
        }
    }

    /// Why a deed has changed nothing, if that is so.
    pub fn idleness(&self, deed: &Deed) -> Option<String> {
        let Deed::Event(keys) = deed else { return None };
        let named = |key: &str| keys.get(key);
        if self.loss.is_some() {
            self.loss.clone()
        } else if let Some(fact) = named("raise") {
            (!self.has_changed_facts).then(|| format!("`{fact}` is so already"))
        } else if let Some(fact) = named("consume") {
            (!self.has_changed_facts).then(|| format!("`{fact}` is not there"))
        } else if self.has_entries || named("move").is_some() {
            None
        } else if let Some(actor) = named("fail").or(named("finish")) {
            Some(format!("{actor} has no action that the game plays"))
        } else if let Some(location) = named("stop") {
            Some(format!("{location} has no scene to close"))
        } else {
            Some("there is nobody for it to act on".into())
        }
    }
}

fn describe(adjustments: &[Adjustment]) -> String {
    let count = |is: fn(&Adjustment) -> bool| adjustments.iter().filter(|it| is(it)).count();
    let kinds = [
        (count(|it| matches!(it, Adjustment::ActionCancelled { .. })), "action", "cancelled"),
        (count(|it| matches!(it, Adjustment::StateReset { .. })), "state", "reset"),
        (count(|it| matches!(it, Adjustment::SceneEnded { .. })), "scene", "ended"),
        (count(|it| matches!(it, Adjustment::FactsDropped { .. })), "kind", "of fact dropped"),
        (count(|it| matches!(it, Adjustment::FactsUnknown { .. })), "kind", "of fact unused"),
        (count(|it| matches!(it, Adjustment::StartedAfresh { .. })), "actor", "started afresh"),
    ];
    let kinds = kinds.into_iter().filter(|(count, ..)| *count > 0);
    kinds.map(|(count, thing, fate)| format!(", {} {fate}", counted(count, thing))).collect()
}
