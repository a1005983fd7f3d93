//! Turns the rows of a sheet of people or places into entries, as if the stage file had them.

mod columns;
mod row;

use loiter_compiler::tooling::{List, names_a_total};

use crate::file::{self, Mistake, Source, StageFile, Text};
use crate::scripts::Scripts;
use columns::Column;
use row::Row;

/// What a sheet lists.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Listed {
    People,
    Places,
}

impl Listed {
    /// The stage's key, and the name of the sheet in a workbook.
    pub fn title(self) -> &'static str {
        match self {
            Self::People => "people",
            Self::Places => "places",
        }
    }

    /// The columns that are not named after a fact.
    fn keys(self) -> &'static [&'static str] {
        match self {
            Self::People => &[
                "name",
                "count",
                "routine",
                "tags",
                "at",
                "x",
                "y",
                "z",
                "facing",
                "facts",
                "assigned",
                "unseen",
                "arrives",
                "stays",
                "away",
                "wander",
                "speed",
                "sight",
                "field_of_view",
            ],
            Self::Places => {
                &["name", "at", "x", "y", "z", "radius", "scripts", "offers", "props", "facts"]
            }
        }
    }
}

/// Gives what is wrong with the headings and the cells. What the names in them mean is checked later.
pub(crate) fn add_rows(
    list: &List,
    listed: Listed,
    scripts: &Scripts,
    source: &mut Source,
    file: &mut StageFile,
) -> Vec<Mistake> {
    let headings =
        list.headings.iter().map(|it| Text::new(source.add(it), it.heading().to_owned()));
    let columns = match Column::all(headings, listed, scripts) {
        Ok(columns) => columns,
        Err(mistakes) => return mistakes,
    };
    let mut mistakes = Vec::new();
    for (number, cells) in (1..).zip(&list.rows) {
        let cells = cells.iter().map(|(column, cell)| {
            (&columns[*column], Text::new(source.add(cell), cell.text().to_owned()))
        });
        let mut row = Row { cells: cells.collect(), mistakes: &mut mistakes };
        let Some(name) = row.name() else { continue };
        if number == list.rows.len() && number > 1 && names_a_total(name.get_ref()) {
            let mistake = Mistake::at(name.span(), "this last row looks like a row of totals");
            let hint = "If it is one, start it with `#`. If this is a name, move the row up.";
            mistakes.push(mistake.hint(hint));
            continue;
        }
        match listed {
            Listed::People => file.actor.push(actor(name, &mut row)),
            Listed::Places => file.location.push(location(name, &mut row)),
        }
    }
    mistakes
}

fn actor(name: Text, row: &mut Row) -> file::Actor {
    file::Actor {
        count: row.count(),
        at: row.position(Listed::People),
        facing: row.point("facing"),
        tags: row.words("tags").unwrap_or_default(),
        facts: row.facts(Some(name.get_ref())),
        assigned: row.text("assigned"),
        routine: row.text("routine"),
        unseen: row.flag("unseen"),
        arrives: row.span("arrives"),
        stays: row.span("stays"),
        away: row.span("away"),
        speed: row.number("speed"),
        wander: row.number("wander"),
        sight: row.number("sight"),
        field_of_view: row.number("field_of_view"),
        outside: false,
        name,
    }
}

fn location(name: Text, row: &mut Row) -> file::Location {
    file::Location {
        name,
        at: row.position(Listed::Places),
        radius: row.number("radius"),
        scripts: row.list("scripts"),
        offers: row.words("offers").unwrap_or_default(),
        facts: row.facts(None),
        inputs: None,
        props: row.props(),
    }
}
