use serde_json::{Value as Json, json};

use super::editor::Editor;
use crate::harness::{Dice, project, seeds};

#[test]
fn the_server_starts_and_ends_as_the_protocol_says() {
    let mut editor = Editor::uninitialized(&[]);
    assert_eq!(editor.request("shutdown", Json::Null)["error"]["code"], -32002);
    let greeting = editor.request("initialize", json!({"capabilities": {}}));
    assert_eq!(greeting["result"]["capabilities"]["positionEncoding"], "utf-16");
    assert_eq!(editor.request("initialize", json!({}))["error"]["code"], -32600);
    assert_eq!(editor.request("shutdown", Json::Null).get("result"), Some(&Json::Null));
    assert_eq!(editor.request("textDocument/hover", json!({}))["error"]["code"], -32600);
    editor.notify("exit", Json::Null);
    assert_eq!(editor.status(), 0);

    let mut editor = Editor::with(&[]);
    editor.notify("exit", Json::Null);
    assert_eq!(editor.status(), 1);
    assert_eq!(Editor::with(&[]).status(), 1);
}

#[test]
fn bad_messages_are_refused_and_the_server_carries_on() {
    let mut editor = Editor::with(&[]);
    for (body, id, code) in [
        ("{oops", Json::Null, -32700),
        ("", Json::Null, -32700),
        ("[]", Json::Null, -32600),
        (r#"{"id": "a", "method": 5}"#, json!("a"), -32600),
        (r#"{"id": 1.5, "method": "shutdown"}"#, json!(1.5), -32600),
        (r#"{"id": 70, "method": "workspace/dance"}"#, json!(70), -32601),
        (r#"{"id": 71, "method": "textDocument/hover", "params": [3]}"#, json!(71), -32602),
        (r#"{"id": 72, "method": "textDocument/documentSymbol"}"#, json!(72), -32602),
    ] {
        editor.send(body);
        let refusal = editor.receive();
        assert_eq!((&refusal["id"], &refusal["error"]["code"]), (&id, &json!(code)), "{body}");
    }
    editor.send_bytes(b"Content-Length: many\xff\r\n\r\n{}");
    assert_eq!(editor.receive()["error"]["code"], -32700);
    editor.notify("textDocument/didOpen", json!({"textDocument": 1}));
    assert_eq!(editor.receive()["method"], "window/logMessage");
    editor.notify("$/cancelRequest", json!({"id": 1}));
    editor.send(r#"{"id": 9, "result": null}"#);

    let far = json!({"line": 4_000_000_000_u32, "character": 4_000_000_000_u32});
    assert_eq!(editor.ask_at("hover", "unopened.rules", far.clone()), Json::Null);
    editor.write("a.rules", "Rule a:\n  Action: wave(Who)");
    assert_eq!(editor.ask_at("references", "a.rules", far.clone()), json!([]));
    assert!(editor.ask_at("completion", "a.rules", far).is_array());
    assert_eq!(editor.findings("a.rules"), ["unbound-variable: Who"]);
}

#[test]
fn positions_are_in_the_first_known_encoding_that_the_editor_offers() {
    for (encoding, column) in [("utf-8", 24), ("utf-16", 21), ("utf-32", 20)] {
        let mut editor = Editor::uninitialized(&[]);
        let general = json!({"positionEncodings": ["ebcdic", encoding, "utf-16"]});
        let features = json!({"publishDiagnostics": {"versionSupport": true}});
        let capabilities = json!({"general": general, "textDocument": features});
        let greeting = editor.request("initialize", json!({"capabilities": capabilities}));
        assert_eq!(greeting["result"]["capabilities"]["positionEncoding"], encoding);
        editor.write("a.rules", "Rule a:\r  Action: say(\"é😀\", Who)\r\n");
        let [start, end] = [column, column + 3].map(|at| json!({"line": 1, "character": at}));
        let range = json!({"start": start, "end": end});
        assert_eq!(editor.diagnostics("a.rules")[0]["range"], range, "{encoding}");
        assert_eq!(editor.ask_at("hover", "a.rules", start)["range"], range);

        let changes = json!([{"range": range, "text": ".me"}]);
        let document = json!({"uri": editor.uri("a.rules"), "version": 9});
        editor.notify(
            "textDocument/didChange",
            json!({"textDocument": document, "contentChanges": changes}),
        );
        let published = editor.receive();
        assert_eq!(published["params"]["diagnostics"], json!([]));
        assert_eq!(published["params"]["version"], 9);
    }
}

#[test]
fn a_buffer_that_has_no_file_is_checked_too() {
    let mut editor = Editor::with(&[]);
    let document = json!({"uri": "untitled:Untitled-1", "text": "Rule a:\n  Action: wave(Who)"});
    editor.notify("textDocument/didOpen", json!({"textDocument": document}));
    assert_eq!(editor.diagnostics("untitled:Untitled-1")[0]["code"], "unbound-variable");
}

#[test]
fn no_slip_of_the_fingers_brings_an_error_or_a_range_outside_the_text() {
    let slips =
        ["(", ")", "\"", "😀", "é", "\n", "\r\n", "\n  ", ".", "$", "#", ":", ",", "=", "\u{feff}"];
    let mut editor = Editor::with(&[]);
    for seed in seeds(16) {
        let mut dice = Dice::new(seed);
        let name = dice.pick(&["shopkeeper.rules", "shopkeeper.rules", "fishmonger.csv"]);
        let mut text = std::fs::read_to_string(project("scripts/shop").join(name)).unwrap();
        let mut at = 0;
        for _ in 0..12 {
            at = text.floor_char_boundary(dice.below(text.len()));
            let end = text.floor_char_boundary(at + dice.below(4));
            text.replace_range(at..end, dice.pick(&slips));
        }
        // The test's editor knows no bare carriage return.
        let text = text.replace('\r', "").replace('\n', dice.pick(&["\n", "\r\n"]));
        editor.write(name, &text);
        editor.findings(name);
        let line = text[..text.floor_char_boundary(at)].matches('\n').count();
        for character in (0..60).step_by(7) {
            let position = json!({"line": line, "character": character});
            for what in ["completion", "hover", "definition", "references", "documentHighlight"] {
                let answer = editor.ask_at(what, name, position.clone());
                for item in answer.as_array().cloned().unwrap_or_else(|| vec![answer]) {
                    let range = item.get("range").or(item["textEdit"].get("range"));
                    let marked = range.map(|range| editor.marked(name, range)).unwrap_or_default();
                    assert!(what != "completion" || !marked.contains('\n'), "{seed}: {marked}");
                }
            }
        }
        editor.close(name);
    }
}
