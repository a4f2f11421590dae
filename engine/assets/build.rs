//! Gives the cache of levels a digest of the code that makes them.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::{fs, io, path::Path};

const SOURCE: &str = "src/levels";

fn main() -> io::Result<()> {
    let mut hasher = DefaultHasher::new();
    hash_files(Path::new(SOURCE), &mut hasher)?;
    println!("cargo::rerun-if-changed={SOURCE}");
    println!("cargo::rustc-env=LEVELS_SOURCE={:016x}", hasher.finish());
    Ok(())
}

fn hash_files(path: &Path, hasher: &mut DefaultHasher) -> io::Result<()> {
    if path.is_file() {
        return fs::read(path).map(|bytes| bytes.hash(hasher));
    }
    let paths = path.read_dir()?.map(|entry| Ok(entry?.path()));
    let mut paths = paths.collect::<io::Result<Vec<_>>>()?;
    paths.sort();
    paths.iter().try_for_each(|path| hash_files(path, hasher))
}
