//! Scripts as a resource.

use godot::prelude::*;

/// One build of scripts. The add-on imports a script, a `.scripts` list or a built `.loiter` file as one.
#[derive(GodotClass)]
#[class(init, tool, base = Resource)]
pub struct LoiterScripts {
    #[var(usage_flags = [STORAGE])]
    pub(crate) bytecode: PackedByteArray,
    #[var(usage_flags = [STORAGE])]
    pub(crate) symbols: PackedByteArray,
    /// The compiler's errors. If there are any, nothing of it plays.
    #[var(usage_flags = [STORAGE])]
    pub(crate) errors: PackedStringArray,
    /// The file that it was imported from.
    #[var(usage_flags = [STORAGE])]
    pub(crate) source: GString,
    /// The files and folders that it is made of, and a checksum of what they held.
    #[var(usage_flags = [STORAGE])]
    pub(crate) inputs: PackedStringArray,
    #[var(usage_flags = [STORAGE])]
    pub(crate) checksum: i64,
    pub(crate) base: Base<Resource>,
}

#[godot_api]
impl LoiterScripts {
    /// What `loiter build` wrote, for a game that reads its files itself.
    #[func]
    fn from_bytes(bytecode: PackedByteArray, symbols: PackedByteArray) -> Gd<Self> {
        let mut scripts = Self::new_gd();
        {
            let mut it = scripts.bind_mut();
            (it.bytecode, it.symbols) = (bytecode, symbols);
        }
        scripts
    }
}
