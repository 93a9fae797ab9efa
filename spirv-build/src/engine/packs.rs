//! Lays the modules of a large folder end to end, since rustc pays for each file and each static in every build.

use std::fs;

use spirv_backend::Error;

use super::files::sha256;
use super::report::Built;
use super::store::Store;
use crate::cannot;

/// Up to this many shaders, each is a pack, and a program holds only those that it names.
const MOST_PACKS: usize = 256;

/// A file that holds the modules of consecutive shaders.
pub(crate) struct Pack {
    /// From the output folder.
    pub file: String,
    /// Of each module, in words.
    pub lengths: Vec<usize>,
}

pub(super) fn step_id(pack: &Pack) -> String {
    format!("pack {}", pack.file)
}

pub(super) fn gather(store: &Store, shaders: &[Built]) -> Result<Vec<Pack>, Error> {
    let groups = shaders.chunks(shaders.len().div_ceil(MOST_PACKS).max(1));
    groups.enumerate().map(|(index, group)| pack(store, index, group)).collect()
}

fn pack(store: &Store, index: usize, shaders: &[Built]) -> Result<Pack, Error> {
    let path = |built: &Built| store.outputs.root.join(&built.module().path);
    let length = |built| {
        let metadata = fs::metadata(path(built)).map_err(|error| cannot("read", &path(built), error))?;
        Ok(metadata.len() as usize / 4)
    };
    let lengths = shaders.iter().map(length).collect::<Result<_, Error>>()?;
    if let [only] = shaders {
        return Ok(Pack { file: only.module().path.clone(), lengths });
    }
    // No module's name has a hyphen.
    let pack = Pack { file: format!("pack-{index}.bin"), lengths };
    let key = sha256(shaders.iter().map(|built| &*built.module().digest).collect::<String>());
    if store.current(&step_id(&pack), |_| key.clone()).is_none() {
        let damaged = |built| cannot("read", &path(built), "it was changed or deleted");
        let modules = shaders.iter().map(|built| store.read(built.module()).ok_or_else(|| damaged(built)));
        let bytes = modules.collect::<Result<Vec<_>, _>>()?.concat();
        store.record(&step_id(&pack), key, Vec::new(), &[(pack.file.clone(), bytes)])?;
    }
    Ok(pack)
}
