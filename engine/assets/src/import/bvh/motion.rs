//! The MOTION section.

use super::hierarchy::Joint;
use super::words::Words;
use crate::error::{AssetError, Result};

pub(super) struct Motion {
    /// In seconds.
    frame_time: f64,
    /// The values in one frame: the channels of all joints.
    width: usize,
    values: Vec<f32>,
}

impl Motion {
    pub(super) fn read(words: &mut Words, joints: &[Joint]) -> Result<Self> {
        words.expect(&["Frames", ":"])?;
        let (declared, declared_at) = (words.count()?, words.line());
        words.expect(&["Frame", "Time", ":"])?;
        let frame_time = words.number()?;
        if frame_time <= 0.0 && declared > 1 {
            let problem = format!("the frame time is {frame_time}");
            return Err(words.fault(problem, "give the seconds between frames, such as 0.033333"));
        }

        let width = joints.iter().map(|joint| joint.channels.len()).sum();
        let mut motion = Self { frame_time, width, values: Vec::new() };
        while !words.is_at_end() {
            motion.read_frame(words)?;
        }
        let found = motion.frames().len();
        if found != declared && width > 0 {
            let problem = format!("{declared} frames are declared, but the file has {found}");
            let repair = format!("copy the whole file again, or write \"Frames: {found}\"");
            return Err(AssetError::invalid(problem, repair).at(format!("line {declared_at}")));
        }
        Ok(motion)
    }

    /// A frame may run over several lines, but must end with one, so that a lost value cannot
    /// shift all the others.
    fn read_frame(&mut self, words: &mut Words) -> Result<()> {
        let start = self.values.len();
        let mut first_line = None;
        while self.values.len() - start < self.width.max(1) && !words.is_at_end() {
            self.read_line(words)?;
            first_line.get_or_insert((words.line(), self.values.len() - start));
        }
        match first_line {
            Some((line, count)) if self.values.len() - start != self.width => {
                let width = self.width;
                let problem = format!("it has {count} values, but there are {width} channels");
                let repair = "give each frame one value for each channel, or export it again";
                Err(AssetError::invalid(problem, repair).at(format!("line {line}")))
            }
            _ => Ok(()),
        }
    }

    fn read_line(&mut self, words: &mut Words) -> Result<()> {
        loop {
            self.values.push(words.number()? as f32);
            if words.is_at_line_end() {
                return Ok(());
            }
        }
    }

    pub(super) fn frames(&self) -> impl ExactSizeIterator<Item = &[f32]> {
        self.values.chunks_exact(self.width.max(1))
    }

    /// Each frame's time, from 0.
    pub(super) fn times(&self) -> Vec<f32> {
        (0..self.frames().len()).map(|frame| (frame as f64 * self.frame_time) as f32).collect()
    }
}
