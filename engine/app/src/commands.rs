//! Named actions for those who make a game, which a console runs.

use crate::{App, Context, Error, Result, suggestion};
use std::sync::Arc;

type Function = dyn Fn(&mut Context, &[&str]) -> Result<String> + Send + Sync;

pub(crate) struct Command {
    name: &'static str,
    about: &'static str,
    function: Arc<Function>,
}

impl App {
    /// Adds a command, in the place of any other of its name, which is one word. `function` gets
    /// the words that follow the name, and answers with a text to show. Its error is shown too, and
    /// does not end the game.
    ///
    /// ```
    /// let mut app = bunraku::App::new();
    /// app.add_command("count", "Counts the entities", |game, _| Ok(game.world.len().to_string()));
    /// assert_eq!(app.context.run_command("count")?, "0");
    /// assert!(app.context.run_command("cuont").unwrap_err().to_string().contains("\"count\""));
    /// # Ok::<(), bunraku::Error>(())
    /// ```
    pub fn add_command(
        &mut self,
        name: &'static str,
        about: &'static str,
        function: impl Fn(&mut Context, &[&str]) -> Result<String> + Send + Sync + 'static,
    ) -> &mut Self {
        self.context.commands.retain(|other| other.name != name);
        self.context.commands.push(Command { name, about, function: Arc::new(function) });
        self
    }
}

impl Context {
    /// The name of each command, and what it does.
    pub fn commands(&self) -> impl Iterator<Item = (&'static str, &'static str)> {
        self.commands.iter().map(|command| (command.name, command.about))
    }

    /// Runs the command that the first word of `line` names, and gives its answer.
    pub fn run_command(&mut self, line: &str) -> Result<String> {
        let mut words = line.split_whitespace();
        let name = words.next().unwrap_or_default();
        let Some(command) = self.commands.iter().find(|command| command.name == name) else {
            let names: Vec<_> = self.commands().map(|(name, _)| name).collect();
            let known = if names.is_empty() { "none".into() } else { names.join(", ") };
            let hint = suggestion(name, names);
            return Err(Error::other(format!("no command {name:?}; {hint}There are {known}")));
        };
        Arc::clone(&command.function)(self, &words.collect::<Vec<_>>())
    }
}
