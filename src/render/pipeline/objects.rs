//! Making the GPU's objects. Each has a label, which a driver's errors and a debugger show.

use crate::render::Gpu;
use wgpu::{BindGroupLayout, Buffer, BufferUsages};

impl Gpu {
    pub(crate) fn encoder(&self, label: &str) -> wgpu::CommandEncoder {
        self.device.create_command_encoder(&wgpu::CommandEncoderDescriptor { label: Some(label) })
    }

    /// It can be written to.
    pub(in crate::render) fn buffer(&self, label: &str, usage: BufferUsages, size: usize) -> Buffer {
        self.device.create_buffer(&wgpu::BufferDescriptor {
            label: Some(label),
            size: size as u64,
            usage: usage | BufferUsages::COPY_DST,
            mapped_at_creation: false,
        })
    }

    pub(in crate::render) fn filled_buffer<T: bytemuck::Pod>(
        &self,
        label: &str,
        usage: BufferUsages,
        items: &[T],
    ) -> Buffer {
        let made = self.buffer(label, usage, size_of_val(items));
        self.queue.write_buffer(&made, 0, bytemuck::cast_slice(items));
        made
    }

    /// `bytes` has each of the `levels` in turn, largest first. A depth over 1 makes it a volume.
    pub(in crate::render) fn filled_texture(
        &self,
        label: &str,
        size: glam::UVec3,
        levels: usize,
        format: wgpu::TextureFormat,
        bytes: &[u8],
    ) -> wgpu::TextureView {
        self.filled_for(wgpu::TextureUsages::TEXTURE_BINDING, label, size, levels, format, bytes)
    }

    pub(in crate::render) fn filled_for(
        &self,
        usage: wgpu::TextureUsages,
        label: &str,
        size: glam::UVec3,
        levels: usize,
        format: wgpu::TextureFormat,
        bytes: &[u8],
    ) -> wgpu::TextureView {
        let descriptor = wgpu::TextureDescriptor {
            label: Some(label),
            size: wgpu::Extent3d { width: size.x, height: size.y, depth_or_array_layers: size.z },
            mip_level_count: levels as u32,
            sample_count: 1,
            dimension: if size.z > 1 { wgpu::TextureDimension::D3 } else { wgpu::TextureDimension::D2 },
            format,
            usage: usage | wgpu::TextureUsages::COPY_DST,
            view_formats: &[],
        };
        // wgpu's own helper for this panics if the device has been lost.
        let texture = self.device.create_texture(&descriptor);
        let mut rest = bytes;
        for mip_level in 0..levels as u32 {
            let extent = descriptor.size.mip_level_size(mip_level, descriptor.dimension);
            let row = extent.width * format.block_copy_size(None).unwrap_or(4);
            let (level, later) = rest.split_at((row * extent.height * extent.depth_or_array_layers) as usize);
            let layout = wgpu::TexelCopyBufferLayout {
                offset: 0,
                bytes_per_row: Some(row),
                rows_per_image: Some(extent.height),
            };
            self.queue.write_texture(
                wgpu::TexelCopyTextureInfo { mip_level, ..texture.as_image_copy() },
                level,
                layout,
                extent,
            );
            rest = later;
        }
        view(&texture, label)
    }

    /// Its bindings are numbered in order.
    pub(in crate::render) fn group_layout(
        &self,
        label: &str,
        visibility: wgpu::ShaderStages,
        types: &[wgpu::BindingType],
    ) -> BindGroupLayout {
        let entry = |(&ty, binding)| wgpu::BindGroupLayoutEntry { binding, visibility, ty, count: None };
        let entries: Vec<_> = types.iter().zip(0..).map(entry).collect();
        self.device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: Some(label), entries: &entries })
    }

    pub(in crate::render) fn group<'a>(
        &self,
        label: &str,
        layout: &BindGroupLayout,
        resources: impl IntoIterator<Item = wgpu::BindingResource<'a>>,
    ) -> wgpu::BindGroup {
        let entry = |(resource, binding)| wgpu::BindGroupEntry { binding, resource };
        let entries: Vec<_> = resources.into_iter().zip(0..).map(entry).collect();
        self.device.create_bind_group(&wgpu::BindGroupDescriptor { label: Some(label), layout, entries: &entries })
    }

    pub(in crate::render) fn layout(&self, label: &str, groups: &[&BindGroupLayout]) -> wgpu::PipelineLayout {
        let groups: Vec<_> = groups.iter().copied().map(Some).collect();
        self.device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            label: Some(label),
            bind_group_layouts: &groups,
            immediate_size: 0,
        })
    }
}

pub(in crate::render) fn compute_pass<'a>(encoder: &'a mut wgpu::CommandEncoder, label: &str) -> wgpu::ComputePass<'a> {
    encoder.begin_compute_pass(&wgpu::ComputePassDescriptor { label: Some(label), timestamp_writes: None })
}

/// It blends between texels and between levels.
pub(in crate::render) fn smooth_sampler(label: &str, wrap: [wgpu::AddressMode; 2]) -> wgpu::SamplerDescriptor<'_> {
    wgpu::SamplerDescriptor {
        label: Some(label),
        mag_filter: wgpu::FilterMode::Linear,
        min_filter: wgpu::FilterMode::Linear,
        mipmap_filter: wgpu::MipmapFilterMode::Linear,
        address_mode_u: wrap[0],
        address_mode_v: wrap[1],
        ..Default::default()
    }
}

/// Of the whole texture.
pub(in crate::render) fn view(texture: &wgpu::Texture, label: &str) -> wgpu::TextureView {
    texture.create_view(&wgpu::TextureViewDescriptor { label: Some(label), ..Default::default() })
}
