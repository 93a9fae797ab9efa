//! Graphics shaders that use just what a test names.

#[derive(Clone, Default)]
pub struct Stage {
    kind: &'static str,
    globals: String,
    body: String,
}

pub fn vertex() -> Stage {
    Stage { kind: "vertex", ..Stage::default() }
}

pub fn fragment() -> Stage {
    Stage { kind: "pixel", ..Stage::default() }
}

pub fn compute() -> Stage {
    Stage { kind: r#"compute" "hlsl.numthreads"="1,1,1"#, ..Stage::default() }
}

const TEXTURE: &str = r#"target("spirv.Image", float, 1, 2, 0, 0, 1, 0)"#;
pub const CUBE: &str = r#"target("spirv.Image", float, 3, 2, 0, 0, 1, 0)"#;

/// The decorations for a place such as `2`, or `2.1` for a component.
fn decorations(place: &str) -> String {
    let (location, component) = place.split_once('.').map_or((place, None), |(at, within)| (at, Some(within)));
    let component = component.map(|within| format!(", !{{i32 31, i32 {within}}}")).unwrap_or_default();
    format!("!spirv.Decorations !{{!{{i32 30, i32 {location}}}{component}}}")
}

impl Stage {
    pub fn with(mut self, globals: &str, body: &str) -> Self {
        self.globals += &format!("{globals}\n");
        self.body += &format!("{body}\n");
        self
    }

    /// An input that the code does not read.
    pub fn declare(self, name: &str, place: &str, ty: &str) -> Self {
        self.with(&format!("@{name} = external addrspace(7) constant {ty}, {}", decorations(place)), "")
    }

    pub fn input(self, name: &str, place: &str, ty: &str) -> Self {
        self.declare(name, place, ty).with("", &format!("%{name} = load volatile {ty}, ptr addrspace(7) @{name}"))
    }

    pub fn output(self, name: &str, place: &str, ty: &str) -> Self {
        let global = format!("@{name} = external addrspace(8) global {ty}, {}", decorations(place));
        self.with(&global, &format!("store {ty} zeroinitializer, ptr addrspace(8) @{name}"))
    }

    pub fn push(self, ty: &str) -> Self {
        let global = format!("@pushed = external addrspace(13) externally_initialized global {ty}");
        self.with(&global, &format!("%pushed = load volatile {ty}, ptr addrspace(13) @pushed"))
    }

    /// Gives `%name` the resource at `binding` of set 0, or at `set.binding`.
    pub fn bind(self, name: &str, binding: &str, ty: &str) -> Self {
        let (set, binding) = binding.split_once('.').unwrap_or(("0", binding));
        let global = format!("@{name}.name = private constant [{} x i8] c\"{name}\\00\"", name.len() + 1);
        let arguments = format!("i32 {set}, i32 {binding}, i32 1, i32 0, ptr @{name}.name");
        self.with(&global, &format!("%{name} = call {ty} @llvm.spv.resource.handlefrombinding({arguments})"))
    }

    /// A storage buffer of `element`, which the code reads.
    pub fn buffer(self, name: &str, binding: &str, element: &str) -> Self {
        let ty = format!(r#"target("spirv.VulkanBuffer", [0 x {element}], 12, 0)"#);
        let read = format!(
            "%{name}.at = call ptr addrspace(11) @llvm.spv.resource.getpointer({ty} %{name}, i32 0)
            %{name}.first = load volatile {element}, ptr addrspace(11) %{name}.at"
        );
        self.bind(name, binding, &ty).with("", &read)
    }

    /// HLSL's `cbuffer`, whose members have names. A stage can have one.
    pub fn constants(self, name: &str, binding: &str, members: &[(&str, &str)]) -> Self {
        let types: Vec<_> = members.iter().map(|(_, ty)| *ty).collect();
        let ty = format!(r#"target("spirv.VulkanBuffer", %__cblayout_{name}, 2, 0)"#);
        let mut globals = format!("%__cblayout_{name} = type <{{ {} }}>\n", types.join(", "));
        globals += &format!("@{name}.cb = internal global {ty} poison\n");
        let mut body = format!("store {ty} %{name}, ptr @{name}.cb\n");
        let mut listed = format!("ptr @{name}.cb");
        for (member, ty) in members {
            globals += &format!("@{member} = external addrspace(12) global {ty}\n");
            body += &format!("%{member}.read = load volatile {ty}, ptr addrspace(12) @{member}\n");
            listed += &format!(", ptr addrspace(12) @{member}");
        }
        self.with(&format!("{globals}!hlsl.cbs = !{{!0}}\n!0 = !{{{listed}}}"), "")
            .bind(name, binding, &ty)
            .with("", &body)
    }

    /// Samples `name` through `sampler`, into the output at location 7.
    pub fn sample(self, name: &str, binding: &str, sampler_binding: &str) -> Self {
        self.sample_as(TEXTURE, 2, name, binding, sampler_binding)
    }

    pub fn sample_as(self, ty: &str, lanes: u32, name: &str, binding: &str, sampler_binding: &str) -> Self {
        let sampler = r#"target("spirv.Sampler")"#;
        let sample = format!(
            "%texel = call float @llvm.spv.resource.samplelevel({ty} %{name}, {sampler} %sampler,
                <{lanes} x float> splat (float 0.5), float 0.0, <{lanes} x i32> zeroinitializer)
            store float %texel, ptr addrspace(8) @texel"
        );
        let output = format!("@texel = external addrspace(8) global float, {}", decorations("7"));
        self.bind(name, binding, ty).bind("sampler", sampler_binding, sampler).with(&output, &sample)
    }

    pub fn named(&self, entry_point: &str) -> String {
        let Self { kind, globals, body } = self;
        format!("{globals}define void @{entry_point}() \"hlsl.shader\"=\"{kind}\" {{\n{body}ret void\n}}\n")
    }

    pub fn ir(&self) -> String {
        self.named("main")
    }
}
