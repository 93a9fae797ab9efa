//! The output of a geometry shader.

/// Adds a vertex with the outputs' present values to the strip. The outputs are undefined afterwards.
///
/// # Safety
/// The invocation emits no more than `output_vertices`, and has only one stream.
#[inline]
pub unsafe fn emit_vertex() {
    call!(EmitVertex());
}

/// Ends the strip, so that the next vertex starts another.
///
/// # Safety
/// The shader has only one stream.
#[inline]
pub unsafe fn end_primitive() {
    call!(EndPrimitive());
}

const fn stream_number(stream: i64) -> u32 {
    assert!(0 <= stream && stream <= i32::MAX as i64, "there is no such stream");
    stream as u32
}

/// [`emit_vertex`] for one of several streams.
///
/// # Safety
/// The invocation emits no more than `output_vertices`, and the device has that stream.
pub unsafe fn emit_stream_vertex<const STREAM: i64>() {
    call!(EmitStreamVertex(const stream_number(STREAM)));
}

/// [`end_primitive`] for one of several streams.
///
/// # Safety
/// The device has that stream.
pub unsafe fn end_stream_primitive<const STREAM: i64>() {
    call!(EndStreamPrimitive(const stream_number(STREAM)));
}
