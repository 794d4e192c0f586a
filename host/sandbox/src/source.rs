//! A component's bytes, and the checks made before the compiler sees them.

use std::borrow::Cow;
use std::fs::File;
use std::io::Read;
use std::path::Path;

use sha2::{Digest, Sha256};

use crate::error::printable;
use crate::{Limits, LoadError};

/// A component that has been read but not yet approved. The bytes that are hashed are the bytes that are compiled.
#[derive(Clone)]
pub struct Source {
    name: String,
    bytes: Cow<'static, [u8]>,
    pin: Option<String>,
}

impl Source {
    /// A component in memory. `name` stands for it in errors.
    pub fn from_bytes(name: impl Into<String>, bytes: impl Into<Cow<'static, [u8]>>) -> Self {
        Self { name: name.into(), bytes: bytes.into(), pin: None }
    }

    /// Reads a file once, stopping at the size limit. Its path is its name.
    pub fn from_file(path: &Path, limits: &Limits) -> Result<Self, LoadError> {
        let mut bytes = Vec::new();
        File::open(path)
            .and_then(|file| file.take(limits.component_bytes.saturating_add(1)).read_to_end(&mut bytes))
            .map_err(|cause| LoadError::Read { path: path.into(), cause })?;
        let source = Self::from_bytes(path.display().to_string(), bytes);
        source.check_size(limits)?;
        Ok(source)
    }

    /// Makes loading fail unless the bytes have this SHA-256 digest.
    #[must_use]
    pub fn pinned(self, sha256_hex: impl Into<String>) -> Self {
        Self { pin: Some(sha256_hex.into()), ..self }
    }

    /// What errors call it.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The bytes and their digest, if they may go to the compiler.
    pub(crate) fn approve(&self, limits: &Limits) -> Result<(&[u8], String), LoadError> {
        self.check_size(limits)?;
        let name = self.name.clone();
        let digest = format!("{:x}", Sha256::digest(&self.bytes));
        if let Some(pin) = self.pin.as_deref().filter(|pin| !pin.eq_ignore_ascii_case(&digest)) {
            return Err(LoadError::WrongDigest { name, expected: printable(pin), actual: digest });
        }
        match self.bytes.strip_prefix(b"\0asm") {
            None => Err(LoadError::NotWebAssembly { name }),
            Some([1, 0, 0, 0, ..]) => Err(LoadError::CoreModule { name }),
            Some(_) => Ok((&self.bytes, digest)),
        }
    }

    fn check_size(&self, limits: &Limits) -> Result<(), LoadError> {
        if self.bytes.len() as u64 > limits.component_bytes {
            return Err(LoadError::TooLarge { name: self.name.clone(), limit: limits.component_bytes });
        }
        Ok(())
    }
}

impl std::fmt::Debug for Source {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.debug_struct("Source").field("name", &self.name).field("pin", &self.pin).finish_non_exhaustive()
    }
}
