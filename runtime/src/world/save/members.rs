//! From an actor's part in a scene to its image.

use crate::basics::value::Word;
use crate::format::v2::save;
use crate::machine::activity::ActivityView;
use crate::machine::view::{MemberView, SceneView};
use crate::program::script::Script;
use crate::state::member::{Activity, MemberExtras, Pause};
use crate::state::pursuit::Pursuit;

pub(super) fn capture_member(view: SceneView, member: MemberView) -> save::Member {
    let MemberView { actor, role, state, entered, running, extras } = member;
    let MemberExtras { pauses, failures, stack, ties: _, is_paused, leaves_at, is_visiting: _ } =
        extras;
    let (script, rule) = (view.script, |number| save::Rule::of(view.script, role, number));
    let capture = |activity: Activity<&[Word]>, pursuit: Option<&Pursuit>| save::Running {
        pursuit: pursuit.map(|pursuit| capture_pursuit(script, role, pursuit)),
        ..capture_activity(view, role, ActivityView { script, actor, activity })
    };
    let pauses = pauses.iter().filter(|pause| pause.until > view.shared.now_at(view.scene.owner()));
    save::Member {
        actor: actor.key().to_bits(),
        role: script.roles[usize::from(role)].name,
        state: script.states[usize::from(state)],
        entered,
        running: running.map(|running| capture(running, None)),
        stack: stack
            .iter()
            .map(|it| capture(it.activity.borrowed(), it.pursuit.as_deref()))
            .collect(),
        pauses: pauses
            .map(|&Pause { rule: number, target, until }| (rule(number), target.0, until))
            .collect(),
        failures: failures.iter().map(|&(number, target)| (rule(number), target.0)).collect(),
        is_paused: *is_paused,
        leaves_at: *leaves_at,
    }
}

fn capture_activity(view: SceneView, own_role: u8, under_way: ActivityView) -> save::Running {
    let Activity { rule, end, kept, claims, ties } = under_way.activity;
    // A partner's rule is known as one of its lead's.
    let lead = (ties.partner > 0).then(|| view.partakers(ties.joint).find(|it| it.2.partner == 0));
    let role = lead.flatten().map_or(own_role, |(seat, ..)| view.scene.members[seat].role);
    let played =
        end.ticket().zip(under_way.deed()).map(|(ticket, deed)| (ticket.to_bits(), deed.0));
    let (additions, spelt_out) = (0..under_way.rule().fire.additions.len, under_way.claims());
    save::Running {
        rule: save::Rule::of(view.script, role, rule),
        end: played.ok_or(end.time().unwrap_or_default()),
        kept: bits(kept),
        claimed: additions.filter(|&position| claims.has(position.into())).collect(),
        claims: spelt_out
            .map(|it| save::Claim {
                relation: it.relation,
                args: bits(it.args()),
                amount: it.amount,
            })
            .collect(),
        ties,
        pursuit: None,
    }
}

fn capture_pursuit(script: &Script, role: u8, pursuit: &Pursuit) -> save::Pursuit {
    let Pursuit {
        state,
        entered,
        ref failed,
        ref steps,
        steps_begun,
        plans_at,
        is_queued,
        ref search,
    } = *pursuit;
    let rule = |number| save::Rule::of(script, role, number);
    save::Pursuit {
        state: script.states[usize::from(state)],
        entered,
        failed: failed.iter().map(|&(number, target)| (rule(number), target.0)).collect(),
        steps: steps.iter().map(|step| (rule(step.rule), bits(&step.choices), step.cost)).collect(),
        steps_begun,
        plans_at,
        is_queued,
        search: search.as_ref().map(|open| (script.checksum, open.search.clone())),
    }
}

pub(super) fn bits(words: &[Word]) -> Vec<u64> {
    words.iter().map(|word| word.0).collect()
}
