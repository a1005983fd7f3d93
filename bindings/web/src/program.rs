//! What a game loads once: bytecode with its symbols, and translations.

use std::rc::Rc;

use loiter_runtime::Symbols;
use wasm_bindgen::prelude::*;

use crate::types as ts;
use crate::values::{Outcome, bytes, field, list, refusal};

/// One build, or several as one. It can serve many worlds.
#[wasm_bindgen]
pub struct Program {
    pub(crate) program: loiter_runtime::Program,
    pub(crate) symbols: Rc<Symbols>,
}

/// A file that `loiter strings --language` wrote.
#[wasm_bindgen]
pub struct Language(pub(crate) loiter_runtime::Language);

#[wasm_bindgen]
impl Program {
    #[wasm_bindgen(constructor)]
    pub fn new(builds: &ts::Builds) -> Outcome<Self> {
        let read =
            |it: &JsValue| Ok((bytes(&field(it, "bytecode")?)?, bytes(&field(it, "symbols")?)?));
        let builds = if builds.is_array() { list(builds, read)? } else { vec![read(builds)?] };
        let builds: Vec<_> =
            builds.iter().map(|(code, symbols)| (&code[..], &symbols[..])).collect();
        let (program, symbols) = loiter_dynamic::load(&builds).map_err(refusal)?;
        Ok(Self { program, symbols })
    }

    /// The names of its scripts, with its routines.
    #[wasm_bindgen(getter)]
    pub fn scripts(&self) -> Vec<String> {
        self.program.scripts().filter_map(|it| self.symbols.name(it)).map(str::to_owned).collect()
    }
}

#[wasm_bindgen]
impl Language {
    #[wasm_bindgen(constructor)]
    pub fn new(file: &ts::Bytes) -> Outcome<Self> {
        loiter_runtime::Language::load(&bytes(file)?).map(Self).map_err(refusal)
    }
}
