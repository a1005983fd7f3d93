//! Rows of a table that are not what they seem.

use super::{assert_refused, assert_same, bytecode, compile};

const ASKS: &str = "ACTION\nsay(.line(hi))\n\n";

#[test]
fn a_delimiter_without_quotes_is_refused() {
    for (table, cell) in [
        ("GROUP,TEXT,COMMENT\nhi,Come in, but wipe your boots.\n", "B5"),
        ("GROUP,TEXT,COMMENT\nhi,Hello.,\nhi,Well,well.,\n", "B6"),
        ("GROUP,TEXT,ID\nhi,Hello, friend\n", "B5"),
        ("GROUP,TEXT\nhi,Well, yes, I do.\n", "B5"),
        ("GROUP, TEXT, COMMENT\nhi, Come in, friend., kindly\n", "B5"),
        ("ACTION,ADD,COMMENT\nwave,tired, bored\n", "B5"),
        ("ACTION,ADD,NEXT_STATE\nwave,tired, bored,\n", "B5"),
        ("ACTION,COOLDOWN,RETRY\nwave,1,5,\n", "B5"),
        ("ACTION,COMMENT,NEXT_STATE\nwave,slowly, please,\n", "B5"),
    ] {
        let above = if table.contains("TEXT") { ASKS } else { "ACTION\nbow\n\n" };
        assert_refused("a.csv", &format!("{above}{table}"), &format!("syntax {cell}"), "a comma");
    }
    assert_refused(
        "a.csv",
        &format!("{ASKS}GROUP;TEXT;COMMENT\nhi;Entrez ; vite\n"),
        "syntax B5",
        "a semicolon",
    );
    assert_refused(
        "a.tsv",
        &format!("{ASKS}GROUP\tTEXT\tCOMMENT\nhi\tCome\tin\t\n"),
        "syntax B5",
        "a tab",
    );
}

#[test]
fn spaces_and_spare_commas_alone_cut_nothing() {
    let plain = format!("{ASKS}GROUP,TEXT\nhi,Hello\nhi,Good day.\n");
    for table in [
        "GROUP, TEXT, COMMENT\nhi, Hello, warmly\nhi, Good day., coldly\n",
        "GROUP,TEXT,COMMENT\nhi,Hello,warmly,\nhi,Good day.,coldly,\n",
        "GROUP,TEXT,COMMENT\nhi,Hello,warmly\nhi,Good day., coldly\n",
        "GROUP,TEXT,COMMENT\nhi,\"Hello\", warmly\nhi,Good day.,coldly,,,\n",
    ] {
        assert_same("a.csv", &format!("{ASKS}{table}"), &plain);
    }
    for (column, cell) in
        [("COOLDOWN", "60"), ("CONDITION", ".waited > 5"), ("CONDITION", "weather(rain)")]
    {
        let table = |space| format!("{ASKS}GROUP,TEXT,{column}\nhi,Hello,{space}{cell}\n");
        assert_same("a.csv", &table(" "), &table(""));
    }
    assert_same(
        "a.csv",
        "PRE,ACTION,COOLDOWN\n.waited > 1, wave, 5,\n",
        "PRE,ACTION,COOLDOWN\n.waited > 1,wave,5\n",
    );
}

#[test]
fn words_that_start_with_a_hash_are_not_dropped() {
    for (table, cell) in [
        ("GROUP,TEXT\nhi,Ow!\n,#@!\n", "B6"),
        ("GROUP,TEXT\nhi,Ow!\n,#1 in town\n", "B6"),
        ("TEXT,GROUP\nOw!,hi\n#$%&! My thumb!,\n", "A6"),
        ("TEXT,GROUP\nOw!,hi\n#1 in town,hi\n", "A6"),
    ] {
        assert_refused(
            "a.csv",
            &format!("{ASKS}{table}"),
            &format!("syntax {cell}"),
            "part of the line",
        );
    }
    let plain = format!("{ASKS}GROUP,TEXT\nhi,Ow!\n");
    assert_same("a.csv", &format!("{plain},# a remark\n,#-----\n#hi,Ouch!\n"), &plain);
    assert_same("a.csv", &format!("{ASKS}TEXT,GROUP\nOw!,hi\n#Ouch!,hi\n"), &plain);
    assert_eq!(compile("a.csv", format!("{plain}hi,#$%&!\n")).lines()[1].text, "#$%&!");
}

#[test]
fn a_row_of_column_names_that_heads_nothing_is_refused() {
    for (content, cell) in [
        ("RULE,PRE,ACTION\na,,wave\n\n,,start\n", "C4"),
        ("RULE,PRE,ACTION\na,,wave\n\nscore,,score\n", "A4"),
        ("RULE,PRE,ACTION\na,,wave\n\nscore,,add\n", "A4"),
        ("RULE,PRE,ACTION\na,,wave\n\njoin,,join\nb,,bow\n", "A4"),
        ("RULE,PRE,ACTION\na,,wave\n\n,,add\n,,bow\n", "C4"),
        ("rule,pre,action\na,,wave\n\njoin,,start\n\nROLE\nguest\n", "A4"),
        ("DECLARE,VALUE\naction,wave\n\naction,join\n", "A4"),
        ("ROLE,MIN\nguest,1\n\ntarget,\n", "A4"),
        ("GROUP,TEXT\nhi,Stay\n\n,Join\n", "B4"),
        ("GROUP,TEXT\nhi,Stay\n,[Join]\n", "B3"),
    ] {
        assert_refused("a.csv", content, &format!("syntax {cell}"), "could be a header");
    }
}

#[test]
fn a_true_header_may_be_typed_in_any_way_and_head_nothing() {
    let rules = "RULE,PRE,ACTION\na,,wave\n\n";
    assert_same(
        "a.csv",
        &format!("{rules}role,min\nguest,2\n"),
        &format!("{rules}[ROLE],[MIN]\nguest,2\n"),
    );
    assert_same("a.csv", &format!("{rules}role\nguest\n"), &format!("{rules}[ROLE]\nguest\n"));
    assert_same("a.csv", &format!("{rules}DECLARE,VALUE\n\nROLE\n"), rules);
    assert_same("a.csv", "rule,pre,action\na,,wave\n\ndeclare,value\n", rules);
}

#[test]
fn a_title_among_the_rules_is_refused() {
    for (content, cell) in [
        ("RULE,ACTION,COMMENT\ngreet,wave,\nMorning,,to do\n", "A3"),
        ("RULE,ACTION,WEIGHT\na,wave,1\nb,nod,3\nTotal:,,4\n", "A4"),
        ("STATE,ACTION\ndefault,wave\nEND,\n", "A3"),
        ("ROLE,STATE,ACTION\nany,default,\n,,wave\n", "A2"),
    ] {
        assert_refused("a.csv", content, &format!("bad-value {cell}"), "a rule that does nothing");
    }
    bytecode(&compile("a.csv", "RULE,ACTION,TERMINATE\nleave,,yes\n# END OF TABLE\n"));
}
