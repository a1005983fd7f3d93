//! The heat map: one of all actions, and a small one of each.

use std::collections::BTreeMap;

use loiter_runtime::Name;
use maud::{Markup, html};
use unicode_width::UnicodeWidthStr;

use super::more;
use crate::heat::{Bounds, Grid, Square};
use crate::report::Report;
use crate::wording::grouped;

/// In the drawing's own units.
const WIDTH: f64 = 720.0;
const LETTER_WIDTH: f64 = 6.6;
const LINE_HEIGHT: f64 = 14.0;
/// In squares.
const MOST_ACROSS: f64 = 48.0;
const LEAST_ACROSS: f64 = 30.0;
const MARGIN: f64 = 3.0;
/// How much wider than high the map is, at least.
const ASPECT: f64 = 1.25;
/// With larger squares than this, the names of props would bury the map.
const CLOSE_UP_METRES: f64 = 1.0;
const SHADES: u8 = 6;
const MOST_SMALL_MAPS: usize = 32;
const MOST_MARKS: usize = 500;

type Counts = BTreeMap<Square, u64>;

/// The ground that is shown.
struct Frame {
    grid: Grid,
    /// The point at the top left.
    corner: [f64; 2],
    /// Units to a metre.
    scale: f64,
    height: f64,
}

pub(super) fn draw(report: &Report) -> Option<Markup> {
    if report.heat.is_empty() {
        return None;
    }
    let frame = Frame::around(report);
    let (mut all, mut by_action) = (Counts::new(), BTreeMap::<Name, Counts>::new());
    for (&(action, square), count) in &report.heat {
        let square = frame.grid.square_at(report.grid.centre(square));
        *all.entry(square).or_default() += count;
        *by_action.entry(action).or_default().entry(square).or_default() += count;
    }
    let played = report.actions.iter().filter_map(|(it, _)| Some((it, by_action.get(it)?)));
    Some(html! { .card.places {
        div {
            (frame.map("All actions", &all, marks(report, &frame, &all)))
            p.note.key {
                span { "A square is " (frame.grid.metres) " m wide." }
                span {
                    "1 " @for shade in 1..=SHADES { i.{ "shade" (shade) } {} } " "
                    (grouped(most(&all))) " actions"
                }
            }
            (more(by_action.len(), MOST_SMALL_MAPS, "rarer action"))
        }
        .small-maps {
            @for (&action, counts) in played.take(MOST_SMALL_MAPS) {
                @let name = report.name(action);
                figure { (frame.map(&name, counts, html! {})) figcaption { (name) } }
            }
        }
    } })
}

impl Frame {
    fn around(report: &Report) -> Self {
        let played = report.heat.keys().map(|&(_, square)| report.grid.centre(square));
        let props = report.production.prop_marks().map(|(_, [x, y, _])| [x, y]);
        let bounds = Bounds::around(played.chain(props));
        let grid = Grid { metres: report.grid.metres.max(0.25) }.coarsened(bounds, MOST_ACROSS);
        let [low, high] = [bounds.low, bounds.high].map(|corner| grid.square_at(corner));
        let [across, down] = [0, 1].map(|axis| (high[axis] - low[axis] + 1) as f64 + 2.0 * MARGIN);
        let spare = ((down * ASPECT).max(LEAST_ACROSS) - across).max(0.0) / 2.0;
        let side = WIDTH / (across + 2.0 * spare.ceil());
        let corner = [low[0] as f64 - 0.5 - MARGIN - spare.ceil(), high[1] as f64 + 0.5 + MARGIN];
        let corner = corner.map(|squares| squares * grid.metres);
        Self { grid, corner, scale: side / grid.metres, height: tenths(down * side) }
    }

    /// The y axis points up.
    fn place(&self, [x, y]: [f64; 2]) -> [f64; 2] {
        [x - self.corner[0], self.corner[1] - y].map(|metres| tenths(metres * self.scale))
    }

    /// That of a square.
    fn side(&self) -> f64 {
        self.grid.metres * self.scale
    }

    fn map(&self, title: &str, counts: &Counts, marks: Markup) -> Markup {
        let (side, most) = (tenths(self.side() * 0.94), most(counts));
        html! {
            svg.map viewBox={ "0 0 " (WIDTH) " " (self.height) } role="img" aria-label=(title) {
                @for (&square, &count) in counts {
                    @let centre = self.grid.centre(square);
                    @let [x, y] = self.place(centre).map(|middle| tenths(middle - side / 2.0));
                    rect.{ "shade" (shade(count, most)) } x=(x) y=(y) width=(side) height=(side) rx="2" {
                        title { (grouped(count)) " at " (centre[0]) ", " (centre[1]) }
                    }
                }
                (marks)
            }
        }
    }
}

/// Locations and props.
fn marks(report: &Report, frame: &Frame, counts: &Counts) -> Markup {
    let mut labels = Labels { frame, counts, taken: Vec::new() };
    let bounded = report.production.location_marks().filter(|(_, _, radius)| radius.is_finite());
    html! {
        @for (name, [x, y, _], radius) in bounded.take(MOST_MARKS) {
            @let ([x, y], radius) = (frame.place([x, y]), tenths(radius * frame.scale));
            circle.reach cx=(x) cy=(y) r=(radius) {}
            (labels.near([x, (y - radius).max(0.0)], name, "location"))
        }
        @for (name, [x, y, _]) in report.production.prop_marks().take(MOST_MARKS) {
            @let [x, y] = frame.place([x, y]);
            circle.prop cx=(x) cy=(y) r="2.5" { title { (name) } }
            @if frame.grid.metres <= CLOSE_UP_METRES { (labels.near([x, y], name, "name")) }
        }
    }
}

struct Labels<'a> {
    frame: &'a Frame,
    counts: &'a Counts,
    /// The middle of each so far, and half its width.
    taken: Vec<([f64; 2], f64)>,
}

impl Labels<'_> {
    /// On the side where it hides the fewest actions. It is left out rather than cover another.
    fn near(&mut self, [x, y]: [f64; 2], name: &str, class: &str) -> Markup {
        let Self { frame, counts, taken } = self;
        let (half, square) = (name.width() as f64 * LETTER_WIDTH / 2.0, frame.side() / 2.0);
        let (aside, apart) = (half + square + 2.0, LINE_HEIGHT / 2.0 + square);
        let is_within = |a: [f64; 2], b: [f64; 2], [across, down]: [f64; 2]| {
            (a[0] - b[0]).abs() < across - 1.0 && (a[1] - b[1]).abs() < down - 1.0
        };
        let is_free = |&at: &[f64; 2]| {
            is_within(
                at,
                [WIDTH / 2.0, frame.height / 2.0],
                [WIDTH / 2.0 - half, frame.height / 2.0],
            ) && !taken.iter().any(|&(it, other)| is_within(at, it, [half + other, LINE_HEIGHT]))
        };
        let hidden = |&at: &[f64; 2]| -> u64 {
            let placed =
                counts.iter().map(|(&it, count)| (frame.place(frame.grid.centre(it)), count));
            placed
                .filter(|&(it, _)| is_within(at, it, [aside, apart]))
                .map(|(_, count)| count)
                .sum()
        };
        let sides = [[x, y + apart], [x, y - apart], [x + aside, y], [x - aside, y]];
        let best = sides.into_iter().filter(is_free).min_by_key(hidden);
        taken.extend(best.map(|at| (at, half)));
        html! { @if let Some([x, y]) = best { text.(class) x=(tenths(x)) y=(tenths(y)) { (name) } } }
    }
}

fn most(counts: &Counts) -> u64 {
    counts.values().copied().max().unwrap_or(0)
}

/// Logarithmic, or one busy spot would make all the others look alike.
fn shade(count: u64, most: u64) -> u8 {
    let depth = (count as f64).ln_1p() / (most as f64).ln_1p();
    ((depth * f64::from(SHADES)).ceil() as u8).clamp(1, SHADES)
}

fn tenths(number: f64) -> f64 {
    (number * 10.0).round() / 10.0
}
