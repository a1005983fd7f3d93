//! The writer's own sheets, with a count beside each rule.

use std::collections::{BTreeMap, BTreeSet};

use loiter_runtime::Site;
use loiter_runtime::bytecode::cell_address;
use maud::{Markup, html};

use super::bar;
use crate::report::{Report, RuleUse};
use crate::sheets::{Content, Rows, Sheet};
use crate::wording::{grouped, percent, share};

/// A cell with more letters than this may wrap.
const SHORT_CELL: usize = 22;
const WIDEST_CELL: usize = 56;

type Row<'a> = (&'a u32, &'a BTreeMap<u32, String>);
/// By file and sheet, the rows and columns of the cells that had a fault.
type Faulty<'a> = BTreeMap<(&'a str, Option<&'a str>), BTreeSet<(u32, u32)>>;

pub(super) fn draw(report: &Report) -> Option<Markup> {
    let sheets = report.sheets();
    let mut faulty = Faulty::new();
    for cell in report.faults.iter().filter_map(|fault| report.production.symbols.cell(fault.site))
    {
        let cells = faulty.entry((cell.file, cell.sheet)).or_default();
        cells.insert((cell.row, cell.column.unwrap_or(1)));
    }
    (!sheets.is_empty()).then(|| {
        html! { @for sheet in &sheets { (Drawing::of(report, sheet, &faulty).card()) } }
    })
}

struct Drawing<'a> {
    report: &'a Report<'a>,
    sheet: &'a Sheet<'a>,
    /// The firings of the busiest row.
    most: u64,
    /// The rows and columns of the cells that had a fault.
    faulty: BTreeSet<(u32, u32)>,
}

impl<'a> Drawing<'a> {
    fn of(report: &'a Report, sheet: &'a Sheet, faulty: &Faulty) -> Self {
        let symbols = &report.production.symbols;
        let own = sheet.rules.values().flatten().find_map(|rule| symbols.cell(rule.site));
        let faulty = own.and_then(|own| faulty.get(&(own.file, own.sheet)).cloned());
        let most = sheet.rules.values().map(|uses| fired(uses)).max().unwrap_or(0);
        Self { report, sheet, most, faulty: faulty.unwrap_or_default() }
    }

    fn card(&self) -> Markup {
        let rules = &self.sheet.rules;
        let seen = rules.values().filter(|uses| fired(uses) > 0).count();
        html! {
            details.card open {
                summary {
                    h3 { (self.sheet.title) }
                    span.note { (seen) " of " (rules.len()) " fired" }
                }
                @match &self.sheet.content {
                    Content::Tables(rows) => (self.tables(rows)),
                    Content::Lines(rows) => (self.lines(rows)),
                    Content::Unavailable => (self.remembered()),
                }
            }
        }
    }

    /// Each table has only the columns that it uses, so that they need not line up with the others'.
    fn tables(&self, rows: &Rows) -> Markup {
        let rows: Vec<Row> = rows.iter().collect();
        let tables = rows.chunk_by(|above, row| !self.is_header(*above.0, *row));
        html! { @for table in tables { .scrolls tabindex="0" { (self.table(table)) } } }
    }

    /// Close enough for choosing a typeface: it follows a gap or has brackets, and is no rule or note.
    fn is_header(&self, above: u32, row @ (number, cells): Row) -> bool {
        let is_name = |text: &String| {
            text.starts_with('#')
                || text.chars().all(|c| c.is_ascii_alphabetic() || "[]_- ".contains(c))
        };
        let is_marked =
            cells.values().all(|text| text.to_uppercase() == *text || text.starts_with('['));
        (is_marked || *number > above + 1 || above == 0)
            && !is_note(row)
            && !self.sheet.rules.contains_key(number)
            && cells.values().all(is_name)
    }

    fn table(&self, rows: &[Row]) -> Markup {
        let filled = rows.iter().filter(|row| !is_note(**row)).flat_map(|row| row.1.keys());
        let columns: BTreeSet<u32> = filled.copied().collect();
        let has_rules = rows.iter().any(|row| self.sheet.rules.contains_key(row.0));
        html! { table.sheet.plain[!has_rules] {
            @for (at, &row) in rows.iter().enumerate() {
                @let (&number, cells) = row;
                @let uses = self.sheet.rules.get(&number);
                @let is_header = at == 0 && self.is_header(0, row);
                tr.heading[is_header].never[uses.is_some_and(|uses| is_unseen(uses))] {
                    th.number scope="row" { (number) }
                    @if has_rules && is_header { th.count { "Fired" } }
                    @else if has_rules { (self.count(uses, 1)) }
                    @if is_note(row) {
                        td.remark colspan=(columns.len().max(1)) {
                            @for text in cells.values() { (text) " " }
                        }
                    } @else {
                        @for &column in &columns {
                            (self.cell((number, column), cells.get(&column), is_header))
                        }
                    }
                }
            }
        } }
    }

    fn cell(&self, place: (u32, u32), text: Option<&String>, is_header: bool) -> Markup {
        let text = text.map_or("", String::as_str);
        let address = cell_address(place.0, place.1);
        // Room for two lines, since a table too wide for the page gives each column its least.
        let letters = text.chars().count();
        let width = (letters > SHORT_CELL).then(|| (letters / 2 + 8).min(WIDEST_CELL));
        html! {
            @if is_header {
                th scope="col" {
                    small { (address.trim_end_matches(char::is_numeric)) }
                    (text.trim_matches(['[', ']']))
                }
            } @else {
                td.long[width.is_some()].faulty[self.faulty.contains(&place)]
                    style=[width.map(|width| format!("min-width:{width}ch"))]
                    title=[(!text.is_empty()).then_some(address)] { (text) }
            }
        }
    }

    /// A record is an unindented line and the indented ones below it. A rule's count stands by all.
    fn lines(&self, rows: &Rows) -> Markup {
        let lines: Vec<(u32, &str)> =
            rows.iter().filter_map(|(&number, row)| Some((number, &**row.get(&1)?))).collect();
        let records = lines.chunk_by(|_, (_, line)| line.starts_with(char::is_whitespace));
        html! { .scrolls tabindex="0" { table.lines {
            @for record in records {
                @let uses = record.iter().find_map(|(number, _)| self.sheet.rules.get(number));
                @let is_apart = !rows.contains_key(&(record[0].0 - 1));
                @let is_missed = uses.is_some_and(|uses| is_unseen(uses));
                tbody.rule[uses.is_some()].never[is_missed].apart[is_apart] {
                    @for (at, &(number, line)) in record.iter().enumerate() {
                        tr {
                            th.number scope="row" { (number) }
                            @if at == 0 { (self.count(uses, record.len())) }
                            td.line.remark[line.trim_start().starts_with('#')]
                                .faulty[self.faulty.contains(&(number, 1))] { (line) }
                        }
                    }
                }
            }
        } } }
    }

    /// What the symbols know of each rule, if there are any.
    fn remembered(&self) -> Markup {
        let production = self.report.production;
        html! { .scrolls tabindex="0" { table.sheet {
            tr.heading { th.number {} th.count { "Fired" } th { "Rule" } th { "Cell" } th { "Action" } }
            @for (number, uses) in &self.sheet.rules {
                tr.never[is_unseen(uses)] {
                    th.number scope="row" { (number) }
                    (self.count(Some(uses), 1))
                    td { (self.report.rule_title(uses[0])) }
                    td { (production.describe_site(uses[0].site)) }
                    td { @if let Some(action) = uses[0].action { (self.report.name(action)) } }
                }
            }
        } } }
    }

    /// With a line for each script, if several share the rule.
    fn count(&self, uses: Option<&Vec<&RuleUse>>, rows: usize) -> Markup {
        let uses = uses.map_or(&[][..], Vec::as_slice);
        let in_runs = |rule: &RuleUse| {
            format!("in {} of the runs", percent(share(rule.fired.runs, self.report.plan.runs)))
        };
        let anchor =
            uses.first().filter(|_| is_unseen(uses)).map(|it| anchor(self.report, it.site));
        html! { td.count id=[anchor] rowspan=[(rows > 1).then_some(rows)] {
            @if !uses.is_empty() && fired(uses) == 0 {
                b.flag { @if is_unseen(uses) { "never" } @else { "faults" } }
            }
            @else if let [first, others @ ..] = uses {
                .gauge title=[others.is_empty().then(|| in_runs(first))] {
                    b { (grouped(fired(uses))) }
                    span.track { (bar(share(fired(uses), self.most), "finished")) }
                }
                @for rule in uses.iter().filter(|_| !others.is_empty()) {
                    small.flag[rule.fired.times == 0] title=(in_runs(rule)) {
                        b { (grouped(rule.fired.times)) } (self.report.name(rule.site.script))
                    }
                }
            }
        } }
    }
}

/// Where "Never seen" leads to for a rule.
pub(super) fn anchor(report: &Report, site: Site) -> String {
    let script = report.scripts.iter().position(|it| it.0 == site.script).unwrap_or(0);
    format!("rule-{script}-{}", site.cell)
}

fn fired(uses: &[&RuleUse]) -> u64 {
    uses.iter().map(|rule| rule.fired.times).sum()
}

fn is_unseen(uses: &[&RuleUse]) -> bool {
    uses.iter().all(|rule| rule.fired.times == 0 && !rule.has_faulted)
}

fn is_note((_, cells): Row) -> bool {
    cells.values().next().is_some_and(|text| text.starts_with('#'))
}
