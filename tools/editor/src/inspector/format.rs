//! How the bits of a texel make its channels, as the name of its format tells.

use bunraku::gpu::vk;

/// In the order of the constants in `tap.glsl`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    Unorm,
    Snorm,
    Uint,
    Sint,
    Sfloat,
    Ufloat,
    SharedExponent,
}

/// Depth counts as red.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct TexelFormat {
    pub(super) shifts: [u32; 4],
    /// 0 for a channel that it lacks.
    pub(super) widths: [u32; 4],
    pub(super) kind: Kind,
}

impl TexelFormat {
    /// sRGB counts as it is stored, and stencil is left out, as it is of a copy.
    pub(super) fn of(format: vk::Format) -> Self {
        let name = format!("{format:?}").replace("X8_", "X8");
        let mut words = name.split('_');
        let fields = words.next().unwrap_or_default();
        let kind = match words.next().unwrap_or_default() {
            _ if fields.starts_with('E') => Kind::SharedExponent,
            "SNORM" => Kind::Snorm,
            "UINT" | "USCALED" => Kind::Uint,
            "SINT" | "SSCALED" => Kind::Sint,
            "SFLOAT" => Kind::Sfloat,
            "UFLOAT" => Kind::Ufloat,
            _ => Kind::Unorm,
        };
        let widths = fields.split(char::is_alphabetic).filter_map(|it| it.parse::<u32>().ok());
        let mut fields = Vec::from_iter(fields.matches(char::is_alphabetic).zip(widths));
        // A packed format names its highest bits first.
        if name.contains("PACK") {
            fields.reverse();
        }
        let (mut this, mut shift) = (Self { shifts: [0; 4], widths: [0; 4], kind }, 0);
        for (letter, width) in fields {
            if let Some(channel) = "RGBA".find(&letter.replace('D', "R")) {
                (this.shifts[channel], this.widths[channel]) = (shift, width);
            }
            shift += width;
        }
        this
    }

    pub(super) fn channels(&self) -> impl Iterator<Item = usize> + use<> {
        let widths = self.widths;
        (0..4).filter(move |channel| widths[*channel] > 0)
    }

    pub(super) fn is_float(&self) -> bool {
        matches!(self.kind, Kind::Sfloat | Kind::Ufloat | Kind::SharedExponent)
    }

    pub(super) fn is_integer(&self) -> bool {
        matches!(self.kind, Kind::Uint | Kind::Sint)
    }

    /// Of a channel, as `tap_measure.comp` gives it.
    pub(super) fn text_of(&self, bits: u32) -> String {
        match self.kind {
            Kind::Uint => bits.to_string(),
            Kind::Sint => bits.cast_signed().to_string(),
            _ => super::units::number(f32::from_bits(bits)),
        }
    }
}
