//! A reflection as text, for a build's cache. Only the compiler that wrote the text can read it.
//!
//! The text is a list of words, each after its length and a colon. A record is its fields in order, and a list or an
//! option is its length and then its items.

use std::collections::BTreeSet;
use std::fmt::Write;
use std::sync::{Mutex, PoisonError};

use super::*;

#[doc(hidden)]
impl Reflection {
    /// The text that [`from_stored`](Self::from_stored) reads.
    pub fn to_stored(&self) -> String {
        let mut text = String::new();
        self.write(&mut text);
        text
    }

    /// `None` if the text is not a whole reflection.
    pub fn from_stored(mut text: &str) -> Option<Self> {
        Self::read(&mut text).filter(|_| text.is_empty())
    }
}

trait Stored: Sized {
    fn write(&self, text: &mut String);
    fn read(text: &mut &str) -> Option<Self>;
}

fn write_word(word: &str, text: &mut String) {
    let _ = write!(text, "{}:{word}", word.len());
}

fn read_word<'a>(text: &mut &'a str) -> Option<&'a str> {
    let (length, rest) = text.split_once(':')?;
    let (word, rest) = rest.split_at_checked(length.parse().ok()?)?;
    *text = rest;
    Some(word)
}

fn write_list<T: Stored>(items: &[T], text: &mut String) {
    items.len().write(text);
    items.iter().for_each(|item| item.write(text));
}

/// Implements [`Stored`] for each type with the same two bodies.
macro_rules! alike {
    ($($ty:ty),* => $methods:tt) => { $(impl Stored for $ty $methods)* };
}

alike!(bool, u8, u32, u64, usize, String => {
    fn write(&self, text: &mut String) {
        write_word(&self.to_string(), text);
    }

    fn read(text: &mut &str) -> Option<Self> {
        read_word(text)?.parse().ok()
    }
});

alike!(Stage, Rate, BlockKind, DescriptorKind => {
    fn write(&self, text: &mut String) {
        write_word(self.name(), text);
    }

    fn read(text: &mut &str) -> Option<Self> {
        let name = read_word(text)?;
        Self::ALL.iter().copied().find(|kind| kind.name() == name)
    }
});

/// These come from the compiler's tables, so there are few, and each is leaked once.
impl Stored for &'static str {
    fn write(&self, text: &mut String) {
        write_word(self, text);
    }

    fn read(text: &mut &str) -> Option<Self> {
        static NAMES: Mutex<BTreeSet<&str>> = Mutex::new(BTreeSet::new());
        let name = read_word(text)?;
        let mut names = NAMES.lock().unwrap_or_else(PoisonError::into_inner);
        if !names.contains(name) {
            names.insert(name.to_owned().leak());
        }
        names.get(name).copied()
    }
}

impl<T: Stored> Stored for Vec<T> {
    fn write(&self, text: &mut String) {
        write_list(self, text);
    }

    fn read(text: &mut &str) -> Option<Self> {
        (0..usize::read(text)?).map(|_| T::read(text)).collect()
    }
}

impl<T: Stored> Stored for Option<T> {
    fn write(&self, text: &mut String) {
        write_list(self.as_slice(), text);
    }

    fn read(text: &mut &str) -> Option<Self> {
        Some(Vec::read(text)?.pop())
    }
}

impl<T: Stored> Stored for [T; 3] {
    fn write(&self, text: &mut String) {
        write_list(self, text);
    }

    fn read(text: &mut &str) -> Option<Self> {
        Vec::read(text)?.try_into().ok()
    }
}

impl<T: Stored> Stored for Box<T> {
    fn write(&self, text: &mut String) {
        T::write(self, text);
    }

    fn read(text: &mut &str) -> Option<Self> {
        T::read(text).map(Self::new)
    }
}

impl Stored for (u8, u8) {
    fn write(&self, text: &mut String) {
        self.0.write(text);
        self.1.write(text);
    }

    fn read(text: &mut &str) -> Option<Self> {
        Some((u8::read(text)?, u8::read(text)?))
    }
}

macro_rules! records {
    ($($ty:ident { $($field:ident),* })*) => {$(
        impl Stored for $ty {
            fn write(&self, text: &mut String) {
                $(self.$field.write(text);)*
            }

            fn read(text: &mut &str) -> Option<Self> {
                Some(Self { $($field: Stored::read(text)?),* })
            }
        }
    )*};
}

records! {
    Reflection { entry_points, descriptors, push_constants, spec_constants, requirements }
    EntryPoint { name, stage, workgroup_size, workgroup_size_ids, inputs, unused_inputs, outputs, blocks, arguments }
    StageVariable { name, location, component, data, rate, arrayed }
    StageBlock { name, kind, data }
    KernelArgument { name, type_name, kind }
    Descriptor {
        name, samplers, set, binding, implicit, kind, count, contents, image, input_attachment,
        read, written, sampled, compared, whole_words
    }
    ImageView { dimension, arrayed, multisampled, depth, channel, signed, format }
    PushConstants { name, size, data }
    SpecConstant { id, name, scalar, default }
    Member { name, offset, data }
    Requirements {
        spirv_version, vulkan_version, capabilities, spirv_extensions, device_features, device_extensions,
        device_properties, is_for_wgpu, wgpu_features
    }
}

/// A variant is its name and then its fields.
macro_rules! choices {
    ($($ty:ident { $($variant:ident $(($($item:ident),*))? $({ $($field:ident),* })?),* })*) => {$(
        impl Stored for $ty {
            fn write(&self, text: &mut String) {
                match self {$(
                    Self::$variant $(($($item),*))? $({ $($field),* })? => {
                        write_word(stringify!($variant), text);
                        $($($item.write(text);)*)?
                        $($($field.write(text);)*)?
                    }
                )*}
            }

            fn read(text: &mut &str) -> Option<Self> {
                match read_word(text)? {
                    $(stringify!($variant) => {
                        $($(let $item = Stored::read(text)?;)*)?
                        $($(let $field = Stored::read(text)?;)*)?
                        Some(Self::$variant $(($($item),*))? $({ $($field),* })?)
                    })*
                    _ => None,
                }
            }
        }
    )*};
}

choices! {
    ArgumentKind { Global, Constant, Local, Image, Sampler, Value { size, data } }
    Scalar { Bool, Int(bits), Signed(bits), Float(bits) }
    DataType { Scalar(scalar), Vector(scalar, lanes), Array { element, count, stride }, Struct { name, size, members } }
}
