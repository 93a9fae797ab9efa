//! A Vulkan 1.3 device that can present to a window.

use std::sync::Arc;

use ash::{khr, vk};
use winit::raw_window_handle::{HasDisplayHandle, HasWindowHandle};
use winit::window::Window;

use super::Result;
use crate::shaders::{AshNeeds, PIPELINES, Requirements};

/// What the renderer itself needs.
const RENDERER: Requirements = Requirements {
    vulkan_version: Some((1, 3)),
    device_features: &["dynamicRendering", "synchronization2"],
    device_extensions: &[khr::swapchain::NAME],
    ..Requirements::NONE
};

pub struct Gpu {
    pub instance: ash::Instance,
    pub physical: vk::PhysicalDevice,
    pub device: ash::Device,
    pub family: u32,
    pub queue: vk::Queue,
    pub surface: vk::SurfaceKHR,
    pub format: vk::SurfaceFormatKHR,
    pub surfaces: khr::surface::Instance,
    pub swapchains: khr::swapchain::Device,
    /// Held so that it outlives its surface.
    pub window: Window,
    _library: ash::Entry,
}

impl Gpu {
    pub fn new(window: Window) -> Result<Arc<Self>> {
        let display = window.display_handle()?.as_raw();
        let handle = window.window_handle()?.as_raw();
        let requirements: Vec<_> = PIPELINES.iter().map(|pipeline| pipeline.requirements).chain([RENDERER]).collect();
        let needs = AshNeeds::new(&requirements);
        unsafe {
            let library = ash::Entry::load().map_err(|error| format!("cannot load Vulkan: {error}"))?;
            let application = vk::ApplicationInfo::default().api_version(needs.api_version());
            let mut extensions = ash_window::enumerate_required_extensions(display)?.to_vec();
            let mut flags = vk::InstanceCreateFlags::empty();
            // The loader hides MoltenVK, the driver on macOS, from apps that do not ask for it.
            let offered = library.enumerate_instance_extension_properties(None)?;
            if offered.iter().any(|it| it.extension_name_as_c_str().ok() == Some(khr::portability_enumeration::NAME)) {
                extensions.push(khr::portability_enumeration::NAME.as_ptr());
                flags |= vk::InstanceCreateFlags::ENUMERATE_PORTABILITY_KHR;
            }
            let info = vk::InstanceCreateInfo::default()
                .application_info(&application)
                .flags(flags)
                .enabled_extension_names(&extensions);
            let instance = library.create_instance(&info, None)?;
            let surface = ash_window::create_surface(&library, &instance, display, handle, None)?;
            let surfaces = khr::surface::Instance::new(&library, &instance);

            let presents =
                |physical, family| surfaces.get_physical_device_surface_support(physical, family, surface) == Ok(true);
            let (physical, family) = choose_device(&instance, &needs, presents)?;
            let queues = [vk::DeviceQueueCreateInfo::default().queue_family_index(family).queue_priorities(&[1.0])];
            let device = needs.create_device(&instance, physical, &queues)?;

            // With an sRGB format, shaders write linear light.
            let formats = surfaces.get_physical_device_surface_formats(physical, surface)?;
            let is_srgb =
                |it: &&vk::SurfaceFormatKHR| matches!(it.format, vk::Format::B8G8R8A8_SRGB | vk::Format::R8G8B8A8_SRGB);
            let format = *formats.iter().find(is_srgb).or(formats.first()).ok_or("the window has no format")?;

            let queue = device.get_device_queue(family, 0);
            let swapchains = khr::swapchain::Device::new(&instance, &device);
            Ok(Arc::new(Self {
                instance,
                physical,
                device,
                family,
                queue,
                surface,
                format,
                surfaces,
                swapchains,
                window,
                _library: library,
            }))
        }
    }
}

/// The first device that will do, and a queue family that can draw and present.
fn choose_device(
    instance: &ash::Instance,
    needs: &AshNeeds,
    presents: impl Fn(vk::PhysicalDevice, u32) -> bool,
) -> Result<(vk::PhysicalDevice, u32)> {
    let mut refusal = "no Vulkan device will do".to_owned();
    for physical in unsafe { instance.enumerate_physical_devices()? } {
        let lacking = unsafe { needs.lacking(instance, physical)? };
        let mut families = (0..).zip(unsafe { instance.get_physical_device_queue_family_properties(physical) });
        match families
            .find(|&(index, it)| it.queue_flags.contains(vk::QueueFlags::GRAPHICS) && presents(physical, index))
        {
            Some((family, _)) if lacking.is_empty() => return Ok((physical, family)),
            Some(_) => refusal += &format!("; one lacks {}", lacking.join(", ")),
            None => refusal += "; one cannot draw in this window",
        }
    }
    Err(refusal.into())
}

impl Drop for Gpu {
    fn drop(&mut self) {
        unsafe {
            self.device.destroy_device(None);
            self.surfaces.destroy_surface(self.surface, None);
            self.instance.destroy_instance(None);
        }
    }
}
