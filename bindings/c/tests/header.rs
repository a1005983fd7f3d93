//! The committed header is what cbindgen makes of the source. `LOITER_RENEW=1` writes it anew.

use std::{env, fs};

use loiter_runtime::Emotion;

fn made_now() -> String {
    let config = cbindgen::Config::from_file("cbindgen.toml").unwrap();
    let builder = cbindgen::Builder::new().with_config(config).with_src("src/lib.rs");
    let mut header = Vec::new();
    builder.generate().unwrap().write(&mut header);
    String::from_utf8(header).unwrap()
}

#[test]
fn the_header_is_up_to_date() {
    let (path, made) = ("include/loiter.h", made_now());
    if env::var_os("LOITER_RENEW").is_some() {
        fs::write(path, &made).unwrap();
    }
    assert!(fs::read_to_string(path).unwrap() == made, "run this again with LOITER_RENEW=1");
}

#[test]
fn the_header_numbers_emotions_as_the_runtime_does() {
    let header = made_now();
    for (number, emotion) in Emotion::ALL.iter().enumerate() {
        let line = format!("LOITER_EMOTION_{} = {number},", emotion.as_str().to_uppercase());
        assert!(header.contains(&line), "{line}");
    }
}
