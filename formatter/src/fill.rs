//! Puts values in the place of a text's placeholders.

use loiter_runtime::Name;

use crate::grammar::Grammar;
use crate::message::{Part, Placeholder, Style, parse};

/// What is known of the value of one variable.
pub(crate) struct Argument {
    pub name: Name,
    pub number: Option<f64>,
    /// The name of anything but a number.
    pub shown: Option<String>,
    /// The labels of a `select` that fit it.
    pub tags: Vec<Name>,
}

struct Filler<'a> {
    arguments: &'a [Argument],
    grammar: &'a Grammar,
    text: String,
}

pub(crate) fn filled(text: &str, arguments: &[Argument], grammar: &Grammar) -> String {
    let mut filler = Filler { arguments, grammar, text: String::new() };
    let (parts, _) = parse(text, &|name| filler.argument(name).is_some());
    filler.parts(&parts, None);
    filler.text
}

impl<'a> Filler<'a> {
    fn argument(&self, name: &str) -> Option<&'a Argument> {
        let name = Name::new(name);
        self.arguments.iter().find(|argument| argument.name == name)
    }

    /// `count` is what a `#` stands for.
    fn parts(&mut self, parts: &[Part], count: Option<&str>) {
        for part in parts {
            match part {
                Part::Words(words) => self.text.push_str(words),
                Part::Count => self.text.push_str(count.unwrap_or("#")),
                Part::Placeholder(placeholder, written) => {
                    if self.placeholder(placeholder, count).is_none() {
                        self.text.push_str(written);
                    }
                }
            }
        }
    }

    /// `None` if its value has no name to show.
    fn placeholder(&mut self, placeholder: &Placeholder, count: Option<&str>) -> Option<()> {
        let (argument, grammar) = (self.argument(placeholder.name)?, self.grammar);
        let branch = |fits: &dyn Fn(&str) -> bool| {
            placeholder.branches.iter().find(|it| fits(it.0)).map(|it| &it.1)
        };
        let other = branch(&|label| label == "other");
        let show = |change: &dyn Fn(f64) -> f64| {
            argument.number.map(|it| grammar.write(change(it))).or(argument.shown.clone())
        };
        match placeholder.style {
            Style::Plain => self.text += &show(&|number| number)?,
            Style::Integer => self.text += &show(&f64::round_ties_even)?,
            Style::Select => {
                let fits =
                    |label: &str| label != "other" && argument.tags.contains(&Name::new(label));
                self.parts(branch(&fits).or(other)?, count);
            }
            Style::Plural { offset, is_ordinal } => {
                let fitting = argument.number.and_then(|number| {
                    let form = grammar.form(number - offset, is_ordinal);
                    branch(&|label| {
                        label.strip_prefix('=').is_some_and(|it| it.parse() == Ok(number))
                    })
                    .or(branch(&|label| label == form))
                });
                self.parts(fitting.or(other)?, show(&|number| number - offset).as_deref());
            }
        }
        Some(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn fill(code: &str, text: &str, number: f64) -> String {
        let argument = |name, number, shown: Option<&str>, tags: &[&str]| Argument {
            name: Name::new(name),
            number,
            shown: shown.map(str::to_owned),
            tags: tags.iter().map(|tag| Name::new(tag)).collect(),
        };
        let arguments = [
            argument("N", Some(number), None, &[]),
            argument("Guest", None, Some("{N} #"), &["tall", "female"]),
            argument("Item", None, Some("eau"), &["water"]),
            argument("Nameless", None, None, &[]),
        ];
        filled(text, &arguments, &Grammar::of(code).unwrap())
    }

    #[test]
    fn each_language_has_its_own_plurals_and_numbers() {
        let text = "{N, plural, =0 {none} one {# one} few {# few} many {# many} other {# other}}";
        for (code, number, expected) in [
            ("en", 0.0, "none"),
            ("en", 1.0, "1 one"),
            ("en", 1.0001, "1 one"),
            ("en", 1234.5, "1,234.5 other"),
            ("en", -0.0001, "0 other"),
            ("cs", 3.0, "3 few"),
            ("cs", 1.5, "1,5 many"),
            ("cs", 22.0, "22 other"),
            ("pl", 22.0, "22 few"),
            ("pl", 12.0, "12 many"),
            ("ru", 21.0, "21 one"),
            ("ja", 1.0, "1 other"),
            ("pt_BR", 1.5, "1,5 one"),
            ("pt-PT", 1.5, "1,5 other"),
        ] {
            assert_eq!(fill(code, text, number), expected, "{code} {number}");
        }
    }

    #[test]
    fn placeholders_are_filled_and_all_else_stays() {
        for (text, expected) in [
            ("l'{Item}, d''{ Item }", "l'eau, d''eau"),
            ("{Guest}", "{N} #"),
            ("{Guest, select, male {he} female {she} other {they}}", "she"),
            ("{Nameless, select, female {she} other {they}} {Nameless}", "they {Nameless}"),
            ("{Item, select, water {wet} other {dry}}", "wet"),
            ("{N, selectordinal, one {#st} two {#nd} other {#th}} #", "2nd #"),
            ("{N, plural, offset:1 =1 {alone} one {and # more} other {and #}}", "and 1 more"),
            (
                "{N, plural, other {{Guest, select, other {#}} {n, plural, other {#}}}}",
                "2 {n, plural, other {#}}",
            ),
            ("{N, number} {N, number, integer}", "2 2"),
            ("{0} {guest} {Other} :-} {{Item}} {", "{0} {guest} {Other} :-} {eau} {"),
            ("{Item} {N, plural, one {x}} {Item}", "eau {N, plural, one {x}} {Item}"),
        ] {
            assert_eq!(fill("en", text, 2.0), expected);
        }
    }

    #[test]
    fn a_mistake_says_what_is_wrong() {
        let deep = "{N, plural, other {".repeat(100_000);
        for (text, cause) in [
            ("{N", "should follow"),
            ("{N plural, other {x}}", "should follow"),
            ("{N, plural other {x}}", "a comma should follow"),
            ("{N, plurale, other {x}}", "`plurale` is not"),
            ("{N, plural, un {x} other {y}}", "`un` is not"),
            ("{N, plural, one {x}, other {y}}", "`,` is not"),
            ("{N, plural, one {x}}", "no branch `other`"),
            ("{N, plural, one {x} one {y} other {z}}", "twice"),
            ("{N, plural, other {x}", "never closed"),
            ("{N, plural, other {x", "never closed"),
            ("{N, select, a x other {y}}", "a `{` should follow `a`"),
            (&deep, "inside more than"),
        ] {
            let found = parse(text, &|name| name == "N").1.map(|it| it.cause).unwrap_or_default();
            assert!(found.contains(cause), "{text:.60}: {found}");
        }
    }

    #[test]
    fn only_a_real_language_has_a_grammar() {
        for code in ["cs", "ja", "zh-Hans", "ko", "th", "es-419", "nb", "EN-gb", "vi", "id"] {
            assert!(Grammar::of(code).is_some(), "{code}");
        }
        for code in ["", "czech", "cz", "jp", "strings", "und"] {
            assert!(Grammar::of(code).is_none(), "{code}");
        }
    }
}
