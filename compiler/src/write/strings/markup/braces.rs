//! Placeholders in braces, from `{0}` to ICU's `{n, plural, one {# coin} other {# coins}}`.

use std::collections::BTreeSet;

const DEEPEST: usize = 32;
const UNPAIRED: &str = "its `{` and `}` do not pair up";
const PLURAL_FORMS: [&str; 6] = ["zero", "one", "two", "few", "many", "other"];
const FORMATS: [&str; 6] = ["number", "date", "time", "spellout", "ordinal", "duration"];

/// What the braces of a text name.
#[derive(Default)]
pub(super) struct Braces<'a> {
    /// The names whose values appear in it.
    shown: BTreeSet<&'a str>,
    /// The names that choose between branches. Another language may not need the choice.
    choosing: BTreeSet<&'a str>,
    fault: Option<String>,
}

pub(super) fn fault(source: &Braces, translation: &Braces, variables: &[String]) -> Option<String> {
    if source.fault.is_none() && translation.fault.is_some() {
        return translation.fault.clone();
    }
    if let Some(lost) = source.shown.difference(&translation.shown).next() {
        return Some(format!("`{{{lost}}}` is missing"));
    }
    let is_known = |name: &str| {
        source.shown.contains(name)
            || source.choosing.contains(name)
            || name == "Me"
            || variables.iter().any(|variable| variable == name)
    };
    let unknown = translation.shown.union(&translation.choosing).find(|name| !is_known(name))?;
    Some(format!("`{{{unknown}}}` is not in the source"))
}

impl<'a> Braces<'a> {
    pub fn of(text: &'a str) -> Self {
        let mut braces = Self::default();
        let fault = match braces.message(text, None, 0) {
            Ok("") => return braces,
            Ok(_) => UNPAIRED.to_owned(),
            Err(fault) => fault,
        };
        // A stray brace in a source may be just a sign, and its placeholders still count.
        let inside = text.split('{').skip(1).filter_map(|rest| Some(rest.split_once('}')?.0));
        let is_name = |it: &&str| it.chars().all(|it| it.is_alphanumeric() || it == '_');
        Self { shown: inside.filter(is_name).collect(), fault: Some(fault), ..Self::default() }
    }

    pub fn has_branches(&self) -> bool {
        !self.choosing.is_empty()
    }

    /// Reads up to a closing brace or the end, and gives the rest. In it, `#` shows `counted`.
    fn message(
        &mut self,
        mut text: &'a str,
        counted: Option<&'a str>,
        depth: usize,
    ) -> Result<&'a str, String> {
        if depth > DEEPEST {
            return Err(UNPAIRED.into());
        }
        loop {
            let (words, rest) = text.split_at(text.find(['{', '}']).unwrap_or(text.len()));
            self.shown.extend(counted.filter(|_| words.contains('#')));
            match rest.strip_prefix('{') {
                Some(inside) => text = self.placeholder(inside, counted, depth)?,
                None => return Ok(rest),
            }
        }
    }

    /// Reads from after its opening brace, and gives what follows its closing one.
    fn placeholder(
        &mut self,
        text: &'a str,
        counted: Option<&'a str>,
        depth: usize,
    ) -> Result<&'a str, String> {
        let head = &text[..text.find(['{', '}']).ok_or(UNPAIRED)?];
        let parts: Vec<&str> = head.splitn(3, ',').collect();
        let (name, kind) = (parts[0].trim(), parts.get(1).map_or("", |kind| kind.trim()));
        let is_plural = kind == "plural" || kind == "selectordinal";
        if is_plural || kind == "select" {
            self.choosing.insert(name);
            let branches = &text[head.len() - parts.get(2).map_or(0, |rest| rest.len())..];
            let counted = if is_plural { Some(name) } else { counted };
            return self.branches(branches, is_plural, counted, depth);
        }
        let mut open = 1;
        let end = text.find(|letter| {
            open += i32::from(letter == '{') - i32::from(letter == '}');
            open == 0
        });
        let (whole, rest) = text.split_at(end.ok_or(UNPAIRED)?);
        // The way in which a number is shown may differ from language to language.
        let without_format = whole.split_once(':').filter(|it| it.0.parse::<u8>().is_ok());
        let simple = without_format.map_or(whole, |(number, _)| number);
        self.shown.insert(if FORMATS.contains(&kind) { name } else { simple });
        Ok(&rest[1..])
    }

    fn branches(
        &mut self,
        mut text: &'a str,
        is_plural: bool,
        counted: Option<&'a str>,
        depth: usize,
    ) -> Result<&'a str, String> {
        let mut has_other = false;
        loop {
            let (label, rest) = text.split_at(text.find(['{', '}']).ok_or(UNPAIRED)?);
            if let Some(rest) = rest.strip_prefix('}') {
                return if has_other {
                    Ok(rest)
                } else {
                    Err("its branch `other` is missing".into())
                };
            }
            // An `offset:1` may stand before the first.
            let label = label.split_whitespace().next_back().unwrap_or_default();
            if is_plural && !label.starts_with('=') && !PLURAL_FORMS.contains(&label) {
                return Err(format!(
                    "`{label}` is no plural form; write `zero`, `one`, `two`, `few`, `many` or `other`"
                ));
            }
            has_other |= label == "other";
            text =
                self.message(&rest[1..], counted, depth + 1)?.strip_prefix('}').ok_or(UNPAIRED)?;
        }
    }
}
