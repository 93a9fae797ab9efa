//! The window's images.

use std::sync::Arc;

use ash::vk;
use winit::dpi::PhysicalSize;

use super::{Gpu, Result};

pub const WHOLE_IMAGE: vk::ImageSubresourceRange = vk::ImageSubresourceRange {
    aspect_mask: vk::ImageAspectFlags::COLOR,
    base_mip_level: 0,
    level_count: 1,
    base_array_layer: 0,
    layer_count: 1,
};

pub struct Target {
    pub image: vk::Image,
    pub view: vk::ImageView,
    /// One for each image, because only acquiring an image again shows that its presentation has used the semaphore.
    pub drawn: vk::Semaphore,
}

pub struct Swapchain {
    gpu: Arc<Gpu>,
    pub handle: vk::SwapchainKHR,
    /// The size of the window that it was made for.
    pub window_size: PhysicalSize<u32>,
    pub extent: vk::Extent2D,
    pub targets: Vec<Target>,
}

impl Swapchain {
    pub fn new(gpu: &Arc<Gpu>, window_size: PhysicalSize<u32>) -> Result<Self> {
        unsafe {
            let limits = gpu.surfaces.get_physical_device_surface_capabilities(gpu.physical, gpu.surface)?;
            let least = limits.min_image_extent;
            let most = limits.max_image_extent;
            let extent = vk::Extent2D {
                width: window_size.width.clamp(least.width, most.width),
                height: window_size.height.clamp(least.height, most.height),
            };
            let info = vk::SwapchainCreateInfoKHR::default()
                .surface(gpu.surface)
                .min_image_count(limits.min_image_count)
                .image_format(gpu.format.format)
                .image_color_space(gpu.format.color_space)
                .image_extent(extent)
                .image_array_layers(1)
                .image_usage(vk::ImageUsageFlags::COLOR_ATTACHMENT)
                .pre_transform(limits.current_transform)
                .composite_alpha(vk::CompositeAlphaFlagsKHR::OPAQUE)
                .present_mode(vk::PresentModeKHR::FIFO)
                .clipped(true);
            let handle = gpu.swapchains.create_swapchain(&info, None)?;
            let mut swapchain = Self { gpu: gpu.clone(), handle, window_size, extent, targets: Vec::new() };
            for image in gpu.swapchains.get_swapchain_images(handle)? {
                let info = vk::ImageViewCreateInfo::default()
                    .image(image)
                    .view_type(vk::ImageViewType::TYPE_2D)
                    .format(gpu.format.format)
                    .subresource_range(WHOLE_IMAGE);
                let view = gpu.device.create_image_view(&info, None)?;
                let drawn = gpu.device.create_semaphore(&Default::default(), None)?;
                swapchain.targets.push(Target { image, view, drawn });
            }
            Ok(swapchain)
        }
    }
}

impl Drop for Swapchain {
    fn drop(&mut self) {
        unsafe {
            let _ = self.gpu.device.device_wait_idle();
            for target in &self.targets {
                self.gpu.device.destroy_image_view(target.view, None);
                self.gpu.device.destroy_semaphore(target.drawn, None);
            }
            self.gpu.swapchains.destroy_swapchain(self.handle, None);
        }
    }
}
