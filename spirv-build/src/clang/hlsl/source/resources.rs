//! Gives the source the header's textures and samplers, and shifts its registers.

use std::collections::BTreeMap;

use super::tokens::Tokens;

const SAMPLERS: [&str; 2] = ["SamplerState", "SamplerComparisonState"];
#[rustfmt::skip]
const TEXTURES: [&str; 9] = [
    "Texture1D", "Texture1DArray", "Texture2D", "Texture2DArray", "Texture2DMS", "Texture2DMSArray", "Texture3D",
    "TextureCube", "TextureCubeArray",
];
pub(super) const SUBPASS_INPUTS: [&str; 2] = ["SubpassInput", "SubpassInputMS"];
const STORAGE_TEXTURES: [&str; 5] =
    ["RWTexture1D", "RWTexture1DArray", "RWTexture2D", "RWTexture2DArray", "RWTexture3D"];

/// DXC's name for each of SPIR-V's image formats, in their order.
#[rustfmt::skip]
const FORMATS: [&str; 42] = [
    "unknown", "rgba32f", "rgba16f", "r32f", "rgba8", "rgba8snorm", "rg32f", "rg16f", "r11g11b10f", "r16f", "rgba16",
    "rgb10a2", "rg16", "rg8", "r16", "r8", "rgba16snorm", "rg16snorm", "rg8snorm", "r16snorm", "r8snorm", "rgba32i",
    "rgba16i", "rgba8i", "r32i", "rg32i", "rg16i", "rg8i", "r16i", "r8i", "rgba32ui", "rgba16ui", "rgba8ui", "r32ui",
    "rgb10a2ui", "rg32ui", "rg16ui", "rg8ui", "r16ui", "r8ui", "r64ui", "r64i",
];

/// These mean nothing to Vulkan, or only what holds anyway.
const IDLE_MODIFIERS: [&str; 3] = ["snorm", "unorm", "uniform"];

pub(super) fn adapt(tokens: &mut Tokens, shifts: &BTreeMap<char, u32>) -> Result<(), String> {
    // The position and the number of a format that awaits its texture.
    let mut format: Option<(usize, usize)> = None;
    for at in tokens.positions() {
        let text = tokens.text(at);
        // clang supplies the brackets only for its own templates.
        let brackets = if tokens.text(at + 1) == "<" { "" } else { "<>" };
        if SAMPLERS.contains(&text) {
            tokens.replace(at, format!("__hlsl::{text}"));
        } else if tokens.is_modifier(at, "sampler") {
            tokens.replace(at, "__hlsl::SamplerState".to_owned());
        } else if text.strip_prefix("RasterizerOrdered").is_some_and(|kind| kind.ends_with("Buffer")) {
            return Err(tokens.error(at, "clang would not order the accesses to this resource"));
        } else if TEXTURES.contains(&text) || SUBPASS_INPUTS.contains(&text) {
            tokens.replace(at, format!("__hlsl::{text}{brackets}"));
        } else if STORAGE_TEXTURES.contains(&text) {
            let format = format.take().map(|(_, number)| number.to_string()).unwrap_or_default();
            tokens.replace(at, format!("__hlsl::Formatted<{format}>::{text}{brackets}"));
        } else if IDLE_MODIFIERS.iter().any(|word| tokens.is_modifier(at, word)) {
            tokens.remove(at..at + 1);
        } else if tokens.starts_with(at, &[":", "register", "("]) {
            shift(tokens, at + 3, shifts)?;
        } else if let (";", Some((attribute, _))) = (text, format) {
            return Err(tokens.error(attribute, "`vk::image_format` is supported only on a `RWTexture`"));
        } else if let Some(attribute) = tokens.vk_attribute(at) {
            match attribute.name {
                "image_format" => {
                    let name = tokens.string_in(&attribute);
                    let number = FORMATS.iter().position(|&known| known == name);
                    format =
                        Some((at, number.ok_or_else(|| tokens.error(at, &format!("`{name}` is no image format")))?));
                }
                // A texture and a sampler on one binding are one descriptor without it.
                "combinedImageSampler" => {}
                _ => continue,
            }
            tokens.remove(attribute.whole);
        }
    }
    Ok(())
}

/// `at` is a register, such as `t3`.
fn shift(tokens: &mut Tokens, at: usize, shifts: &BTreeMap<char, u32>) -> Result<(), String> {
    let mut characters = tokens.text(at).chars();
    let letter = characters.next().unwrap_or_default().to_ascii_lowercase();
    if let (Some(&shift), Ok(number)) = (shifts.get(&letter), characters.as_str().parse::<u32>()) {
        let binding = number.checked_add(shift).ok_or_else(|| tokens.error(at, "the shifted binding is too large"))?;
        tokens.replace(at, format!("{letter}{binding}"));
    }
    Ok(())
}
