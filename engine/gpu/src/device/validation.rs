//! Settings for the validation layer, and the callback that counts its messages.

use std::ffi::{CStr, c_void};
use std::sync::Arc;

use ash::vk;

use super::audit::Counters;

type Severity = vk::DebugUtilsMessageSeverityFlagsEXT;
type Kind = vk::DebugUtilsMessageTypeFlagsEXT;

pub(super) const LAYER: &CStr = c"VK_LAYER_KHRONOS_validation";

/// How older layers turn on synchronization checks. Chaining this and [`settings`] suits all.
pub(super) const FEATURES: [vk::ValidationFeatureEnableEXT; 1] =
    [vk::ValidationFeatureEnableEXT::SYNCHRONIZATION_VALIDATION];

/// How newer layers turn them on. Without the heuristic they ignore what shaders touch.
pub(super) fn settings() -> [vk::LayerSettingEXT<'static>; 2] {
    static ON: vk::Bool32 = vk::TRUE;
    [c"validate_sync", c"syncval_shader_accesses_heuristic"].map(|name| {
        let mut setting = vk::LayerSettingEXT::default()
            .layer_name(LAYER)
            .setting_name(name)
            .ty(vk::LayerSettingTypeEXT::BOOL32);
        // The builder would count bytes where Vulkan counts values.
        setting.value_count = 1;
        setting.p_values = std::ptr::from_ref(&ON).cast();
        setting
    })
}

/// `counters` must outlive the instance and any messenger made from the result.
pub(super) fn messenger(counters: &Arc<Counters>) -> vk::DebugUtilsMessengerCreateInfoEXT<'static> {
    vk::DebugUtilsMessengerCreateInfoEXT::default()
        .message_severity(Severity::WARNING | Severity::ERROR)
        .message_type(Kind::GENERAL | Kind::VALIDATION | Kind::PERFORMANCE)
        .pfn_user_callback(Some(on_message))
        .user_data(Arc::as_ptr(counters).cast_mut().cast())
}

unsafe extern "system" fn on_message(
    _severity: Severity,
    kind: Kind,
    data: *const vk::DebugUtilsMessengerCallbackDataEXT<'_>,
    counters: *mut c_void,
) -> vk::Bool32 {
    // SAFETY: Vulkan passes valid data for the length of the call, and the user pointer is the
    // one from `messenger`, which outlives the instance.
    let (id, text, counters) = unsafe {
        (
            (*data).message_id_name_as_c_str(),
            (*data).message_as_c_str(),
            &*counters.cast::<Counters>(),
        )
    };
    let [id, text] = [id, text].map(|text| text.unwrap_or_default().to_string_lossy());
    if is_about_our_calls(kind, &id, &text) {
        counters.report(&text);
    } else {
        log::debug!("{text}");
    }
    vk::FALSE
}

/// Hints on speed, and remarks on the installed drivers and layers, are no fault of the program.
fn is_about_our_calls(kind: Kind, id: &str, text: &str) -> bool {
    match id {
        "Loader Message" => text.contains("VUID-"),
        // Each generation of the layer remarks on the settings that are meant for the other.
        "VALIDATION-SETTINGS" | "VUID-VkInstanceCreateInfo-pNext-pNext" => false,
        _ => kind.contains(Kind::VALIDATION),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn loader_chatter_is_not_counted() {
        let both = Kind::GENERAL | Kind::VALIDATION;
        assert!(!is_about_our_calls(both, "Loader Message", "Failed to open dynamic library"));
        assert!(is_about_our_calls(both, "Loader Message", "Invalid device [VUID-vkX-parameter]"));
        assert!(is_about_our_calls(Kind::VALIDATION, "SYNC-HAZARD-READ-AFTER-WRITE", ""));
        assert!(!is_about_our_calls(Kind::PERFORMANCE, "OutputNotConsumed", ""));
    }
}
