//! A report as one page, which has no script and loads nothing. `maud` escapes all that goes into it.

mod actions;
mod coverage;
mod likeness;
mod lives;
mod map;
mod states;

use loiter_compiler::tooling::counted;
use maud::{DOCTYPE, Markup, PreEscaped, html};

use crate::report::Report;
use crate::wording::{duration, grouped, percent, share};

const STYLE: &str = include_str!("style.css");
const STYLE_OF_LIVES: &str = include_str!("lives.css");
const POLICY: &str = "default-src 'none'; style-src 'unsafe-inline'";

struct Section {
    id: &'static str,
    title: &'static str,
    lead: &'static str,
    /// A section with nothing to show is left out.
    body: Option<Markup>,
}

impl Report<'_> {
    /// All of it as an HTML file.
    pub fn page(&self) -> String {
        let name = self.plan.path.display().to_string();
        let sections = sections(self).into_iter();
        let sections: Vec<_> = sections.filter_map(|mut it| Some((it.body.take()?, it))).collect();
        let page = html! {
            (DOCTYPE)
            html lang="en" {
                head {
                    meta charset="utf-8";
                    meta name="viewport" content="width=device-width, initial-scale=1";
                    meta http-equiv="Content-Security-Policy" content=(POLICY);
                    title { "Rehearsal of " (name) }
                    style { (PreEscaped(STYLE)) @if self.lives.is_some() { (PreEscaped(STYLE_OF_LIVES)) } }
                }
                body {
                    header {
                        p.kicker { "Loiter rehearsal" }
                        h1 { (name) }
                        p.lead { (self.extent()) }
                        (headlines(self))
                    }
                    nav { @for (_, it) in &sections { a href={ "#" (it.id) } { (it.title) } } }
                    main {
                        @for (body, it) in &sections {
                            section id=(it.id) { h2 { (it.title) } p.lead { (it.lead) } (body) }
                        }
                    }
                }
            }
        };
        page.into_string()
    }
}

fn sections(report: &Report) -> [Section; 14] {
    let section = |id, title, body, lead| Section { id, title, lead, body };
    let (lives, plan) = (report.lives.as_ref(), report.plan);
    let lack = match lives.and_then(|lives| lives.unmet().next()) {
        Some(_) => "The runs did not go as the stage expects.",
        None => "Too little was played.",
    };
    let idleness = match lives {
        Some(_) => {
            "Time with no action to play, as when no rule matches, during a .wait, or at a door."
        }
        None => {
            "Time in a scene with no action to play, as when no rule matches, or during a .wait."
        }
    };
    [
        section("shortfalls", "Why it fails", shortfalls(report), lack),
        section("faults", "Faults", faults(report), "Each command plays a run that shows it."),
        section(
            "expectations",
            "Expectations",
            lives.and_then(|lives| lives::expectations(lives, plan)),
            "What the stage expects, checked on every day of every run.",
        ),
        section("cuts", "Cut short", cuts(report), "A closing ran out while these were under way."),
        section(
            "unseen",
            "Never seen",
            unseen(report),
            "No run got here. Either the stage never calls for it, or something is in its way.",
        ),
        section(
            "crowds",
            "Crowds",
            lives.and_then(lives::crowds),
            "How many actors are in each place's scene, on average, in each hour of the day.",
        ),
        section(
            "refusals",
            "Turned away",
            lives.and_then(|lives| lives::refusals(lives, plan)),
            "Who wanted to visit a place and could not. Asking again before joining any scene counts once.",
        ),
        section(
            "time",
            "Time",
            lives.and_then(lives::pastimes),
            "How each actor spends the time in which it follows a routine or is in a scene.",
        ),
        section(
            "rules",
            "Rules",
            coverage::draw(report),
            "The scripts as they are written, with how often each rule fired in all runs together.",
        ),
        section(
            "actions",
            "Actions",
            actions::draw(report),
            "What the game was asked to play, how often, and for how long.",
        ),
        section(
            "places",
            "Places",
            map::draw(report),
            "Where actions were played, seen from above. One that begins with a walk counts where \
             the walk ends.",
        ),
        section(
            "states",
            "States",
            states::draw(report),
            "How each role moves between its states, and the share of its time that each takes. \
             Dashed states and arrows were never seen.",
        ),
        section("idle", "Standing still", idling(report), idleness),
        section(
            "likeness",
            "Is the difference visible?",
            likeness::draw(report),
            "Each tag in one half of the runs (rows) against each in the other half (columns), by \
             how often its actors do each three actions in a row. 1 is just alike, and 0 is nothing \
             in common.",
        ),
    ]
}

fn headlines(report: &Report) -> Markup {
    let coverage = |title: &str, (seen, all): (usize, usize)| {
        html! { div.lacking[seen < all] { dt { (title) } dd { (seen) small { " of " (all) } } } }
    };
    let longest = report.idle_spells().first().map_or(0, |(_, spell)| spell.length);
    html! {
        dl.headlines {
            div.faulty[report.has_faults()] { dt { "Faults" } dd { (report.faults.len()) } }
            @if let Some(lives) = report.lives.as_ref().filter(|it| !it.expectations.is_empty()) {
                (coverage("Expectations met", lives.expectations_met()))
            }
            (coverage("Rules fired", report.rule_coverage()))
            @if !report.lines.is_empty() { (coverage("Lines said", report.line_coverage())) }
            (coverage("States seen", report.state_coverage()))
            div { dt { "Scenes" } dd { (grouped(report.scene_count())) } }
            div { dt { "Actions" } dd { (grouped(report.action_count())) } }
            div { dt { "Longest idle" } dd { (duration(longest)) } }
        }
    }
}

fn faults(report: &Report) -> Option<Markup> {
    report.has_faults().then(|| {
        html! {
            @for fault in &report.faults {
                article.card.fault {
                    h3 { (report.fault_title(fault)) }
                    @if let Some(cell) = report.production.symbols.cell(fault.site) {
                        p { code { (cell.text) } }
                    }
                    p { (report.extent_of(&fault.first)) }
                    code.command { (report.plan.command(fault.first.run)) }
                }
            }
        }
    })
}

fn shortfalls(report: &Report) -> Option<Markup> {
    let reasons = report.shortfalls();
    (!reasons.is_empty())
        .then(|| html! { @for reason in reasons { article.card.fault { h3 { (reason) } } } })
}

fn cuts(report: &Report) -> Option<Markup> {
    (!report.cuts.is_empty()).then(|| {
        html! {
            @for (cut, first) in &report.cuts {
                article.card.fault.mild {
                    h3 { (cut.advice(report.production)) }
                    p { (report.extent_of(first)) }
                    code.command { (report.plan.command(first.run)) }
                }
            }
        }
    })
}

fn unseen(report: &Report) -> Option<Markup> {
    let unseen = report.unseen();
    (!unseen.is_empty()).then(|| {
        html! { ul.unseen { @for (kind, what, site) in unseen { li {
            b { (kind) } " "
            @match site.map(|site| coverage::anchor(report, site)) {
                Some(anchor) => a href={ "#" (anchor) } { (what) },
                None => (what),
            }
        } } } }
    })
}

fn idling(report: &Report) -> Option<Markup> {
    let spells = report.idle_spells();
    let rows = html! {
        thead { tr {
            th { "Role" } th colspan="2" { "Idle share" } th.figure { "Longest" } th { "Who, and when" }
            th { "To see it" }
        } }
        @for (role, spell) in &spells {
            @let idle = share(role.idling, role.time());
            tr {
                th scope="row" { (report.role_title(role)) }
                td.figure { (percent(idle)) }
                td.track { (bar(idle, "time")) }
                td.figure { (duration(spell.length)) }
                td { (report.spell_story(spell)) }
                td { code.command { (report.plan.command(spell.run)) } }
            }
        }
    };
    (!spells.is_empty()).then(|| html! { .card.scrolls tabindex="0" { table.list { (rows) } } })
}

/// `share` is of the width that there is.
fn bar(share: f64, kind: &str) -> Markup {
    html! { @if share > 0.0 { span.bar.(kind) style=(format!("width:{:.1}%", share * 100.0)) {} } }
}

/// A note of what is left out, if a chart shows only the first few of its things.
fn more(all: usize, shown: usize, thing: &str) -> Markup {
    html! {
        @if all > shown { p.note { "Not shown: " (counted(all - shown, thing)) "." } }
    }
}
