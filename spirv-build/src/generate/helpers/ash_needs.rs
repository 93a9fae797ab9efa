/// What some shaders, and the app itself, need of a device.
#[derive(Clone, Debug)]
pub struct AshNeeds {
    minor_version: u8,
    features: BTreeSet<&'static str>,
    extensions: BTreeSet<&'static CStr>,
    properties: BTreeSet<&'static str>,
}

impl AshNeeds {
    /// All of `requirements` together.
    #[must_use]
    pub fn new(requirements: &[Requirements]) -> Self {
        let versions = requirements.iter().filter_map(|one| one.vulkan_version);
        Self {
            minor_version: versions.fold(1, |most, (_, minor)| most.max(minor)),
            features: requirements.iter().flat_map(|one| one.device_features).copied().collect(),
            extensions: requirements.iter().flat_map(|one| one.device_extensions).copied().collect(),
            properties: requirements.iter().flat_map(|one| one.device_properties).copied().collect(),
        }
    }

    /// The least `api_version` that the instance must be created with.
    #[must_use]
    pub fn api_version(&self) -> u32 {
        vk::make_api_version(0, 1, self.minor_version.into(), 0)
    }

    /// Names each need that the device does not meet, such as `the feature shaderFloat64`.
    ///
    /// # Errors
    /// If the device's extensions cannot be listed.
    ///
    /// # Safety
    /// `physical` belongs to `instance`, which has the [`api_version`](Self::api_version).
    pub unsafe fn lacking(&self, instance: &Instance, physical: vk::PhysicalDevice) -> VkResult<Vec<String>> {
        if unsafe { instance.get_physical_device_properties(physical) }.api_version < self.api_version() {
            return Ok(vec![format!("Vulkan 1.{}", self.minor_version)]);
        }
        let offered = unsafe { instance.enumerate_device_extension_properties(physical)? };
        let extensions = self.extensions.iter().filter(|name| !offers(&offered, name));
        let mut lacking: Vec<_> = extensions.map(|name| format!("the extension {}", name.to_string_lossy())).collect();
        for name in &self.features {
            match unsafe { self.has_feature(instance, physical, name) } {
                Some(true) => {}
                Some(false) => lacking.push(format!("the feature {name}")),
                None => lacking.push(format!("the feature {name}, which these helpers cannot enable")),
            }
        }
        let properties = unsafe { Properties::of(instance, physical) };
        for name in &self.properties {
            match properties.has(name) {
                Some(true) => {}
                Some(false) => lacking.push(format!("the property {name}")),
                None => lacking.push(format!("the property {name}, which these helpers cannot check")),
            }
        }
        Ok(lacking)
    }

    /// Creates a device with just these features and extensions.
    ///
    /// # Errors
    /// As `vkCreateDevice`. [`lacking`](Self::lacking) says which need was not met.
    ///
    /// # Safety
    /// `physical` belongs to `instance`, which has the [`api_version`](Self::api_version), and `queues` suit it.
    pub unsafe fn create_device(
        &self,
        instance: &Instance,
        physical: vk::PhysicalDevice,
        queues: &[vk::DeviceQueueCreateInfo<'_>],
    ) -> VkResult<Device> {
        let mut structs: Vec<_> = FAMILIES.iter().map(Flags::new).collect();
        for name in &self.features {
            let (family, index) = self.locate(name).ok_or(vk::Result::ERROR_FEATURE_NOT_PRESENT)?;
            structs[family].values[index] = vk::TRUE;
        }
        // A device that has this extension requires it.
        let subset = ::ash::khr::portability_subset::NAME;
        let is_subset = offers(&unsafe { instance.enumerate_device_extension_properties(physical)? }, subset);
        let mut extensions = self.extensions.clone();
        extensions.extend(is_subset.then_some(subset));
        let extensions: Vec<_> = extensions.iter().map(|name| name.as_ptr()).collect();

        let mut info = vk::DeviceCreateInfo::default().queue_create_infos(queues).enabled_extension_names(&extensions);
        for flags in structs.iter_mut().filter(|flags| flags.values.contains(&vk::TRUE)) {
            flags.next = info.p_next;
            info.p_next = ptr::from_mut(flags).cast_const().cast();
        }
        unsafe { instance.create_device(physical, &info, None) }
    }

    /// The index of a feature's family, and its index there.
    fn locate(&self, name: &str) -> Option<(usize, usize)> {
        let mut usable = FAMILIES.iter().enumerate().filter(|(_, it)| it.versions.contains(&self.minor_version));
        usable.find_map(|(index, family)| Some((index, find(family.members, name)?)))
    }

    unsafe fn has_feature(&self, instance: &Instance, physical: vk::PhysicalDevice, name: &str) -> Option<bool> {
        let (family, index) = self.locate(name)?;
        let mut flags = Flags::new(&FAMILIES[family]);
        let own = ptr::from_mut(&mut flags);
        let mut head = vk::PhysicalDeviceFeatures2 { p_next: own.cast(), ..Default::default() };
        let chain = if FAMILIES[family].tag == head.s_type { own.cast() } else { ptr::from_mut(&mut head) };
        unsafe { (instance.fp_v1_1().get_physical_device_features2)(physical, chain) };
        Some(flags.values[index] == vk::TRUE)
    }
}

fn offers(extensions: &[vk::ExtensionProperties], name: &CStr) -> bool {
    extensions.iter().any(|extension| extension.extension_name_as_c_str().is_ok_and(|it| it == name))
}

/// Looks up Vulkan's `shaderFloat64` in a table that has ash's `shader_float64`.
fn find<T: Copy>(table: &[(&str, T)], name: &str) -> Option<T> {
    let name = name.replace('_', "");
    table.iter().find(|(key, _)| key.replace('_', "").eq_ignore_ascii_case(&name)).map(|&(_, value)| value)
}

/// Any struct of features: a header, and then flags alone.
#[repr(C)]
struct Flags {
    tag: vk::StructureType,
    next: *const c_void,
    values: [vk::Bool32; 64],
}

impl Flags {
    fn new(family: &Family) -> Self {
        Self { tag: family.tag, next: ptr::null(), values: [vk::FALSE; 64] }
    }
}

/// A table of the members of `$owner`, by their names.
macro_rules! members {
    ($owner:expr, $($member:ident)*) => { [$((stringify!($member), $owner.$member)),*] };
}

/// A table of the bits of `$mask`, by their names.
macro_rules! bits {
    ($mask:ident, $($bit:ident)*) => { &[$((stringify!($bit), vk::$mask::$bit.as_raw())),*] };
}

#[rustfmt::skip]
const STAGES: &[(&str, u32)] = bits!(ShaderStageFlags, VERTEX TESSELLATION_CONTROL TESSELLATION_EVALUATION GEOMETRY
    FRAGMENT COMPUTE TASK_EXT MESH_EXT RAYGEN_KHR ANY_HIT_KHR CLOSEST_HIT_KHR MISS_KHR INTERSECTION_KHR CALLABLE_KHR);
const OPERATIONS: &[(&str, u32)] =
    bits!(SubgroupFeatureFlags, BASIC VOTE ARITHMETIC BALLOT SHUFFLE SHUFFLE_RELATIVE CLUSTERED QUAD);

#[derive(Default)]
struct Properties {
    subgroups: vk::PhysicalDeviceSubgroupProperties<'static>,
    floats: vk::PhysicalDeviceFloatControlsProperties<'static>,
    matrices: vk::PhysicalDeviceCooperativeMatrixPropertiesKHR<'static>,
}

impl Properties {
    /// A driver skips a struct that it does not know, which leaves it zero.
    unsafe fn of(instance: &Instance, physical: vk::PhysicalDevice) -> Self {
        let mut all = Self::default();
        let mut chain = vk::PhysicalDeviceProperties2::default()
            .push_next(&mut all.subgroups)
            .push_next(&mut all.floats)
            .push_next(&mut all.matrices);
        unsafe { instance.get_physical_device_properties2(physical, &mut chain) };
        all
    }

    fn has(&self, name: &str) -> Option<bool> {
        let Some((mask, bit)) = name.split_once(':') else { return self.flag(name).map(|flag| flag == vk::TRUE) };
        let masks = [
            ("subgroupSupportedStages", (self.subgroups.supported_stages.as_raw(), STAGES)),
            ("subgroupSupportedOperations", (self.subgroups.supported_operations.as_raw(), OPERATIONS)),
            ("cooperativeMatrixSupportedStages", (self.matrices.cooperative_matrix_supported_stages.as_raw(), STAGES)),
        ];
        let (mask, bits) = find(&masks, mask)?;
        let plain = |name: &'static str| name.trim_end_matches("_EXT").trim_end_matches("_KHR");
        let (_, bit) = bits.iter().find(|(name, _)| *name == bit || plain(name) == bit)?;
        Some(mask & bit != 0)
    }

    fn flag(&self, name: &str) -> Option<vk::Bool32> {
        #[rustfmt::skip]
        let floats = members!(self.floats,
            shader_signed_zero_inf_nan_preserve_float16 shader_signed_zero_inf_nan_preserve_float32
            shader_signed_zero_inf_nan_preserve_float64
            shader_denorm_preserve_float16 shader_denorm_preserve_float32 shader_denorm_preserve_float64
            shader_denorm_flush_to_zero_float16 shader_denorm_flush_to_zero_float32 shader_denorm_flush_to_zero_float64
            shader_rounding_mode_rte_float16 shader_rounding_mode_rte_float32 shader_rounding_mode_rte_float64
            shader_rounding_mode_rtz_float16 shader_rounding_mode_rtz_float32 shader_rounding_mode_rtz_float64);
        let subgroups = [("subgroupQuadOperationsInAllStages", self.subgroups.quad_operations_in_all_stages)];
        find(&floats, name).or(find(&subgroups, name))
    }
}
