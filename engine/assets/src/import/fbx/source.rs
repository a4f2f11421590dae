//! Runs the parser, and says where it failed.

use super::too_much_data;
use crate::error::{AssetError, Result};
use crate::import::text::quoted;
use crate::limits;
use ufbx::{
    AllocatorOpts, CoordinateAxes, ErrorType, FileFormat, GeometryTransformHandling,
    IndexErrorHandling, InheritModeHandling, LoadOpts, MirrorAxis, Progress, ProgressCb,
    ProgressResult, SceneRoot, SpaceConversion,
};

/// Inherited scale is looked up through all ancestors, for every key.
const NODE_DEPTH: u32 = 1024;
/// Older files have no Connections section.
const FIRST_CONNECTED_VERSION: u32 = 6000;
/// The exporter names itself within this many bytes.
const HEADER_BYTES: usize = 2048;

/// The content of a file. Text has been through [`decode`](crate::import::text::decode).
#[derive(Clone, Copy)]
pub(in crate::import) enum Source<'a> {
    Binary(&'a [u8]),
    Ascii(&'a str),
    Obj { text: &'a str, materials: &'a str },
    Mtl(&'a str),
}

impl<'a> Source<'a> {
    /// The scene is in metres with +Y up, and every node has a plain transform.
    pub(in crate::import) fn parse(self) -> Result<SceneRoot> {
        if matches!(self, Self::Ascii(text) if !text.is_empty() && !text.contains("FBX")) {
            return Err(self.damaged("it is not an FBX file"));
        }
        let scene = ufbx::load_memory(self.bytes(), self.options()).map_err(|e| self.fault(&e))?;
        match self {
            Self::Ascii(text) if !is_whole(text, scene.metadata.version) => {
                Err(self.damaged("it is cut short").at(self.place(text.len())))
            }
            _ => Ok(scene),
        }
    }

    pub(super) fn memory_limit(self) -> usize {
        let materials = if let Self::Obj { materials, .. } = self { materials.len() } else { 0 };
        limits::unpacked_bytes(self.bytes().len() + materials)
    }

    fn bytes(self) -> &'a [u8] {
        match self {
            Self::Binary(bytes) => bytes,
            Self::Ascii(text) | Self::Obj { text, .. } | Self::Mtl(text) => text.as_bytes(),
        }
    }

    fn options<'b>(self) -> LoadOpts<'b>
    where
        'a: 'b,
    {
        let allocator =
            || AllocatorOpts { memory_limit: self.memory_limit(), ..Default::default() };
        let any_format = LoadOpts {
            temp_allocator: allocator(),
            result_allocator: allocator(),
            generate_missing_normals: true,
            ..Default::default()
        };
        match self {
            Self::Mtl(_) => LoadOpts { file_format: FileFormat::Mtl, ..any_format },
            Self::Obj { materials, .. } => LoadOpts {
                file_format: FileFormat::Obj,
                obj_mtl_data: materials.as_bytes().into(),
                // Some faces may have no texture coordinates or normals.
                index_error_handling: IndexErrorHandling::NoIndex,
                ..any_format
            },
            Self::Binary(_) | Self::Ascii(_) => LoadOpts {
                file_format: FileFormat::Fbx,
                target_axes: CoordinateAxes::right_handed_y_up(),
                target_unit_meters: 1.0,
                space_conversion: self.space_conversion(),
                handedness_conversion_axis: MirrorAxis::X,
                geometry_transform_handling: GeometryTransformHandling::HelperNodes,
                inherit_mode_handling: InheritModeHandling::Compensate,
                node_depth_limit: NODE_DEPTH,
                clean_skin_weights: true,
                use_blender_pbr_material: true,
                ..any_format
            },
        }
    }

    /// Both give the same shapes; the right one leaves joints at a scale of 1. Blender writes
    /// metres under top nodes that are scaled by 100, where others write centimetres.
    fn space_conversion(self) -> SpaceConversion {
        let header = &self.bytes()[..self.bytes().len().min(HEADER_BYTES)];
        match String::from_utf8_lossy(header).contains("Blender") {
            true => SpaceConversion::AdjustTransforms,
            false => SpaceConversion::ModifyGeometry,
        }
    }

    fn fault(self, error: &ufbx::Error) -> AssetError {
        let offset = self.failure_offset();
        let fault = match error.type_ {
            ErrorType::MemoryLimit | ErrorType::AllocationLimit | ErrorType::OutOfMemory => {
                too_much_data()
            }
            ErrorType::NodeDepthLimit => {
                let problem = format!("its nodes are nested over {NODE_DEPTH} deep");
                return AssetError::too_large(problem, "flatten the hierarchy");
            }
            ErrorType::UnsupportedVersion => {
                let problem = "this version of FBX is not supported";
                return AssetError::unsupported(problem, "export it as FBX 2011 to 2020");
            }
            ErrorType::EmptyFile => return self.damaged("it is empty"),
            ErrorType::TruncatedFile => self.damaged("it is cut short"),
            ErrorType::UnrecognizedFileFormat => self.damaged("it is not an FBX file"),
            _ => self.damaged(&match self {
                Self::Binary(_) => "the data up to here is damaged".to_owned(),
                Self::Ascii(text) => {
                    format!("the data that ends at {} is damaged", quoted(line_at(text, offset).1))
                }
                Self::Obj { text, .. } | Self::Mtl(text) => {
                    format!("{} cannot be read", quoted(line_at(text, offset).1))
                }
            }),
        };
        fault.at(self.place(offset))
    }

    fn damaged(self, problem: &str) -> AssetError {
        match self {
            Self::Binary(_) | Self::Ascii(_) => {
                AssetError::invalid(problem, "copy or export the whole file again")
            }
            Self::Obj { .. } | Self::Mtl(_) => {
                AssetError::invalid(problem, "give all of its values, and numbers such as -1.5")
            }
        }
    }

    /// The parser's errors have no position, so it runs again and reports every step.
    fn failure_offset(self) -> usize {
        let mut offset = 0;
        let mut follow = |progress: &Progress| {
            offset = offset.max(progress.bytes_read as usize);
            ProgressResult::Continue
        };
        let progress_cb = ProgressCb::Mut(&mut follow);
        let options = LoadOpts { progress_cb, progress_interval_hint: 1, ..self.options() };
        drop(ufbx::load_memory(self.bytes(), options));
        offset.min(self.bytes().len())
    }

    fn place(self, offset: usize) -> String {
        match self {
            Self::Binary(_) => format!("byte {offset}"),
            Self::Ascii(text) | Self::Obj { text, .. } | Self::Mtl(text) => {
                format!("line {}", line_at(text, offset).0)
            }
        }
    }
}

/// The parser takes a text that stops early for a scene with fewer links between its objects.
fn is_whole(text: &str, version: u32) -> bool {
    let (mut depth, mut in_string, mut in_comment) = (0_i64, false, false);
    for byte in text.bytes() {
        match byte {
            b'\n' => in_comment = false,
            _ if in_comment => {}
            b'"' => in_string = !in_string,
            _ if in_string => {}
            b';' => in_comment = true,
            b'{' => depth += 1,
            b'}' => depth -= 1,
            _ => {}
        }
    }
    let connections = text.rfind("Connections:").map(|start| &text[start..]);
    depth <= 0
        && (version < FIRST_CONNECTED_VERSION || connections.is_some_and(|it| it.contains('}')))
}

/// The number and the text of the last line with content that starts before `offset`.
fn line_at(text: &str, offset: usize) -> (usize, &str) {
    let read = text[..text.floor_char_boundary(offset)].trim_end();
    let start = read.rfind('\n').map_or(0, |end| end + 1);
    (read.matches('\n').count() + 1, text[start..].lines().next().unwrap_or_default())
}
