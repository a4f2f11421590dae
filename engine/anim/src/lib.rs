//! Skeletons, clips, poses and skinning for the Bunraku engine.
