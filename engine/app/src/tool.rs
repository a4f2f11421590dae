//! Tools, such as the editor, that work on a game from outside.

use crate::{App, Context, InputEvent, Result};
use std::{any::Any, sync::Arc};

/// Something that stands beside a game. Unlike a [`Module`](crate::Module), it lasts through loads
/// and changes of scene, needs no entity, is first to see the input and last to draw.
///
/// The next scene may be joined on another thread while this one's frames go on, so a tool keeps
/// its state behind a lock. An error of any method ends the game.
pub trait Tool: Any + Send + Sync {
    /// Adds its settings, commands and render features to the app that it is added to, and to each
    /// later one before that one's scene is built. The features run after the game's.
    fn join(&self, app: &mut App) -> Result<()>;

    /// Is told that a load or another scene has taken the place of the game.
    fn enter_scene(&self) {}

    /// Gets each tick's events, in order. The game never sees those that it removes.
    fn take_input(&self, _events: &mut Vec<InputEvent>, _game: &mut Context) -> Result<()> {
        Ok(())
    }

    /// Runs before a frame's stages.
    fn begin_frame(&self, _game: &mut Context) -> Result<()> {
        Ok(())
    }

    /// Runs after them, when all is where the picture will show it. What it spawns shows in the
    /// next frame.
    fn end_frame(&self, _game: &mut Context) -> Result<()> {
        Ok(())
    }
}

impl App {
    /// Adds a tool, unless the game has one of its type.
    pub fn add_tool<T: Tool>(&mut self, tool: T) -> Result<&mut Self> {
        if self.context.tool::<T>().is_none() {
            self.adopt(Arc::new(tool))?;
        }
        Ok(self)
    }

    pub(crate) fn adopt(&mut self, tool: Arc<dyn Tool>) -> Result<()> {
        let of_game = self.feature_factories.len() - std::mem::take(&mut self.tool_features);
        self.context.tools.push(Arc::clone(&tool));
        let outcome = tool.join(self);
        self.tool_features = self.feature_factories.len() - of_game;
        outcome
    }
}

impl Context {
    /// The tool of this type, if it was added. Gameplay must not depend on it.
    pub fn tool<T: Tool>(&self) -> Option<&T> {
        self.tools.iter().find_map(|tool| (&**tool as &dyn Any).downcast_ref())
    }

    pub(crate) fn for_each_tool(
        &mut self,
        mut work: impl FnMut(&dyn Tool, &mut Self) -> Result<()>,
    ) -> Result<()> {
        (0..self.tools.len()).try_for_each(|index| work(&*Arc::clone(&self.tools[index]), self))
    }
}
