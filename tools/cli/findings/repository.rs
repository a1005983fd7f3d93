//! Names a file as GitHub knows it: from its repository's root, with every link followed.

use std::env;
use std::path::{Path, PathBuf};

use loiter_compiler::Place;
use loiter_compiler::editing::canonical;

/// A file's name, with slashes and without `..`.
pub struct Name {
    pub path: String,
    /// It is, if the file is in no repository and not below the folder that the command runs in.
    pub is_absolute: bool,
}

impl Name {
    pub fn of(file: &Path) -> Self {
        let file = canonical(file);
        let homes = [env::var_os("GITHUB_WORKSPACE").map(PathBuf::from), env::current_dir().ok()];
        let homes: Vec<_> = homes.into_iter().flatten().flat_map(|it| it.canonicalize()).collect();
        let workspace = homes.first().filter(|home| file.starts_with(home));
        let here = workspace.or(homes.last()).map(PathBuf::as_path);
        let root = repository(&file, here).or(here);
        let relative = root.and_then(|root| file.strip_prefix(root).ok());
        let path =
            relative.unwrap_or(&file).to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/");
        // Windows puts these before a canonical path.
        let path = path.replacen("//?/UNC/", "//", 1).replacen("//?/", "", 1);
        Self {
            path: if path.is_empty() { ".".into() } else { path },
            is_absolute: relative.is_none(),
        }
    }

    /// A place in this file: `scenes/cafe.xlsx Sheet1!C9` or `scenes/shop.rules:12`.
    pub fn with(&self, place: Place) -> String {
        let (whole, file) = (place.to_string(), place.file().to_string_lossy());
        format!("{}{}", self.path, whole.strip_prefix(&*file).unwrap_or_default())
    }
}

/// A submodule is a folder of the repository around it, unless the work is done from within it.
fn repository<'a>(file: &'a Path, here: Option<&Path>) -> Option<&'a Path> {
    let mut found = None;
    for root in file.ancestors().filter(|folder| folder.join(".git").exists()) {
        found = Some(root);
        if !is_submodule(root) || here.is_some_and(|here| here.starts_with(root)) {
            break;
        }
    }
    found
}

/// Its `.git` is a file that says where Git keeps it. So is a worktree's, which is kept in `worktrees`.
fn is_submodule(root: &Path) -> bool {
    let marker = Some(root.join(".git")).filter(|marker| marker.is_file());
    let text = marker.and_then(|marker| std::fs::read_to_string(marker).ok()).unwrap_or_default();
    let store = text.strip_prefix("gitdir:").and_then(|store| Path::new(store.trim()).parent());
    store.is_some_and(|store| {
        !store.ends_with("worktrees") && store.iter().any(|folder| folder == "modules")
    })
}
