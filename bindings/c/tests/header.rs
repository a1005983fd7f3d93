//! The committed header is what cbindgen makes of the source. `LOITER_RENEW=1` writes it anew.

use std::path::Path;
use std::{env, fs};

#[test]
fn the_header_is_up_to_date() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR"));
    let config = cbindgen::Config::from_file(folder.join("cbindgen.toml")).unwrap();
    let builder = cbindgen::Builder::new().with_config(config).with_src(folder.join("src/lib.rs"));
    let mut made = Vec::new();
    builder.generate().unwrap().write(&mut made);

    let header = folder.join("include/loiter.h");
    if env::var_os("LOITER_RENEW").is_some() {
        fs::write(&header, &made).unwrap();
    }
    assert!(fs::read(&header).unwrap() == made, "run this again with LOITER_RENEW=1");
}

#[test]
fn the_header_numbers_emotions_as_the_runtime_does() {
    let header = include_str!("../include/loiter.h");
    for (number, emotion) in loiter_runtime::Emotion::ALL.iter().enumerate() {
        let line = format!("LOITER_EMOTION_{} = {number},", emotion.as_str().to_uppercase());
        assert!(header.contains(&line), "{line}");
    }
}
