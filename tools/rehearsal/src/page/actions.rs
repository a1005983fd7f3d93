//! The histogram of actions.

use maud::{Markup, html};

use super::bar;
use crate::report::Report;
use crate::wording::{duration, grouped, share};

const ENDINGS: [&str; 4] = ["finished", "cancelled", "failed", "unfinished"];

pub(super) fn draw(report: &Report) -> Option<Markup> {
    let most = report.actions.first()?.1.started;
    let longest = report.actions.iter().map(|(_, sum)| sum.time).max()?;
    Some(html! {
        .card.scrolls tabindex="0" { table.list.histogram {
            thead { tr {
                th { "Action" }
                th.figure { "Started" }
                th.legend {
                    @for kind in ENDINGS { span { i.(kind) {} (kind) } }
                }
                th.figure { "Time" } th {} th.figure { "On average" }
            } }
            @for (action, sum) in &report.actions {
                @let unfinished = sum.started - sum.finished - sum.cancelled - sum.failed;
                @let counts = [sum.finished, sum.cancelled, sum.failed, unfinished];
                @let parts = || counts.into_iter().zip(ENDINGS);
                @let told = parts().map(|(count, kind)| format!("{} {kind}", grouped(count)));
                tr.never[sum.started == 0] {
                    th scope="row" { (report.name(*action)) }
                    td.figure { (grouped(sum.started)) }
                    td.track.wide title=(told.collect::<Vec<_>>().join(", ")) {
                        @for (count, kind) in parts() { (bar(share(count, most), kind)) }
                    }
                    @if let Some(average) = sum.time.checked_div(sum.started.into()) {
                        td.figure { (duration(sum.time)) }
                        td.track { (bar(share(sum.time, longest), "time")) }
                        td.figure { (duration(average)) }
                    } @else { td colspan="3" {} }
                }
            }
        } }
    })
}
