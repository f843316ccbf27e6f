//! Uniform blocks. Each is written once, in Rust, and that gives both its bytes and its declaration in WGSL.

use crate::render::Gpu;
use glam::{Mat4, Vec2, Vec3, Vec4};
use std::marker::PhantomData;

/// A type that a block can hold, laid out by the rules of WGSL.
pub(in crate::render) trait Field: Default {
    /// In bytes.
    const ALIGNMENT: usize;

    /// In WGSL.
    fn name() -> String;

    /// Of the structs that it is made of, in WGSL.
    fn declarations() -> String {
        String::new()
    }

    fn append(&self, bytes: &mut Vec<u8>);

    /// Appends it at its next aligned place.
    fn place(&self, bytes: &mut Vec<u8>) {
        align(bytes, Self::ALIGNMENT);
        self.append(bytes);
    }
}

pub(in crate::render) fn align(bytes: &mut Vec<u8>, alignment: usize) {
    bytes.resize(bytes.len().next_multiple_of(alignment), 0);
}

macro_rules! fields {
    ($($kind:ty: $name:literal, $alignment:literal, $numbers:expr;)+) => {$(
        impl Field for $kind {
            const ALIGNMENT: usize = $alignment;

            fn name() -> String {
                $name.into()
            }

            fn append(&self, bytes: &mut Vec<u8>) {
                bytes.extend_from_slice(bytemuck::bytes_of(&$numbers(self)));
            }
        }
    )+};
}

fields! {
    f32: "f32", 4, f32::clone;
    u32: "u32", 4, u32::clone;
    Vec2: "vec2f", 8, Vec2::to_array;
    Vec3: "vec3f", 16, Vec3::to_array;
    Vec4: "vec4f", 16, Vec4::to_array;
    Mat4: "mat4x4f", 16, Mat4::to_cols_array;
}

impl<T: Field, const N: usize> Field for [T; N]
where
    Self: Default,
{
    const ALIGNMENT: usize = T::ALIGNMENT;

    fn name() -> String {
        format!("array<{}, {N}>", T::name())
    }

    fn declarations() -> String {
        T::declarations()
    }

    fn append(&self, bytes: &mut Vec<u8>) {
        self.iter().for_each(|item| item.place(bytes));
        align(bytes, Self::ALIGNMENT);
    }
}

/// Defines a struct that is a [`Field`], and that shaders know by the second name.
macro_rules! block {
    ($(#[$doc:meta])* $seen:vis struct $name:ident as $wgsl:ident {
        $($(#[$field_doc:meta])* $field_seen:vis $field:ident: $kind:ty,)+
    }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Default)]
        $seen struct $name {
            $($(#[$field_doc])* $field_seen $field: $kind,)+
        }

        const _: () = {
            use $crate::render::pipeline::block::{Field, align};

            impl Field for $name {
                // They are powers of two, so the highest bit is the largest.
                const ALIGNMENT: usize = 1 << ($(<$kind as Field>::ALIGNMENT)|+).ilog2();

                fn name() -> String {
                    stringify!($wgsl).into()
                }

                fn declarations() -> String {
                    let mut inner = vec![$(<$kind as Field>::declarations()),+];
                    inner.sort();
 inner.dedup();
                    let fields = [$(format!("    {}: {},\n", stringify!($field), <$kind as Field>::name())),+];
                    format!("{}struct {} {{\n{}}}\n", inner.concat(), Self::name(), fields.concat())
                }

                fn append(&self, bytes: &mut Vec<u8>) {
                    $(self.$field.place(bytes);)+
                    align(bytes, Self::ALIGNMENT);
                }
            }
        };
    };
}
pub(in crate::render) use block;

fn bytes_of(block: &impl Field) -> Vec<u8> {
    let mut bytes = Vec::new();
    block.append(&mut bytes);
    // OpenGL rounds a block's size up to that of a `vec4f`.
    align(&mut bytes, Vec4::ALIGNMENT);
    bytes
}

impl Gpu {
    /// An array of blocks for a shader to read.
    pub(in crate::render) fn blocks<T: Field>(&self, blocks: &[T]) -> wgpu::Buffer {
        let mut bytes = Vec::new();
        blocks.iter().for_each(|block| block.place(&mut bytes));
        self.filled_buffer(&T::name(), wgpu::BufferUsages::STORAGE, &bytes)
    }
}

/// A buffer that holds one block.
pub(in crate::render) struct UniformBuffer<T>(wgpu::Buffer, PhantomData<T>);

impl<T: Field> UniformBuffer<T> {
    pub fn new(gpu: &Gpu) -> Self {
        Self(gpu.buffer(&T::name(), wgpu::BufferUsages::UNIFORM, bytes_of(&T::default()).len()), PhantomData)
    }

    pub fn write(&self, gpu: &Gpu, block: &T) {
        gpu.queue.write_buffer(&self.0, 0, &bytes_of(block));
    }

    pub fn binding(&self) -> wgpu::BindingResource<'_> {
        self.0.as_entire_binding()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    block! {
        struct Inner as Inner {
            first: f32,
            way: Vec3,
        }
    }

    block! {
        struct Awkward as Awkward {
            count: u32,
            pair: Vec2,
            odd: f32,
            way: Vec3,
            tucked: f32,
            ways: [Vec3; 2],
            after_array: f32,
            inner: Inner,
            after_struct: f32,
            inners: [Inner; 2],
            matrix: Mat4,
            four: Vec4,
            last: f32,
        }
    }

    #[test]
    fn each_field_is_where_naga_looks_for_it() {
        let inner = |first| Inner { first, way: Vec3::NEG_ONE };
        // Each field starts with its own number.
        let bytes = bytes_of(&Awkward {
            count: 1f32.to_bits(),
            pair: Vec2::X * 2.0,
            odd: 3.0,
            way: Vec3::X * 4.0,
            tucked: 5.0,
            ways: [Vec3::X * 6.0, Vec3::NEG_ONE],
            after_array: 7.0,
            inner: inner(8.0),
            after_struct: 9.0,
            inners: [inner(10.0), inner(-1.0)],
            matrix: Mat4::IDENTITY * 11.0,
            four: Vec4::X * 12.0,
            last: 13.0,
        });
        let source = Awkward::declarations();
        let module = naga::front::wgsl::parse_str(&source).unwrap();
        let (_, declared) = module.types.iter().find(|(_, it)| it.name.as_deref() == Some("Awkward")).unwrap();
        let naga::TypeInner::Struct { members, span } = &declared.inner else { panic!("{declared:?}") };
        let read = |offset: u32| bytemuck::pod_read_unaligned::<f32>(&bytes[offset as usize..][..4]) as u32;
        assert_eq!(members.iter().map(|member| read(member.offset)).collect::<Vec<_>>(), Vec::from_iter(1..=13));
        assert_eq!(*span as usize, bytes.len());
    }
}
