//! A stage file's `[[tune]]` and `[[target]]` entries, as they are written.

use std::ops::Range;

use super::keys::Keys;
use super::{Loose, Text};

pub(crate) struct Tune {
    pub span: Range<usize>,
    pub param: Text,
    pub script: Option<Text>,
    pub from: Option<Loose>,
    pub to: Option<Loose>,
    pub step: Option<Loose>,
}

pub(crate) struct Target {
    pub span: Range<usize>,
    pub value: Option<Text>,
    pub longest: Option<Text>,
    pub count: Option<Text>,
    pub at: Option<Loose>,
    pub during: Option<Loose>,
    pub least: Option<Loose>,
    pub most: Option<Loose>,
}

impl Tune {
    pub(super) fn from_keys(keys: &mut Keys) -> Self {
        let param = keys.required_text("param", r#""price""#);
        keys.require("from", "1");
        keys.require("to", "10");
        let [from, to, step] = ["from", "to", "step"].map(|key| keys.loose(key));
        Self { span: keys.span(), param, script: keys.text("script", r#""inn""#), from, to, step }
    }
}

impl Target {
    pub(super) fn from_keys(keys: &mut Keys) -> Self {
        let [at, during, least, most] = ["at", "during", "least", "most"].map(|it| keys.loose(it));
        Self {
            span: keys.span(),
            value: keys.text("value", r#"".count(.where(_, inn))""#),
            longest: keys.text("longest", r#""wait_in_line""#),
            count: keys.text("count", r#""steal""#),
            at,
            during,
            least,
            most,
        }
    }
}
