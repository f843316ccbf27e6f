//! Attributes as plain numbers and text, whichever of USD's many types they have.

use openusd::sdf::Value;
use openusd::usd::{Attribute, Prim, TimeCode};

/// Reads at one time code.
#[derive(Clone, Copy)]
pub(super) struct Values(pub TimeCode);

/// All its parts in order. A quaternion has its real part first.
pub(super) fn numbers(value: Value) -> Vec<f64> {
    fn flat<T: Into<[N; WIDTH]>, N: Into<f64>, const WIDTH: usize>(items: impl IntoIterator<Item = T>) -> Vec<f64> {
        items.into_iter().flat_map(T::into).map(N::into).collect()
    }
    match value {
        Value::Bool(switch) => vec![u8::from(switch).into()],
        Value::Int(number) => vec![number.into()],
        Value::Half(number) => vec![number.into()],
        Value::Float(number) => vec![number.into()],
        Value::Double(number) => vec![number],
        Value::IntVec(list) => list.into_iter().map(f64::from).collect(),
        Value::Int64Vec(list) => list.into_iter().map(|number| number as f64).collect(),
        Value::FloatVec(list) => list.into_iter().map(f64::from).collect(),
        Value::DoubleVec(list) => list,
        Value::Vec2f(pair) => flat::<_, f32, 2>([pair]),
        Value::Vec3f(three) => flat::<_, f32, 3>([three]),
        Value::Vec3d(three) => flat::<_, f64, 3>([three]),
        Value::Vec4f(four) => flat::<_, f32, 4>([four]),
        Value::Vec2hVec(list) => flat(list),
        Value::Vec2fVec(list) => flat::<_, f32, 2>(list),
        Value::Vec2dVec(list) => flat::<_, f64, 2>(list),
        Value::Vec3hVec(list) => flat(list),
        Value::Vec3fVec(list) => flat::<_, f32, 3>(list),
        Value::Vec3dVec(list) => flat::<_, f64, 3>(list),
        Value::QuathVec(list) => flat(list.into_iter().map(|turn| [turn.w, turn.x, turn.y, turn.z])),
        Value::QuatfVec(list) => flat(list.into_iter().map(|turn| [turn.w, turn.x, turn.y, turn.z])),
        _ => Vec::new(),
    }
}

pub(super) fn text(value: Value) -> Option<String> {
    match value {
        Value::String(text) => Some(text),
        Value::Token(token) => Some(token.as_str().into()),
        _ => None,
    }
}

impl Values {
    pub fn at(time_code: f64) -> Self {
        Self(TimeCode::new(time_code))
    }

    pub fn of(self, attribute: &Attribute) -> Option<Value> {
        attribute.get_at::<Value>(self.0).ok()?
    }

    pub fn numbers(self, prim: &Prim, name: &str) -> Vec<f64> {
        self.of(&prim.attribute(name)).map(numbers).unwrap_or_default()
    }

    pub fn number(self, prim: &Prim, name: &str) -> Option<f64> {
        self.numbers(prim, name).first().copied().filter(|number| number.is_finite())
    }

    pub fn text(self, prim: &Prim, name: &str) -> String {
        self.of(&prim.attribute(name)).and_then(text).unwrap_or_default()
    }
}

pub(super) fn type_of(prim: &Prim) -> String {
    prim.type_name().ok().flatten().map(|name| name.as_str().into()).unwrap_or_default()
}

/// The material that it names itself.
pub(super) fn binding_of(prim: &Prim) -> Option<openusd::sdf::Path> {
    let names = ["material:binding:preview", "material:binding", "material:binding:full"];
    names.into_iter().find_map(|name| prim.relationship(name).targets().ok()?.into_iter().next())
}
