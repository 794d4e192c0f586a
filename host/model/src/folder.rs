//! Opens a model folder, and checks each file against the manifest.

use std::borrow::Cow;
use std::path::{Path, PathBuf};

use serde::Deserialize;
use sha2::{Digest, Sha256};

use crate::manifest::{self, Manifest, PinnedFile};
use crate::{Extractor, Screener};

/// Why a model could not be loaded.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ModelError {
    #[error("cannot read {file}")]
    Unreadable { file: String, source: std::io::Error },
    #[error("{file} is in model format {found}, and this release reads format {}: upgrade psynote", manifest::FORMAT)]
    UnknownFormat { file: String, found: u32 },
    #[error("{file} is damaged or from another model: its SHA-256 is not the one in the manifest")]
    WrongDigest { file: String },
    #[error("{file} is not usable: {cause}")]
    Invalid { file: String, cause: String },
    #[error("the screener in {screener} was trained on another extractor than the one in {extractor}: retrain it")]
    Mismatched { screener: String, extractor: String },
    #[error("no model folder has {role}, and this build has no default model")]
    Missing { role: &'static str },
}

/// The SHA-256 of some bytes, in hexadecimal.
pub fn sha256(bytes: &[u8]) -> String {
    format!("{:x}", Sha256::digest(bytes))
}

/// Where a model's files are.
#[derive(Clone)]
pub enum Folder {
    OnDisk(PathBuf),
    /// Files by name, compiled into the program.
    Embedded(&'static [(&'static str, &'static [u8])]),
}

impl Folder {
    /// How errors name one of its files.
    pub(crate) fn describe(&self, file: &str) -> String {
        match self {
            Self::OnDisk(folder) => folder.join(file).display().to_string(),
            Self::Embedded(_) => format!("the default model's {file}"),
        }
    }

    pub(crate) fn invalid(&self, file: &str, cause: impl std::fmt::Display) -> ModelError {
        ModelError::Invalid { file: self.describe(file), cause: format!("{cause:#}") }
    }

    fn read(&self, file: &str) -> Result<Cow<'static, [u8]>, ModelError> {
        let bytes = match self {
            Self::OnDisk(folder) => std::fs::read(folder.join(file)).map(Cow::Owned),
            Self::Embedded(files) => {
                let found = files.iter().find(|(name, _)| *name == file);
                found.map(|(_, bytes)| Cow::Borrowed(*bytes)).ok_or_else(|| std::io::ErrorKind::NotFound.into())
            }
        };
        bytes.map_err(|source| ModelError::Unreadable { file: self.describe(file), source })
    }

    /// Reads a file that the manifest names, and checks its digest.
    pub fn read_pinned(&self, pinned: &PinnedFile) -> Result<Cow<'static, [u8]>, ModelError> {
        if Path::new(&pinned.file).file_name().is_none_or(|name| name != pinned.file.as_str()) {
            return Err(self.invalid(manifest::FILE_NAME, "it names a file outside its folder"));
        }
        let bytes = self.read(&pinned.file)?;
        if sha256(&bytes) != pinned.sha256 {
            return Err(ModelError::WrongDigest { file: self.describe(&pinned.file) });
        }
        Ok(bytes)
    }

    /// Reads the manifest.
    pub fn manifest(&self) -> Result<Manifest, ModelError> {
        #[derive(Deserialize)]
        struct Version {
            format: u32,
        }
        let bytes = self.read(manifest::FILE_NAME)?;
        let invalid = |error| self.invalid(manifest::FILE_NAME, error);
        // The version comes first, since a later format need not parse as this one.
        match serde_json::from_slice::<Version>(&bytes).map_err(invalid)?.format {
            manifest::FORMAT => serde_json::from_slice(&bytes).map_err(invalid),
            found => Err(ModelError::UnknownFormat { file: self.describe(manifest::FILE_NAME), found }),
        }
    }
}

/// An extractor and the screener that goes with it.
pub struct Models {
    pub extractor: Extractor,
    pub screener: Screener,
    /// The SHA-256 of their manifests, which pin every other file.
    pub sha256: String,
}

impl Models {
    /// Takes each role from the first folder that has it.
    pub fn load(folders: &[Folder]) -> Result<Self, ModelError> {
        let (mut extractor, mut screener) = (None, None);
        for folder in folders {
            let manifest = folder.manifest()?;
            if manifest.extractor.is_none() && manifest.screener.is_none() {
                return Err(folder.invalid(manifest::FILE_NAME, "it has neither an extractor nor a screener"));
            }
            extractor = extractor.or(manifest.extractor.map(|role| (folder, role)));
            screener = screener.or(manifest.screener.map(|role| (folder, role)));
            if extractor.is_some() && screener.is_some() {
                break;
            }
        }
        let (extractor_folder, extractor) = extractor.ok_or(ModelError::Missing { role: "an extractor" })?;
        let (screener_folder, screener) = screener.ok_or(ModelError::Missing { role: "a screener" })?;
        if screener.extractor != extractor.network.sha256 {
            return Err(ModelError::Mismatched {
                screener: screener_folder.describe(manifest::FILE_NAME),
                extractor: extractor_folder.describe(manifest::FILE_NAME),
            });
        }
        let sha256 = sha256(&serde_json::to_vec(&(&extractor, &screener)).expect("manifests have only string keys"));
        Ok(Self {
            extractor: Extractor::load(extractor_folder, extractor)?,
            screener: Screener::load(screener_folder, screener)?,
            sha256,
        })
    }
}
