//! Pairs of resources that carry a result from one frame to the next.

use bunraku_gpu::{Device, GpuError, ImageDesc, vk};

use crate::declare::{Frame, Physical, Staged};
use crate::handle::Handle;
use crate::shape::{Kind, Origin};
use crate::{Buffer, FrameGraph, Image, Misuse};

const MAX_IDLE_FRAMES: u64 = 120;

/// The two halves of a history resource. They swap after each frame that writes all of `current`.
#[derive(Debug, Clone, Copy)]
#[non_exhaustive]
pub struct History<T> {
    /// What was last written; zeros until then.
    pub previous: T,
    /// For this frame to write. Such a write is never culled.
    pub current: T,
    /// Whether `previous` holds a result. It does not at first, nor after the description changed.
    pub is_valid: bool,
}

#[derive(Default)]
pub(crate) struct Histories {
    pairs: Vec<Pair>,
    frame: u64,
}

struct Pair {
    name: &'static str,
    kind: Kind,
    /// Previous, then current. A headless graph has neither.
    halves: [Option<Physical>; 2],
    is_valid: bool,
    last_frame: u64,
    /// The handle to `current` in the frame that last declared it.
    current: Option<Handle>,
}

impl FrameGraph {
    /// Declares an image that is kept from frame to frame under this name.
    pub fn history_image(&mut self, name: &'static str, desc: ImageDesc) -> History<Image> {
        let desc = self.frame.checked(name, desc);
        // Later frames may use it in any way.
        let desc = self.any_device().map_or(desc.usage(!vk::ImageUsageFlags::empty()), |device| {
            desc.usage(device.supported_usage(desc.format()))
        });
        let History { previous, current, is_valid } = self.history(name, Kind::Image(desc));
        History {
            previous: Image { handle: previous, desc },
            current: Image { handle: current, desc },
            is_valid,
        }
    }

    /// Declares a buffer that is kept from frame to frame under this name.
    pub fn history_buffer(&mut self, name: &'static str, size: u64) -> History<Buffer> {
        let History { previous, current, is_valid } = self.history(name, Kind::Buffer(size));
        History {
            previous: Buffer { handle: previous, size },
            current: Buffer { handle: current, size },
            is_valid,
        }
    }

    fn history(&mut self, name: &'static str, kind: Kind) -> History<Handle> {
        let device = self.executor.as_ref().map(|executor| &executor.device);
        let (frame, now) = (&mut self.frame, self.histories.frame);
        let mut unmade = Pair::new(name, kind);
        let pair = self.histories.pair(name, kind, device, frame).unwrap_or(&mut unmade);
        let [previous, current] = pair.halves.clone();
        let previous = frame.add(name, kind, Origin::Imported, previous, true);
        let current = frame.add(name, kind, Origin::Imported, current, false);
        (pair.current, pair.last_frame) = (Some(current), now);
        History { previous, current, is_valid: pair.is_valid }
    }
}

impl Histories {
    /// `None` after a failure, which `frame` keeps.
    fn pair(
        &mut self,
        name: &'static str,
        kind: Kind,
        device: Option<&Device>,
        frame: &mut Frame,
    ) -> Option<&mut Pair> {
        if let Some(index) = self.pairs.iter().position(|pair| pair.name == name) {
            if self.pairs[index].current.is_some_and(|handle| handle.frame == frame.id) {
                let problem = "the frame declares this history twice: give each one its own name";
                frame.fail_in("history", name, Misuse::Refused(problem.to_owned()));
                return None;
            }
            if self.pairs[index].kind == kind {
                return Some(&mut self.pairs[index]);
            }
            self.pairs.swap_remove(index);
        }
        let mut pair = Pair::new(name, kind);
        if let Some(device) = device {
            pair.create(device, frame).map_err(|error| frame.keep_error(error.into())).ok()?;
        }
        self.pairs.push(pair);
        self.pairs.last_mut()
    }

    /// Call it once `frame` is submitted.
    pub(crate) fn advance(&mut self, frame: &Frame) {
        for pair in &mut self.pairs {
            if pair
                .current
                .is_some_and(|handle| handle.frame == frame.id && frame.is_written(&handle))
            {
                pair.halves.swap(0, 1);
                pair.is_valid = true;
            }
        }
        self.frame += 1;
        self.pairs.retain(|pair| self.frame - pair.last_frame <= MAX_IDLE_FRAMES);
    }

    pub(crate) fn trim(&mut self) {
        self.pairs.retain(|pair| self.frame - pair.last_frame <= 1);
    }
}

impl Pair {
    fn new(name: &'static str, kind: Kind) -> Self {
        Self { name, kind, halves: [None, None], is_valid: false, last_frame: 0, current: None }
    }

    /// New images are zeroed when they are first imported; buffers need asking.
    fn create(&mut self, device: &Device, frame: &mut Frame) -> Result<(), GpuError> {
        for half in &mut self.halves {
            *half = Some(match self.kind {
                Kind::Image(desc) => Physical::Image(device.image(self.name, desc)?),
                Kind::Buffer(size) => {
                    let buffer = device.buffer(self.name, size)?;
                    frame.staging.steps.push(Staged::Zero(buffer.clone()));
                    Physical::Buffer(buffer)
                }
            });
        }
        Ok(())
    }
}
