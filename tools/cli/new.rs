//! `loiter new`

use std::io;
use std::path::{Path, PathBuf};

use loiter_compiler::tooling::convert;

use crate::output::{self, Kind};
use crate::{Status, report};

const SCRIPT: &str = include_str!("starter/bench.rules");
const STAGE: &str = include_str!("starter/bench.stage.toml");

#[derive(clap::Args)]
pub struct Arguments {
    /// A folder that is new or empty
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// The format of the script
    #[arg(long, default_value = "xlsx", value_parser = ["xlsx", "csv", "tsv", "rules"])]
    format: String,
}

pub fn new(Arguments { folder, format }: &Arguments) -> io::Result<Status> {
    let is_visible = |entry: io::Result<std::fs::DirEntry>| {
        entry.is_ok_and(|entry| !entry.file_name().to_string_lossy().starts_with('.'))
    };
    if folder.read_dir().is_ok_and(|mut entries| entries.any(is_visible)) {
        return Err(io::Error::other(format!(
            "{} already has files in it; choose a new folder",
            folder.display()
        )));
    }
    let name = format!("bench.{format}");
    let script =
        match convert(Path::new("bench.rules"), SCRIPT.as_bytes(), None, None, Path::new(&name)) {
            Ok(script) => script,
            Err(errors) => return Ok(report::diagnostics(&errors)),
        };
    let (script_path, stage_path) = (folder.join(&name), folder.join("bench.stage.toml"));
    output::write(&[
        (&script_path, Kind::Script, &script),
        (&stage_path, Kind::Script, STAGE.replace("bench.rules", &name).as_bytes()),
    ])?;
    let (script, stage, folder) =
        (script_path.display(), stage_path.display(), folder.display().to_string());
    let folder = if folder.contains(' ') { format!("\"{folder}\"") } else { folder };
    report::print(format!(
        "Made {script} (the script) and {stage} (who and what is there).\nPlay it with: loiter run {folder}\n"
    ))?;
    Ok(Status::Fine)
}
