//! The sections about lives: expectations, crowds, refusals and the use of time.

use maud::{Markup, html};

use super::likeness::DEEP;
use super::{bar, more};
use crate::lives::{HOURS, LivesReport, Pastime, Pastimes, Refusal};
use crate::plan::Plan;
use crate::wording::{grouped, percent, share};

const MOST_ROWS: usize = 200;
const PASTIMES: [(Pastime, &str, &str); 3] = [
    (Pastime::Walking, "time", "walking"),
    (Pastime::Acting, "finished", "acting"),
    (Pastime::Idling, "failed", "idle"),
];

pub(super) fn expectations(lives: &LivesReport, plan: &Plan) -> Option<Markup> {
    (!lives.expectations.is_empty()).then(|| {
        html! {
            @for (expected, miss) in lives.unmet() {
                article.card.fault {
                    h3 { (expected.source()) ": " (expected.title()) }
                    p { (miss.story(plan)) }
                    code.command { (plan.command(miss.sighting.run)) }
                }
            }
            .card.scrolls tabindex="0" { table.list {
                thead { tr { th { "Line" } th { "When" } th { "That" } th colspan="2" { "Outcome" } } }
                @for it in &lives.expectations {
                    @let days = it.verdicts.met + it.verdicts.unmet;
                    tr {
                        th scope="row" { (it.source()) }
                        td.figure { (it.expectation.when) }
                        td { code { (it.expectation.that) } }
                        td.figure { (it.score()) }
                        td.track {
                            (bar(share(it.verdicts.met, days), "finished"))
                            (bar(share(it.verdicts.unmet, days), "failed"))
                        }
                    }
                }
            } }
        }
    })
}

pub(super) fn crowds(lives: &LivesReport) -> Option<Markup> {
    let places = lives.busiest_places(MOST_ROWS);
    let crowds: Vec<_> = places.iter().map(|place| lives.crowd(place)).collect();
    let fullest = crowds.iter().flatten().flatten().map(|&(mean, _)| mean).fold(1.0, f64::max);
    (!places.is_empty()).then(|| {
        html! { .card.scrolls.crowds tabindex="0" {
            table {
                tr { td {} @for hour in 0..HOURS { th scope="col" { (hour) } } th scope="col" { "Most" } }
                @for (place, crowd) in places.iter().zip(&crowds) {
                    tr {
                        th scope="row" { (place.name) }
                        @for (hour, &crowd) in crowd.iter().enumerate() { (square(hour, crowd, fullest)) }
                        td { (crowd.iter().flatten().map(|&(_, most)| most).max().unwrap_or(0)) }
                    }
                }
            }
            (more(lives.places.len(), places.len(), "quieter place"))
        } }
    })
}

/// The root keeps one busy place from making all the others look empty.
fn square(hour: usize, crowd: Option<(f64, u32)>, fullest: f64) -> Markup {
    let Some((mean, most)) = crowd else {
        return html! { td title="This hour was not played." {} };
    };
    let depth = (mean / fullest).sqrt();
    html! {
        td.deep[depth >= DEEP] style=(format!("--depth:{:.0}%", depth * 100.0))
            title=(format!("From {hour}:00: {mean:.2} on average, and {most} at most")) {
            @if mean >= 9.95 { (mean.round()) } @else if mean >= 0.05 { (format!("{mean:.1}")) }
        }
    }
}

pub(super) fn refusals(lives: &LivesReport, plan: &Plan) -> Option<Markup> {
    let most = lives.refusals.first()?.times;
    Some(html! {
        .card.scrolls tabindex="0" { table.list {
            thead { tr {
                th { "Place" } th { "Why" } th colspan="2" { "Times" } th { "Who" } th { "To see it" }
            } }
            @for it @ Refusal { place, times, first, .. } in lives.refusals.iter().take(MOST_ROWS) {
                tr {
                    th scope="row" { (place) }
                    td { (it.why()) }
                    td.figure { (grouped(*times)) }
                    td.track { (bar(share(*times, most), "failed")) }
                    td { (it.who()) }
                    td { code.command { (plan.command(first.run)) } }
                }
            }
        } }
        (more(lives.refusals.len(), MOST_ROWS, "rarer case"))
    })
}

/// Those who are least busy with anything but walking come first.
pub(super) fn pastimes(lives: &LivesReport) -> Option<Markup> {
    let part = |time: Pastimes, pastime| share(time.of(pastime), time.total());
    let mut people = lives.people.clone();
    people.sort_by_key(|&(_, time)| part(time, Pastime::Acting).to_bits());
    people.truncate(MOST_ROWS);
    (!people.is_empty()).then(|| {
        html! {
            .card.scrolls tabindex="0" { table.list.histogram {
                thead { tr {
                    th { "Actor" } th.figure { "Walking" } th.figure { "Idle" }
                    th.legend { @for (_, class, word) in PASTIMES { span { i.(class) {} (word) } } }
                } }
                @for &(name, time) in [("everyone", lives.everyone())].iter().chain(&people) {
                    tr {
                        th scope="row" { (name) }
                        td.figure { (percent(part(time, Pastime::Walking))) }
                        td.figure { (percent(part(time, Pastime::Idling))) }
                        td.track.wide { @for (pastime, class, _) in PASTIMES { (bar(part(time, pastime), class)) } }
                    }
                }
            } }
            (more(lives.people.len(), people.len(), "busier actor"))
        }
    })
}
