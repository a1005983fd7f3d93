//! The server behind `loiter debug`. Its page is tested in a browser, by `.ci/debugger`.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::path::Path;
use std::process::{Child, Stdio};
use std::time::Duration;

use serde_json::{Value as Json, json};

use crate::harness::{Desk, Dice, command, loiter_in, project};

const SECOND: u64 = 1_000_000;
const WELL: &str = "Rule answer:\n  Pre: bell\n  Action: look_up\n  Del: bell\n\n\
    Rule draw:\n  Pre: bucket(B) & !using(B, _)\n  Action: draw(B)\n  Add: using(B, .me)\n  \
    Del-Deferred: using(B, .me)\n\nRule idle:\n  Action: hum\n\nprop bucket\nevent bell\n";

struct Debugger {
    child: Child,
    host: String,
}

impl Debugger {
    fn start(folder: &Path, arguments: &str) -> Self {
        let mut command = command(folder, &format!("debug {arguments} --port 0 --no-open"));
        let mut child = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        let url = BufReader::new(child.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        assert!(url.starts_with("http://127.0.0.1:"), "{url}");
        Self { child, host: url["http://".len()..].trim_end_matches('/').to_owned() }
    }

    /// The response's status, head and body.
    fn send(&self, request: &[u8]) -> (u16, String, String) {
        let (mut stream, mut response) = (TcpStream::connect(&self.host).unwrap(), String::new());
        stream.write_all(request).unwrap();
        stream.read_to_string(&mut response).unwrap();
        let (head, body) = response.split_once("\r\n\r\n").unwrap();
        (head[9..12].parse().unwrap(), head.to_owned(), body.to_owned())
    }

    fn request(&self, line: &str, headers: &str, body: &str) -> (u16, String, String) {
        let (host, length) = (&self.host, body.len());
        let head =
            format!("{line} HTTP/1.0\r\nHost: {host}\r\nContent-Length: {length}\r\n{headers}");
        self.send(format!("{head}\r\n{body}").as_bytes())
    }

    fn ask(&self, question: Json) -> Json {
        let headers = "Content-Type: application/json\r\n";
        serde_json::from_str(&self.request("POST /ask", headers, &question.to_string()).2).unwrap()
    }

    fn outline(&self) -> Json {
        self.ask(json!({"ask": "outline"}))
    }

    fn frame(&self, time: u64, panel: &str) -> Json {
        let focus = json!({"actor": "ana", "panel": panel});
        let mut frame = self.ask(json!({"ask": "frame", "at": {"time": time}, "focus": focus}));
        frame["revision"].take();
        frame
    }

    fn go(&self, at: &Json, go: Json) -> Json {
        self.ask(json!({"ask": "frame", "at": at, "go": go, "focus": {"panel": "facts"}}))
    }

    /// What each actor is doing.
    fn doings(&self, time: u64) -> Json {
        column(&self.frame(time, "why")["actors"], "/doing/text")
    }

    /// Writes a file, and waits until that has been noticed.
    fn save(&self, desk: &Desk, name: &str, content: &str) -> Json {
        let before = self.outline()["saves"].clone();
        desk.write(name, content);
        let outlines = (0..3000).map(|_| {
            std::thread::sleep(Duration::from_millis(20));
            self.outline()
        });
        outlines
            .into_iter()
            .find(|outline| outline["saves"] != before)
            .expect("the save is noticed")
    }
}

impl Drop for Debugger {
    fn drop(&mut self) {
        _ = self.child.kill();
        _ = self.child.wait();
    }
}

fn column(rows: &Json, pointer: &str) -> Json {
    rows.as_array().unwrap().iter().map(|row| row.pointer(pointer).cloned()).collect()
}

fn well() -> (Desk, Debugger) {
    let desk = Desk::with(&[("well.rules", WELL)]);
    let debugger = Debugger::start(&desk.path(""), "well.rules");
    (desk, debugger)
}

#[test]
fn it_serves_only_its_own_page_to_its_own_page() {
    let (desk, debugger) = well();
    let (status, head, page) = debugger.request("GET /", "", "");
    assert!(status == 200 && head.contains("default-src 'none'") && page.contains("Why not?"));
    let absolute = format!("GET {}", desk.path("well.rules").display());
    for line in ["GET /well.rules", "GET /../well.rules", "GET /%2e%2e/well.rules", &absolute] {
        assert_eq!(debugger.request(line, "", "").0, 404, "{line}");
    }
    let post = |headers: &str| debugger.request("POST /ask", headers, r#"{"ask":"revision"}"#).0;
    let json_from =
        |origin: &str| format!("Content-Type: application/json\r\nOrigin: {origin}\r\n");
    assert_eq!(post(&json_from(&format!("http://{}", debugger.host))), 200);
    for origin in ["http://example.test", "null", "http://127.0.0.1"] {
        assert_eq!(post(&json_from(origin)), 403, "{origin}");
    }
    assert_eq!([post(""), post("Content-Type: text/plain\r\n")], [415, 415]);
    assert_eq!(debugger.request("GET /ask", "", "").0, 405);
    let elsewhere = debugger.host.replace("127.0.0.1", "example.test");
    for host in [format!("Host: {elsewhere}\r\n"), "Host: localhost\r\n".into(), String::new()] {
        assert_eq!(debugger.send(format!("GET / HTTP/1.0\r\n{host}\r\n").as_bytes()).0, 403);
    }
    let taken = debugger.host.split(':').nth(1).unwrap();
    desk.loiter(&format!("debug well.rules --no-open --port {taken}")).refused(2, "cannot listen");
    desk.loiter("debug absent.rules --no-open").refused(2, "absent.rules");
}

#[test]
fn it_survives_malformed_and_oversized_requests() {
    let (_desk, debugger) = well();
    let _silent = TcpStream::connect(&debugger.host).unwrap();
    let post =
        |rest: &str| format!("POST /ask HTTP/1.1\r\nHost: {}\r\n{rest}\r\n\r\n", debugger.host);
    for (request, status) in [
        ("\0\u{1}\u{2}\r\n".to_owned(), 400),
        (post("Content-Length: -1"), 400),
        (post("Host: twice"), 400),
        (post("Content-Length: 99999999999999"), 413),
        (post("Transfer-Encoding: chunked"), 411),
        (post(&format!("Long: {}", "a".repeat(100_000))), 431),
    ] {
        assert_eq!(debugger.send(request.as_bytes()).0, status);
    }
    for body in ["", "{", &"[".repeat(10_000), r#"{"ask":"frame","at":{"time":-1}}"#] {
        assert_eq!(
            debugger.request("POST /ask", "Content-Type: application/json\r\n", body).0,
            400
        );
    }
    let most = u64::MAX;
    let frame = debugger.ask(json!({"ask": "frame", "at": {"time": most, "entry": most}}));
    assert_eq!(frame["at"]["time"], 120 * SECOND);
    let backwards = json!({"ask": "feelings", "actor": "nobody", "from": most, "to": 0});
    assert_eq!(debugger.ask(backwards)["times"], json!([]));
}

#[test]
fn it_shows_the_run_that_run_tells_in_whatever_order_it_is_scrubbed() {
    let (folder, mut dice) = (project("scripts"), Dice::new(1));
    let (straight, scrubbed) = (Debugger::start(&folder, "cafe"), Debugger::start(&folder, "cafe"));
    let mut frames: Vec<_> = (0..60)
        .map(|at| at * 5_950_000)
        .map(|time| (time, straight.frame(time, "facts")))
        .collect();
    dice.shuffle(&mut frames);
    for (time, frame) in frames {
        assert_eq!(scrubbed.frame(time, "facts"), frame);
    }
    let mut told = loiter_in(&folder, "run cafe --format jsonl").fine().events("start");
    told.retain(|line| line["actor"] == "waiter");
    let lanes = json!({"ask": "lanes", "actors": ["waiter"], "from": 0, "to": 360 * SECOND});
    let (shown, told) = (&scrubbed.ask(lanes)[0]["actions"], Json::from(told));
    assert_eq!(column(shown, "/action"), column(&told, "/action"));
    let micros = |line: &Json| (line["t"].as_f64().unwrap() * 1e6).round() as u64;
    assert_eq!(
        column(shown, "/from"),
        told.as_array().unwrap().iter().map(micros).collect::<Json>()
    );
}

#[test]
fn a_step_shows_the_facts_between_two_rules() {
    let (_desk, debugger) = well();
    let step =
        |at: &Json, back| debugger.go(at, json!({"by": "rule", "back": back, "actor": null}));
    let third = debugger.frame(0, "facts");
    let second = step(&third["at"], true);
    let first = step(&second["at"], true);
    assert_eq!(first["pause"], "ana fires “draw”");
    assert_eq!(column(&first["actors"], "/doing/text"), json!(["draw(bucket1)", null, null]));
    assert_eq!(column(&first["facts"]["rows"], "/fact"), json!(["using(bucket1, ana)"]));
    assert_eq!(column(&second["facts"]["rows"], "/origin/who"), json!(["ana", "bo"]));
    assert_eq!(step(&first["at"], false), second);

    let why = debugger
        .ask(json!({"ask": "frame", "at": {"time": 0}, "focus": {"actor": "cy", "panel": "why"}}));
    assert_eq!(why["why"]["rules"][1]["condition"], json!(["bucket(B) & ", "!using(B, _)", ""]));
}

#[test]
fn playing_pauses_at_a_rule_or_a_fact() {
    let (_desk, debugger) = well();
    debugger.ask(json!({"ask": "meddle", "time": 7_500_000, "event": {"raise": "bell"}}));
    let table = debugger.ask(json!({"ask": "table", "edition": 0}));
    let pause = |rules: Json, facts: Json| {
        let go =
            json!({"by": "playing", "to": 60 * SECOND, "breaks": {"rules": rules, "facts": facts}});
        let frame = debugger.go(&json!({"time": 500_000}), go);
        json!([frame["at"]["time"], frame["pause"]])
    };
    assert_eq!(pause(json!([]), json!([])), json!([60 * SECOND, null]));
    let answer = json!([table[0]["rules"][0]["key"]]);
    assert_eq!(pause(answer, json!([])), json!([8 * SECOND, "ana fires “answer”"]));
    assert_eq!(pause(json!([]), json!(["bell"])), json!([7_500_000, "(game) adds bell"]));
    let of_bo = json!(["using(_, BO)"]);
    assert_eq!(pause(json!([]), of_bo), json!([SECOND, "bo removes using(bucket2, bo)"]));
}

#[test]
fn meddling_changes_the_future_and_can_be_taken_back() {
    let (_desk, debugger) = well();
    let [early, late] = [SECOND, 9 * SECOND].map(|time| debugger.frame(time, "facts"));
    let meddle = |event| debugger.ask(json!({"ask": "meddle", "time": 5_500_000, "event": event}));
    meddle(json!({"fail": "ana"}));
    assert!(debugger.frame(5_500_000, "story")["story"].to_string().contains("fails at draw"));
    meddle(json!({"despawn": "bo"}));
    debugger.ask(json!({"ask": "guest", "time": 6 * SECOND, "location": "here", "tags": []}));
    let names = column(&debugger.frame(9 * SECOND, "why")["actors"], "/name");
    assert_eq!(names, json!(["ana", "guest1", "cy"]));
    assert_eq!(debugger.frame(SECOND, "facts"), early);

    assert!(
        meddle(json!({"raise": "bel"}))["error"].as_str().unwrap().contains("Did you mean `bell`?")
    );
    assert_eq!(
        column(&debugger.outline()["run"]["marks"], "/text"),
        json!(["fail ana", "despawn bo", "add guest1"])
    );
    (0..3).for_each(|_| _ = debugger.ask(json!({"ask": "undo"})));
    assert_eq!(debugger.frame(9 * SECOND, "facts"), late);
}

#[test]
fn a_save_takes_effect_in_place_and_a_broken_one_does_not() {
    let (desk, debugger) = well();
    let humming = debugger.doings(10_500_000);
    let broken = debugger.save(&desk, "well.rules", &WELL.replace("draw(B)", "draw(Pail)"));
    let problem = &broken["problems"][0];
    assert_eq!(json!([broken["isBroken"], problem["sheet"], problem["row"]]), json!([true, 0, 8]));
    assert_eq!(debugger.doings(10_500_000), humming);

    let mended = debugger.save(&desk, "well.rules", &WELL.replace("hum", "whistle"));
    assert_eq!(mended["news"], "Reloaded, 1 action cancelled.");
    assert_eq!(debugger.doings(10_500_000), json!(["draw(bucket1)", "draw(bucket2)", "whistle"]));
    assert_eq!(debugger.doings(5_500_000), humming);
    // Meddling before the save does not lose it.
    debugger.ask(json!({"ask": "meddle", "time": 2_500_000, "event": {"fail": "ana"}}));
    assert!(debugger.doings(2_500_000).to_string().contains("whistle"));
    debugger.ask(json!({"ask": "restart", "seed": null}));
    assert_eq!(debugger.doings(0)[2], "whistle");
}

#[test]
fn a_script_that_is_broken_at_first_plays_once_it_is_mended() {
    let desk = Desk::with(&[("a.csv", "RULE,ACTION\nwave,wave(Who)\n")]);
    let debugger = Debugger::start(&desk.path(""), "a.csv");
    let outline = debugger.outline();
    let problem = &outline["problems"][0];
    assert_eq!(
        json!([outline["run"], problem["sheet"], problem["row"], problem["column"]]),
        json!([null, 0, 2, 2])
    );
    debugger.save(&desk, "a.csv", "RULE,ACTION\nwave,wave\n");
    assert_eq!(debugger.doings(0)[0], "wave");
}

#[test]
fn it_opens_a_recording_and_a_run_that_verify_found() {
    let risky = "Rule grab:\n  Pre: bucket(B)\n  Action: grab(B)\n  Add: has(B, .me)\n  Weight: 1\n\n\
        Rule rest:\n  Action: rest\n  Weight: 1000\n\nprop bucket\nnever has(B, A) & has(B, C) & A != C\n";
    let desk = Desk::with(&[("well.rules", WELL), ("risky.rules", risky)]);
    desk.loiter("run well.rules --for 20 --record well.rec").fine();
    let debugger = Debugger::start(&desk.path(""), "well.rec");
    assert_eq!(debugger.doings(19 * SECOND), debugger.doings(SECOND));
    let frame = debugger.frame(3 * SECOND, "facts");
    assert_eq!(
        column(&frame["facts"]["rows"], "/fact"),
        json!(["using(bucket0, actor0)", "using(bucket1, actor1)"])
    );
    assert_eq!(debugger.ask(json!({"ask": "table", "edition": 0}))[0]["rules"][2]["title"], "idle");
    assert!(debugger.ask(json!({"ask": "meddle", "time": 0, "event": {}}))["error"].is_string());

    assert_eq!(desk.loiter("verify risky.rules --save runs").status, 1);
    let debugger = Debugger::start(&desk.path(""), "runs/risky-never.replay.toml");
    let outline = debugger.outline();
    assert_eq!(
        json!([outline["kind"], outline["run"]["marks"][0]["kind"]]),
        json!(["playback", "fault"])
    );
    let end = outline["run"]["end"].as_u64().unwrap();
    let at_the_end = debugger.frame(end, "facts");
    assert_eq!(at_the_end["facts"]["total"], 3, "all three grab the first bucket");
    debugger.go(&json!({"time": 0}), json!({"by": "rule", "back": true, "actor": null}));
    assert_eq!(debugger.frame(end, "facts"), at_the_end);
}
