//! `loiter explain`

use std::io::{self, Write};

use loiter_compiler::Code;
use loiter_compiler::tooling::closest;

use crate::Status;

/// A section for each code. Tests compile its examples.
const EXPLANATIONS: &str = include_str!("explanations.md");

#[derive(clap::Args)]
pub struct Arguments {
    /// Such as unreachable-state. Without one, all codes are listed
    code: Option<String>,
}

pub fn explain(Arguments { code }: &Arguments) -> io::Result<Status> {
    let mut out = io::stdout().lock();
    let Some(typed) = code else {
        for code in Code::ALL {
            writeln!(
                out,
                "{:<21}{:<9}{}",
                code.as_str(),
                code.severity().as_str(),
                code.summary()
            )?;
        }
        return Ok(Status::Fine);
    };
    let code = Code::from_name(typed.trim_matches(['[', ']'])).ok_or_else(|| {
        let advice = closest(typed, Code::ALL.iter().map(|code| code.as_str()))
            .map_or("`loiter explain` lists them all".into(), |meant| {
                format!("did you mean `{meant}`?")
            });
        io::Error::other(format!("there is no code `{typed}`; {advice}"))
    })?;
    writeln!(out, "{} ({})\n\n{}\n", code.as_str(), code.severity().as_str(), code.summary())?;
    let mut in_example = false;
    for line in explanation(code).lines() {
        match line.strip_prefix("```") {
            Some(_) => in_example = !in_example,
            None => {
                writeln!(out, "{}{line}", if in_example && !line.is_empty() { "    " } else { "" })?
            }
        }
    }
    Ok(Status::Fine)
}

/// In Markdown.
pub fn explanation(code: Code) -> &'static str {
    let mut sections = EXPLANATIONS.split("\n## ").filter_map(|section| section.split_once('\n'));
    sections.find(|(title, _)| *title == code.as_str()).map_or("", |(_, text)| text.trim())
}
