//! Which files a build finds, and which it says to watch.

use loiter_compiler::Compiler;

use crate::harness::Desk;

const WAVE: &str = "Rule:\n  Action: wave\n";

#[test]
fn the_places_of_a_missing_include_are_among_the_files() {
    let desk = Desk::with(&[(
        "a.rules",
        "include Hawker\ninclude parts/stall.csv\ninclude town.xlsx!cafe\n",
    )]);
    let build = Compiler::new().path(desk.path("a.rules")).compile();
    let files: Vec<_> = build.files().collect();
    assert_eq!(files[0], desk.path("a.rules"));
    for place in ["Hawker.rules", "hawker.rules", "hawker.ods", "parts/stall.csv", "town.xlsx"] {
        assert!(files.contains(&&*desk.path(place)), "{place}: {files:?}");
    }
    let desk = Desk::with(&[("a.rules", "include hawker\n"), ("hawker.rules", WAVE)]);
    assert_eq!(Compiler::new().path(desk.path("a.rules")).compile().files().len(), 2);
}

#[cfg(unix)]
mod links {
    use std::os::unix::fs::symlink;

    use super::WAVE;
    use crate::harness::Desk;

    #[test]
    fn a_linked_folder_is_checked() {
        let desk =
            Desk::with(&[("scenes/a.rules", WAVE), ("common/b.rules", "Rule:\n  Action: wave(\n")]);
        symlink("../common", desk.path("scenes/shared")).unwrap();
        let ran = desk.loiter("check scenes --format json");
        assert_eq!((ran.status, &ran.json()[0]["file"]), (1, &"scenes/shared/b.rules".into()));
    }

    #[test]
    fn circles_end_and_each_file_counts_once_under_its_own_name() {
        let desk = Desk::with(&[
            ("scenes/z/a.rules", WAVE),
            ("common/b.rules", WAVE),
            ("beside.rules", "?"),
        ]);
        for (link, target) in [
            ("scenes/again", "z"),
            ("scenes/z/up", ".."),
            ("scenes/top", ".."),
            ("scenes/one", "../common"),
            ("scenes/two", "../common"),
            ("common/back", "../scenes"),
            ("scenes/old.log", "nowhere"),
        ] {
            symlink(target, desk.path(link)).unwrap();
        }
        let build = loiter_compiler::Compiler::new().path(desk.path("scenes")).compile();
        assert!(build.diagnostics().is_empty(), "{:?}", build.diagnostics());
        assert!(
            build
                .files()
                .eq(["scenes/one/b.rules", "scenes/z/a.rules"].map(|file| desk.path(file)))
        );
    }

    #[test]
    fn a_link_that_leads_nowhere_is_an_error() {
        for (link, target) in
            [("shared", "../gone"), ("b.rules", "gone.rules"), ("itself", "itself")]
        {
            let desk = Desk::with(&[("a.rules", WAVE)]);
            symlink(target, desk.path(link)).unwrap();
            let ran = desk.loiter("check .");
            assert!(ran.status == 2 && ran.out.contains("leads nowhere"), "{}{}", ran.out, ran.err);
        }
    }
}
