//! A report for the terminal. What needs mending comes last, where the eye is.

use loiter_compiler::tooling::{counted, printable};
use unicode_width::UnicodeWidthStr;

use crate::fingerprints::MOST_SHOWN;
use crate::lives::LivesReport;
use crate::report::Report;
use crate::wording::{cosine, duration, grouped, percent, share};

/// A longer entry pushes the rest of its own row along, and no other.
const WIDEST_COLUMN: usize = 40;

type Row = Vec<String>;

impl Report<'_> {
    /// All of it in lines for a person to read.
    pub fn text(&self) -> String {
        let lives = self.lives.as_ref();
        let sections = [
            vec![format!("{}: {}", self.plan.path.display(), self.extent())],
            self.rule_lines(),
            self.state_lines(),
            self.action_lines(),
            self.similarity_lines(),
            lives.map(LivesReport::crowd_lines).unwrap_or_default(),
            lives.map(LivesReport::refusal_lines).unwrap_or_default(),
            lives.map(LivesReport::pastime_lines).unwrap_or_default(),
            self.idle_lines(),
            self.share_lines(),
            lives.map(LivesReport::expectation_lines).unwrap_or_default(),
            self.unseen_lines(),
            self.cut_lines(),
            lives.map(|lives| lives.unmet_lines(self.plan)).unwrap_or_default(),
            self.fault_lines(),
            self.shortfalls().iter().map(|reason| format!("FAILS: {reason}")).collect(),
            vec![self.verdict()],
        ];
        let sections = sections.iter().filter(|lines| !lines.is_empty()).map(|lines| {
            lines.iter().map(|line| printable(line.trim_end()) + "\n").collect::<String>()
        });
        sections.collect::<Vec<_>>().join("\n")
    }

    fn rule_lines(&self) -> Vec<String> {
        let scripts = self.rules.chunk_by(|a, b| a.site.script == b.site.script).map(|rules| {
            let rows = rules.iter().map(|rule| {
                vec![
                    self.production.describe_site(rule.site),
                    self.rule_title(rule).into(),
                    grouped(rule.fired.times),
                    percent(share(rule.fired.runs, self.plan.runs)),
                ]
            });
            let title = format!("Rules{}", self.in_script(rules[0].site.script));
            table(&[&title, "", "fired", "of runs"], 2, rows)
        });
        scripts.collect::<Vec<_>>().join(&String::new())
    }

    fn state_lines(&self) -> Vec<String> {
        let rows = self.roles.iter().flat_map(|role| {
            let whole = role.time();
            role.states.iter().map(move |state| {
                vec![
                    self.role_title(role),
                    self.name(state.state).into(),
                    grouped(state.entered),
                    duration(state.time),
                    percent(share(state.time, whole)),
                ]
            })
        });
        table(&["States", "", "entered", "time", "of role"], 2, rows)
    }

    fn action_lines(&self) -> Vec<String> {
        let rows = self.actions.iter().map(|&(action, sum)| {
            let counts = [sum.started, sum.failed, sum.cancelled].map(grouped);
            [self.name(action).into()]
                .into_iter()
                .chain(counts)
                .chain([duration(sum.time)])
                .collect()
        });
        table(&["Actions", "started", "failed", "cancelled", "time"], 1, rows)
    }

    fn similarity_lines(&self) -> Vec<String> {
        let all = self.compared(MOST_SHOWN);
        let tags = all.iter().map(|fingerprint| fingerprint.tag.as_str());
        let rows = all.iter().filter(|_| all.len() > 1 && self.plan.runs > 1).map(|a| {
            [a.tag.clone()].into_iter().chain(all.iter().map(|b| cosine(a.similarity(b)))).collect()
        });
        let mut lines = table(&["Similarity"].into_iter().chain(tags).collect::<Vec<_>>(), 1, rows);
        if !lines.is_empty() {
            lines.extend(self.uncompared(all.len()).map(|note| format!("  {note}")));
        }
        lines
    }

    fn idle_lines(&self) -> Vec<String> {
        let rows = self.idle_spells().into_iter().map(|(role, spell)| {
            let story = format!("{}, seed {}", self.spell_story(spell), self.plan.seed(spell.run));
            vec![self.role_title(role), duration(spell.length), story]
        });
        table(&["Longest idle", "", ""], 3, rows)
    }

    /// Of a large role, it names the busiest and the least busy.
    fn share_lines(&self) -> Vec<String> {
        const NAMED: usize = 3;
        let rows = self.uneven.iter().map(|it| {
            let named = it
                .actors
                .iter()
                .enumerate()
                .filter(|(at, _)| *at < NAMED || at + NAMED >= it.actors.len());
            let shares: Vec<_> = named
                .map(|(_, (actor, own))| {
                    format!("{actor} {}", percent(share(own.fired, it.fired())))
                })
                .collect();
            let place = format!("{} at {}", self.name(it.role.1), it.location);
            vec![place, format!("of {} firings: {}", grouped(it.fired()), shares.join(", "))]
        });
        table(&["Uneven shares", ""], 2, rows)
    }

    fn unseen_lines(&self) -> Vec<String> {
        let rows = self.unseen().into_iter().map(|(kind, what, _)| vec![kind.to_owned(), what]);
        table(&["Never seen", ""], 2, rows)
    }

    fn cut_lines(&self) -> Vec<String> {
        let cuts = self.cuts.iter().flat_map(|(cut, first)| {
            [
                format!("CUT SHORT: {}", cut.advice(self.production)),
                format!("  {}", self.extent_of(first)),
                format!("  {}", self.plan.command(first.run)),
            ]
        });
        cuts.collect()
    }

    fn fault_lines(&self) -> Vec<String> {
        let faults = self.faults.iter().flat_map(|fault| {
            [
                format!("FAULT: {}", self.fault_title(fault)),
                format!("  {}", self.extent_of(&fault.first)),
                format!("  {}", self.plan.command(fault.first.run)),
            ]
        });
        faults.collect()
    }

    fn verdict(&self) -> String {
        let ((fired, rules), (seen, states)) = (self.rule_coverage(), self.state_coverage());
        let (said, lines) = self.line_coverage();
        let (met, expected) = self.lives.as_ref().map_or((0, 0), LivesReport::expectations_met);
        let parts = [
            Some(format!("{fired} of {} fired", counted(rules, "rule"))),
            (lines > 0).then(|| format!("{said} of {} said", counted(lines, "line"))),
            Some(format!("{seen} of {} seen", counted(states, "state"))),
            (expected > 0).then(|| format!("{met} of {} met", counted(expected, "expectation"))),
            (!self.cuts.is_empty()).then(|| counted(self.cuts.len(), "rule") + " cut short"),
            Some(counted(self.faults.len(), "fault")),
        ];
        parts.into_iter().flatten().collect::<Vec<_>>().join(", ") + "."
    }
}

/// The first `words` columns are set to the left, and the figures after them to the right. Without
/// rows there is no heading either.
pub(crate) fn table(
    heading: &[&str],
    words: usize,
    rows: impl Iterator<Item = Row>,
) -> Vec<String> {
    let indented = rows.map(|mut row| {
        row[0].insert_str(0, "  ");
        row
    });
    let heading = heading.iter().map(|&title| title.to_owned()).collect();
    let rows: Vec<Row> = [heading].into_iter().chain(indented).collect();
    let width = |column: usize| rows.iter().map(|row| row[column].width()).max().unwrap_or(0);
    let widths: Vec<_> = (0..rows[0].len()).map(|at| width(at).min(WIDEST_COLUMN)).collect();
    let line = |row: &Row| {
        let entries = row.iter().zip(&widths).enumerate().map(|(column, (entry, width))| {
            let gap = " ".repeat(width.saturating_sub(entry.width()));
            if column < words { format!("{entry}{gap}  ") } else { format!("{gap}{entry}  ") }
        });
        entries.collect()
    };
    if rows.len() > 1 { rows.iter().map(line).collect() } else { Vec::new() }
}
