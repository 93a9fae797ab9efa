//! What a file's name says of its language and its stage.

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Language {
    Hlsl,
    OpenClC,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Stage {
    Vertex,
    Fragment,
    Compute,
    /// Linked code, which has no entry point.
    Library,
}

/// The extensions that name a stage which clang compiles.
const STAGE_EXTENSIONS: [&str; 3] = ["vert", "frag", "comp"];
/// Those that name another.
const OTHER_STAGE_EXTENSIONS: [&str; 11] =
    ["geom", "tesc", "tese", "mesh", "task", "rgen", "rint", "rahit", "rchit", "rmiss", "rcall"];
const LANGUAGE_EXTENSIONS: [&str; 7] = ["hlsl", "fx", "cl", "glsl", "wgsl", "slang", "metal"];

fn extension(path: &str) -> String {
    path.rsplit_once('.').map_or("", |(_, extension)| extension).to_ascii_lowercase()
}

/// Whether the extension is a stage, and thus needed to tell `a.vert` from `a.frag`.
pub(crate) fn ends_in_stage(path: &str) -> bool {
    let extension = extension(path);
    STAGE_EXTENSIONS.contains(&&*extension) || OTHER_STAGE_EXTENSIONS.contains(&&*extension)
}

pub(crate) fn looks_like_a_shader(path: &str) -> bool {
    ends_in_stage(path) || LANGUAGE_EXTENSIONS.contains(&&*extension(path))
}

impl Language {
    pub fn parse(name: &str) -> Option<Self> {
        [Self::Hlsl, Self::OpenClC].into_iter().find(|language| language.name() == name)
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Hlsl => "hlsl",
            Self::OpenClC => "opencl-c",
        }
    }

    /// The language that takes this file, if it is turned on.
    pub fn of_path(path: &str) -> Option<Self> {
        match &*extension(path) {
            "cl" => Some(Self::OpenClC),
            "hlsl" | "fx" => Some(Self::Hlsl),
            other => STAGE_EXTENSIONS.contains(&other).then_some(Self::Hlsl),
        }
    }
}

impl Stage {
    pub fn parse(name: &str) -> Option<Self> {
        match name {
            "vertex" | "vert" | "vs" => Some(Self::Vertex),
            "fragment" | "frag" | "fs" | "pixel" | "ps" => Some(Self::Fragment),
            "compute" | "comp" | "cs" => Some(Self::Compute),
            _ => None,
        }
    }

    /// From `a.vert`, or from the last word of a name such as `a.vert.hlsl` or `a_vs.hlsl`.
    pub(super) fn of_path(path: &str) -> Option<Self> {
        let name = path.rsplit('/').next()?.to_ascii_lowercase();
        let (stem, extension) = name.rsplit_once('.')?;
        Self::parse(extension).or_else(|| Self::parse(stem.rsplit(['.', '_', '-']).next()?))
    }

    pub(super) fn in_triple(self) -> &'static str {
        match self {
            Self::Vertex => "vertex",
            Self::Fragment => "pixel",
            Self::Compute => "compute",
            Self::Library => "library",
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_stage_comes_from_the_end_of_the_name() {
        for path in ["a.vert", "a.frag/a.vert.hlsl", "a.vs.hlsl", "Sky_VS.HLSL", "vertex.hlsl"] {
            assert_eq!(Stage::of_path(path), Some(Stage::Vertex), "{path}");
        }
        for path in ["common.hlsl", "a.vs/maps.hlsl", "ps.common.hlsl", "a.geom"] {
            assert_eq!(Stage::of_path(path), None, "{path}");
        }
    }
}
