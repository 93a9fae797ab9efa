//! A Vulkan 1.3 device that can present to a window.

use std::sync::Arc;

use ash::{khr, vk};
use winit::raw_window_handle::{HasDisplayHandle, HasWindowHandle};
use winit::window::Window;

use super::Result;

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
        unsafe {
            let library = ash::Entry::load().map_err(|error| format!("cannot load Vulkan: {error}"))?;
            let application = vk::ApplicationInfo::default().api_version(vk::API_VERSION_1_3);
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

            let presenting_family = |physical| {
                let families = instance.get_physical_device_queue_family_properties(physical);
                (0..).zip(families).find_map(|(index, family)| {
                    let presents = surfaces.get_physical_device_surface_support(physical, index, surface) == Ok(true);
                    (presents && family.queue_flags.contains(vk::QueueFlags::GRAPHICS)).then_some((physical, index))
                })
            };
            let (physical, family) = (instance.enumerate_physical_devices()?.into_iter())
                .filter(|&physical| {
                    instance.get_physical_device_properties(physical).api_version >= vk::API_VERSION_1_3
                })
                .find_map(presenting_family)
                .ok_or("no Vulkan 1.3 device can present to this window")?;

            let queues = [vk::DeviceQueueCreateInfo::default().queue_family_index(family).queue_priorities(&[1.0])];
            let mut extensions = vec![khr::swapchain::NAME.as_ptr()];
            // A device that has this extension requires it.
            let offered = instance.enumerate_device_extension_properties(physical)?;
            if offered.iter().any(|it| it.extension_name_as_c_str().ok() == Some(khr::portability_subset::NAME)) {
                extensions.push(khr::portability_subset::NAME.as_ptr());
            }
            // Every Vulkan 1.3 device has these. A shader's `REQUIREMENTS` list any others that it needs.
            let mut features = vk::PhysicalDeviceVulkan13Features::default()
                .dynamic_rendering(true)
                .synchronization2(true)
                .shader_demote_to_helper_invocation(true);
            let info = vk::DeviceCreateInfo::default()
                .queue_create_infos(&queues)
                .enabled_extension_names(&extensions)
                .push_next(&mut features);
            let device = instance.create_device(physical, &info, None)?;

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

impl Drop for Gpu {
    fn drop(&mut self) {
        unsafe {
            self.device.destroy_device(None);
            self.surfaces.destroy_surface(self.surface, None);
            self.instance.destroy_instance(None);
        }
    }
}
