//! Outputs that are written in memory, and downloaded once they are whole.

use std::collections::BTreeMap;
use std::io::{self, Cursor, Seek, SeekFrom, Write};
use std::path::Path;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use eigentone_workflow::Error;
use eigentone_workflow::host::{Draft, FolderDraft, WriteSeek};
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipWriter};

use crate::PageFiles;
use crate::files::{MAX_BYTES, too_large};

/// A file in memory, which its clones share.
#[derive(Clone, Default)]
struct Buffer {
    contents: Arc<Mutex<Cursor<Vec<u8>>>>,
    /// The bytes that have been written to this file and to any others of the same output.
    written: Arc<AtomicUsize>,
}

impl Buffer {
    fn contents(&self) -> MutexGuard<'_, Cursor<Vec<u8>>> {
        self.contents.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn take(&self) -> Vec<u8> {
        std::mem::take(self.contents().get_mut())
    }
}

impl Write for Buffer {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if self.written.fetch_add(bytes.len(), Relaxed) + bytes.len() > MAX_BYTES {
            return Err(too_large());
        }
        self.contents().write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Seek for Buffer {
    fn seek(&mut self, position: SeekFrom) -> io::Result<u64> {
        self.contents().seek(position)
    }
}

/// One file.
pub(crate) struct Download {
    name: String,
    buffer: Buffer,
    files: PageFiles,
}

impl Download {
    pub(crate) fn new(name: String, files: PageFiles) -> Self {
        Self { name, buffer: Buffer::default(), files }
    }
}

impl Draft for Download {
    fn file(&mut self) -> &mut dyn WriteSeek {
        &mut self.buffer
    }

    fn sync(&mut self) -> io::Result<()> {
        Ok(())
    }

    fn commit(self: Box<Self>) -> io::Result<()> {
        self.files.deliver(&self.name, &self.buffer.take());
        Ok(())
    }
}

/// A folder, which is downloaded as a zip file.
pub(crate) struct Archive {
    name: String,
    members: Mutex<BTreeMap<String, Buffer>>,
    written: Arc<AtomicUsize>,
    files: PageFiles,
}

impl Archive {
    pub(crate) fn new(name: String, files: PageFiles) -> Self {
        Self { name, members: Mutex::default(), written: Arc::default(), files }
    }

    fn members(&self) -> MutexGuard<'_, BTreeMap<String, Buffer>> {
        self.members.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn zipped(&self, names: &[String]) -> io::Result<Vec<u8>> {
        // Samples hardly shrink, so they are not compressed.
        let options = SimpleFileOptions::default().compression_method(CompressionMethod::Stored);
        let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
        for name in names {
            let member = self.members().remove(name).ok_or(io::ErrorKind::NotFound)?;
            zip.start_file(format!("{}/{name}", self.name), options)?;
            zip.write_all(&member.take())?;
        }
        Ok(zip.finish()?.into_inner())
    }
}

impl FolderDraft for Archive {
    fn create(&self, name: &str) -> io::Result<Box<dyn WriteSeek>> {
        let member = Buffer { contents: Arc::default(), written: self.written.clone() };
        self.members().insert(name.into(), member.clone());
        Ok(Box::new(member))
    }

    fn commit(self: Box<Self>, names: &[String]) -> Result<(), Error> {
        let name = format!("{}.zip", self.name);
        let bytes =
            self.zipped(names).map_err(|error| Error::cannot_write(Path::new(&name), &error))?;
        self.files.deliver(&name, &bytes);
        Ok(())
    }
}
