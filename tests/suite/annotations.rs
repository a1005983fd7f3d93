//! `loiter check` in the two formats that GitHub reads.

use serde_json::{Value as Json, json};

use crate::harness::{Desk, command};

const BROKEN: &str = "Rule:\n  Action: wave(Other)\n";
/// Its second row has two lines, so that rows and lines differ below it.
const SHADOWED: &str =
    "STATE,PRE,ACTION\ndefault,\"1 < 2 &\n2 < 3\",wave\n,.anyOther(Other),bow(Other)\n";

fn log(desk: &Desk, path: &str) -> Json {
    serde_json::from_str(&desk.loiter(&format!("check {path} --format sarif")).out).unwrap()
}

fn results(desk: &Desk, path: &str) -> Json {
    log(desk, path)["runs"][0]["results"].take()
}

/// The name of the first finding's file, on which the annotation, its message and the log all agree.
#[track_caller]
fn named(desk: &Desk, from: &str, typed: &str, workspace: Option<&str>) -> String {
    let [annotation, log] = ["github", "sarif"].map(|format| {
        let mut command = command(&desk.path(from), &format!("check --format {format}"));
        match workspace {
            Some(folder) => command.env("GITHUB_WORKSPACE", desk.path(folder)),
            None => command.env_remove("GITHUB_WORKSPACE"),
        };
        String::from_utf8(command.arg(typed).output().unwrap().stdout).unwrap()
    });
    let (file, rest) = annotation["::error file=".len()..].split_once(',').unwrap();
    assert!(rest.contains(&format!("::{file}:")), "{annotation}");
    let log: Json = serde_json::from_str(&log).unwrap();
    let place = &log["runs"][0]["results"][0]["locations"][0]["physicalLocation"];
    let uri = place["artifactLocation"]["uri"].as_str().unwrap();
    assert_eq!(uri, format!("{}{file}", if file.starts_with('/') { "file://" } else { "" }));
    file.to_owned()
}

#[test]
fn sarif_and_github_have_the_line_and_escape_what_they_must() {
    let desk = Desk::with(&[("50%, é/a.csv", SHADOWED), (".git/HEAD", "")]);
    let log = log(&desk, ".");
    let (run, result) = (&log["runs"][0], &log["runs"][0]["results"][0]);
    assert_eq!((&log["version"], &result["level"]), (&json!("2.1.0"), &json!("warning")));
    let rule = &run["tool"]["driver"]["rules"][result["ruleIndex"].as_u64().unwrap() as usize];
    assert_eq!(rule["id"], "shadowed-rule");
    let place = json!({
        "artifactLocation": {"uri": "50%25%2C%20%C3%A9/a.csv"},
        "region": {"startLine": 4, "startColumn": 2, "endLine": 4, "endColumn": 18},
    });
    assert_eq!(result["locations"][0]["physicalLocation"], place);
    let message = result["message"]["text"].as_str().unwrap();
    assert!(
        message.starts_with("B3: ") && message.contains("\n[50%, é/a.csv B2](0): "),
        "{message}"
    );
    assert_eq!(result["relatedLocations"][0]["id"], 0);

    let annotation = desk.loiter("check . --format github").out;
    let start = "::warning file=50%25%2C é/a.csv,line=4,title=shadowed-rule::50%25, é/a.csv B3: ";
    assert!(annotation.starts_with(start), "{annotation}");
    assert!(annotation.contains("%0AMove it") && annotation.lines().count() == 1);
    assert!(annotation.contains("%0A50%25, é/a.csv B2: "), "{annotation}");
}

#[test]
fn the_message_alone_says_where_and_what() {
    let desk = Desk::with(&[
        (".git/HEAD", ""),
        ("inn/a.rules", BROKEN),
        ("inn/b.csv", "ACTION\nwave(Other)\n"),
        ("inn/c.stage.toml", "scripts = ['ok.rules']\nfacts = ['tlil']\n"),
        ("inn/ok.rules", "world till\nRule:\n  Action: wave\n"),
    ]);
    let mut workbook = rust_xlsxwriter::Workbook::new();
    let sheet = workbook.add_worksheet().set_name("bar").unwrap();
    sheet.write_column(0, 0, ["ACTION", "wave(Other)"]).unwrap();
    workbook.save(desk.path("inn/d.xlsx")).unwrap();
    for (file, place, code) in [
        ("a.rules", ":2", "unbound-variable"),
        ("b.csv", " A2", "unbound-variable"),
        ("c.stage.toml", ":2", "bad-stage"),
        ("d.xlsx", " bar!A2", "unbound-variable"),
        ("absent.rules", "", "unreadable-file"),
    ] {
        let annotation = desk.loiter(&format!("check inn/{file} --format github")).out;
        let message = annotation.splitn(3, "::").last().unwrap();
        assert!(message.starts_with(&format!("inn/{file}{place}: ")), "{annotation}");
        assert!(message.contains(&format!(" [{code}]")), "{annotation}");
        meets_githubs_requirements(&log(&desk, &format!("inn/{file}")));
    }
}

fn meets_githubs_requirements(log: &Json) {
    let text = |within: &Json, pointer: &str| {
        let text = within.pointer(pointer).and_then(Json::as_str).unwrap_or_default();
        assert!(!text.is_empty(), "{pointer} in {within}");
        text.to_owned()
    };
    let message = |within: &Json, pointer: &str| {
        let text = text(within, pointer);
        assert!(!text.replace("{{", "").replace("}}", "").contains(['{', '}']), "{text}");
        text.chars().count()
    };
    for pointer in ["/$schema", "/version", "/runs/0/tool/driver/name", "/runs/0/columnKind"] {
        text(log, pointer);
    }
    for rule in log["runs"][0]["tool"]["driver"]["rules"].as_array().unwrap() {
        text(rule, "/id");
        assert!(message(rule, "/shortDescription/text") <= 1024, "{rule}");
        assert!(message(rule, "/fullDescription/text") <= 1024, "{rule}");
        message(rule, "/help/text");
        message(rule, "/help/markdown");
    }
    let results = log["runs"][0]["results"].as_array().unwrap();
    assert!((1..=25_000).contains(&results.len()));
    for result in results {
        message(result, "/message/text");
        text(result, "/partialFingerprints/primaryLocationLineHash");
        let related = result["relatedLocations"].as_array().unwrap();
        for location in related.iter().chain([&result["locations"][0]]) {
            text(location, "/physicalLocation/artifactLocation/uri");
            let region = ["startLine", "startColumn", "endLine", "endColumn"]
                .map(|key| location["physicalLocation"]["region"][key].as_u64().unwrap());
            assert!(!region.contains(&0) && region[..2] <= region[2..], "{location}");
        }
    }
}

#[test]
fn a_writers_braces_and_brackets_are_no_placeholders_or_links() {
    let desk = Desk::with(&[("a.rules", "include {0}[here](1)\n")]);
    let log = log(&desk, "a.rules");
    meets_githubs_requirements(&log);
    let message = log["runs"][0]["results"][0]["message"]["text"].as_str().unwrap();
    assert!(message.contains(r"`{{0}}\[here\](1)`"), "{message}");
}

#[test]
fn a_region_is_the_mistake_itself_in_utf_16_units() {
    let desk = Desk::with(&[
        ("a.rules", "\u{feff}Rule:\r\n  Action: say(\"😀\",\r\n    \"é😀\", Who)\r\n"),
        ("b.csv", "RULE,ACTION\n😀,\"say(\"\"é\"\", Who)\"\n"),
    ]);
    for (file, line, column) in [("a.rules", 3, 12), ("b.csv", 2, 16)] {
        assert_eq!(
            results(&desk, file)[0]["locations"][0]["physicalLocation"]["region"],
            json!({"startLine": line, "startColumn": column, "endLine": line, "endColumn": column + 3})
        );
    }
}

#[test]
fn a_finding_keeps_its_fingerprint_when_rows_are_added_above_it() {
    let desk = Desk::with(&[]);
    for name in ["a.csv", "b.xlsx"] {
        let [before, after] = [0, 3].map(|above| {
            let mut rows = vec!["ACTION"];
            rows.extend(std::iter::repeat_n("nod", above).chain(["wave(Who)", "wave(Who)"]));
            let mut workbook = rust_xlsxwriter::Workbook::new();
            workbook.add_worksheet().write_column(0, 0, rows.clone()).unwrap();
            workbook.save(desk.path("b.xlsx")).unwrap();
            desk.write("a.csv", rows.join("\n"));
            let results = results(&desk, name);
            let all = results.as_array().unwrap().iter();
            let errors = all.filter(|it| it["ruleId"] == "unbound-variable");
            errors.map(|it| it["partialFingerprints"].clone()).collect::<Vec<_>>()
        });
        assert_eq!(before, after, "{name}");
        assert_ne!(before[0], before[1], "{name}");
    }
}

#[test]
fn paths_are_from_the_repositorys_root_however_they_are_typed() {
    let desk = Desk::with(&[
        ("game/.git/HEAD", ""),
        ("game/parts/base.rules", BROKEN),
        ("game/town/inn/inn.rules", "include ../../parts/base\n"),
    ]);
    let absolute = desk.path("game/town/../parts/base.rules");
    for (from, typed) in [
        ("game", "./parts"),
        ("game", "town"),
        ("game/parts", "base.rules"),
        ("game/town/inn", "."),
        ("game/town", "../parts/./base.rules"),
        ("", "game"),
        ("game/town", absolute.to_str().unwrap()),
    ] {
        assert_eq!(named(&desk, from, typed, None), "parts/base.rules", "{typed} from {from}");
    }
    assert_eq!(named(&desk, "game/town", "../lost/../gone/a.rules", None), "gone/a.rules");
}

#[test]
#[cfg(unix)]
fn a_link_is_followed_since_github_shows_nothing_on_one() {
    let desk = Desk::with(&[("game/.git/HEAD", ""), ("game/parts/deep/base.rules", BROKEN)]);
    let links =
        [("game", "checkout"), ("parts/deep", "game/near"), ("near/base.rules", "game/a.rules")];
    for (target, link) in links {
        std::os::unix::fs::symlink(target, desk.path(link)).unwrap();
    }
    for typed in ["checkout/parts", "checkout/near/base.rules", "game/a.rules", "game/near/../deep"]
    {
        assert_eq!(named(&desk, "", typed, None), "parts/deep/base.rules", "{typed}");
    }
}

#[test]
fn a_worktree_is_a_repository_and_a_submodule_is_a_folder_of_one() {
    let desk = Desk::with(&[
        ("game/.git/HEAD", ""),
        ("game/trial/.git", "gitdir: ../.git/worktrees/trial\n"),
        ("game/trial/inn/a.rules", BROKEN),
        ("game/scenes/.git", "gitdir: ../.git/modules/scenes\n"),
        ("game/scenes/inn/a.rules", BROKEN),
    ]);
    for (from, typed, workspace, name) in [
        ("game/trial/inn", ".", None, "inn/a.rules"),
        ("game", "trial", None, "inn/a.rules"),
        ("game", "scenes", None, "scenes/inn/a.rules"),
        ("", "game/scenes", None, "scenes/inn/a.rules"),
        ("game/scenes/inn", ".", None, "inn/a.rules"),
        ("game/scenes/inn", ".", Some("game"), "scenes/inn/a.rules"),
        // The workflow has checked the repository out into a folder.
        ("game/scenes/inn", ".", Some(""), "scenes/inn/a.rules"),
    ] {
        assert_eq!(named(&desk, from, typed, workspace), name, "{typed} from {from}");
    }
}

#[test]
#[cfg(unix)]
fn with_no_repository_paths_are_from_the_workspace_or_from_here_or_whole() {
    let desk = Desk::with(&[("inn/a.rules", BROKEN), ("shop/b.rules", "include ../inn/a\n")]);
    assert_eq!(named(&desk, "", "shop", None), "inn/a.rules");
    assert_eq!(named(&desk, "", "shop", Some("shop")), "inn/a.rules");
    assert_eq!(named(&desk, "shop", ".", Some("")), "inn/a.rules");
    let whole = desk.path("inn/a.rules").canonicalize().unwrap();
    assert_eq!(named(&desk, "shop", ".", None), whole.to_str().unwrap());
}

#[test]
fn a_log_is_cut_to_what_github_takes_and_says_so() {
    let desk = Desk::with(&[("a.csv", SHADOWED)]);
    for file in 0..50 {
        desk.write(&format!("b{file}.csv"), format!("ACTION\n{}", "wave(Who)\n".repeat(500)));
    }
    let ran = desk.loiter("check . --format sarif");
    ran.refused(1, "leaves out 1 more");
    assert_eq!(ran.out.matches(r#""ruleId": "unbound-variable""#).count(), 25_000);
    assert!(ran.out.contains("leaves out 1 more") && !ran.out.contains(r#""ruleId": "shadowed"#));
}
