//! Bytecode, with its symbols.

use std::ffi::c_char;
use std::mem::MaybeUninit;
use std::sync::Arc;

use loiter_runtime::{Name, Program, Site, Symbols, TextId};

use crate::ids::{LoiterName, LoiterText};
use crate::pointers::{answer, answer_list, array, required};
use crate::status::{Failure, LoiterStatus, Outcome, guard};
use crate::strings::Strings;

/// Validated bytecode, and perhaps its symbols. It never changes, and can serve many worlds.
pub struct LoiterProgram {
    pub(crate) program: Program,
    pub(crate) symbols: Arc<Symbols>,
    scripts: Vec<LoiterName>,
    strings: Strings,
}

/// The content of the files that one `loiter build` wrote.
#[repr(C)]
pub struct LoiterBuild {
    pub bytecode: *const u8,
    pub bytecode_size: usize,
    /// Optional: a size of 0 means none. They put names in error messages, and change nothing in play.
    pub symbols: *const u8,
    pub symbols_size: usize,
}

/// A cell of a script. It is good for one build only.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct LoiterSite {
    pub script: LoiterName,
    pub cell: u32,
}

impl From<Site> for LoiterSite {
    fn from(site: Site) -> Self {
        Self { script: site.script.to_bits(), cell: site.cell }
    }
}

/// Loads one build, or several as one. Free the program with loiter_program_free.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn loiter_program_load(
    builds: *const LoiterBuild,
    count: usize,
    program: Option<&mut MaybeUninit<Box<LoiterProgram>>>,
) -> LoiterStatus {
    guard(|| {
        let (mut bytecode, mut symbols) = (Vec::new(), Vec::new());
        // SAFETY: the header's contract.
        unsafe {
            for build in array(builds, count, "builds")? {
                bytecode.push(array(build.bytecode, build.bytecode_size, "bytecode")?);
                symbols.push(array(build.symbols, build.symbols_size, "symbols")?);
            }
        }
        answer(program, "program", || LoiterProgram::load(&bytecode, &symbols).map(Box::new))
    })
}

/// Worlds that play it go on undisturbed. NULL is allowed.
#[unsafe(no_mangle)]
pub extern "C" fn loiter_program_free(program: Option<Box<LoiterProgram>>) {
    drop(program);
}

/// Lends the names of its scripts, with its routines.
#[unsafe(no_mangle)]
pub extern "C" fn loiter_program_scripts(
    program: Option<&LoiterProgram>,
    scripts: Option<&mut MaybeUninit<*const LoiterName>>,
    count: Option<&mut MaybeUninit<usize>>,
) -> LoiterStatus {
    guard(|| {
        answer_list((scripts, count), "scripts", || Ok(&required(program, "program")?.scripts))
    })
}

/// Says whether it has this script, and that is a routine.
#[unsafe(no_mangle)]
pub extern "C" fn loiter_program_is_routine(
    program: Option<&LoiterProgram>,
    script: LoiterName,
    is_routine: Option<&mut MaybeUninit<bool>>,
) -> LoiterStatus {
    guard(|| {
        let program = &required(program, "program")?.program;
        answer(is_routine, "is_routine", || Ok(program.is_routine(Name::from_bits(script))))
    })
}

/// Lends the words of a text or a line, or gives NULL if the program has no such text.
#[unsafe(no_mangle)]
pub extern "C" fn loiter_program_text(
    program: Option<&LoiterProgram>,
    text: LoiterText,
    words: Option<&mut MaybeUninit<*const c_char>>,
) -> LoiterStatus {
    look_up(program, words, "words", |it| it.program.text(TextId::from_bits(text)))
}

/// Lends a name as the scripts spell it, or gives NULL if the symbols lack it.
#[unsafe(no_mangle)]
pub extern "C" fn loiter_program_spelling(
    program: Option<&LoiterProgram>,
    name: LoiterName,
    spelling: Option<&mut MaybeUninit<*const c_char>>,
) -> LoiterStatus {
    look_up(program, spelling, "spelling", |it| it.symbols.name(Name::from_bits(name)))
}

/// Lends where a cell is, such as "cafe.xlsx C9", or gives NULL if the symbols lack it.
#[unsafe(no_mangle)]
pub extern "C" fn loiter_program_place(
    program: Option<&LoiterProgram>,
    site: LoiterSite,
    place: Option<&mut MaybeUninit<*const c_char>>,
) -> LoiterStatus {
    let site = Site::new(Name::from_bits(site.script), site.cell);
    look_up(program, place, "place", |it| it.symbols.cell(site).map(|cell| cell.to_string()))
}

pub(crate) fn look_up<'a, S: AsRef<str>>(
    program: Option<&'a LoiterProgram>,
    output: Option<&mut MaybeUninit<*const c_char>>,
    parameter: &str,
    find: impl FnOnce(&'a LoiterProgram) -> Option<S>,
) -> LoiterStatus {
    guard(|| {
        let program = required(program, "program")?;
        answer(output, parameter, || {
            Ok(program.strings.lend(find(program).as_ref().map(S::as_ref)))
        })
    })
}

impl LoiterProgram {
    pub(crate) fn load(bytecode: &[&[u8]], symbol_files: &[&[u8]]) -> Outcome<Self> {
        if bytecode.is_empty() {
            return Err(Failure::bad_argument("a program needs at least one build".into()));
        }
        let program = Program::load_all(bytecode)?;
        let mut symbols = Symbols::default();
        for file in symbol_files.iter().filter(|file| !file.is_empty()) {
            symbols.add(file, &program)?;
        }
        let scripts = program.scripts().map(Name::to_bits).collect();
        Ok(Self { program, symbols: Arc::new(symbols), scripts, strings: Strings::default() })
    }
}
