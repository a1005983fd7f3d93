//! The state graph of each role. States stand in a column; arrows that skip ahead go round on the
//! right, and those that lead back or to `closing` on the left, so that none ever crosses a state.

use std::cmp::Reverse;

use loiter_runtime::Name;
use maud::{Markup, html};
use rustc_hash::FxHashMap;
use unicode_width::UnicodeWidthStr;

use crate::report::Report;
use crate::roles::{RoleUse, StateUse};
use crate::wording::{duration, grouped, percent, share};

const BOX_HEIGHT: f64 = 44.0;
const PITCH: f64 = 78.0;
const LEAST_BOX_WIDTH: f64 = 150.0;
const LETTER_WIDTH: f64 = 8.0;
const ARROWHEAD: f64 = 7.0;
/// Room beside the widest arc for its figure.
const MARGIN: f64 = 30.0;

/// An arrow between two levels. Level 0 is joining, and the last is leaving.
struct Arrow {
    from: usize,
    to: usize,
    count: u64,
    closes: bool,
    title: String,
}

struct Graph<'a> {
    report: &'a Report<'a>,
    role: &'a RoleUse,
    arrows: Vec<Arrow>,
    /// Half the width of a box. The column is centred on 0.
    half: f64,
}

pub(super) fn draw(report: &Report) -> Option<Markup> {
    // Graphs of a height then share a row.
    let mut roles: Vec<_> = report.roles.iter().collect();
    roles.sort_by_key(|role| Reverse(role.states.len()));
    (!roles.is_empty()).then(|| {
        html! { .graphs {
            @for role in roles {
                .card.scrolls { h3 { (report.role_title(role)) } (Graph::of(report, role).svg()) }
            }
        } }
    })
}

impl<'a> Graph<'a> {
    fn of(report: &'a Report, role: &'a RoleUse) -> Self {
        let levels: FxHashMap<Name, usize> =
            role.states.iter().zip(1..).map(|(state, level)| (state.state, level)).collect();
        let end = |state: Option<Name>, (level, word): (usize, &'static str)| match state {
            Some(state) => Some((*levels.get(&state)?, report.name(state))),
            None => Some((level, word.into())),
        };
        let arrows = role.passages.iter().filter_map(|(&(from, to), &count)| {
            let closes = to == Some(Name::ascii("closing"));
            let (from, to) = (end(from, (0, "joins"))?, end(to, (levels.len() + 1, "leaves"))?);
            let title = format!("{} → {}: {}", from.1, to.1, grouped(count));
            Some(Arrow { from: from.0, to: to.0, count, closes, title })
        });
        // Where arrowheads meet, that of the commonest way lies on top.
        let mut arrows: Vec<_> = arrows.collect();
        arrows.sort_by_key(|arrow| arrow.count);
        let letters = role.states.iter().map(|state| report.name(state.state).width());
        let width = letters.max().unwrap_or(0) as f64 * LETTER_WIDTH + 64.0;
        Self { report, role, arrows, half: width.max(LEAST_BOX_WIDTH) / 2.0 }
    }

    fn svg(&self) -> Markup {
        let exit = self.role.states.len() + 1;
        let has_exit = self.arrows.iter().any(|arrow| arrow.to == exit);
        let reach = |side: f64| {
            let bulges = self.arrows.iter().map(|arrow| arrow.bulge() * side);
            self.half + bulges.fold(0.0, f64::max) + MARGIN
        };
        let (left, width) = (-reach(-1.0), reach(-1.0) + reach(1.0));
        let height = middle(exit - usize::from(!has_exit)) + BOX_HEIGHT;
        let most = self.arrows.iter().map(|arrow| arrow.count).max().unwrap_or(0);
        let title = format!("The states of {}", self.report.role_title(self.role));
        html! {
            svg.graph width=(width) height=(height) role="img" aria-label=(title)
                viewBox={ (left) " " (-BOX_HEIGHT / 2.0) " " (width) " " (height) } {
                @for arrow in &self.arrows { (self.arrow(arrow, most)) }
                (self.door(0, "joins"))
                @for (state, level) in self.role.states.iter().zip(1..) { (self.state(state, level)) }
                @if has_exit { (self.door(exit, "leaves")) }
                @for arrow in &self.arrows { (self.figure(arrow)) }
            }
        }
    }

    fn door(&self, level: usize, word: &str) -> Markup {
        let y = middle(level);
        html! { g.door {
            rect x=(-self.half) y=(y - BOX_HEIGHT / 2.0) width=(2.0 * self.half) height=(BOX_HEIGHT)
                rx=(BOX_HEIGHT / 2.0) {}
            text y=(y + 4.0) { (word) }
        } }
    }

    fn state(&self, state: &StateUse, level: usize) -> Markup {
        let (x, y, width) = (-self.half, middle(level) - BOX_HEIGHT / 2.0, 2.0 * self.half);
        let part = share(state.time, self.role.time());
        let is_unseen = state.entered == 0;
        html! { g.state.never[is_unseen] {
            title { "entered " (grouped(state.entered)) " times" }
            rect.fill x=(x) y=(y) width=((width * part).round()) height=(BOX_HEIGHT) rx="6" {}
            rect.outline x=(x) y=(y) width=(width) height=(BOX_HEIGHT) rx="6" {}
            text.name x=(x + 10.0) y=(y + 19.0) { (self.report.name(state.state)) }
            text.detail x=(x + 10.0) y=(y + 35.0) {
                @if is_unseen { "never seen" } @else { (duration(state.time)) }
            }
            @if !is_unseen { text.share x=(-x - 10.0) y=(y + 19.0) { (percent(part)) } }
        } }
    }

    fn arrow(&self, arrow: &Arrow, most: u64) -> Markup {
        let (from, to, bulge) = (middle(arrow.from), middle(arrow.to), arrow.bulge());
        let wing = ARROWHEAD * 0.65;
        let (line, head) = if bulge == 0.0 {
            let (start, tip) = (from + BOX_HEIGHT / 2.0, to - BOX_HEIGHT / 2.0);
            let base = tip - ARROWHEAD;
            (format!("M0 {start}V{base}"), format!("M0 {tip}L{wing} {base}H{}z", -wing))
        } else {
            // It sets out from the lower half of one box, and arrives at the upper half of the other.
            let (from, to, side) = (from + 9.0, to - 9.0, bulge.signum());
            let (tip, base) = (self.half * side, (self.half + ARROWHEAD) * side);
            let pull = (tip + bulge / 0.75).round();
            (
                format!("M{tip} {from}C{pull} {from} {pull} {to} {base} {to}"),
                format!("M{tip} {to}L{base} {}V{}z", to - wing, to + wing),
            )
        };
        let thickness = format!("{:.1}", 1.0 + 3.0 * share(arrow.count, most));
        html! { g.arrow.never[arrow.count == 0] {
            title { (arrow.title) }
            path.line d=(line) stroke-width=(thickness) {}
            path.head d=(head) {}
        } }
    }

    fn figure(&self, arrow: &Arrow) -> Markup {
        let (bulge, y) = (arrow.bulge(), (middle(arrow.from) + middle(arrow.to)) / 2.0);
        // A loop is too small to hold its figure.
        let y = if arrow.from == arrow.to { y - 16.0 } else { y };
        let is_straight = bulge == 0.0;
        let x = if is_straight { 9.0 } else { self.half * bulge.signum() + bulge };
        html! { @if arrow.count > 0 {
            text.times.beside[is_straight] x=(x) y=(y + 3.0) { (grouped(arrow.count)) }
        } }
    }
}

impl Arrow {
    /// How far it swings out from the boxes: to the right, not at all, or if negative to the left.
    fn bulge(&self) -> f64 {
        let swing = |levels: usize| 30.0 * (levels as f64).powf(0.85).min(8.0);
        match self.to.checked_sub(self.from) {
            Some(1) => 0.0,
            Some(0) => -swing(1),
            Some(levels) if self.closes => -swing(levels - 1).round() - 8.0,
            Some(levels) => swing(levels - 1).round() + 8.0,
            None => -swing(self.from - self.to + 1).round(),
        }
    }
}

fn middle(level: usize) -> f64 {
    level as f64 * PITCH
}
