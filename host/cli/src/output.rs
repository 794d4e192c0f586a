//! Where results go: standard output, or a file that appears only when it is whole.

use std::fs::File;
use std::io::{self, BufWriter, Seek, Write};
use std::path::{Path, PathBuf};

use anstream::{AutoStream, ColorChoice};
use anyhow::{Context, Result, ensure};
use psynote_formats::STANDARD_INPUT;
use same_file::Handle;
use tempfile::NamedTempFile;

pub struct Output {
    writer: BufWriter<Box<dyn Write>>,
    /// The nameless file that is being written, so that a killed run leaves nothing, and where it is to go.
    pending: Option<(File, PathBuf)>,
}

impl Output {
    /// Opens `path`, or else standard output. With `coloured`, colours are stripped from all but a terminal.
    pub fn open(path: Option<&Path>, inputs: &[PathBuf], coloured: bool) -> Result<Self> {
        let choice = |otherwise| if coloured { otherwise } else { ColorChoice::AlwaysAnsi };
        // A name for standard output, such as /dev/stdout, must not get the file behind it replaced.
        let is_stdout = |path: &Path| {
            path.is_file() && Handle::from_path(path).ok().is_some_and(|it| Handle::stdout().ok() == Some(it))
        };
        let Some(path) = path.filter(|path| *path != Path::new("-") && !is_stdout(path)) else {
            if let Ok(handle) = Handle::stdout() {
                ensure!(!is_input(&handle, inputs), "standard output goes to one of the inputs");
            }
            let writer = AutoStream::new(io::stdout().lock(), choice(ColorChoice::Auto));
            return Ok(Self { writer: BufWriter::new(Box::new(writer)), pending: None });
        };
        let open = || -> Result<Self> {
            let (file, pending) = if path.exists() && !path.is_file() {
                // A device or a pipe is written to, not replaced.
                (File::options().write(true).open(path)?, None)
            } else {
                ensure!(
                    !Handle::from_path(path).is_ok_and(|handle| is_input(&handle, inputs)),
                    "it is one of the inputs"
                );
                let target = path.canonicalize().or_else(|_| std::path::absolute(path))?;
                let folder = target.parent().filter(|folder| folder.is_dir()).context("its folder does not exist")?;
                let file = tempfile::tempfile_in(folder)?;
                (file.try_clone()?, Some((file, target)))
            };
            Ok(Self { writer: BufWriter::new(Box::new(AutoStream::new(file, choice(ColorChoice::Never)))), pending })
        };
        open().with_context(|| format!("cannot write {}", path.display()))
    }

    pub fn writer(&mut self) -> &mut impl Write {
        &mut self.writer
    }

    /// Gives a file its name. Without this call, it is deleted.
    pub fn finish(mut self) -> Result<()> {
        self.writer.flush()?;
        if let Some((file, target)) = self.pending {
            publish(file, &target).with_context(|| format!("cannot write {}", target.display()))?;
        }
        Ok(())
    }
}

fn publish(mut file: File, target: &Path) -> Result<()> {
    let mut hidden = NamedTempFile::new_in(target.parent().context("it has no folder")?)?;
    file.rewind()?;
    io::copy(&mut file, hidden.as_file_mut())?;
    hidden.as_file().sync_all()?;
    hidden.persist(target)?;
    Ok(())
}

fn is_input(output: &Handle, inputs: &[PathBuf]) -> bool {
    // Opening a pipe to look at it would disturb its writer.
    let handle = |path: PathBuf| match path == Path::new(STANDARD_INPUT) {
        true => Handle::stdin().ok(),
        false => Some(path).filter(|path| path.is_file()).and_then(|path| Handle::from_path(path).ok()),
    };
    output.as_file().metadata().is_ok_and(|metadata| metadata.is_file())
        && psynote_formats::files(inputs.into()).flatten().filter_map(handle).any(|input| input == *output)
}
