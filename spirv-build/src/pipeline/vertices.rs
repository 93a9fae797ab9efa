//! Lays out a vertex shader's inputs in buffers: in the order of their locations, with no more padding than alignment
//! needs. An input that the code does not read keeps its place, so that editing the code never moves another.

use std::collections::BTreeMap;

use spirv_backend::Error;
use spirv_backend::reflection::{DataType, Member, Scalar, Stage, StageVariable};

use super::{Part, Word, listed};

/// Far beyond any device's `maxVertexInputAttributes`.
const MOST_LOCATIONS: u32 = 256;
/// Metal and WebGPU need this of offsets and strides.
const LEAST_ALIGNMENT: u32 = 4;

/// The `VkFormat` of one to four unsigned lanes of each width. Those of signed lanes and of floats follow it.
const UNSIGNED_FORMATS: [(u32, [i32; 4]); 3] =
    [(16, [74, 81, 88, 95]), (32, [98, 101, 104, 107]), (64, [110, 113, 116, 119])];

pub(crate) struct VertexBuffer {
    pub is_per_instance: bool,
    /// A struct with the inputs. Its size is the stride.
    pub element: DataType,
    pub attributes: Vec<Attribute>,
}

/// What the buffer gives one location.
pub(crate) struct Attribute {
    pub name: String,
    pub location: u32,
    pub offset: u32,
    pub scalar: Scalar,
    pub lanes: u32,
    pub format: i32,
}

/// The part of an input that lies in one attribute.
#[derive(Clone, Copy)]
struct Column {
    location: u32,
    first_lane: u32,
    scalar: Scalar,
    lanes: u32,
}

impl Column {
    fn data(self) -> DataType {
        if self.lanes == 1 { DataType::Scalar(self.scalar) } else { DataType::Vector(self.scalar, self.lanes) }
    }
}

struct Input<'a> {
    name: &'a str,
    columns: Vec<Column>,
}

/// The buffer of vertices and then that of instances, without one that would be empty.
pub(super) fn buffers(parts: &[Part], per_instance: &[Word]) -> Result<Vec<VertexBuffer>, Error> {
    let part = parts.iter().find(|part| part.stage() == Stage::Vertex);
    let entry = part.map(Part::entry);
    let mut variables: Vec<_> = entry.iter().flat_map(|it| it.inputs.iter().chain(&it.unused_inputs)).collect();
    variables.sort_by_key(|variable| (variable.location, variable.component));
    if let Some(unknown) = per_instance.iter().find(|word| variables.iter().all(|it| it.name != word.text)) {
        let help = format!("the vertex inputs are: {}", listed(variables.iter().map(|variable| &variable.name)));
        return Err(unknown.error(format!("there is no vertex input `{}`", unknown.text)).help(help).into());
    }
    let Some(part) = part else { return Ok(Vec::new()) };

    let mut buffers = Vec::new();
    for is_per_instance in [false, true] {
        let belongs = |it: &&&StageVariable| per_instance.iter().any(|word| word.text == it.name) == is_per_instance;
        let inputs: Vec<_> = variables.iter().filter(belongs).copied().collect();
        if !inputs.is_empty() {
            let unfit = |name| part.word.error(format!("no vertex attribute can hold the input `{name}` of {part}"));
            buffers.push(buffer(&inputs, is_per_instance).map_err(unfit)?);
        }
    }
    if let [vertices, instances] = &buffers[..]
        && let Some(both) = vertices.attributes.iter().find(|it| instances.attribute(it.location).is_some())
    {
        let message = format!("location {} of {part} would advance with both vertices and instances", both.location);
        return Err(per_instance[0].error(message).into());
    }
    Ok(buffers)
}

impl VertexBuffer {
    fn attribute(&self, location: u32) -> Option<&Attribute> {
        self.attributes.iter().find(|attribute| attribute.location == location)
    }
}

/// Fails with the name of an input that has no format.
fn buffer<'a>(variables: &[&'a StageVariable], is_per_instance: bool) -> Result<VertexBuffer, &'a str> {
    let mut inputs = Vec::new();
    let mut attributes = BTreeMap::new();
    for variable in variables {
        let name = variable.name.as_str();
        let mut columns = Vec::new();
        split(&variable.data, &mut { variable.location }, variable.component, &mut columns).ok_or(name)?;
        for &Column { location, first_lane, scalar, lanes } in &columns {
            let empty = || Attribute { name: name.to_owned(), location, offset: 0, scalar, lanes: 0, format: 0 };
            let attribute = attributes.entry(location).or_insert_with(empty);
            attribute.lanes = attribute.lanes.max(first_lane + lanes);
            attribute.format = format(scalar, attribute.lanes).filter(|_| attribute.scalar == scalar).ok_or(name)?;
        }
        inputs.push(Input { name, columns });
    }

    let mut end = 0_u32;
    let mut alignment = LEAST_ALIGNMENT;
    for attribute in attributes.values_mut() {
        let own_alignment = attribute.scalar.size().max(LEAST_ALIGNMENT);
        attribute.offset = end.next_multiple_of(own_alignment);
        end = attribute.offset + attribute.scalar.size() * attribute.lanes;
        alignment = alignment.max(own_alignment);
    }
    let mut members: Vec<_> = inputs.iter().flat_map(|input| members(input, &attributes)).collect();
    members.sort_by_key(|member| member.offset);
    let name = if is_per_instance { "Instance" } else { "Vertex" };
    let element = DataType::Struct { name: Some(name.to_owned()), size: end.next_multiple_of(alignment), members };
    Ok(VertexBuffer { is_per_instance, element, attributes: attributes.into_values().collect() })
}

/// Adds the columns of `data`, from `location` on.
fn split(data: &DataType, location: &mut u32, component: u32, columns: &mut Vec<Column>) -> Option<()> {
    let (scalar, lanes) = match data {
        DataType::Scalar(scalar) => (*scalar, 1),
        DataType::Vector(scalar, lanes) => (*scalar, *lanes),
        DataType::Array { element, count, .. } => {
            return (0..(*count)?).try_for_each(|_| split(element, location, component, columns));
        }
        DataType::Struct { members, .. } => {
            return members.iter().try_for_each(|member| split(&member.data, location, 0, columns));
        }
    };
    // A location has four components, of 32 bits or fewer.
    let components_in_a_lane = scalar.size().div_ceil(4);
    columns.push(Column { location: *location, first_lane: component / components_in_a_lane, scalar, lanes });
    *location = location.checked_add((lanes * components_in_a_lane).div_ceil(4)).filter(|&it| it <= MOST_LOCATIONS)?;
    Some(())
}

fn format(scalar: Scalar, lanes: u32) -> Option<i32> {
    let (bits, step) = match scalar {
        Scalar::Int(bits) => (bits, 0),
        Scalar::Signed(bits) => (bits, 1),
        Scalar::Float(bits) => (bits, 2),
        Scalar::Bool => return None,
    };
    let (_, formats) = UNSIGNED_FORMATS.iter().find(|(width, _)| *width == bits)?;
    Some(formats.get(lanes.checked_sub(1)? as usize)? + step)
}

/// An input is one member, unless its columns differ or lie apart.
fn members(&Input { name, ref columns }: &Input, attributes: &BTreeMap<u32, Attribute>) -> Vec<Member> {
    let member = |(index, column): (usize, &Column)| Member {
        name: Some(format!("{name} {index}")),
        offset: attributes[&column.location].offset + column.first_lane * column.scalar.size(),
        data: column.data(),
    };
    let pieces: Vec<_> = columns.iter().enumerate().map(member).collect();
    let follows =
        |pair: &[Member]| pair[0].data == pair[1].data && pair[0].offset + pair[0].data.size() == pair[1].offset;
    let data = match &pieces[..] {
        [only] => only.data.clone(),
        [first, ..] if pieces.windows(2).all(follows) => DataType::Array {
            element: Box::new(first.data.clone()),
            count: Some(pieces.len() as u32),
            stride: first.data.size(),
        },
        _ => return pieces,
    };
    vec![Member { name: Some(name.to_owned()), offset: pieces[0].offset, data }]
}
