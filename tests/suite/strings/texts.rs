//! Texts in quotes are translated like lines.

use std::collections::BTreeSet;

use loiter_runtime::{Program, TextId};

use super::office::Office;
use crate::harness::project;

#[test]
fn every_text_that_can_reach_the_game_is_exported() {
    let office = Office::with(
        "param cry = \"In a param\"\nparam unused = \"Unused\"\nworld name(who)\nstart news(\"At the start\")\n\
         Rule pester:\n  Pre: name(\"Looked for\") & news(News) & Word = \"Named\"\n  Action: say(\"Let me try! \", News, Word, \"\")\n  \
         Action-Modifier: shout($cry)\n  Add: news(\"Stored\")\n  Comment: A child.\n\
         Rule again:\n  Action: say($cry)\n",
    );
    office.export();
    let rows = office.rows();
    let sources: Vec<&str> = rows.iter().map(|row| &*row["SOURCE"]).collect();
    assert_eq!(sources, ["Let me try! ", "In a param", "Stored", "Named", "At the start"]);
    assert_eq!(
        [&rows[1]["RULE"], &rows[1]["CONTEXT"]],
        ["again, pester", "In a: shout($cry)\nA child."]
    );

    office.edit(|row| _ = row.insert("TRANSLATION".into(), row["SOURCE"].to_uppercase()));
    office.export();
    assert_eq!(office.language().text(TextId::new("Let me try! ")), Some("LET ME TRY!"));

    let edited = String::from_utf8(office.0.read("s/a.rules")).unwrap().replace("me try", "us try");
    office.0.write("s/a.rules", edited);
    office.export();
    assert_eq!(office.row(&office.rows()[0]["ID"]), ["changed", "LET ME TRY!"]);
    assert_eq!(office.language().text(TextId::new("Let us try! ")), None);
}

#[test]
fn the_shop_can_be_translated() {
    let office = Office::with("");
    for file in project("scripts/shop").read_dir().unwrap().map(Result::unwrap) {
        std::fs::copy(file.path(), office.0.path("s").join(file.file_name())).unwrap();
    }
    std::fs::remove_file(office.0.path("s/a.rules")).unwrap();
    office.export();
    office.edit(|row| _ = row.insert("TRANSLATION".into(), format!("« {} »", row["SOURCE"])));
    assert!(office.export().err.contains("6 lines: 6 translated"));

    office.0.loiter("build s -o shop.loiter").fine();
    let (program, french) =
        (Program::load(&office.0.read("shop.loiter")).unwrap(), office.language());
    let starts = office.0.loiter("run s --for 900 --format jsonl").fine().events("start");
    let args = starts.iter().flat_map(|start| start["args"].as_array().unwrap());
    let said =
        BTreeSet::from_iter(args.filter_map(|arg| arg.as_str()).filter(|it| it.contains(' ')));
    assert_eq!(said.len(), 6, "{said:?}");
    for words in said {
        let id = TextId::new(words);
        assert_eq!(french.text(id).or(program.text(id)), Some(&*format!("« {words} »")));
    }
}
