//! Tests with no device.
