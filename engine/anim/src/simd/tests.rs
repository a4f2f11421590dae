use std::cell::Cell;

thread_local! {
    pub(super) static FORCE_PORTABLE: Cell<bool> = const { Cell::new(false) };
}
