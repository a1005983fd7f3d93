//! Colons and hashes in `.rules` files.

use super::{assert_refused, assert_same, compile, drawn};

/// The lines that follow stand on line 6 and after.
fn saying(words: &str) -> String {
    format!("Rule:\n  Action: say(.line(hi))\nLine a:\n  Group: hi\n  Text: {words}\n")
}

#[track_caller]
fn assert_says(written: &str, words: &str) {
    let build = compile("a.rules", saying(written));
    assert_eq!(build.lines().first().map(|line| &*line.text), Some(words), "{}", drawn(&build));
    assert!(build.output().is_some(), "{}", drawn(&build));
}

#[test]
fn a_full_width_colon_ends_a_key_a_header_or_a_declaration() {
    let plain = "prop: seat\nRole guest:\n  Max: 2\nRule sit:\n  Comment: slowly\n  Cooldown: 5\n  Add: tired\n  Next State: default\n";
    assert_same("a.rules", &plain.replace(':', "："), plain);
    assert_same("a.rules", &plain.replace(": ", "﹕"), plain);
    assert_refused("a.rules", &saying("Hi.\n  Condtion： rain"), "unknown-column 6", "`CONDITION`");
    assert_refused("a.rules", &saying("Hi.\n  Pre： rain"), "unknown-column 6", "`CONDITION`");
}

#[test]
fn a_full_width_colon_in_a_sentence_is_spoken() {
    assert_says("注意：\n  他说：你好", "注意：\n他说：你好");
}

#[test]
fn a_key_without_its_colon_is_refused() {
    for (slip, meant) in [
        ("  Condition .waited > 100", "Condition: .waited > 100"),
        ("  Condition rain", "Condition: rain"),
        ("  condition weather(rain)", "condition: weather(rain)"),
        ("    Cooldown 60", "Cooldown: 60"),
        ("  Cooldown = 60", "Cooldown: 60"),
        ("  Comment said at dawn", "Comment: said at dawn"),
    ] {
        assert_refused("a.rules", &saying(&format!("Hi.\n{slip}")), "syntax 6", meant);
    }
    for (above, slip) in [
        ("Comment: slowly", "Cooldown 60"),
        ("Comment: slowly", "Next State seated"),
        ("Comment: slowly", "Add-Deferred tired, bored"),
        ("Comment: slowly", "Terminate"),
        ("Add: tired", "Terminate"),
        ("Add: tired", "Terminate yes"),
    ] {
        assert_refused(
            "a.rules",
            &format!("Rule:\n  Action: wave\n  {above}\n  {slip}\n"),
            "syntax 4",
            "lacks its colon",
        );
    }
}

#[test]
fn words_that_begin_like_a_key_carry_on() {
    for more in
        ["    Text me later.", "  Condition is everything, my boy.", "  group hug", "    Group hug"]
    {
        assert_says(&format!("Hi.\n{more}"), &format!("Hi.\n{}", more.trim()));
    }
    let plain = "Rule:\n  Action: wave\n";
    assert_same(
        "a.rules",
        &format!(
            "{plain}  Comment: he waves\n  while waiting\n  Add a bow here later.\n    Weight 3\n"
        ),
        plain,
    );
    assert_same(
        "a.rules",
        "Rule:\n  Pre: .any(X)\n  Score = 3\n  Action: pay(X, Score)\n",
        "Rule:\n  Pre: .any(X) & Score = 3\n  Action: pay(X, Score)\n",
    );
}

#[test]
fn a_hash_that_could_be_spoken_is_refused() {
    for words in [
        "Press #",
        "Room # 5",
        "I play in C# minor.",
        "Ow! #$%&!",
        "#@! My thumb!",
        "Ready? # starts the call.",
    ] {
        assert_refused(
            "a.rules",
            &saying(&format!("{words}\n    Go.")),
            "syntax 5",
            "part of the line",
        );
    }
    for more in ["    then press # to call.", "    #$%&! My thumb!", "  #@!", "    #1 in town"] {
        assert_refused("a.rules", &saying(&format!("Hi.\n{more}")), "syntax 6", "part of the line");
    }
}

#[test]
fn a_plain_comment_after_the_words_is_still_one() {
    assert_says("Hello. # warmly", "Hello.");
    assert_says("Hello  # warmly", "Hello");
    assert_says("\"Press # to call.\" #warmly", "Press # to call.");
    assert_says("# warmly\n    Hello", "Hello");
    assert_says("Hello\n  #Cooldown: 5\n    # warmly", "Hello");
}
