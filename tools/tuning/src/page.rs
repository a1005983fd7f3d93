//! A report as one page with a plot, which has no script and loads nothing. `maud` escapes all that goes into it.

use maud::{DOCTYPE, Markup, html};

use crate::report::{Report, Table};
use crate::rounded;

const STYLE: &str = ":root { color-scheme: light dark } \
    body { max-width: 60rem; margin: 2rem auto; padding: 0 1rem; font: 15px/1.5 system-ui, sans-serif } \
    table { margin: 1.5rem 0; border-collapse: collapse } \
    th, td { padding: .3rem 1.5rem .3rem 0; border-bottom: 1px solid #8884; text-align: left } \
    svg { width: 100%; fill: currentColor; font-size: 13px } circle { opacity: .35 } \
    polyline { fill: none; stroke: #2a9d8f; stroke-width: 2.5 } path { fill: none; stroke: #888 }";
const POLICY: &str = "default-src 'none'; style-src 'unsafe-inline'";
/// The left, top, width and height of the plot inside its picture.
const FRAME: [f64; 4] = [60.0, 10.0, 820.0, 280.0];

impl Report<'_> {
    /// All of it as an HTML file.
    pub fn page(&self, name: &str) -> String {
        let page = html! {
            (DOCTYPE)
            html lang="en" {
                head {
                    meta charset="utf-8";
                    meta name="viewport" content="width=device-width, initial-scale=1";
                    meta http-equiv="Content-Security-Policy" content=(POLICY);
                    title { "Tuning of " (name) }
                    style { (STYLE) }
                }
                body {
                    p { "Loiter tuning" }
                    h1 { (name) }
                    p { (self.extent()) }
                    @for verdict in self.verdicts() { p { strong { (verdict) } } }
                    (table(&self.params()))
                    (table(&self.standings()))
                    h2 { "The search" }
                    p { "Each dot is a set of values, at the height by which it misses the targets. The line is the least miss so far." }
                    (plot(&self.misses))
                }
            }
        };
        page.into_string()
    }
}

fn table<const COLUMNS: usize>(rows: &Table<COLUMNS>) -> Markup {
    html! {
        table {
            tr { @for cell in &rows[0] { th { (cell) } } }
            @for row in &rows[1..] { tr { @for cell in row { td { (cell) } } } }
        }
    }
}

/// Heights go by the square root, so that small misses can be told apart. What could not be played is at the top.
fn plot(misses: &[f64]) -> Markup {
    let [left, top, width, height] = FRAME;
    let worst = misses.iter().copied().filter(|it| it.is_finite()).fold(1e-3, f64::max);
    let x = |number: usize| rounded(left + width * (number + 1) as f64 / misses.len() as f64);
    let y = |miss: f64| rounded(top + height * (1.0 - (miss.min(worst) / worst).sqrt()));
    let least = misses.iter().enumerate().scan(f64::INFINITY, |least, (number, &miss)| {
        *least = least.min(miss);
        Some(format!("{},{} ", x(number), y(*least)))
    });
    html! {
        svg viewBox="0 0 900 330" role="img" aria-label="The miss of each set of values, in the order they were tried" {
            path d={ "M" (left) " " (top) "v" (height) "h" (width) } {}
            @for miss in [0.0, worst / 16.0, worst / 4.0, worst] {
                text x=(left - 8.0) y=(y(miss) + 4.0) text-anchor="end" { (format!("{miss:.2}")) }
            }
            text x=(left) y="315" { "The first set" }
            text x=(left + width) y="315" text-anchor="end" { "Set " (misses.len()) }
            @for (number, &miss) in misses.iter().enumerate() { circle cx=(x(number)) cy=(y(miss)) r="3" {} }
            polyline points=(least.collect::<String>()) {}
        }
    }
}
