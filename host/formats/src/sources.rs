//! Turns the paths that a user gives into files.

use std::path::{Path, PathBuf};

use psynote_record::{Cause, Problem, Unreadable};
use walkdir::{DirEntry, WalkDir};

/// The path that stands for standard input.
pub const STANDARD_INPUT: &str = "-";

/// Each path itself or, for a folder, the files below it in order of name, without hidden ones.
pub fn files(paths: Vec<PathBuf>) -> impl Iterator<Item = Result<PathBuf, Unreadable>> + Send {
    paths.into_iter().flat_map(|path| {
        let (single, folder) =
            if path != Path::new(STANDARD_INPUT) && path.is_dir() { (None, Some(path)) } else { (Some(path), None) };
        single.map(Ok).into_iter().chain(folder.into_iter().flat_map(walk))
    })
}

fn walk(folder: PathBuf) -> impl Iterator<Item = Result<PathBuf, Unreadable>> + Send {
    let is_shown = |entry: &DirEntry| entry.depth() == 0 || !entry.file_name().as_encoded_bytes().starts_with(b".");
    let entries = WalkDir::new(&folder).follow_links(true).sort_by_file_name().into_iter().filter_entry(is_shown);
    entries.filter_map(move |entry| match entry {
        Ok(entry) => entry.file_type().is_file().then(|| Ok(entry.into_path())),
        Err(error) => {
            let id = error.path().unwrap_or(&folder).display().to_string();
            let cause = error.io_error().map_or("it links back to a folder above it".into(), ToString::to_string);
            Some(Err(Unreadable::new(id, Problem::new(Cause::Io, format!("cannot read it: {cause}")))))
        }
    })
}
