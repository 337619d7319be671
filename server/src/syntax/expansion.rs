//! Measures what `serde_yaml` would build from a text. It copies a value for each alias, so a few
//! kilobytes can take gigabytes.

use std::cell::Cell;
use std::fmt;

use serde::de::{
    DeserializeSeed, Deserializer, EnumAccess, Error, MapAccess, SeqAccess, VariantAccess, Visitor,
};

/// The size of the values, in units of about a byte, for each byte of text.
const MAX_GROWTH: usize = 64;
const VALUE_COST: usize = 16;

/// False also for text with aliases that does not parse.
pub fn has_bounded_expansion(yaml: &str) -> bool {
    if !yaml.contains('&') || !yaml.contains('*') {
        return true;
    }
    let left = Cell::new(yaml.len() * MAX_GROWTH);
    Budget(&left).deserialize(serde_yaml::Deserializer::from_str(yaml)).is_ok()
}

/// Visits every value without keeping it, and fails when it has seen too much.
#[derive(Clone, Copy)]
struct Budget<'a>(&'a Cell<usize>);

impl Budget<'_> {
    fn spend<E: Error>(self, cost: usize) -> Result<(), E> {
        let left = self.0.get().checked_sub(cost).ok_or_else(|| E::custom("too many aliases"))?;
        self.0.set(left);
        Ok(())
    }
}

impl<'de> DeserializeSeed<'de> for Budget<'_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        self.spend(VALUE_COST)?;
        deserializer.deserialize_any(self)
    }
}

macro_rules! accept {
    ($($method:ident($($type:ty)?)),*) => {
        $(fn $method<E: Error>(self $(, _: $type)?) -> Result<(), E> { Ok(()) })*
    };
}

impl<'de> Visitor<'de> for Budget<'_> {
    type Value = ();

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("any value")
    }

    accept!(visit_unit(), visit_none(), visit_bool(bool), visit_f64(f64));
    accept!(visit_i64(i64), visit_u64(u64), visit_i128(i128), visit_u128(u128));

    fn visit_str<E: Error>(self, text: &str) -> Result<(), E> {
        self.spend(text.len())
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<(), A::Error> {
        while items.next_element_seed(self)?.is_some() {}
        Ok(())
    }

    fn visit_map<A: MapAccess<'de>>(self, mut entries: A) -> Result<(), A::Error> {
        while entries.next_entry_seed(self, self)?.is_some() {}
        Ok(())
    }

    /// A value with a tag.
    fn visit_enum<A: EnumAccess<'de>>(self, tagged: A) -> Result<(), A::Error> {
        tagged.variant_seed(self)?.1.newtype_variant_seed(self)
    }
}
