//! People and places from a sheet.

use loiter_project::{inspect, load};
use rust_xlsxwriter::Workbook;

use super::{SETTINGS, desk};
use crate::harness::Desk;

const PEOPLE: &str = "# Who lives here
name,routine,at,home,job,hunger,fed,tags,count,arrives,comment
smith,villager,cottage,cottage,forge,0.5,yes,\"strong, old\",,,He snores.
# tom,villager,cottage
kid,villager,\"3, 4\",cottage,,25%,no,child,2,1..5,
";
const PLACES: &str = "name,x,y,radius,scripts,offers,props,stock(nail),lit,facts
cottage,,,3,house,,,,,
forge,28,0.5,3,smithy,warmth,\"2 anvil, oven\",12,x,made = 4
";
const AS_TOML: &str = "
[[location]]
name = 'cottage'
radius = 3
scripts = ['house']
[[location]]
name = 'forge'
at = [28, 0.5]
radius = 3
scripts = ['smithy']
offers = ['warmth']
facts = ['stock(nail) = 12', 'lit', 'made = 4']
props = [{ name = 'anvil1', kind = 'anvil' }, { name = 'anvil2', kind = 'anvil' }, { name = 'oven1', kind = 'oven' }]
[[actor]]
name = 'smith'
routine = 'villager'
tags = ['strong', 'old']
facts = ['home(smith, cottage)', 'job(smith, forge)', 'hunger(smith) = 0.5', 'fed(smith)']
[[actor]]
name = 'kid'
count = 2
at = [3, 4]
arrives = [1, 5]
routine = 'villager'
tags = ['child']
facts = ['home(kid, cottage)', 'hunger(kid) = 0.25']
";

fn with_sheets(people: &str, places: &str) -> Desk {
    let desk =
        desk(&format!("{SETTINGS}people = 'people.stage.csv'\nplaces = ['places.stage.csv']"));
    desk.write("people.stage.csv", people);
    desk.write("places.stage.csv", places);
    desk
}

#[track_caller]
fn assert_as_in_toml(listed: &Desk) {
    let [one, other] = [listed, &desk(&format!("{SETTINGS}{AS_TOML}"))].map(|desk| {
        let loaded = load(&desk.path("v.stage.toml"), None, None);
        loaded.content.unwrap_or_else(|| panic!("{:#?}", loaded.diagnostics)).stage
    });
    assert!(one.plays_like(&other));
    listed.loiter("check .").fine();
}

fn rows(text: &str) -> Vec<csv::StringRecord> {
    let mut reader =
        csv::ReaderBuilder::new().has_headers(false).flexible(true).from_reader(text.as_bytes());
    reader.records().map(Result::unwrap).collect()
}

#[test]
fn a_row_means_what_an_entry_does() {
    assert_as_in_toml(&with_sheets(PEOPLE, PLACES));
}

#[test]
fn semicolons_and_decimal_commas_are_understood() {
    let german = |text| {
        let lines = rows(text).into_iter().map(|row| Vec::from_iter(&row).join(";") + "\r\n");
        lines.collect::<String>().replace("0.5", "0,5")
    };
    assert_as_in_toml(&with_sheets(&german(PEOPLE), &german(PLACES)));
}

#[test]
fn one_workbook_can_hold_both_lists() {
    let mut workbook = Workbook::new();
    for (title, text) in [("Places", PLACES), ("People", PEOPLE)] {
        let sheet = workbook.add_worksheet().set_name(title).unwrap();
        for (row, cells) in (0..).zip(rows(text)) {
            for (column, cell) in (0..).zip(&cells) {
                match cell.parse::<f64>() {
                    Ok(number) => sheet.write(row, column, number).unwrap(),
                    Err(_) => sheet.write(row, column, cell).unwrap(),
                };
            }
        }
    }
    let desk = desk(&format!("{SETTINGS}people = 'v.stage.xlsx'\nplaces = 'v.stage.xlsx'"));
    desk.write("v.stage.xlsx", workbook.save_to_buffer().unwrap());
    assert_as_in_toml(&desk);
}

#[test]
fn a_mistake_is_shown_at_its_cell() {
    for (right, wrong, cell, words) in [
        ("job,", "jbo,", "E2", "Did you mean `job`?"),
        ("job,", "home,", "E2", "given twice"),
        ("job,", "fed(a),", "E2", "does not fit this heading"),
        ("smith,", "old smith,", "A3", "one word"),
        ("smith,", ",", "B3", "has no `name`"),
        ("kid,villager", "Total,villager", "A5", "a row of totals"),
        ("kid,villager", "kid,vilager", "B5", "Did you mean `villager`?"),
        ("villager,cottage,c", "villager,cotage,c", "C3", "Did you mean `cottage`?"),
        ("forge,", "forje,", "E3", "Did you mean `forge`?"),
        ("0.5,", "much,", "F3", "a number"),
        ("0.5,", "#REF!,", "F3", "the spreadsheet's error"),
        ("yes,", "maybe,", "G3", "`yes` or `no`"),
        ("strong, old", "strong old", "H3", "commas between"),
        ("1..5,", "5..1,", "J5", "a range"),
        ("1..5,", "1..5,,stray", "L5", "no heading"),
        ("kid,", "smith,,,,,,,,,,\nkid,", "A5", "another actor"),
        ("oven", "9999 oven", "G3", "at most 1000"),
        ("28,0.5,3", "28,0.5,-3", "D3", "`radius` should be"),
        ("made = 4", "mad = 4", "J3", "no script declares `mad`"),
    ] {
        let is_of_people = PEOPLE.contains(right);
        let desk = match is_of_people {
            true => with_sheets(&PEOPLE.replacen(right, wrong, 1), PLACES),
            false => with_sheets(PEOPLE, &PLACES.replacen(right, wrong, 1)),
        };
        let found = desk.loiter("check . --format json").json();
        let [only] = &found[..] else { panic!("{wrong}: {found:#?}") };
        let file = if is_of_people { "people.stage.csv" } else { "places.stage.csv" };
        assert!(
            only["cell"] == cell && only["file"].as_str().unwrap().ends_with(file),
            "{wrong}: {only}"
        );
        assert!(only.to_string().contains(words), "{wrong}: {only}");
    }
}

#[test]
fn a_file_that_is_no_list_is_refused() {
    with_sheets("who,what\nana,villager\n", PLACES).loiter("run .").refused(2, "no list of people");
    let desk = with_sheets("", PLACES);
    desk.write("people.stage.csv", b"name\nJ\xfcrgen\n");
    desk.loiter("run .").refused(1, "this file is not UTF-8\n");
    assert!(desk.loiter("run . --encoding windows-1252 --for 0").fine().out.contains("Jürgen"));
    desk.write("v.stage.toml", format!("{SETTINGS}people = 'gone.stage.csv'"));
    desk.loiter("run .").refused(2, "there is no such file");
    desk.write("v.stage.toml", format!("{SETTINGS}people = 'people.csv'"));
    desk.loiter("run .").refused(1, "Name it, say, `people.stage.csv`");
}

#[test]
fn sheets_are_among_the_files_to_watch_even_when_they_are_wrong() {
    let desk = with_sheets("name,nonsense\n", PLACES);
    let stage = desk.path("v.stage.toml");
    for files in
        [load(&stage, None, None).files, inspect(std::slice::from_ref(&stage), None, None).files]
    {
        assert!(
            files.contains(&desk.path("people.stage.csv"))
                && files.contains(&desk.path("places.stage.csv"))
        );
    }
}
