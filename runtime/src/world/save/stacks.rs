//! Brings back the rules that actors had under way. Each goes on if it is still there as it was, and is
//! cancelled if not, together with whatever serves it.

use rustc_hash::FxHashMap;

use super::rebuilding::Rebuilding;
use crate::basics::handle::{Owner, Ticket};
use crate::basics::value::Word;
use crate::format::v2::save::{self, Running};
use crate::format::{Action, Span};
use crate::machine::activity::ActivityView;
use crate::program::script::Script;
use crate::state::checks::Checks;
use crate::state::member::{Activity, Claims, End, Share, Stacked, Ties};
use crate::state::pursuit::{OpenSearch, PlannedStep, Pursuit};

/// The role of the actor who leads each joint action.
type Leads = FxHashMap<u32, u8>;

impl Rebuilding<'_> {
    pub(super) fn resume_all(&mut self, owner: Owner, script: &Script, saved: &save::Scene) {
        let members = saved.members.iter().zip(&self.world.scenes[owner].members);
        let all = members.flat_map(|(saved, member)| {
            saved.stack.iter().chain(&saved.running).map(|it| (it.ties, member.role))
        });
        let leads: Leads = all
            .filter(|(ties, _)| ties.joint != 0 && ties.partner == 0)
            .map(|(ties, role)| (ties.joint, role))
            .collect();
        let mut broken = Vec::new();
        for (seat, member) in saved.members.iter().enumerate() {
            self.resume(owner, script, (seat, member), &leads, &mut broken);
        }
        if let Some(index) =
            self.world.scenes[owner].script().filter(|_| !leads.is_empty() || !broken.is_empty())
        {
            let mut play = self.world.play_with(owner, index).0;
            broken.into_iter().for_each(|joint| play.break_joint(joint));
            play.scene.checks |= Checks::PARTNERS;
        }
    }

    /// It adds to `broken` the joint actions that cannot go on with this member.
    fn resume(
        &mut self,
        owner: Owner,
        script: &Script,
        (seat, saved): (usize, &save::Member),
        leads: &Leads,
        broken: &mut Vec<u32>,
    ) {
        // For each rule of the saved stack, its depth now.
        let (mut depths, mut cancelled): (Vec<Option<usize>>, _) = (Vec::new(), Vec::new());
        for running in saved.stack.iter().chain(&saved.running) {
            let caller = running.ties.caller().map(|depth| depths.get(depth).copied().flatten());
            let is_stacked = depths.len() < saved.stack.len();
            let found = match caller {
                Some(None) => None,
                _ => self.find_again((owner, seat), script, running, caller.flatten(), leads),
            };
            let Some(Stacked { activity, pursuit }) =
                found.filter(|it| is_stacked || it.pursuit.is_none())
            else {
                self.cancel(owner, saved, running);
                broken.extend((running.ties.joint != 0).then_some(running.ties.joint));
                depths.push(None);
                cancelled.push(running.rule);
                continue;
            };
            cancelled.retain(|&rule| rule != running.rule);
            let shared = &mut self.world.shared;
            let is_away =
                |&entity: &Word| shared.locate(entity).is_some_and(|at| at.1 != Some(owner));
            let away: Vec<_> = activity.kept.iter().copied().filter(is_away).collect();
            shared.mentioned.extend(away.into_iter().map(|it| (it, owner)));
            let scene = &mut self.world.scenes[owner];
            depths.push(Some(scene.extras(seat).stack.len()));
            if is_stacked {
                scene.extras_mut(seat).stack.push(Stacked { activity, pursuit });
            } else {
                scene.take_up(seat, activity.borrowed());
            }
        }
        if !cancelled.is_empty() {
            self.cancelled.insert((self.world.scenes[owner].members[seat].actor, owner), cancelled);
        }
        self.resume_search(owner, script, seat, saved);
    }

    /// `None` if the rule cannot go on. `caller` is the depth of the one that it serves.
    fn find_again(
        &self,
        (owner, seat): (Owner, usize),
        script: &Script,
        saved: &Running,
        caller: Option<usize>,
        leads: &Leads,
    ) -> Option<Stacked> {
        let (scene, is_a_partner) = (&self.world.scenes[owner], saved.ties.partner > 0);
        let (member, stack) = (&scene.members[seat], &scene.extras(seat).stack);
        let role = if is_a_partner { *leads.get(&saved.ties.joint)? } else { member.role };
        let served = match caller {
            Some(depth) => Some(stack[depth].pursuit.as_ref()?),
            None => None,
        };
        // What was set aside, or has been taken up again, may be a rule of an earlier state.
        let as_it_was = || {
            saved
                .rule
                .unchanged(script, role, None)
                .filter(|&it| save::Rule::of(script, role, it).states == saved.rule.states)
        };
        let state = served.map_or(member.state, |pursuit| pursuit.state);
        let number = saved
            .rule
            .unchanged(script, role, Some(state))
            .filter(|_| !is_a_partner)
            .or_else(as_it_was)?;
        let (rule, ties) =
            (script.rule(number), Ties { caller: Ties::serving(caller).caller, ..saved.ties });
        // If the rows have changed places, a rule may now be below one that it has paused.
        let paused = stack.iter().rfind(|it| it.activity.ties.caller == ties.caller);
        let is_in_place = paused.is_none_or(|it| number < it.activity.rule)
            && (is_a_partner || rule.is_nested() == caller.is_some())
            && (ties.joint != 0) == rule.is_joint()
            && (ties.joint != 0 || ties.share == Share::Open);
        let activity =
            activity(script, member.actor, number, ties, saved).filter(|_| is_in_place)?;
        let action =
            ActivityView { script, actor: member.actor, activity: activity.borrowed() }.action();
        let pursuit = match (&saved.pursuit, action) {
            (None, _) => None,
            (Some(saved), Action::Do(..) | Action::Achieve(_)) if !is_a_partner => {
                Some(Box::new(pursuit(script, role, saved, action, member.state)))
            }
            (Some(_), _) => return None,
        };
        Some(Stacked { activity, pursuit })
    }

    /// Under an edited script, the search begins again.
    fn resume_search(&mut self, owner: Owner, script: &Script, seat: usize, saved: &save::Member) {
        let (scene, planning) = (&mut self.world.scenes[owner], &mut self.world.shared.planning);
        if let Some((checksum, search)) =
            saved.stack.last().and_then(|it| it.pursuit.as_ref()?.search.as_ref())
            && script.checksums.contains(checksum)
            && search.fits(script)
            && !(planning.has_long_search || saved.is_paused || saved.running.is_some())
            && scene.extras(seat).stack.len() == saved.stack.len()
            && let Some(pursuit) =
                scene.extras_mut(seat).stack.last_mut().and_then(|it| it.pursuit.as_mut())
        {
            (pursuit.search, planning.has_long_search) =
                (Some(Box::new(OpenSearch::of(search.clone()))), true);
        }
    }
}

fn activity(
    script: &Script,
    actor: Word,
    number: u16,
    ties: Ties,
    saved: &Running,
) -> Option<Activity> {
    let (rule, mut kept) =
        (script.rule(number), saved.kept.iter().copied().map(Word).collect::<Vec<_>>());
    // Version 1 kept no values for filling a line in.
    (kept.len() + usize::from(rule.kept_for_line) >= rule.kept.len()).then_some(())?;
    kept.resize(rule.kept.len(), Word::NOTHING);
    let mut claims = Claims::default();
    saved.claimed.iter().for_each(|&position| claims.add(position.into()));
    let activity = Activity { rule: number, end: End::NONE, kept, claims, ties };
    let under_way = ActivityView { script, actor, activity: activity.borrowed() };
    let end = match saved.end {
        Ok((ticket, action)) if under_way.deed()?.0 == action => {
            End::of_ticket(Ticket::from_bits(ticket))?
        }
        Err(until)
            if matches!(under_way.action(), Action::Wait(_)) || End::at(until) == End::NONE =>
        {
            End::at(until)
        }
        // A step that was found to be over may have been held since.
        Err(until) if rule.calls() || rule.is_joint() => End::at(until),
        _ => return None,
    };
    (*under_way.action() != Action::None && !has_lost_its_line(under_way)).then_some(())?;
    Some(Activity { end, ..activity })
}

/// The game could no longer look up the words.
fn has_lost_its_line(it: ActivityView) -> bool {
    let lacks = |lines: Span, said: Word| {
        said != Word::NOTHING
            && it.script.lines[lines.range()]
                .iter()
                .all(|line| it.script.words[line.text as usize] != said)
    };
    let in_conversation = match *it.action() {
        Action::Converse(_, slots) => it
            .slot(slots.group())
            .as_symbol()
            .is_some_and(|group| lacks(it.script.lines_of(group), it.slot(slots.line()))),
        _ => false,
    };
    in_conversation
        || it.rule().prompt.is_some_and(|prompt| lacks(prompt.lines, it.slot(prompt.into)))
}

/// A task whose state is gone begins again, and a plan with a step that is gone is made anew.
fn pursuit(
    script: &Script,
    role: u8,
    saved: &save::Pursuit,
    action: &Action,
    own_state: u16,
) -> Pursuit {
    let state = match *action {
        Action::Do(_, first) => script.find_state(role, saved.state).unwrap_or(first),
        _ => {
            script.states.iter().position(|&it| it == saved.state).map_or(own_state, |it| it as u16)
        }
    };
    let step = |(rule, choices, cost): &(save::Rule, Vec<u64>, u64)| {
        let rule =
            rule.unchanged(script, role, None).filter(|&it| script.rule(it).cost.is_some())?;
        Some(PlannedStep {
            rule,
            choices: choices.iter().copied().map(Word).collect(),
            cost: *cost,
        })
    };
    let steps: Vec<_> = saved.steps.iter().map(step).collect::<Option<_>>().unwrap_or_default();
    Pursuit {
        state,
        entered: saved.entered,
        failed: saved
            .failed
            .iter()
            .filter_map(|(rule, target)| Some((rule.heir(script, role)?, Word(*target))))
            .collect(),
        steps_begun: saved.steps_begun.min(steps.len()),
        steps,
        plans_at: saved.plans_at,
        is_queued: saved.is_queued,
        search: None,
    }
}
