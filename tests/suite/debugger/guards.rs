//! Who is answered, and who is not.

use std::net::TcpStream;

use serde_json::json;

use super::client::{Debugger, SECOND, well};

const JSON: &str = "Content-Type: application/json\r\n";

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
    let hostless = format!("GET /{}/ HTTP/1.0\r\n\r\n", debugger.token);
    assert_eq!(debugger.send(hostless.as_bytes()).0, 403);
    let taken = debugger.host.split(':').nth(1).unwrap();
    desk.loiter(&format!("debug well.rules --no-open --port {taken}")).refused(2, "cannot listen");
    desk.loiter("debug absent.rules --no-open").refused(2, "absent.rules");
}

#[test]
fn it_survives_malformed_and_oversized_requests() {
    let (_desk, debugger) = well();
    let _silent = TcpStream::connect(&debugger.host).unwrap();
    let Debugger { host, token, .. } = &debugger;
    let post = |rest: &str| format!("POST /{token}/ask HTTP/1.1\r\nHost: {host}\r\n{rest}\r\n\r\n");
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
fn without_the_token_nothing_is_shown_or_changed() {
    let ((_desk, debugger), (_other_desk, other)) = (well(), well());
    let token = &debugger.token;
    assert!(token.len() == 32 && *token != other.token, "{token}");
    let guesses = [&other.token, &token[..31], &token[1..], &format!("{token}0"), "", ".."];
    let starts = guesses.map(|guess| format!("/{guess}")).into_iter().chain([String::new()]);
    let before = debugger.outline();
    for start in starts {
        for (method, path, body) in [
            ("GET", "/", ""),
            ("GET", "/main.js", ""),
            ("POST", "/ask", r#"{"ask":"table","edition":0}"#),
            ("POST", "/ask", r#"{"ask":"restart","seed":"7"}"#),
        ] {
            let line = format!("{method} {start}{path}");
            let (status, head, refusal) = debugger.request_whole(&line, JSON, body);
            assert!(status == 403 && refusal.contains("whole address"), "{line}: {refusal}");
            assert!(!head.contains(token) && !refusal.contains(token));
        }
    }
    assert_eq!(debugger.outline(), before);
}

#[test]
fn the_token_is_handed_to_no_other_port_or_site() {
    let (_desk, debugger) = well();
    let (_, head, _) = debugger.request("GET /", "", "");
    assert!(head.contains("Referrer-Policy: same-origin") && !head.contains("Cookie"), "{head}");
}

#[test]
fn an_address_that_lost_its_last_slash_leads_to_the_page() {
    let (_desk, debugger) = well();
    let (status, head, _) = debugger.request("GET ", "", "");
    assert!(
        status == 307 && head.contains(&format!("Location: {}/\r\n", debugger.token)),
        "{head}"
    );
}

#[test]
fn a_forwarded_port_is_answered_and_a_page_beside_it_is_not() {
    let (_desk, debugger) = well();
    for (host, origin, more, status) in [
        ("localhost:9000", "http://localhost:9000", "", 200),
        ("[::1]:9000", "http://[::1]:9000", "", 200),
        ("Studio.test", "https://studio.test", "", 200),
        ("localhost:5648", "https://studio.test", "X-Forwarded-Host: studio.test\r\n", 200),
        ("localhost:5648", "https://studio.test", "Sec-Fetch-Site: same-origin\r\n", 200),
        ("localhost:9000", "http://localhost:9001", "", 403),
        ("localhost:9000", "http://localhost:9001", "Sec-Fetch-Site: same-site\r\n", 403),
        ("studio.test", "https://example.test", "Sec-Fetch-Site: cross-site\r\n", 403),
        ("studio.test", "https://studio.test.example.test", "", 403),
    ] {
        let request = format!(
            "POST /{}/ask HTTP/1.0\r\nHost: {host}\r\nOrigin: {origin}\r\n{more}{JSON}\
             Content-Length: 18\r\n\r\n{{\"ask\":\"revision\"}}",
            debugger.token
        );
        assert_eq!(debugger.send(request.as_bytes()).0, status, "{origin} at {host}");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn the_browser_is_given_a_private_file_and_not_the_token() {
    use std::fs;
    use std::os::unix::fs::PermissionsExt;

    use super::client::WELL;
    use crate::harness::{Desk, command};

    for (present, folder) in [("home/notes", "tmp"), ("home/snap/firefox", "home")] {
        let opener = "#!/bin/sh\necho \"$@\" >>arguments\n";
        let desk = Desk::with(&[("well.rules", WELL), ("tmp/other", ""), (present, "")]);
        // A program that this process wrote could still be open in another test's child, and not start.
        desk.write("opener", opener);
        let install = ["-D", "opener", "bin/xdg-open"];
        std::process::Command::new("install")
            .args(install)
            .current_dir(desk.path(""))
            .status()
            .unwrap();
        let mut command = command(&desk.path(""), "debug well.rules --port 0");
        command.envs(
            [("PATH", "bin"), ("HOME", "home"), ("TMPDIR", "tmp")]
                .map(|(name, to)| (name, desk.path(to))),
        );
        let debugger = Debugger::spawn(&mut command);
        let mut looks = (0..3000).map(|_| {
            std::thread::sleep(std::time::Duration::from_millis(20));
            fs::read_to_string(desk.path("arguments")).unwrap_or_default()
        });
        let arguments = looks.find(|it| it.ends_with('\n')).expect("a browser is opened");
        assert!(!arguments.contains(&debugger.token), "{arguments}");

        let file = std::path::Path::new(arguments.trim());
        assert_eq!(file.parent().unwrap(), desk.path(folder));
        assert_eq!(file.metadata().unwrap().permissions().mode() & 0o777, 0o600);
        let address = format!("url=http://{}/{}/\"", debugger.host, debugger.token);
        assert!(fs::read_to_string(file).unwrap().contains(&address));
        debugger.outline();
        assert!(!file.exists(), "it goes once the page has asked");
    }
}
