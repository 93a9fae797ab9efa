//! Links each pipeline whose stages are all up to date. That takes too little time to be worth a cache.

use std::collections::HashMap;
use std::sync::Arc;

use spirv_backend::Error;
use spirv_backend::reflection::Reflection;

use super::discover::Shader;
use super::report::{Built, Failure, Report};
use super::store::Store;
use crate::pipeline::{self, Choice, Declaration, Pipeline, listed};
use crate::{ErrorKind, cannot};

pub(super) fn link(store: &Store, declarations: &[Declaration], shaders: &[Shader], report: &mut Report) {
    let has_every_crate = report.unfinished.is_empty() && report.failures.iter().all(|it| it.kind == ErrorKind::Shader);
    let mut linker = Linker { store, shaders, built: &report.built, has_every_crate, reflections: HashMap::new() };
    for declaration in declarations {
        match linker.link(declaration) {
            Ok(pipeline) => report.pipelines.extend(pipeline),
            Err(error) => report.failures.push(Failure::of_pipeline(declaration.subject(), error)),
        }
    }
    if let Some(first) = declarations.first()
        && let Some(shader) = shaders.iter().find(|shader| shader.modules[0] == pipeline::MODULE)
    {
        let message = format!("`{}` has the module `{}`, which pipelines need", shader.source, pipeline::MODULE);
        let error = first.name.error(message).help("rename the file or its folder");
        report.failures.push(Failure::of_pipeline(first.subject(), error.into()));
    }
}

struct Linker<'a> {
    store: &'a Store,
    shaders: &'a [Shader],
    built: &'a [Built],
    /// If not, `shaders` may lack some entry points.
    has_every_crate: bool,
    /// By source.
    reflections: HashMap<&'a str, Arc<Reflection>>,
}

impl<'a> Linker<'a> {
    /// `None` if a stage has failed, which is reported already, or is unfinished.
    fn link(&mut self, declaration: &Declaration) -> Result<Option<Pipeline>, Error> {
        let mut modules = Vec::new();
        for choice in &declaration.stages {
            let Some(built) = self.find(choice)? else { return Ok(None) };
            modules.push((&built.shader, self.reflection(built)?));
        }
        Pipeline::link(declaration, &modules).map(Some)
    }

    fn find(&self, choice: &Choice) -> Result<Option<&'a Built>, Error> {
        if self.has_every_crate && !self.shaders.iter().any(|shader| choice.names(shader)) {
            let error = choice.shader.error(format!("there is no shader `{}`", choice.shader.text));
            let likeness =
                |name: &str| name.chars().zip(choice.shader.text.chars()).take_while(|(a, b)| a == b).count();
            let mut names: Vec<_> = self.shaders.iter().map(|shader| &shader.name).collect();
            names.sort_by_key(|name| std::cmp::Reverse(likeness(name)));
            return Err(error.help(format!("the shaders are: {}", listed(names.into_iter()))).into());
        }
        Ok(self.built.iter().find(|built| choice.names(&built.shader)))
    }

    fn reflection(&mut self, built: &'a Built) -> Result<Arc<Reflection>, Error> {
        if let Some(known) = self.reflections.get(&*built.shader.source) {
            return Ok(known.clone());
        }
        let output = built.reflection();
        let stored = self.store.read(output).and_then(|bytes| Reflection::from_stored(str::from_utf8(&bytes).ok()?));
        let damaged = || cannot("read", &self.store.outputs.root.join(&output.path), "it was changed or deleted");
        let reflection = Arc::new(stored.ok_or_else(damaged)?);
        self.reflections.insert(&built.shader.source, reflection.clone());
        Ok(reflection)
    }
}
