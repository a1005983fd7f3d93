//! The one chooser: finds the rule that an actor would fire. Play, `verify` and "Why not?" all drive it.

use super::company::company_refusal;
use super::lines::best_line;
use crate::basics::draw::WEIGHTS;
use crate::basics::event::{FaultKind, NoRoom};
use crate::basics::value::Word;
use crate::format::{Action, Address, Formula, Rule};
use crate::machine::activity::ActivityView;
use crate::machine::matcher::{Match, Matcher};
use crate::machine::memory::Machine;
use crate::machine::room::{NoVisit, find_room};
use crate::machine::source::FactSource;
use crate::machine::watcher::{Refusal, Watcher};
use crate::program::heads::Choice;
use crate::program::lists::{Listed, Marks};
use crate::state::member::{Member, MemberExtras, Stacked};
use crate::state::pursuit::PlannedStep;

/// Chooses for one member. It changes nothing, and leaves the chosen match in the machine.
pub(crate) struct Chooser<'a, S, W: ?Sized> {
    pub matcher: Matcher<'a, S, W>,
    member: &'a Member,
    extras: &'a MemberExtras,
    /// The member's own, or that of the task which it chooses in.
    state: u16,
    /// If there is one, only the `INTERRUPT` rules above it count.
    running: Option<u16>,
    /// What has failed in that task or plan.
    tried: &'a [(u16, Word)],
    /// Those of the rules that may be paused, or have failed at some target.
    held_back: Marks,
    /// A match whose target stands further back than this is passed over.
    most_setback: usize,
    is_closing: bool,
}

#[derive(Clone, Copy)]
pub(crate) struct Chosen {
    pub rule: u16,
    /// Whether every rule above it is known not to match, so that none would interrupt it now.
    pub is_topmost: bool,
}

impl<'a, S: FactSource, W: Watcher + ?Sized> Chooser<'a, S, W> {
    #[inline(always)]
    pub fn new(matcher: Matcher<'a, S, W>, seat: usize) -> Self {
        let (scene, now) = (matcher.view.scene, matcher.view.shared.now);
        let (member, extras, mut held_back) =
            (&scene.members[seat], scene.extras(seat), Marks::default());
        let mut is_closing = scene.is_closing;
        if scene.has_extras() {
            is_closing |= extras.leaves_at.is_some();
            for pause in &extras.pauses {
                held_back = held_back.with(
                    Marks::of_rule(pause.rule),
                    pause.until > now || matcher.watcher.is_watching(),
                );
            }
            for &(rule, _) in &extras.failures {
                held_back = held_back.with(Marks::of_rule(rule), true);
            }
        }
        matcher.machine.begin_look(Some(member));
        let (state, running) = (member.state, member.running());
        Self {
            matcher,
            member,
            extras,
            state,
            running,
            tried: &[],
            held_back,
            most_setback: usize::MAX,
            is_closing,
        }
    }

    /// Has it choose for the task or plan of the rule at a depth of the stack, or with none outside them all.
    /// `running` is the rule that is under way there.
    pub fn within(mut self, caller: Option<usize>, running: Option<u16>) -> Self {
        let script = self.matcher.view.script;
        self.running = running;
        let Some(Stacked { activity, pursuit: Some(pursuit) }) =
            caller.and_then(|it| self.extras.stack.get(it))
        else {
            return self;
        };
        self.tried = &pursuit.failed;
        for &(rule, _) in self.tried {
            self.held_back = self.held_back.with(Marks::of_rule(rule), true);
        }
        let caller =
            ActivityView { script, actor: self.member.actor, activity: activity.borrowed() };
        if let Action::Do(task, _) = caller.action() {
            (1..)
                .zip(caller.values(task.args))
                .for_each(|(slot, arg)| self.matcher.machine.set(slot, arg));
            // The rules of state `any` are no ways, and are left out just as when a scene is closing.
            (self.state, self.is_closing, self.matcher.machine.entered) =
                (pursuit.state, true, pursuit.entered);
        }
        self
    }

    /// An idle actor looks at all its rules, and a busy one at the `INTERRUPT` rules above its own.
    ///
    /// A watcher that tries every draw is told of each rule that could fire, and then the result says
    /// only whether one is sure to.
    #[inline(always)]
    pub fn choose(&mut self) -> Option<Chosen> {
        let (view, running, is_watched) =
            (self.matcher.view, self.running, self.matcher.watcher.is_watching());
        let mut rules = view.script.rules_in(self.member.role, self.state, self.is_closing);
        if let Some(running) = running {
            rules = &rules[..rules.partition_point(|listed| listed.rule < running)];
        }
        self.matcher.machine.spend(rules.len());
        // A rule with none of these marks can be ruled out by its precondition alone.
        let marks =
            self.held_back.with(Marks::COMPETES, true).with(Marks::PATIENT, running.is_some());
        let (marks, is_topmost) =
            (marks.with(Marks::ALL, is_watched), running.is_none() && !is_watched);
        loop {
            if !is_watched && self.matcher.skip_failing(&mut rules, marks) {
                let first = rules.first()?;
                if !first.marks.overlaps(Marks::TESTED) {
                    return Some(Chosen { rule: first.rule, is_topmost });
                }
            }
            let first = rules.split_off_first()?.rule;
            let head = view.script.head(first);
            if matches!(head.choice, Choice::Weighted | Choice::Scored) {
                if let Some(rule) = self.choose_in_group(first, &mut rules) {
                    return Some(Chosen { rule, is_topmost: false });
                }
            } else if (running.is_none() || head.interrupts) && self.matches(first) {
                return Some(Chosen { rule: first, is_topmost });
            }
        }
    }

    /// Whether a rule matches, whatever the other rules do.
    #[inline(never)]
    pub fn matches(&mut self, rule: u16) -> bool {
        match self.matcher.view.script.rule(rule).score {
            Some(_) => self.best_score(rule).is_some_and(|best| self.offer(rule, Some(best))),
            None => self.offer(rule, None),
        }
    }

    /// Whether any rule that could fire now would take partners.
    pub fn could_take_partners(&mut self) -> bool {
        let (script, running) = (self.matcher.view.script, self.running);
        let mut rules =
            script.rules_in(self.member.role, self.state, self.is_closing).iter().map(|it| it.rule);
        rules.any(|rule| {
            let head = script.head(rule);
            head.seeks_partners
                && running.is_none_or(|running| head.interrupts && rule < running)
                && self.offer(rule, None)
        })
    }

    /// Whether a means has the match that a step of a plan stands for.
    pub fn matches_step(&mut self, step: &PlannedStep) -> bool {
        let (script, role) = (self.matcher.view.script, self.member.role);
        if !script.has_rule(role, self.state, self.is_closing, step.rule)
            || self.is_paused(step.rule)
        {
            return false;
        }
        let (entry, choices) =
            (script.head(step.rule).precondition, &script.rule(step.rule).choices);
        self.matcher.begin_condition();
        let mut found = self.matcher.first_match(entry);
        while let Some(good) = self.next_good_match(step.rule, found, None) {
            if choices
                .iter()
                .map(|&slot| self.matcher.machine.get(slot))
                .eq(step.choices.iter().copied())
            {
                return self.matcher.end_condition(entry, true);
            }
            found = self.matcher.match_after(good);
        }
        self.matcher.end_condition(entry, false)
    }

    /// Visits each match of some means that will do, with its cost, until `visit` says to stop. Of a rule
    /// that `has_one_step` it visits only the first.
    #[inline(always)]
    pub fn each_step(
        &mut self,
        means: &[u16],
        has_one_step: &[bool],
        mut visit: impl FnMut(&Machine, u16, f64) -> bool,
    ) {
        let (script, mut lasting) = (self.matcher.view.script, None);
        let at_hand = self.matcher.at_hand(&mut lasting);
        self.matcher.begin_condition();
        for &rule in means {
            let (head, mut earlier) = (script.head(rule), None);
            while let Some(found) = self.matcher.next_of_many(&at_hand, head.precondition, earlier)
            {
                earlier = Some(found);
                let is_plain = head.choice == Choice::FirstMatch && !self.may_be_held_back(rule);
                if (is_plain || (!self.is_paused(rule) && self.refusal(rule, found).is_none()))
                    && let Some(cost) = self.cost(rule, found)
                {
                    if !visit(self.matcher.machine, rule, cost) {
                        return;
                    } else if has_one_step[usize::from(rule)] {
                        break;
                    }
                }
            }
            if !self.matcher.end_condition(head.precondition, true) {
                self.matcher.begin_condition();
            }
        }
    }

    #[inline(always)]
    fn cost(&mut self, rule: u16, found: Match) -> Option<f64> {
        let formula = self.matcher.view.script.rule(rule).cost.as_ref()?;
        // What a step costs makes no difference to what can be reached.
        let cost = if self.matcher.source.hopes().is_some() {
            1.0
        } else {
            self.work_out(found, formula)?
        };
        if cost < 0.0 {
            self.matcher.machine.faults.insert((formula.cell, FaultKind::NegativeCost));
        }
        (cost >= 0.0).then_some(cost)
    }

    /// The highest `SCORE` of a rule's matches.
    pub fn best_score(&mut self, rule: u16) -> Option<f64> {
        let script = self.matcher.view.script;
        let (formula, entry) = (script.rule(rule).score.as_ref()?, script.head(rule).precondition);
        (!self.is_paused(rule)).then_some(())?;
        self.matcher.begin_condition();
        self.put_failed_targets_last(rule);
        let (mut found, mut best) = (self.matcher.first_match(entry), None);
        while let Some(good) = self.next_good_match(rule, found, None) {
            let score = self.work_out(good, formula);
            if self.matcher.watcher.is_watching()
                && let Some((spot, score)) = self.matcher.spot_of(entry).zip(score)
            {
                self.matcher.watcher.scores(rule, spot, score);
            }
            best = if score > best { score } else { best };
            found = self.matcher.match_after(good);
        }
        best.filter(|_| self.matcher.end_condition(entry, true))
    }

    /// Whether a rule has a match that will do, whatever its weight or score.
    #[cfg(feature = "inspect")]
    pub fn has_good_match(&mut self, rule: u16) -> bool {
        self.offer(rule, None)
    }

    /// The weight of a rule's first match, if it has one.
    #[cfg(feature = "inspect")]
    pub fn weight(&mut self, rule: u16) -> Option<f64> {
        let (formula, mut weight) = (self.matcher.view.script.rule(rule).weight.as_ref()?, None);
        self.visit_first_matches(rule, None, |chooser, found| {
            weight = chooser.work_out(found, formula)
        });
        weight
    }

    /// Takes the rest of a run of weighted or scored rules off the list, and chooses among them.
    #[inline(never)]
    fn choose_in_group(&mut self, first: u16, rules: &mut &[Listed]) -> Option<u16> {
        let (script, running) = (self.matcher.view.script, self.running);
        let choice = script.head(first).choice;
        let length =
            rules.iter().take_while(|next| script.head(next.rule).choice == choice).count();
        let others = rules.split_off(..length)?.iter().map(|listed| listed.rule);
        let group = [first].into_iter().chain(others);
        let group = group.filter(|&rule| running.is_none() || script.head(rule).interrupts);
        if choice == Choice::Weighted {
            return self.draw_weighted(group);
        }
        // A tie goes to the upper rule.
        let scored = group.filter_map(|rule| {
            let score = self.best_score(rule)?;
            self.matcher.watcher.weighs(rule, score);
            Some((rule, score))
        });
        let (rule, score) =
            scored.reduce(|best, other| if other.1 > best.1 { other } else { best })?;
        // None interrupts a rule of its own run, which has already won against it.
        let is_rival = |running| script.head(running).choice == Choice::Scored;
        let is_own_run = rules.is_empty() && running.is_some_and(is_rival);
        (!is_own_run && self.offer(rule, Some(score))).then_some(rule)
    }

    fn draw_weighted(&mut self, group: impl Iterator<Item = u16>) -> Option<u16> {
        let (script, mut is_sure) = (self.matcher.view.script, false);
        self.matcher.machine.weighted.clear();
        for rule in group {
            let (formula, mut may_be_out) = (script.rule(rule).weight.as_ref()?, false);
            let weigh = |chooser: &mut Self, found| match chooser.work_out(found, formula) {
                Some(weight) if weight > 0.0 => {
                    chooser.matcher.machine.weighted.push((rule, weight));
                    chooser.matcher.watcher.weighs(rule, weight);
                    chooser.tell_watcher(rule);
                }
                // Another first match could weigh more.
                _ => {
                    may_be_out = true;
                    let registers = &mut chooser.matcher.machine.registers;
                    registers.reads |= registers.order_reads;
                }
            };
            let matches = self.visit_first_matches(rule, None, weigh);
            is_sure |= matches && !may_be_out;
        }
        let drawn = self.draw().filter(|_| is_sure)?;
        let is_told = self.matcher.watcher.tries_every_draw();
        (is_told || self.visit_first_matches(drawn, None, |_, _| {})).then_some(drawn)
    }

    fn draw(&self) -> Option<u16> {
        let weighted = &self.matcher.machine.weighted;
        let (&(last, _), others) = weighted.split_last()?;
        // As shares of the largest, their sum is finite.
        let largest = weighted.iter().fold(0.0, |largest, rule| rule.1.max(largest));
        let total: f64 = weighted.iter().map(|rule| rule.1 / largest).sum();
        let mut left = self.matcher.view.draws().fraction(WEIGHTS) * total;
        let drawn = others.iter().find(|rule| {
            left -= rule.1 / largest;
            left < 0.0
        });
        Some(drawn.map_or(last, |rule| rule.0))
    }

    /// Whether a rule has a match with at least this score.
    fn offer(&mut self, rule: u16, score: Option<f64>) -> bool {
        self.visit_first_matches(rule, score, |chooser, _| chooser.tell_watcher(rule))
    }

    fn tell_watcher(&mut self, rule: u16) {
        let Matcher { view, machine, watcher, .. } = &mut self.matcher;
        watcher.may_fire(rule, &machine.slots[..view.script.slots]);
    }

    /// Visits the first match that will do or, if every draw is tried, each that could be the first.
    fn visit_first_matches(
        &mut self,
        rule: u16,
        score: Option<f64>,
        mut visit: impl FnMut(&mut Self, Match),
    ) -> bool {
        if self.is_paused(rule) {
            return false;
        }
        let head = self.matcher.view.script.head(rule);
        self.matcher.begin_condition();
        self.matcher.machine.afar.seeks_room = head.seeks_room;
        self.put_failed_targets_last(rule);
        let (mut found, mut any) = (self.matcher.first_match(head.entry), false);
        while let Some(good) = self.next_good_match(rule, found, score) {
            any = true;
            visit(self, good);
            let wants_more = self.matcher.watcher.tries_every_draw();
            found = wants_more.then(|| self.matcher.match_in_another_order(good)).flatten();
        }
        self.matcher.machine.afar.seeks_room = None;
        self.matcher.end_condition(head.precondition, any)
    }

    /// Narrows a rule's matches down to those whose target has not failed, or else failed earliest.
    fn put_failed_targets_last(&mut self, rule: u16) {
        self.most_setback = usize::MAX;
        if self.extras.failures.iter().all(|failure| failure.0 != rule) {
            return;
        }
        let mut found = self.matcher.first_match(self.matcher.view.script.head(rule).entry);
        while let Some(good) = self.next_good_match(rule, found, None) {
            self.most_setback = self.setback(rule);
            found = (self.most_setback > 0).then(|| self.matcher.match_after(good)).flatten();
        }
    }

    /// That of the match which is in the slots.
    fn setback(&mut self, rule: u16) -> usize {
        self.matcher.machine.spend(self.extras.failures.len() / 8);
        let target = self.matcher.view.script.rule(rule).target;
        target.map_or(0, |slot| self.extras.setback(rule, self.matcher.machine.get(slot)))
    }

    /// The first match from `found` on that will do, and has at least this score.
    fn next_good_match(
        &mut self,
        rule: u16,
        mut found: Option<Match>,
        score: Option<f64>,
    ) -> Option<Match> {
        let formula =
            self.matcher.view.script.rule(rule).score.as_ref().filter(|_| score.is_some());
        loop {
            let candidate = found?;
            match self.refusal(rule, candidate) {
                Some(refusal) => self.matcher.watcher.passes_over(refusal),
                None if formula.is_none_or(|it| self.work_out(candidate, it) >= score) => {
                    return found;
                }
                None => {}
            }
            found = self.matcher.match_after(candidate);
        }
    }

    /// Why the match that is in the slots will not do. If it does, its line is put in its slot.
    fn refusal(&mut self, number: u16, found: Match) -> Option<Refusal> {
        let (script, rule) = (self.matcher.view.script, self.matcher.view.script.rule(number));
        if let Some(target) = rule.target.filter(|_| self.may_be_held_back(number)) {
            if self.tried.contains(&(number, self.matcher.machine.get(target))) {
                return Some(Refusal::Tried);
            }
            let until = self.extras.paused_until(number, self.matcher.machine.get(target));
            if self.matcher.must_wait_for(until) {
                if let Some(place) = self.matcher.machine.get(target).as_place() {
                    self.matcher.watcher.finds_no_room(place, NoRoom::FailedLately);
                }
                return Some(Refusal::Paused);
            }
            if self.setback(number) > self.most_setback {
                return Some(Refusal::FailedBefore);
            }
        }
        if script.head(number).has_steps && !self.has_room(rule) {
            return Some(Refusal::NoRoom);
        }
        if script.head(number).takes_others
            && let Some(refusal) = company_refusal(&mut self.matcher, number, found)
        {
            return Some(refusal);
        }
        if let Some(prompt) = &rule.prompt {
            let Some(line) = best_line(&mut self.matcher, found, prompt) else {
                return Some(Refusal::NoLine);
            };
            self.matcher.machine.set(prompt.into, line);
        }
        let endings = [rule.until.filter(|_| rule.leaves_no_trace()), rule.only_goal()];
        endings
            .into_iter()
            .flatten()
            .any(|it| self.holds_already(found, it))
            .then_some(Refusal::AlreadyOver)
    }

    fn holds_already(&mut self, found: Match, condition: Address) -> bool {
        let script = self.matcher.view.script;
        self.matcher.machine.save_slots(script);
        let holds = self.matcher.holds_beside(found, condition);
        self.matcher.machine.load_slots(script);
        holds
    }

    /// Whether each place that the match in the slots would visit has room.
    #[inline(never)]
    fn has_room(&mut self, rule: &Rule) -> bool {
        let Matcher { view, machine, watcher, .. } = &mut self.matcher;
        let refusal = rule.actions().find_map(|action| {
            let Action::Visit(call, role) = action else { return None };
            let [place] = machine.few(view.script, call.args);
            let role = role.map_or(Word::NOTHING, |role| machine.read(view.script, role));
            find_room(*view, machine, place, role).err()
        });
        match refusal {
            Some(NoVisit::NoRoom(place, why)) => {
                watcher.finds_no_room(place, why);
                machine.afar.refusals.extend(view.shared.tracing.then_some((place, why)));
            }
            Some(NoVisit::Fault(kind)) => _ = machine.faults.insert((rule.cell, kind)),
            Some(NoVisit::Gone) | None => {}
        }
        refusal.is_none()
    }

    /// Whether the whole rule is cooling down, or is held back by a failure.
    fn is_paused(&mut self, rule: u16) -> bool {
        if !self.may_be_held_back(rule) {
            return false;
        } else if self.tried.contains(&(rule, Word::NOTHING)) {
            self.matcher.watcher.passes_over(Refusal::Tried);
            return true;
        }
        let until = self.extras.paused_until(rule, Word::NOTHING);
        // Each question to the clock doubles a search, so it is not asked about a rule that fails anyway.
        if until > 0 && self.matcher.watcher.tries_every_draw() {
            let (entry, faults) = (
                self.matcher.view.script.head(rule).precondition,
                self.matcher.machine.faults.clone(),
            );
            let fails = !self.matcher.holds(entry);
            if std::mem::replace(&mut self.matcher.machine.faults, faults)
                == self.matcher.machine.faults
                && fails
            {
                return true;
            }
        }
        let is_paused = self.matcher.must_wait_for(until);
        if is_paused {
            self.matcher.watcher.passes_over(Refusal::Paused);
        }
        is_paused
    }

    #[inline(always)]
    fn may_be_held_back(&self, rule: u16) -> bool {
        self.held_back.overlaps(Marks::of_rule(rule))
    }

    /// A weight or a score. The search that is under way gets its slots back. `None` after a fault.
    fn work_out(&mut self, found: Match, formula: &Formula) -> Option<f64> {
        let (script, matcher) = (self.matcher.view.script, &mut self.matcher);
        let Some(code) = formula.code else {
            return matcher.number(matcher.machine.read(script, formula.result), formula.cell);
        };
        matcher.machine.save_slots(script);
        let value =
            matcher.holds_beside(found, code).then(|| matcher.machine.read(script, formula.result));
        matcher.machine.load_slots(script);
        matcher.number(value?, formula.cell)
    }
}
