//! Whether the other actors and the roles that a match asks for can be had.

use super::lines::pick_spoken_line;
use crate::basics::few::Few;
use crate::basics::value::Word;
use crate::format::{Action, ME, Rule};
use crate::machine::activity::role_changes;
use crate::machine::matcher::{Match, Matcher};
use crate::machine::memory::Machine;
use crate::machine::source::FactSource;
use crate::machine::view::SceneView;
use crate::machine::watcher::{Refusal, Watcher};
use crate::program::roles::has_tags;
use crate::state::news::Topic;
use crate::state::reads::Reads;

/// Why the match that is in the slots will not do. If it does, and begins with a conversation, the first line
/// is put in the slots.
#[inline(never)]
pub(super) fn company_refusal<S: FactSource, W: Watcher + ?Sized>(
    matcher: &mut Matcher<S, W>,
    number: u16,
    found: Match,
) -> Option<Refusal> {
    let (view, rule) = (matcher.view, matcher.view.script.rule(number));
    // Whoever ends an action, leaves or is let go on touches one of these.
    matcher.machine.reads |= Reads::MEMBERS | Reads::ACTIONS | Reads::STATES;
    let (me, partners) = (matcher.machine.get(ME), partners_of(view, matcher.machine, rule, 0));
    let is_free = |(at, &partner): (usize, &Word)| {
        partner != me && !partners[..at].contains(&partner) && can_join(view, me, partner, number)
    };
    matcher.machine.spend(partners.len() * view.scene.members.len());
    if !partners.iter().enumerate().all(is_free) {
        return Some(Refusal::NoPartner);
    } else if rule.changes_roles() && !has_room_in_roles(view, matcher.machine, rule) {
        return Some(Refusal::RoleTaken);
    }
    let Action::Converse(call, slots) = rule.action else { return None };
    let mut args = [Word::NOTHING; _];
    matcher.machine.row(view.script, call.args, &mut args);
    (!pick_spoken_line(matcher, found, slots, (call.name, &args))).then_some(Refusal::NoLine)
}

/// Those under `WITH`, or the scene's actors whom its conversations name from a step on. The rule's values
/// are in the machine.
pub(super) fn partners_of(
    view: SceneView,
    machine: &Machine,
    rule: &Rule,
    step: usize,
) -> Few<Word> {
    let mut partners: Few<Word> = rule.partners.iter().map(|it| machine.get(it.who)).collect();
    for action in rule.actions().skip(step) {
        if let Action::Converse(call, _) = action {
            add_listeners(
                view,
                machine.get(ME),
                machine.values(view.script, call.args),
                &mut partners,
            );
        }
    }
    partners
}

/// An actor who is not in the scene is only spoken of.
pub(super) fn add_listeners(
    view: SceneView,
    me: Word,
    args: impl Iterator<Item = Word>,
    all: &mut Few<Word>,
) {
    for arg in args {
        if arg != me && !all.contains(&arg) && view.scene.seat_of(arg).is_some() {
            all.push(arg);
        }
    }
}

/// Whether an actor is idle in the scene, or busy with what a rule may interrupt.
pub(super) fn can_join(view: SceneView, me: Word, partner: Word, rule: u16) -> bool {
    let Some((own_seat, seat)) = view.scene.seat_of(me).zip(view.scene.seat_of(partner)) else {
        return false;
    };
    let (member, extras) = (&view.scene.members[seat], view.scene.extras(seat));
    let is_away = extras.is_paused
        || extras.is_visiting
        || member.terminate != Default::default()
        || (view.scene.is_closing_for(seat) && !view.scene.is_closing_for(own_seat));
    let Some(top) = view.stack(seat).count().checked_sub(1) else { return !is_away };
    let outermost = extras.callers_of(top).last().unwrap_or(top);
    let busy_with = view.at_depth(seat, outermost).map(|it| it.activity.rule);
    !is_away && view.script.head(rule).interrupts && Some(rule) < busy_with
}

fn has_room_in_roles(view: SceneView, machine: &mut Machine, rule: &Rule) -> bool {
    let here = view.shared.locations.get(view.scene.location.0);
    machine.follow(Topic::OtherRoom(view.scene.location.0.index));
    let changes = role_changes(rule).map(|(who, role)| (machine.get(who), role));
    let stays = |actor: Word| changes.clone().all(|change| change.0 != actor);
    changes.clone().all(|(actor, number)| {
        let role = &view.script.roles[usize::from(number)];
        let held =
            view.scene.members.iter().map(|it| (it.actor, it.role)).chain(view.promised_roles());
        let expected = here.into_iter().flat_map(|here| &here.room().expected);
        let expected = expected
            .filter(|it| it.script == view.script.name)
            .map(|it| (Word::actor(it.actor), it.role));
        let all = held.chain(expected).filter(|it| stays(it.0)).chain(changes.clone());
        view.own_actor(actor).is_some_and(|actor| has_tags(actor.tags(), role))
            && role.max.is_none_or(|max| all.filter(|it| it.1 == number).count() <= max.into())
    })
}
