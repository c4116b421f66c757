//! Exact numbers. A literal with no fraction or exponent is an integer of any size, and any other is a double.

use std::cmp::Ordering;
use std::fmt;
use std::num::ParseIntError;
use std::str::FromStr;

/// Up to here, every integer is a double.
const EXACT: f64 = (1u64 << 53) as f64;

/// An integer of any size, for a field that its schema does not keep within `i64`.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Integer(Size);

#[derive(Clone, PartialEq, Eq, Hash)]
enum Size {
    Small(i64),
    Big(Box<str>),
}

impl Integer {
    pub fn as_i64(&self) -> Option<i64> {
        match self.0 {
            Size::Small(small) => Some(small),
            Size::Big(_) => None,
        }
    }

    pub fn as_u64(&self) -> Option<u64> {
        match &self.0 {
            Size::Small(small) => u64::try_from(*small).ok(),
            Size::Big(digits) => digits.parse().ok(),
        }
    }

    /// The nearest double.
    pub fn as_f64(&self) -> f64 {
        match &self.0 {
            Size::Small(small) => *small as f64,
            Size::Big(digits) => double(digits),
        }
    }

    /// The value of a JSON number that is whole.
    pub(crate) fn of(spelling: &str) -> Self {
        match spelling.parse() {
            Ok(small) => Self(Size::Small(small)),
            Err(_) if is_digits(spelling) => Self(Size::Big(spelling.into())),
            Err(_) => Self::of(&format!("{:.0}", double(spelling))),
        }
    }
}

impl FromStr for Integer {
    type Err = ParseIntError;

    fn from_str(text: &str) -> Result<Self, ParseIntError> {
        let digits = text.strip_prefix('-').unwrap_or(text);
        match digits.starts_with(|first| matches!(first, '1'..='9')) && is_digits(text) {
            true => Ok(Self::of(text)),
            false => text.parse::<i64>().map(Self::from),
        }
    }
}

impl Ord for Integer {
    fn cmp(&self, other: &Self) -> Ordering {
        match (&self.0, &other.0) {
            (Size::Small(a), Size::Small(b)) => a.cmp(b),
            (Size::Big(a), _) if a.starts_with('-') => match &other.0 {
                Size::Big(b) if b.starts_with('-') => (b.len(), b).cmp(&(a.len(), a)),
                _ => Ordering::Less,
            },
            (Size::Big(a), Size::Big(b)) if !b.starts_with('-') => (a.len(), a).cmp(&(b.len(), b)),
            (Size::Big(_), _) => Ordering::Greater,
            (Size::Small(_), Size::Big(_)) => other.cmp(self).reverse(),
        }
    }
}

impl PartialOrd for Integer {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq<i64> for Integer {
    fn eq(&self, other: &i64) -> bool {
        self.as_i64() == Some(*other)
    }
}

impl PartialOrd<i64> for Integer {
    fn partial_cmp(&self, other: &i64) -> Option<Ordering> {
        Some(self.cmp(&Self::from(*other)))
    }
}

impl fmt::Display for Integer {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match &self.0 {
            Size::Small(small) => small.fmt(f),
            Size::Big(digits) => f.write_str(digits),
        }
    }
}

impl fmt::Debug for Integer {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{self}")
    }
}

/// A number for a field that its schema does not keep within the integers that a double holds exactly.
#[derive(Clone, Debug)]
pub enum Number {
    Integer(Integer),
    Float(f64),
}

impl Number {
    /// The nearest double.
    pub fn as_f64(&self) -> f64 {
        match self {
            Self::Integer(integer) => integer.as_f64(),
            Self::Float(float) => *float,
        }
    }

    pub(crate) fn of(spelling: &str) -> Self {
        match is_digits(spelling) {
            true => Self::Integer(Integer::of(spelling)),
            false => Self::Float(double(spelling)),
        }
    }
}

impl PartialEq for Number {
    fn eq(&self, other: &Self) -> bool {
        let exact = |number: &Self| Integer::of(&number.to_string());
        let nearest = self.as_f64();
        nearest == other.as_f64() && (nearest.abs() < EXACT || nearest.is_infinite() || exact(self) == exact(other))
    }
}

impl PartialEq<f64> for Number {
    fn eq(&self, other: &f64) -> bool {
        *self == Self::Float(*other)
    }
}

impl From<f64> for Number {
    fn from(float: f64) -> Self {
        Self::Float(float)
    }
}

impl fmt::Display for Number {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Integer(integer) => integer.fmt(f),
            Self::Float(float) => fmt::Debug::fmt(float, f),
        }
    }
}

macro_rules! from_integers {
    ($($primitive:ty)*) => {$(
        impl From<$primitive> for Integer {
            fn from(value: $primitive) -> Self {
                Self(i64::try_from(value).map_or_else(|_| Size::Big(value.to_string().into()), Size::Small))
            }
        }

        impl From<$primitive> for Number {
            fn from(value: $primitive) -> Self {
                Self::Integer(value.into())
            }
        }
    )*};
}
from_integers!(i32 u32 i64 u64 usize i128 u128);

/// A number of a schema: the nearest double, and its spelling.
pub struct Limit(pub f64, pub &'static str);

impl Limit {
    /// How a JSON number compares with this one.
    pub fn order_of(&self, spelling: &str) -> Ordering {
        match double(spelling).partial_cmp(&self.0) {
            Some(Ordering::Equal) if self.0.abs() >= EXACT => Integer::of(spelling).cmp(&Integer::of(self.1)),
            order => order.expect("JSON has no NaN"),
        }
    }

    /// Whether a JSON number is a multiple of this one, in decimal: 19.99 is a multiple of 0.01.
    pub fn divides(&self, spelling: &str) -> bool {
        let ((digits, exponent), (unit, unit_exponent)) = (decimal(spelling), decimal(self.1));
        let Ok(zeros) = usize::try_from(exponent - unit_exponent) else {
            return digits.is_empty();
        };
        let unit: u128 = unit.parse().expect("the generator refuses a longer divisor");
        let scaled = digits.bytes().chain(std::iter::repeat_n(b'0', zeros));
        scaled.fold(0, |rest, digit| (rest * 10 + u128::from(digit - b'0')) % unit) == 0
    }
}

pub fn double(spelling: &str) -> f64 {
    spelling.parse().expect("the number was tokenised before")
}

pub fn is_whole(spelling: &str) -> bool {
    is_digits(spelling) || double(spelling).fract() == 0.0
}

fn is_digits(spelling: &str) -> bool {
    let digits = spelling.strip_prefix('-').unwrap_or(spelling);
    digits.bytes().all(|byte| byte.is_ascii_digit())
}

/// A number's digits with no sign and no zeros at the end, and their power of ten.
fn decimal(spelling: &str) -> (String, isize) {
    let plain = match is_digits(spelling) {
        true => spelling.to_owned(),
        false => double(spelling).to_string(),
    };
    let places = plain.split_once('.').map_or(0, |(_, places)| places.len());
    let digits = plain.replace(['-', '.'], "");
    let kept = digits.trim_end_matches('0');
    (kept.into(), (digits.len() - kept.len()) as isize - places as isize)
}
