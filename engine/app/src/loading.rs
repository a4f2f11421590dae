//! Loads files off the main thread, each once.

use crate::{Result, reload::Reloads, threads};
use bunraku_assets::{AssetError, Model};
use bunraku_shaders::MaterialShaders;
use std::{
    collections::HashMap,
    path::{Path, PathBuf},
    sync::{Arc, Mutex, OnceLock, PoisonError, Weak},
};

type Outcome<T> = OnceLock<Result<Arc<T>, Arc<AssetError>>>;

/// A file that is being read. Clones wait for the same result.
pub struct Loading<T>(Arc<Outcome<T>>);

impl<T> Clone for Loading<T> {
    fn clone(&self) -> Self {
        Self(Arc::clone(&self.0))
    }
}

impl<T> Loading<T> {
    /// The result, if it is there. When it comes varies from run to run, so gameplay that must
    /// replay exactly uses [`Self::wait`].
    pub fn poll(&self) -> Option<Result<Arc<T>>> {
        self.0.get().map(|outcome| Ok(outcome.clone()?))
    }

    /// Blocks until the result is there.
    pub fn wait(&self) -> Result<Arc<T>> {
        Ok(self.0.wait().clone()?)
    }
}

/// Holds nothing alive: a model is read again once everyone has dropped it.
#[derive(Default)]
struct Known {
    loading: Weak<Outcome<Model>>,
    loaded: Weak<Model>,
}

/// A model, and the hooks that it will be drawn with.
type Preparation = (Arc<Model>, Option<MaterialShaders>);

/// Loads files in the background. Everyone who asks for one file shares one copy.
#[derive(Clone, Default)]
pub struct Assets {
    models: Arc<Mutex<HashMap<PathBuf, Known>>>,
    to_prepare: Arc<Mutex<Vec<Preparation>>>,
    prepares_marks: Arc<OnceLock<()>>,
    pub(crate) reloads: Arc<Mutex<Reloads>>,
}

impl Assets {
    /// Starts to read a model, unless it is in use or on its way already.
    pub fn load_model(&self, path: impl AsRef<Path>) -> Loading<Model> {
        let path = path.as_ref().to_owned();
        let key = path.canonicalize().unwrap_or_else(|_| path.clone());
        let mut models = self.models.lock().unwrap_or_else(PoisonError::into_inner);
        let known = models.entry(key.clone()).or_default();
        if let Some(model) = known.loaded.upgrade() {
            return Loading(Arc::new(OnceLock::from(Ok(model))));
        }
        if let Some(outcome) = known.loading.upgrade().filter(|outcome| outcome.get().is_none()) {
            return Loading(outcome);
        }
        let outcome = Arc::new(OnceLock::new());
        known.loading = Arc::downgrade(&outcome);
        let (assets, loading) = (self.clone(), Loading(Arc::clone(&outcome)));
        threads::spawn_loader(move || {
            outcome.get_or_init(|| assets.read_model(&path, key));
        });
        loading
    }

    /// Has the next frame upload a model and build its pipelines, so that spawning it later, or
    /// giving it these hooks, causes no hitch. That holds for as long as the game keeps the model.
    pub fn prepare(&self, model: &Arc<Model>, hooks: Option<MaterialShaders>) {
        self.to_prepare
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .push((Arc::clone(model), hooks));
    }

    /// Has the pipelines for [marks](crate::ModelInstance::set_mark) built with each model's
    /// others, so that the first mark causes no hitch.
    pub fn prepare_marks(&self) {
        self.prepares_marks.get_or_init(|| ());
    }

    pub(crate) fn prepares_marks(&self) -> bool {
        self.prepares_marks.get().is_some()
    }

    /// Shares the models that are in use, but not the next frame's work.
    pub(crate) fn for_next_scene(&self) -> Self {
        Self { models: Arc::clone(&self.models), ..Self::default() }
    }

    pub(crate) fn take_preparations(&self) -> Vec<Preparation> {
        std::mem::take(&mut self.to_prepare.lock().unwrap_or_else(PoisonError::into_inner))
    }

    /// Has later loads of the file that gave `old` give `new`.
    pub(crate) fn replace_model(&self, old: &Arc<Model>, new: &Arc<Model>) {
        let mut models = self.models.lock().unwrap_or_else(PoisonError::into_inner);
        for known in models.values_mut().filter(|it| it.loaded.as_ptr() == Arc::as_ptr(old)) {
            known.loaded = Arc::downgrade(new);
        }
    }

    fn read_model(&self, path: &Path, key: PathBuf) -> Result<Arc<Model>, Arc<AssetError>> {
        let _zone = bunraku_zones::zone("load model");
        let model = Arc::new(Model::load(path)?);
        model.warnings().iter().for_each(|warning| log::warn!("{}: {warning}", path.display()));
        let mut models = self.models.lock().unwrap_or_else(PoisonError::into_inner);
        models.entry(key).or_default().loaded = Arc::downgrade(&model);
        Ok(model)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_file_is_one_model_and_a_failure_is_tried_again() {
        let folder = tempfile::tempdir().unwrap();
        let (assets, path) = (Assets::default(), folder.path().join("empty.gltf"));
        let failed = assets.load_model(&path);
        assert!(failed.wait().err().unwrap().to_string().contains("empty.gltf"));

        std::fs::write(
            &path,
            r#"{"asset":{"version":"2.0"},"nodes":[{}],"scenes":[{"nodes":[0]}]}"#,
        )
        .unwrap();
        let first = assets.load_model(&path).wait().unwrap();
        let again = assets.load_model(folder.path().join("./empty.gltf")).poll().unwrap().unwrap();
        assert!(Arc::ptr_eq(&first, &again));
    }
}
