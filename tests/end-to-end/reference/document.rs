//! Reads just enough of a well-formed glTF file: one buffer, and no sparse or packed accessors.

use serde_json::Value;
use std::{fs, path::Path};

pub(crate) struct Document {
    pub(super) json: Value,
    buffer: Vec<u8>,
}

pub(super) fn index(value: &Value) -> Option<usize> {
    value.as_u64().map(|index| index as usize)
}

pub(super) fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

pub(super) fn numbers(value: &Value) -> Option<Vec<f64>> {
    value.as_array()?.iter().map(Value::as_f64).collect()
}

impl Document {
    pub(crate) fn read(path: &Path) -> Self {
        let bytes = fs::read(path).unwrap();
        if bytes.starts_with(b"glTF") {
            let end = 20 + u32::from_le_bytes(bytes[12..16].try_into().unwrap()) as usize;
            let json = serde_json::from_slice(&bytes[20..end]).unwrap();
            return Self { json, buffer: bytes[end + 8..].to_vec() };
        }
        let json: Value = serde_json::from_slice(&bytes).unwrap();
        let buffer = path.with_file_name(json["buffers"][0]["uri"].as_str().unwrap());
        Self { json, buffer: fs::read(buffer).unwrap() }
    }

    pub(super) fn item(&self, kind: &str, which: &Value) -> &Value {
        &self.json[kind][index(which).unwrap()]
    }

    /// The components of all elements, one after another.
    pub(super) fn accessor(&self, which: &Value) -> Vec<f64> {
        let accessor = self.item("accessors", which);
        let view = self.item("bufferViews", &accessor["bufferView"]);
        let width = match accessor["type"].as_str().unwrap() {
            "SCALAR" => 1,
            "VEC3" => 3,
            "VEC4" => 4,
            "MAT4" => 16,
            other => panic!("the reference reads no {other}"),
        };
        let (size, decode): (usize, fn(&[u8]) -> f64) = match index(&accessor["componentType"]) {
            Some(5121) => (1, |bytes| bytes[0].into()),
            Some(5123) => (2, |bytes| u16::from_le_bytes(bytes.try_into().unwrap()).into()),
            Some(5125) => (4, |bytes| u32::from_le_bytes(bytes.try_into().unwrap()).into()),
            Some(5126) => (4, |bytes| f32::from_le_bytes(bytes.try_into().unwrap()).into()),
            other => panic!("the reference reads no component type {other:?}"),
        };
        let start: usize = [view, accessor].iter().filter_map(|it| index(&it["byteOffset"])).sum();
        let stride = index(&view["byteStride"]).unwrap_or(width * size);
        let element = |at: usize| self.buffer[start + at * stride..][..width * size].chunks(size);
        (0..index(&accessor["count"]).unwrap()).flat_map(element).map(decode).collect()
    }
}
