//! Mistakes that compilers make, each with the rule that it is reported under.

use spirv_backend::validate::{Environment, validate};

use crate::{MODULES, environment_of, khronos};

/// A module, some text in it, what replaces that text, and part of the rule.
const MISTAKES: &[[&str; 4]] = &[
    ["buffers", "OpCapability Int64\n", "", "this width needs a capability among [Int64]"],
    ["buffers", " %push %weights\n", " %push\n", "is used but not listed"],
    ["buffers", "OpDecorate %scene Binding 2", "", "a resource needs a DescriptorSet and a Binding"],
    ["buffers", "%Particle 1 Offset 12", "%Particle 1 Offset 8", "each member must be aligned, and overlap no other"],
    ["buffers", "MatrixStride 16", "MatrixStride 8", "a MatrixStride must leave room"],
    ["buffers", "OpDecorate %Masses", "OpDecorate %Weights ArrayStride 4\nOpDecorate %Masses", "no explicit layout"],
    ["buffers", "OpUConvert %u8 %short", "OpConvertFToU %u8 %drag", "a narrow number can only be stored"],
    ["buffers", "IMul %period %2", "IMul %period %half", "must be integer"],
    ["buffers", "%buffer_u64 %particle %3", "%buffer_u64 %particle %1", "where the indices lead"],
    ["flow", "OpStore %word %i", "OpStore %word %j", "does not dominate this use"],
    ["flow", "%0 %choose %1 %first", "%0 %choose", "a phi has one value for each predecessor"],
    ["flow", "OpSelectionMerge %never None", "", "a branch between two paths needs an OpSelectionMerge"],
    ["flow", "%leave = OpLabel\nOpBranch %after_inner", "%leave = OpLabel\nOpBranch %done", "no structured exit"],
    ["flow", "5 %leave", "5 %inner_latch", "no structured exit"],
    ["flow", "0 %first 1 %second 2 %second", "0 %second 1 %first", "a case falls only into the next"],
    ["flow", "%start %calls", "%start %word", "cannot take pointer"],
    ["fragments", "%i32x2 %0 %0", "%i32x2 %0 %3", "a subpass input is read at a constant 0"],
    ["fragments", "OpImageSparseFetch %Texel", "OpImageSparseFetch %f32x4", "must pair an integer with the texel"],
    ["fragments", "OpExecutionMode %main PixelInterlockOrderedEXT", "", "an interlock mode"],
    ["graphics", "OpDecorate %layer_in Flat", "", "integer or double input must be Flat"],
    ["graphics", "Component 2", "Component 1", "location 0 is taken"],
    ["graphics", "OpStore %uv_out %xy", "%slope = OpDPdx %f32x2 %xy", "this needs derivatives"],
    ["images", "LocalSizeId %8 %8 %1", "LocalSizeId %8 %8 %0", "a workgroup cannot be empty"],
    ["images", "OpImageWrite %to %xyz", "OpImageWrite %to %xy", "with at least 3 lanes"],
    ["kernel", "OpGenericCastToPtr %shared_f32", "OpGenericCastToPtr %global_u32", "must keep the pointee type"],
    ["library", "OpCapability DotProductInput4x8BitPacked", "", "a dot product of this type needs a capability"],
    ["matrices", "%left %right %halves", "%right %left %halves", "this multiplies an A by a B"],
    ["matrices", "%subgroup %8 %16 %1", "%subgroup %16 %16 %1", "the rows and columns must agree"],
    ["matrices", "%element Aligned 4", "%element Aligned 2", "aligned for its largest scalar"],
    ["matrices", "OpDecorate %device_f32 ArrayStride 4", "", "the base's type needs an ArrayStride"],
    ["meshes", "OpSetMeshOutputsEXT %3 %1", "OpSetMeshOutputsEXT %3 %2", "more than OutputPrimitivesEXT allows"],
    ["meshes", "OutputTrianglesEXT", "OutputLinesEXT", "needs the mode OutputTrianglesEXT"],
    ["meshes", "OpDecorate %culled PerPrimitiveEXT", "", "must be PerPrimitiveEXT"],
    ["patches", "OpDecorate %outer Patch", "", "TessLevelOuter must be Patch"],
    ["patches", "%Surface 1 Location 3", "%Surface 1 Location 2", "location 2 is taken"],
    ["patches", "OpExecutionMode %geometry OutputPoints", "", "needs a mode among"],
    ["patches", "OpStore %shade_out %tint", "OpEmitVertex", "a TessellationEvaluation entry point cannot run this"],
    ["patches", "OpControlBarrier %2 %4", "OpControlBarrier %2 %2", "this needs workgroups"],
    ["pointers", "OpCapability VariablePointers", "", "this cannot yield a pointer"],
    ["pointers", "OpMemberDecorate %Node 1 Offset 8", "", "each member of this struct needs an Offset"],
    ["pointers", "NonPrivatePointer %queue_family", "NonPrivatePointer %1", "this memory scope needs"],
    [
        "queries",
        "InstanceIdKHR %u32 %given %1",
        "InstanceIdKHR %u32 %given %kind",
        "the intersection must be a constant",
    ],
    ["rays", "OpStore %incoming %normal", "OpStore %attribute %normal", "a ClosestHitKHR entry point cannot run this"],
    ["rays", "%far %payload", "%far %launch", "must be a variable in a class among"],
    ["rays", "BuiltIn RayTmaxKHR", "BuiltIn HitKindKHR", "a MissKHR entry point has no HitKindKHR"],
    ["waves", "%u32 0x48", "%u32 0x50", "Vulkan has no sequential consistency"],
    ["waves", "OpGroupNonUniformElect %bool %subgroup", "OpGroupNonUniformElect %bool %device", "execution scope"],
    ["waves", "OpExtension \"SPV_KHR_maximal_reconvergence\"", "", "needs an extension"],
];

fn edited(module: &str, old: &str, new: &str) -> (Vec<u32>, Environment) {
    let (_, source) = MODULES.iter().find(|&&(name, _)| name == module).unwrap();
    assert_eq!(source.matches(old).count(), 1, "`{old}` in {module}");
    let environment = environment_of(source);
    (khronos::assemble(&source.replace(old, new), environment), environment)
}

#[test]
fn each_mistake_is_named() {
    for &[module, old, new, rule] in MISTAKES {
        let (words, environment) = edited(module, old, new);
        assert!(matches!(khronos::validate(&words, environment), Some(Err(_))), "spirv-val must object to `{old}`");
        let error = validate(&words, environment).expect_err(rule);
        assert!(error.rule().contains(rule), "expected `{rule}`, got `{error}`");
    }
}

#[test]
fn an_error_shows_its_instruction() {
    let (words, environment) = edited("flow", "OpIAdd %u32 %i %1", "OpIAdd %u32 %i %true");
    let expected = "%13 must be integer, with as many lanes as the result, with as many bits as the result\n  \
                    %23 = OpIAdd %7 %22 %13";
    assert_eq!(validate(&words, environment).unwrap_err().to_string(), expected);
}

#[test]
fn an_unreachable_switch_may_share_a_case() {
    let unreachable = "%lost = OpLabel\nOpSelectionMerge %lost None\nOpSwitch %0 %leave\n%done = OpLabel";
    let (words, environment) = edited("flow", "%done = OpLabel", unreachable);
    assert_eq!(khronos::validate(&words, environment), Some(Ok(())));
    assert_eq!(validate(&words, environment), Ok(()));
}
