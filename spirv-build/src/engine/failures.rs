//! Remembers failed steps for as long as the process lives, so that a watcher does not repeat them at every save.

use std::collections::HashMap;
use std::sync::Mutex;

use spirv_backend::Error;

use crate::locked;

#[derive(Clone)]
struct Failed {
    key: String,
    inputs: Vec<String>,
    error: Error,
}

#[derive(Default)]
pub(super) struct Failures(Mutex<HashMap<String, Failed>>);

impl Failures {
    /// Fails as the step last did, if its key is still the same. `key` is given the step's inputs.
    pub fn check(&self, id: &str, key: impl FnOnce(&[String]) -> String) -> Result<(), Error> {
        let failed = locked(&self.0).get(id).cloned();
        match failed {
            Some(failed) if failed.key == key(&failed.inputs) => Err(failed.error),
            _ => {
                locked(&self.0).remove(id);
                Ok(())
            }
        }
    }

    pub fn remember(&self, id: String, key: String, inputs: Vec<String>, error: Error) -> Error {
        locked(&self.0).insert(id, Failed { key, inputs, error: error.clone() });
        error
    }

    pub fn inputs(&self, id: &str) -> Vec<String> {
        locked(&self.0).get(id).map(|failed| failed.inputs.clone()).unwrap_or_default()
    }
}
