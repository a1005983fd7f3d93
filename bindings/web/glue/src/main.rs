//! Does what the `wasm-bindgen` command would. This way the lock file keeps it at the library's version,
//! and nothing has to be installed.

use std::error::Error;

fn main() -> Result<(), Box<dyn Error>> {
    let [_, module, folder] = &std::env::args_os().collect::<Vec<_>>()[..] else {
        return Err("give the module, and the folder to write in".into());
    };
    let mut glue = wasm_bindgen_cli_support::Bindgen::new();
    glue.input_path(module).out_name("loiter").web(true)?.typescript(true);
    Ok(glue.omit_default_module_path(false).remove_name_section(true).generate(folder)?)
}
