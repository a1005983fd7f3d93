//! The ids of lines, and their translations.

use std::ffi::c_char;
use std::mem::MaybeUninit;

use loiter_runtime::{Language, TextId};

use crate::ids::LoiterText;
use crate::pointers::{answer, array, required, string};
use crate::program::{LoiterProgram, look_up};
use crate::status::{LoiterStatus, guard};
use crate::strings::Strings;

/// The lines in another language. It never changes, and serves any build, since lines are known by ID.
pub struct LoiterLanguage {
    pub(crate) language: Language,
    strings: Strings,
}

/// The line with this ID. Letter case counts.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn loiter_line(
    id: *const c_char,
    line: Option<&mut MaybeUninit<LoiterText>>,
) -> LoiterStatus {
    // SAFETY: the header's contract.
    let id = || unsafe { string(id, "id") };
    guard(|| answer(line, "line", || Ok(TextId::of_line(id()?).to_bits())))
}

/// Lends a line's ID, such as to find its audio by, or gives NULL for a text that is no line.
#[unsafe(no_mangle)]
pub extern "C" fn loiter_program_line_id(
    program: Option<&LoiterProgram>,
    line: LoiterText,
    id: Option<&mut MaybeUninit<*const c_char>>,
) -> LoiterStatus {
    look_up(program, id, "id", |it| it.program.line_id(TextId::from_bits(line)))
}

/// Loads a language file that `loiter strings` wrote. Free it with loiter_language_free.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn loiter_language_load(
    bytes: *const u8,
    size: usize,
    language: Option<&mut MaybeUninit<Box<LoiterLanguage>>>,
) -> LoiterStatus {
    guard(|| {
        // SAFETY: the header's contract.
        let bytes = unsafe { array(bytes, size, "bytes") }?;
        answer(language, "language", || {
            let language = Language::load(bytes)?;
            Ok(Box::new(LoiterLanguage { language, strings: Strings::default() }))
        })
    })
}

/// NULL is allowed.
#[unsafe(no_mangle)]
pub extern "C" fn loiter_language_free(language: Option<Box<LoiterLanguage>>) {
    drop(language);
}

/// Lends a line's translation, or gives NULL if it has none. loiter_program_text has the writer's words.
#[unsafe(no_mangle)]
pub extern "C" fn loiter_language_text(
    language: Option<&LoiterLanguage>,
    line: LoiterText,
    words: Option<&mut MaybeUninit<*const c_char>>,
) -> LoiterStatus {
    guard(|| {
        let LoiterLanguage { language, strings } = required(language, "language")?;
        answer(words, "words", || Ok(strings.lend(language.text(TextId::from_bits(line)))))
    })
}
