//! The one check on any value from another machine or from a file, whatever its type.
//!
//! It walks the value as serde would write it, so a new field is covered with no more code.

use std::fmt::Display;

use serde::{Serialize, ser};

/// The square and the cube of a number this large are still finite.
const LARGEST_FLOAT: f64 = 1e12;
/// Ticks and ids leave room to count on from. This is over two years of play.
const LARGEST_COUNT: u32 = 4_000_000_000;
const MAX_TEXT_BYTES: usize = 64 * 1024;
pub(crate) const MAX_ENTRIES: usize = 16 * 1024;

/// Why a value is refused.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct Unfit(String);

/// About how many bytes `value` takes up, unless it holds what no game could.
pub fn vet(value: &impl Serialize) -> Result<usize, Unfit> {
    let mut scales = Scales(0);
    value.serialize(&mut scales).map(|()| scales.0)
}

/// Whether `text` holds something that would steer a terminal.
pub(crate) fn has_controls(text: &str) -> bool {
    text.contains(|c: char| c.is_control() && !matches!(c, '\n' | '\r' | '\t'))
}

struct Scales(usize);

impl Scales {
    fn weigh(&mut self, bytes: usize, is_fit: bool, fault: &str) -> Result<(), Unfit> {
        self.0 += bytes;
        if is_fit { Ok(()) } else { Err(Unfit(fault.into())) }
    }

    fn list(&mut self, length: Option<usize>) -> Result<&mut Self, Unfit> {
        let is_fit = length.is_none_or(|length| length <= MAX_ENTRIES);
        self.weigh(size_of::<Vec<()>>(), is_fit, "a list is too long").map(|()| self)
    }
}

impl ser::Error for Unfit {
    fn custom<T: Display>(why: T) -> Self {
        Self(why.to_string())
    }
}

/// Methods for what is fit whatever its value. Each gives `()`, or else `self` for its parts.
macro_rules! always_fit {
    ($($method:ident($($argument:ty),*))*) => {$(
        fn $method(self, $(_: $argument),*) -> Result<(), Unfit> {
            self.weigh(4, true, "")
        }
    )*};
    (=> $($method:ident($($argument:ty),*))*) => {$(
        fn $method(self, $(_: $argument),*) -> Result<Self, Unfit> {
            Ok(self)
        }
    )*};
}

/// Methods that pass a part on to be vetted.
macro_rules! part {
    ($own:ty: $($method:ident($($argument:ty),*))*) => {$(
        fn $method<T: Serialize + ?Sized>(self: $own, $(_: $argument,)* part: &T) -> Result<(), Unfit> {
            let scales: &mut Scales = self;
            part.serialize(scales)
        }
    )*};
}

macro_rules! compound {
    ($($form:ident { $($methods:tt)* })*) => {$(
        impl ser::$form for &mut Scales {
            type Ok = ();
            type Error = Unfit;

            part!(&mut Self: $($methods)*);

            fn end(self) -> Result<(), Unfit> {
                Ok(())
            }
        }
    )*};
}

compound! {
    SerializeSeq { serialize_element() }
    SerializeTuple { serialize_element() }
    SerializeTupleStruct { serialize_field() }
    SerializeTupleVariant { serialize_field() }
    SerializeMap { serialize_key() serialize_value() }
    SerializeStruct { serialize_field(&'static str) }
    SerializeStructVariant { serialize_field(&'static str) }
}

impl ser::Serializer for &mut Scales {
    type Ok = ();
    type Error = Unfit;
    type SerializeSeq = Self;
    type SerializeTuple = Self;
    type SerializeTupleStruct = Self;
    type SerializeTupleVariant = Self;
    type SerializeMap = Self;
    type SerializeStruct = Self;
    type SerializeStructVariant = Self;

    always_fit! {
        serialize_bool(bool) serialize_char(char) serialize_none() serialize_unit()
        serialize_i8(i8) serialize_i16(i16) serialize_i32(i32) serialize_i64(i64)
        serialize_u8(u8) serialize_u16(u16) serialize_u64(u64) serialize_u128(u128)
        serialize_unit_struct(&'static str)
        serialize_unit_variant(&'static str, u32, &'static str)
    }

    always_fit! { =>
        serialize_tuple(usize)
        serialize_tuple_struct(&'static str, usize)
        serialize_tuple_variant(&'static str, u32, &'static str, usize)
        serialize_struct(&'static str, usize)
        serialize_struct_variant(&'static str, u32, &'static str, usize)
    }

    part! { Self:
        serialize_some()
        serialize_newtype_struct(&'static str)
        serialize_newtype_variant(&'static str, u32, &'static str)
    }

    fn serialize_u32(self, count: u32) -> Result<(), Unfit> {
        self.weigh(4, count <= LARGEST_COUNT, "a count is too large")
    }

    fn serialize_f32(self, number: f32) -> Result<(), Unfit> {
        self.serialize_f64(number.into())
    }

    fn serialize_f64(self, number: f64) -> Result<(), Unfit> {
        self.weigh(4, number.abs() <= LARGEST_FLOAT, "a number is too large, or is not one")
    }

    fn serialize_str(self, text: &str) -> Result<(), Unfit> {
        let is_fit = text.len() <= MAX_TEXT_BYTES && !has_controls(text);
        let fault = "a text is too long, or holds control characters";
        self.weigh(size_of::<String>() + text.len(), is_fit, fault)
    }

    fn serialize_bytes(self, bytes: &[u8]) -> Result<(), Unfit> {
        self.weigh(bytes.len(), true, "")
    }

    fn serialize_seq(self, length: Option<usize>) -> Result<Self, Unfit> {
        self.list(length)
    }

    fn serialize_map(self, length: Option<usize>) -> Result<Self, Unfit> {
        self.list(length)
    }
}
