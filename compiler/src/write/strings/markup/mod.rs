//! Sees that a translation has the placeholders and tags of its source, in whatever order.

mod braces;
mod signs;
mod tags;

use braces::Braces;

/// What is wrong, in words for the translator. Any text may use `variables` in braces.
pub(super) fn fault(source: &str, translation: &str, variables: &[String]) -> Option<String> {
    let (ours, theirs) = (Braces::of(source), Braces::of(translation));
    // Each branch of a plural has placeholders of its own, and languages differ in their branches.
    let counts_matter = !ours.has_branches() && !theirs.has_branches();
    braces::fault(&ours, &theirs, variables)
        .or_else(|| signs::fault(source, translation, counts_matter))
        .or_else(|| tags::fault(source, translation))
}

#[cfg(test)]
mod tests {
    use super::fault;

    const COINS: &str = "You owe {n, plural, one {# coin} other {# coins}}, {name}.";

    #[test]
    fn a_correct_translation_passes() {
        for (source, translation) in [
            ("{a} met {b}.", "{b}は{a}に会った。"),
            ("{0} of {1:N0}", "{1:N0} : {0}, oui, {0}"),
            ("{{user}} has ${gold} and $item.", "$item et ${gold} sont à l'{{user}}."),
            (COINS, "{name}: {n, plural, =0 {nic} one {# moneta} few {# monety} other {# monet}}"),
            (COINS, "{name}、{n}枚です。"),
            (
                COINS,
                "{name}: {n,plural,offset:1 other{{n, number, integer} {Me, select, other {x}}}}",
            ),
            ("{n} left", "{n, plural, one {Il en reste une} other {Il en reste #}}"),
            ("{g, select, female {She} other {He}} left.", "O gitti."),
            ("{n, plural, one {A coin} other {Coins}}", "コイン"),
            ("Sit down.", "{Guest, select, female {Assise} other {Assis}}, {Guest} !"),
            ("%s has %d coins", "%2$d Münzen hat %1$s"),
            ("%s has %d coins", "%d Münzen hat %s"),
            ("{n, plural, one {%s} other {%s}}", "%s"),
            ("%(who)s, %1 and %HERO%", "%HERO%, %1 et %(who)s"),
            ("50% off, 100%sure, %s", "%s: 50%-os, 100%ig, %50, 5 % de"),
            ("<b>Stop</b> <i>now</i><br>", "<i>Vite</i><br/> <B>halte</B>"),
            ("[color=red]Hot[/color]!", "[i]Très[/i] [color=red]chaud[/color] !"),
            ("[sighs] <laughs> I <3 you, a < b > c, $5", "[soupire] <rit> Je t'aime, 5 $"),
            ("%dx%d, %dcoins, coin[s]", "%d × %d、コイン%d枚"),
            ("Smile :-}", "Souris :-{"),
        ] {
            assert_eq!(fault(source, translation, &["Guest".into()]), None, "{translation}");
        }
    }

    #[test]
    fn what_is_lost_or_broken_is_named() {
        let deep = "{n, plural, other {".repeat(100_000);
        for (source, translation, words) in [
            ("{coins} coins", "{pièces} pièces", "`{coins}` is missing"),
            ("{coins} coins", "｛coins｝枚", "`{coins}` is missing"),
            ("{coins} coins", "{ coins } pièces", "`{coins}` is missing"),
            ("{coins} coins", "{coins pièces", "do not pair up"),
            ("{coins} coins", "{coins}} pièces", "do not pair up"),
            ("{0} or {1}", "{0} ou {0}", "`{1}` is missing"),
            ("{a} :-}", "{b}", "`{a}` is missing"),
            ("Hello.", "Salut, {nom}.", "`{nom}` is not in the source"),
            (COINS, "{name}: {n, plural, one {# pièce} autre {# pièces}}", "`other`"),
            (COINS, "{name}: {n, plural, un {# pièce} other {# pièces}}", "`un`"),
            (COINS, "{name}: {n, pluriel, one {# pièce} other {# pièces}}", "`{n}` is missing"),
            (COINS, "{name}: {n, plural, one {pièce} other {pièces}}", "`{n}` is missing"),
            (COINS, &deep, "do not pair up"),
            ("%s and %s", "%s et lui", "`%s` is missing"),
            ("%d coins", "% d pièces", "`%d` is missing"),
            ("%s", "%s %s", "one `%s` too many"),
            ("%1$s, %2$s", "%1$s, %1$s", "`%s` is missing"),
            ("%(who)s", "%(qui)s", "`%(who)s` is missing"),
            ("Hi, $name", "Salut, $nom", "`$name` is missing"),
            ("Hi, [first_name]", "Salut", "`[first_name]` is missing"),
            ("<b>No</b>", "<b>Non", "`</b>` is missing"),
            ("<b>No</b>", "</b>Non<b>", "do not pair up"),
            ("<b><i>No</i></b>", "<b><i>Non</b></i>", "do not pair up"),
            ("No", "<i>Non", "do not pair up"),
            ("<wave>No</wave>", "<vague>Non</vague>", "is missing"),
            ("[color=red]No[/color]", "[color=rouge]Non[/color]", "`[color=red]` is missing"),
            ("Press <sprite name=\"a\">", "Appuie", "`<sprite name=\"a\">` is missing"),
        ] {
            let found = fault(source, translation, &[]).unwrap_or_default();
            assert!(found.contains(words), "{translation:.80}: {found}");
        }
    }
}
