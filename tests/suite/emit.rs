//! `loiter build --emit`. `.ci/bindings` installs the compilers that are passed over here if missing.

use std::fs;
use std::io::ErrorKind;
use std::process::Command;

use loiter_runtime::Name;

use crate::harness::{Desk, project};

const STALL: &str = include_str!("../../bindings/c/tests/stall.rules");

fn text(desk: &Desk, name: &str) -> String {
    String::from_utf8(desk.read(name)).unwrap()
}

fn rules_with_actions<S: AsRef<str>>(actions: &[S]) -> String {
    let rule = |(number, action): (usize, &S)| {
        format!("Rule r{number}:\n  Action: {}\n  Weight: 1\n", action.as_ref())
    };
    actions.iter().enumerate().map(rule).collect()
}

#[test]
fn every_group_has_its_constants() {
    let script = format!("{STALL}possible .hasTag(_, regular)\n");
    let desk = Desk::with(&[("stall.rules", &script)]);
    let ran = desk.loiter("build stall.rules -o out/scenes.loiter --emit c,rust --emit csharp,c");
    assert_eq!(ran.fine().err.matches("The constants are in").count(), 3);
    let files = ["rs", "h", "cs"].map(|kind| text(&desk, &format!("out/scenes.loiter.{kind}")));
    insta::assert_snapshot!(files.join("\n"));
}

#[test]
fn routines_offers_and_every_step_of_a_sequence_have_constants() {
    let routine = "routine\nRule a:\n  Pre: .place(bed, Inn)\n  Action: yawn, .visit(Inn), stretch\n  Open-To: chat\n";
    let desk = Desk::with(&[
        ("guest.rules", routine),
        ("inn.rules", "offers meal\nRule a:\n  Action: eat\n"),
    ]);
    desk.loiter("build . -o a.loiter --emit c").fine();
    let header = text(&desk, "a.loiter.h");
    let group = |noun: &str| -> Vec<&str> {
        let prefix = format!("#define A_{noun}_");
        header.lines().filter_map(|line| line.strip_prefix(&prefix)?.split(' ').next()).collect()
    };
    assert_eq!(group("SCRIPT"), ["INN"]);
    assert_eq!(group("ROUTINE"), ["GUEST"]);
    assert_eq!(group("OFFER"), ["BED", "CHAT", "MEAL"]);
    assert_eq!(group("ACTION"), ["EAT", "GO_TO", "STRETCH", "YAWN"]);
}

#[test]
fn constants_depend_on_the_names_alone_and_are_not_written_twice() {
    let desk = Desk::with(&[("a.rules", &rules_with_actions(&["wave", "lookAround"]))]);
    let modified = || {
        desk.loiter("build a.rules -o a.loiter --emit c").fine();
        fs::metadata(desk.path("a.loiter.h")).unwrap().modified().unwrap()
    };
    let before = modified();
    desk.write("a.rules", rules_with_actions(&["lookaround", "wave", "wave"]));
    assert_eq!(modified(), before);
    desk.write("a.rules", rules_with_actions(&["lookaround", "greet"]));
    modified();
    let header = text(&desk, "a.loiter.h");
    assert!(header.contains("A_ACTION_GREET") && !header.contains("WAVE"), "{header}");
}

#[test]
fn a_new_name_never_takes_over_a_constant() {
    let rules = rules_with_actions(&["wave"]);
    let desk = Desk::with(&[("my-cafe.rules", &rules)]);
    let constants = || {
        desk.loiter("build . -o a.loiter --emit rust").fine();
        text(&desk, "a.loiter.rs")
    };
    assert!(constants().contains("const MY_CAFE:"));
    desk.write("my_cafe.rules", &rules);
    let both = constants();
    assert!(!both.contains("const MY_CAFE:"), "{both}");
    for id in ["my-cafe", "my_cafe"].map(|name| Name::new(name).to_bits()) {
        let line = both.lines().find(|line| line.contains(&format!("const MY_CAFE_{id:08X}:")));
        assert!(line.is_some_and(|line| line.ends_with(&format!("(0x{id:08X});"))), "{both}");
    }
}

#[test]
fn a_failed_build_writes_nothing() {
    let desk = Desk::with(&[("bad.rules", "Rule a:\n  Action: wave(Who)\n"), ("ok.rules", STALL)]);
    desk.loiter("build bad.rules -o a.loiter --emit c").refused(1, "Who");
    desk.loiter("build ok.rules -o a.loiter --emit lua").refused(2, "rust, c, csharp");
    desk.write("a.loiter.cs/in the way", "");
    desk.loiter("build ok.rules -o a.loiter --emit c,csharp").refused(2, "a.loiter.cs");
    assert!(!desk.path("a.loiter").exists() && !desk.path("a.loiter.h").exists());
}

/// Keywords, members that C# has already, lookalikes, and whole alphabets.
fn awkward_actions() -> Vec<String> {
    let words = "self type class int null eof actions equals to_string get_type finalize a_b a__b _a_b \
        ab a_1 a1 _1 __ unnamed u1d4b3 𝒳 straße café сидеть 座る بيت नमस्ते ΐ ǆ";
    let small = ['À'..='\u{6ff}', 'Ḁ'..='ῼ', 'ぁ'..='ヿ'].into_iter().flatten();
    let large = ('一'..='鿿').chain('가'..='힣').step_by(17);
    let letters: Vec<char> =
        small.chain(large).filter(|&it| it.is_alphabetic() && it != 'ͺ').collect();
    let alphabets = letters.chunks(20).map(|chunk| format!("x{}", String::from_iter(chunk)));
    let long = ["a", "b"].map(|end| "long".repeat(200) + end);
    words.split_whitespace().map(str::to_owned).chain(alphabets).chain(long).collect()
}

#[test]
fn awkward_names_compile_in_every_language() {
    let lines = ["hi", "Hi", "HI", "1.a", "1-a", "lines"]
        .map(|id| format!("Line {id}:\n  Group: hello\n  Text: */ \"Hi\" \\\\\n"))
        .concat();
    let talk = format!("{lines}Rule talk:\n  Action: say(.line(hello))\n");
    let desk = Desk::with(&[
        ("in/actions.rules", &rules_with_actions(&awkward_actions())),
        ("in/talk.rules", &talk),
    ]);
    let mut scripts =
        vec!["3 bears", "scripts", "---", "🙂", "a & b", "`x`", "a\u{202e}b", "a\u{2028}b"];
    if cfg!(unix) {
        scripts.extend(["a\nb", "a\rb", "back\\", "\"", "why??", "<summary>", "a*"]);
    }
    for script in &scripts {
        desk.write(&format!("in/{script}.rules"), rules_with_actions(&["wave"]));
    }
    desk.loiter("build in -o 3d-é.loiter --emit rust,c,csharp").fine();
    let header = text(&desk, "3d-é.loiter.h");
    assert_eq!(header.matches("#define N_3D_É_SCRIPT_").count(), scripts.len() + 2);
    assert_eq!(header.matches("#define N_3D_É_LINE_").count(), 6);

    desk.write("use.rs", USE_IN_RUST);
    desk.write("use.c", "#include \"3d-é.loiter.h\"\nuint32_t sit = N_3D_É_ACTION_СИДЕТЬ;\n");
    desk.write("use.cs", USE_IN_CSHARP);
    fs::copy(project("bindings/c/include/loiter.h"), desk.path("loiter.h")).unwrap();
    let strict = "-Wall -Wextra -Wpedantic -Werror -fsyntax-only -include loiter.h use.c";
    compile(&desk, "rustc --edition 2024 --crate-type lib --emit metadata -D warnings use.rs");
    compile(&desk, &format!("gcc -std=c11 {strict}"));
    compile(&desk, &format!("g++ -std=c++17 {strict}"));
    compile(&desk, "mcs -codepage:utf8 -warnaserror -t:library -doc:use.xml use.cs 3d-é.loiter.cs");
}

const USE_IN_RUST: &str = r#"
extern crate self as loiter_runtime;
pub struct Name;
pub struct TextId;
impl Name { const fn from_bits(_: u32) -> Self { Self } }
impl TextId { const fn from_bits(_: u64) -> Self { Self } }
#[path = "3d-é.loiter.rs"]
mod scenes;
pub const USED: [Name; 2] = [scenes::actions::СИДЕТЬ, scenes::scripts::_3_BEARS];
"#;

const USE_IN_CSHARP: &str = "
#pragma warning disable 1591
namespace Loiter { public enum Name : uint {} public enum TextId : ulong {} }
public class Use { public Loiter.Name[] Used = { _3dÉNames.Actions.Сидеть, _3dÉNames.Actions.ToString_ }; }
";

fn compile(desk: &Desk, command: &str) {
    let (compiler, arguments) = command.split_once(' ').unwrap();
    match Command::new(compiler).args(arguments.split(' ')).current_dir(desk.path("")).output() {
        Err(error) if error.kind() == ErrorKind::NotFound => eprintln!("Skipped: no {compiler}."),
        output => {
            let output = output.unwrap();
            let said =
                String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
            assert!(output.status.success(), "{command}\n{said:.4000}");
        }
    }
}
