//! Tags of rich text, such as `<b>` and `[color=red]`, as against words in brackets such as `[sighs]`.

use std::collections::BTreeSet;

/// These are tags even where nothing closes them.
const ALWAYS_PAIRED: [&str; 3] = ["b", "i", "u"];
const NEVER_PAIRED: [&str; 4] = ["br", "hr", "lb", "rb"];

/// Something in brackets that may be a tag.
struct Tag<'a> {
    written: &'a str,
    /// Its opening bracket, and its name in small letters.
    name: (char, String),
    /// What follows the name, such as `=red`.
    details: &'a str,
    closes: bool,
    stands_alone: bool,
}

pub(super) fn fault(source: &str, translation: &str) -> Option<String> {
    let (mut ours, theirs) = (bracketed(source), bracketed(translation));
    let closed = closed_names(&ours);
    ours.retain(|tag| tag.is_surely_one() || closed.contains(&tag.name));
    let kept: BTreeSet<_> = theirs.iter().map(Tag::key).collect();
    if let Some(lost) = ours.iter().find(|tag| !kept.contains(&tag.key())) {
        return Some(format!("`{}` is missing", lost.written));
    }
    // A translator may add emphasis, but what the source closes must be closed.
    if unpaired(&ours).is_some() {
        return None;
    }
    unpaired(&theirs).map(|tag| format!("its tags do not pair up at `{}`", tag.written))
}

impl Tag<'_> {
    fn key(&self) -> (&(char, String), &str, bool) {
        (&self.name, self.details, self.closes)
    }

    fn is_surely_one(&self) -> bool {
        let name = self.name.1.as_str();
        self.stands_alone
            || self.details.contains('=')
            || ALWAYS_PAIRED.contains(&name)
            || (name.contains('_') && self.details.is_empty())
    }
}

fn bracketed(text: &str) -> Vec<Tag<'_>> {
    let tag_at = |(start, _): (usize, &str)| {
        let (opener, closer) = if text[start..].starts_with('<') { ('<', '>') } else { ('[', ']') };
        let rest = &text[start + 1..];
        let end = rest.find([opener, closer]).filter(|&end| rest[end..].starts_with(closer))?;
        let inside = rest[..end].strip_prefix('/').unwrap_or(&rest[..end]);
        let is_in_name = |letter: char| letter.is_ascii_alphanumeric() || letter == '_';
        let (name, details) =
            inside.split_at(inside.find(|it| !is_in_name(it)).unwrap_or(inside.len()));
        let name = name.to_ascii_lowercase();
        name.starts_with(|letter: char| letter.is_ascii_alphabetic()).then(|| Tag {
            written: &text[start..start + end + 2],
            details: details.trim_end_matches('/').trim(),
            closes: rest.starts_with('/'),
            stands_alone: details.ends_with('/') || NEVER_PAIRED.contains(&&*name),
            name: (opener, name),
        })
    };
    text.match_indices(['<', '[']).filter_map(tag_at).collect()
}

fn closed_names(tags: &[Tag]) -> BTreeSet<(char, String)> {
    tags.iter().filter(|tag| tag.closes).map(|tag| tag.name.clone()).collect()
}

/// The first tag that closes the wrong one, or else one that is left open.
fn unpaired<'t>(tags: &'t [Tag<'t>]) -> Option<&'t Tag<'t>> {
    let (closed, mut open) = (closed_names(tags), Vec::new());
    let is_paired =
        |tag: &&Tag| closed.contains(&tag.name) || ALWAYS_PAIRED.contains(&tag.name.1.as_str());
    for tag in tags.iter().filter(|tag| !tag.stands_alone).filter(is_paired) {
        if !tag.closes {
            open.push(tag);
        } else if open.pop().is_none_or(|opener| opener.name != tag.name) {
            return Some(tag);
        }
    }
    open.pop()
}
