//! What only a driver that runs on the processor needs.

/// Lavapipe takes each pass's triangle bins from `malloc` and frees them after the pass. By default
/// glibc hands those pages back to the kernel, and the driver's one geometry thread then faults
/// them all in again. This keeps freed memory in the process instead.
#[cfg(all(target_os = "linux", target_env = "gnu"))]
pub(super) fn keep_freed_memory() {
    /// The size of one heap of a thread's arena, which is unmapped unless the padding reaches it.
    const HEAP_BYTES: i32 = 64 << 20;
    /// The most that glibc's own adaptive threshold reaches; setting any option turns that off.
    const MMAP_BYTES: i32 = 32 << 20;

    static ONCE: std::sync::Once = std::sync::Once::new();
    ONCE.call_once(|| {
        for (option, bytes) in [(libc::M_TOP_PAD, HEAP_BYTES), (libc::M_MMAP_THRESHOLD, MMAP_BYTES)]
        {
            // SAFETY: `mallopt` takes no pointer, and changes its thresholds under the allocator's
            // own lock. They decide only when memory is mapped and unmapped.
            unsafe { libc::mallopt(option, bytes) };
        }
    });
}

#[cfg(not(all(target_os = "linux", target_env = "gnu")))]
pub(super) fn keep_freed_memory() {}

/// Hands back what compiling pipelines has left in the heap, which [`keep_freed_memory`] would keep
/// for threads that never ask for it again.
pub(crate) fn release_freed_memory() {
    // SAFETY: `malloc_trim` takes no pointer, and unmaps only free pages, under the allocator's locks.
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    unsafe {
        libc::malloc_trim(0);
    }
}
