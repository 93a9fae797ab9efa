//! Devices with exactly what was asked for. Each has an instance of its own, which collects the layer's messages.

use std::collections::BTreeSet;
use std::ffi::{CStr, CString, c_void};
use std::sync::{LazyLock, Mutex};

use ash::vk::{self, DebugUtilsMessageSeverityFlagsEXT as Severity, DebugUtilsMessageTypeFlagsEXT as MessageType};

use super::features::Chain;

const LAYER: &CStr = c"VK_LAYER_KHRONOS_validation";

static LIBRARY: LazyLock<ash::Entry> =
    LazyLock::new(|| unsafe { ash::Entry::load() }.expect("no Vulkan loader; scripts/test installs one"));

/// The devices that no test is using. They live until the process ends.
static IDLE: Mutex<Vec<&'static Gpu>> = Mutex::new(Vec::new());

/// What the validation layer is there for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Layer {
    Absent,
    Validating,
    /// It enables features of its own in order to print, so it no longer shows which ones a module lacks.
    Printing,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Request {
    pub layer: Layer,
    pub vulkan_minor: u8,
    pub features: BTreeSet<String>,
    pub extensions: BTreeSet<String>,
}

#[derive(Default)]
pub struct Messages {
    pub complaints: Vec<String>,
    pub printed: Vec<String>,
}

pub struct Gpu {
    pub request: Request,
    pub instance: ash::Instance,
    pub device: ash::Device,
    pub messages: &'static Mutex<Messages>,
}

impl Gpu {
    /// A device that the caller has to itself, so that every message is its own.
    pub fn borrow(request: Request) -> &'static Self {
        let mut idle = IDLE.lock().unwrap();
        let found = idle.iter().position(|gpu| gpu.request == request).map(|index| idle.swap_remove(index));
        drop(idle);
        found.unwrap_or_else(|| Box::leak(Box::new(unsafe { Self::create(request) })))
    }

    pub fn give_back(&'static self) {
        IDLE.lock().unwrap().push(self);
    }

    unsafe fn create(request: Request) -> Self {
        let messages: &Mutex<Messages> = Box::leak(Box::default());
        let names: Vec<_> = request.extensions.iter().map(|name| CString::new(name.as_str()).unwrap()).collect();
        let extensions: Vec<_> = names.iter().map(|name| name.as_ptr()).collect();
        let queues = [vk::DeviceQueueCreateInfo::default().queue_priorities(&[1.0])];
        let mut features = Chain::new(&request.features, request.vulkan_minor);
        let mut info = vk::DeviceCreateInfo::default().queue_create_infos(&queues).enabled_extension_names(&extensions);
        info.p_next = features.link();
        unsafe {
            let instance = create_instance(&request, messages);
            let physical = instance.enumerate_physical_devices().unwrap()[0];
            let device = instance.create_device(physical, &info, None).unwrap_or_else(|error| {
                panic!("{error}\n{}\nwith {request:?}", messages.lock().unwrap().complaints.join("\n"))
            });
            Self { request, instance, device, messages }
        }
    }
}

fn setting(name: &'static CStr, value: bool) -> vk::LayerSettingEXT<'static> {
    let value: &vk::Bool32 = if value { &vk::TRUE } else { &vk::FALSE };
    let setting =
        vk::LayerSettingEXT { value_count: 1, p_values: std::ptr::from_ref(value).cast(), ..Default::default() };
    setting.layer_name(LAYER).setting_name(name).ty(vk::LayerSettingTypeEXT::BOOL32)
}

unsafe fn create_instance(request: &Request, messages: &'static Mutex<Messages>) -> ash::Instance {
    let application =
        vk::ApplicationInfo::default().api_version(vk::make_api_version(0, 1, request.vulkan_minor.into(), 0));
    let info = vk::InstanceCreateInfo::default().application_info(&application);
    if request.layer == Layer::Absent {
        return unsafe { LIBRARY.create_instance(&info, None) }.expect("no Vulkan driver; scripts/test installs one");
    }
    let settings = [
        setting(c"check_shaders_caching", false),
        setting(c"enable_message_limit", false),
        setting(c"printf_enable", request.layer == Layer::Printing),
        setting(c"printf_to_stdout", false),
    ];
    let mut settings = vk::LayerSettingsCreateInfoEXT::default().settings(&settings);
    let layers = [LAYER.as_ptr()];
    let extensions = [ash::ext::debug_utils::NAME.as_ptr(), ash::ext::layer_settings::NAME.as_ptr()];
    let info = info.enabled_layer_names(&layers).enabled_extension_names(&extensions).push_next(&mut settings);
    let complaints =
        if request.layer == Layer::Printing { Severity::ERROR } else { Severity::ERROR | Severity::WARNING };
    let mut messenger = vk::DebugUtilsMessengerCreateInfoEXT::default()
        .message_severity(complaints | Severity::INFO)
        .message_type(MessageType::GENERAL | MessageType::VALIDATION | MessageType::PERFORMANCE)
        .pfn_user_callback(Some(collect))
        .user_data(std::ptr::from_ref(messages).cast_mut().cast());
    unsafe {
        let instance = LIBRARY.create_instance(&info.push_next(&mut messenger), None);
        messenger.p_next = std::ptr::null();
        let instance = instance.expect("no Vulkan driver or no validation layer; scripts/test installs them");
        let utilities = ash::ext::debug_utils::Instance::new(&LIBRARY, &instance);
        utilities.create_debug_utils_messenger(&messenger, None).unwrap();
        instance
    }
}

unsafe extern "system" fn collect(
    severity: Severity,
    _: MessageType,
    data: *const vk::DebugUtilsMessengerCallbackDataEXT,
    messages: *mut c_void,
) -> vk::Bool32 {
    let data = unsafe { &*data };
    let mut messages = unsafe { &*messages.cast::<Mutex<Messages>>() }.lock().unwrap();
    let id = unsafe { data.message_id_name_as_c_str() }.unwrap_or_default().to_string_lossy();
    let text = unsafe { data.message_as_c_str() }.unwrap_or_default().to_string_lossy();
    if severity != Severity::INFO {
        messages.complaints.push(format!("{id}: {text}"));
    } else if id == "VVL-DEBUG-PRINTF" {
        let printed = text.split_once("DebugPrintf:\n").map_or(&*text, |(_, printed)| printed);
        messages.printed.push(printed.to_owned());
    }
    // This keeps an invalid call from the driver, whose crash would take every test with it.
    (severity == Severity::ERROR).into()
}
