//! How a kind of file is read again while the game runs.
//!
//! A module says how with [`Assets::add_reload`], which costs nothing in play. The editor does the
//! watching. Models need no such call.

mod models;

pub use models::{ModelChange, ModelFollower};

use crate::{Assets, Context, Error, Result};
use std::{
    any::Any,
    collections::BTreeMap,
    path::PathBuf,
    sync::{Arc, MutexGuard, PoisonError, Weak},
};

/// One kind of asset that comes from files.
pub trait Reload: Send + Sync + 'static {
    /// What the game shares among its users.
    type Asset: Send + Sync + 'static;
    /// What reading gives, which is often another asset.
    type Fresh: Send + Sync + 'static;

    /// A word for the kind, such as `"model"`.
    const KIND: &'static str;

    /// Names the assets that are in use, any number of times each. It runs a few times a second.
    fn find(&self, game: &Context, found: &mut dyn FnMut(&Arc<Self::Asset>));

    /// The files of an asset, its main one first. One with none is never reloaded.
    fn files(&self, asset: &Self::Asset) -> Vec<PathBuf>;

    /// Reads them again, on another thread. The error should name the file and the line.
    fn read(&self, old: &Self::Asset) -> Result<Self::Fresh>;

    /// Moves all users of `old` onto what was read, between two frames. After an error nothing may
    /// have changed. It runs again whenever [`Self::find`] still names `old`.
    fn replace(
        &self,
        game: &mut Context,
        old: &Arc<Self::Asset>,
        fresh: &Self::Fresh,
    ) -> Result<()>;
}

type Shared = dyn Any + Send + Sync;

#[derive(Default)]
pub(crate) struct Reloads {
    kinds: Vec<Arc<dyn AnyReload>>,
    model_followers: Vec<ModelFollower>,
}

impl Assets {
    /// Lets the editor reload another kind of asset. Adding a kind twice does no harm.
    pub fn add_reload<T: Reload>(&self, reload: T) {
        let mut reloads = self.reloads();
        reloads.kinds.retain(|known| known.kind() != T::KIND);
        reloads.kinds.push(Arc::new(reload));
    }

    /// Has `follower` asked before each model is replaced.
    pub fn follow_models(&self, follower: ModelFollower) {
        self.reloads().model_followers.push(follower);
    }

    fn reloads(&self) -> MutexGuard<'_, Reloads> {
        self.reloads.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Context {
    /// The assets in use, of every kind that can be reloaded.
    pub fn reloadables(&self) -> Vec<Reloadable> {
        let mut kinds = self.assets.reloads().kinds.clone();
        kinds.push(Arc::new(models::Models));
        let of_kind = |kind: Arc<dyn AnyReload>| {
            let assets = kind.find_all(self).into_iter();
            assets.map(move |asset| Reloadable { reload: Arc::clone(&kind), asset })
        };
        kinds.into_iter().flat_map(of_kind).collect()
    }
}

/// An asset of any kind, for whoever watches files. It does not keep the asset alive.
#[derive(Clone)]
pub struct Reloadable {
    reload: Arc<dyn AnyReload>,
    asset: Weak<Shared>,
}

/// What [`Reloadable::read`] gave.
pub struct Fresh(Box<Shared>);

impl Reloadable {
    /// The word for its kind.
    pub fn kind(&self) -> &'static str {
        self.reload.kind()
    }

    /// A number that no other asset has while this value lives.
    pub fn id(&self) -> usize {
        self.asset.as_ptr().addr()
    }

    /// Whether the game has dropped it.
    pub fn is_gone(&self) -> bool {
        self.asset.strong_count() == 0
    }

    /// As [`Reload::files`].
    pub fn files(&self) -> Vec<PathBuf> {
        self.asset.upgrade().and_then(|it| self.reload.files_of(&*it)).unwrap_or_default()
    }

    /// As [`Reload::read`].
    pub fn read(&self) -> Result<Fresh> {
        let fresh = self.asset.upgrade().and_then(|it| self.reload.read_any(&*it));
        fresh.unwrap_or_else(|| Err(Error::other("the asset is no longer in use")))
    }

    /// As [`Reload::replace`]. It does nothing with what was read for another kind.
    pub fn replace(&self, game: &mut Context, fresh: &Fresh) -> Result<()> {
        let old = self.asset.upgrade();
        old.and_then(|old| self.reload.replace_any(game, old, fresh)).unwrap_or(Ok(()))
    }
}

/// `None` stands for a value of another kind.
trait AnyReload: Send + Sync {
    fn kind(&self) -> &'static str;
    fn find_all(&self, game: &Context) -> Vec<Weak<Shared>>;
    fn files_of(&self, asset: &Shared) -> Option<Vec<PathBuf>>;
    fn read_any(&self, old: &Shared) -> Option<Result<Fresh>>;
    fn replace_any(&self, game: &mut Context, old: Arc<Shared>, new: &Fresh) -> Option<Result<()>>;
}

impl<T: Reload> AnyReload for T {
    fn kind(&self) -> &'static str {
        T::KIND
    }

    fn find_all(&self, game: &Context) -> Vec<Weak<Shared>> {
        let (mut found, mut last) = (BTreeMap::new(), 0);
        self.find(game, &mut |asset| {
            let address = Arc::as_ptr(asset).addr();
            if std::mem::replace(&mut last, address) != address {
                found.entry(address).or_insert_with(|| Arc::downgrade(asset));
            }
        });
        found.into_values().map(|asset| asset as Weak<Shared>).collect()
    }

    fn files_of(&self, asset: &Shared) -> Option<Vec<PathBuf>> {
        Some(self.files(asset.downcast_ref()?))
    }

    fn read_any(&self, old: &Shared) -> Option<Result<Fresh>> {
        Some(self.read(old.downcast_ref()?).map(|fresh| Fresh(Box::new(fresh))))
    }

    fn replace_any(&self, game: &mut Context, old: Arc<Shared>, new: &Fresh) -> Option<Result<()>> {
        Some(self.replace(game, &old.downcast().ok()?, new.0.downcast_ref()?))
    }
}
