//! Results on disk, one file each, named by a digest of all that they depend on.
//!
//! A file appears whole or not at all, and starts with a checksum of its key and contents, so concurrent runs and
//! kills are harmless and a damaged file is a miss. The build is part of every key, which also versions the format.

use serde::{Deserialize, Serialize, de::DeserializeOwned};
use std::hash::{Hash, Hasher};
use std::io::{self, Write};
#[cfg(unix)]
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Key([u8; blake3::OUT_LEN]);

/// Collects what `Hash` feeds it, for a collision-resistant digest.
#[derive(Default)]
pub struct Digest(Vec<u8>);

#[derive(Clone)]
pub struct Cache {
    folder: PathBuf,
    /// Of the build and the options.
    context: Key,
}

impl Hasher for Digest {
    fn write(&mut self, bytes: &[u8]) {
        self.0.extend_from_slice(bytes);
    }

    fn finish(&self) -> u64 {
        self.key().0[..8].iter().fold(0, |sum, byte| sum << 8 | u64::from(*byte))
    }
}

impl Digest {
    pub fn key(&self) -> Key {
        Key(blake3::hash(&self.0).into())
    }
}

impl Key {
    pub fn of(value: impl Hash) -> Key {
        let mut digest = Digest::default();
        value.hash(&mut digest);
        digest.key()
    }

    /// A number that spreads keys evenly.
    pub fn number(self) -> usize {
        usize::from(u16::from_le_bytes([self.0[0], self.0[1]]))
    }

    pub fn hex(self) -> String {
        blake3::Hash::from(self.0).to_hex().to_string()
    }
}

impl Cache {
    /// `$LLREFINE_CACHE`, or `llrefine/results` in the user's cache folder.
    pub fn default_folder() -> Option<PathBuf> {
        path_in("LLREFINE_CACHE").or_else(|| Some(user_cache_folder()?.join("results")))
    }

    pub fn open(folder: &Path, options: &impl Serialize) -> io::Result<Cache> {
        std::fs::create_dir_all(folder)?;
        let build =
            Key(blake3::Hasher::new().update_reader(std::fs::File::open(std::env::current_exe()?)?)?.finalize().into());
        Ok(Cache { folder: folder.into(), context: Key::of((build, serde_json::to_string(options)?)) })
    }

    pub fn get<T: DeserializeOwned>(&self, key: Key) -> Option<T> {
        let text = std::fs::read_to_string(self.path(key)).ok()?;
        let (checksum, json) = text.split_once('\n')?;
        if checksum == Key::of((key, json)).hex() { serde_json::from_str(json).ok() } else { None }
    }

    /// A result that cannot be stored, on a full disk say, is only computed again.
    pub fn put(&self, key: Key, value: &impl Serialize) {
        let (path, Ok(json)) = (self.path(key), serde_json::to_string(value)) else { return };
        let _ = path.parent().map(std::fs::create_dir);
        #[cfg(unix)]
        let _ = write_atomically(&path, format!("{}\n{json}", Key::of((key, &json)).hex()).as_bytes());
    }

    fn path(&self, key: Key) -> PathBuf {
        let name = Key::of((self.context, key)).hex();
        self.folder.join(&name[..2]).join(&name[2..])
    }
}

/// `~/.cache/llrefine`, unless `$XDG_CACHE_HOME` moves it.
pub fn user_cache_folder() -> Option<PathBuf> {
    Some(path_in("XDG_CACHE_HOME").or_else(|| Some(path_in("HOME")?.join(".cache")))?.join("llrefine"))
}

fn path_in(variable: &str) -> Option<PathBuf> {
    std::env::var_os(variable).filter(|value| !value.is_empty()).map(PathBuf::from)
}

/// Replaces `path` in one step, or not at all.
#[cfg(unix)]
pub fn write_atomically(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    let mut file = tempfile::Builder::new().permissions(std::fs::Permissions::from_mode(0o666)).tempfile_in(folder)?;
    file.write_all(bytes)?;
    file.persist(path)?;
    Ok(())
}
