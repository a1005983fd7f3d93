//! The matrix of similarities, and what each tag typically does.

use maud::{Markup, html};

use crate::fingerprints::{Fingerprint, MOST_SHOWN};
use crate::report::Report;
use crate::wording::{cosine, percent, share};

const TRIPLES_SHOWN: usize = 4;
/// From here on, a square is too deep for dark figures.
pub(super) const DEEP: f64 = 0.62;

pub(super) fn draw(report: &Report) -> Option<Markup> {
    let (all, compared) = (&report.fingerprints, &report.compared(MOST_SHOWN));
    (!all.is_empty()).then(|| {
        html! { .likeness {
            .card.scrolls tabindex="0" {
                table.matrix {
                    tr { td {} @for b in compared { th scope="col" { (b.tag) } } }
                    @for a in compared {
                        tr { th scope="row" { (a.tag) } @for b in compared { (square(a, b)) } }
                    }
                }
                @if let Some(note) = report.uncompared(compared.len()) { p.note { (note) } }
                @if report.plan.runs == 1 { p.note { "A comparison needs at least two runs." } }
            }
            .card.habits { @for fingerprint in all { (habits(report, fingerprint)) } }
        } }
    })
}

fn square(a: &Fingerprint, b: &Fingerprint) -> Markup {
    let similarity = a.similarity(b);
    let depth = similarity.unwrap_or(0.0);
    html! {
        td.deep[depth >= DEEP] style=(format!("--depth:{:.0}%", depth * 100.0))
            title={ (a.tag) " against " (b.tag) } { (cosine(similarity)) }
    }
}

fn habits(report: &Report, fingerprint: &Fingerprint) -> Markup {
    let ranked = fingerprint.ranked(report.production);
    let all: u64 = ranked.iter().map(|(_, count)| count).sum();
    html! { div {
        h3 { (fingerprint.tag) }
        @for (actions, count) in ranked.iter().take(TRIPLES_SHOWN) {
            p { b { (percent(share(*count, all))) } span { (actions.join(" → ")) } }
        }
        @if ranked.is_empty() { p.note { "Nobody with this tag did three actions." } }
    } }
}
