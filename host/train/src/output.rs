//! Writes a model folder, so that an interrupted run never damages one that is there.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use psynote_model::manifest::{self, PinnedFile};
use psynote_model::{Folder, Manifest, sha256};
use tempfile::TempDir;

/// A hidden folder beside the output, which takes the output's place when it is complete.
pub struct Staging {
    scratch: TempDir,
    output: PathBuf,
}

impl Staging {
    /// Fails now, and not after the training, if the output cannot be written.
    pub fn new(output: &Path) -> Result<Self> {
        let output = output.canonicalize().or_else(|_| std::path::absolute(output))?;
        let cannot = || format!("cannot write a model to {}", output.display());
        check_replaceable(&output).with_context(cannot)?;
        let parent = output.parent().with_context(cannot)?;
        let scratch = std::fs::create_dir_all(parent).and_then(|()| TempDir::new_in(parent)).with_context(cannot)?;
        let staging = Self { scratch, output };
        std::fs::create_dir(staging.path())?;
        Ok(staging)
    }

    pub fn output(&self) -> &Path {
        &self.output
    }

    /// Where the files are until [`Staging::finish`].
    pub fn path(&self) -> PathBuf {
        self.scratch.path().join("new")
    }

    pub fn write(&self, file: &str, bytes: &[u8]) -> Result<PinnedFile> {
        std::fs::write(self.path().join(file), bytes).with_context(|| format!("cannot write {file}"))?;
        Ok(PinnedFile { file: file.into(), sha256: sha256(bytes) })
    }

    pub fn finish(self, manifest: &Manifest) -> Result<()> {
        self.write(manifest::FILE_NAME, (serde_json::to_string_pretty(manifest)? + "\n").as_bytes())?;
        let former = self.scratch.path().join("former");
        let replaced = self.output.exists();
        if replaced {
            check_replaceable(&self.output)?;
            std::fs::rename(&self.output, &former)?;
        }
        let moved = std::fs::rename(self.path(), &self.output);
        if moved.is_err() && replaced {
            std::fs::rename(&former, &self.output)?;
        }
        moved.with_context(|| format!("cannot write a model to {}", self.output.display()))
    }
}

/// A folder is replaced whole, so it may hold a model and nothing else.
fn check_replaceable(folder: &Path) -> Result<()> {
    if !folder.exists() {
        return Ok(());
    }
    let mut own = Vec::new();
    if let Ok(Manifest { extractor, screener, .. }) = Folder::OnDisk(folder.into()).manifest() {
        own.push(manifest::FILE_NAME.to_owned());
        own.extend(extractor.into_iter().flat_map(|role| [role.network.file, role.tokenizer.file]));
        own.extend(screener.map(|role| role.network.file));
    }
    for entry in std::fs::read_dir(folder)? {
        let name = entry?.file_name();
        ensure!(
            own.iter().any(|file| name == file.as_str()),
            "it holds {}, which is no part of a model",
            name.display()
        );
    }
    Ok(())
}
