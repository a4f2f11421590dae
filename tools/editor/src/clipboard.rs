//! The system's clipboard for a game in a window, and a private one otherwise.

#[derive(Default)]
pub(crate) struct Clipboard {
    /// Opened on first use, and kept, since on Linux it serves what was copied.
    system: Option<arboard::Clipboard>,
    last_copied: String,
}

impl Clipboard {
    pub(crate) fn copy(&mut self, text: String, has_window: bool) {
        if let Some(Err(error)) = self.system(has_window).map(|it| it.set_text(text.as_str())) {
            log::warn!("the clipboard did not take the text: {error}");
        }
        self.last_copied = text;
    }

    pub(crate) fn paste(&mut self, has_window: bool) -> String {
        match self.system(has_window) {
            Some(system) => system.get_text().unwrap_or_default().replace("\r\n", "\n"),
            None => self.last_copied.clone(),
        }
    }

    fn system(&mut self, has_window: bool) -> Option<&mut arboard::Clipboard> {
        if has_window && self.system.is_none() {
            let warn = |error: &_| log::warn!("copying works only within the editor: {error}");
            self.system = arboard::Clipboard::new().inspect_err(warn).ok();
        }
        self.system.as_mut()
    }
}
