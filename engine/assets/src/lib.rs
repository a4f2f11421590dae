//! Model and image importers for the Bunraku engine.
