//! How much light comes back along a ray.

use spirv_shader::glam::{Vec3, vec3};

use crate::scene::{Hit, Material, Ray, Scene};

const BOUNCES: u32 = 6;
const TO_SUN: Vec3 = vec3(-0.64, 0.6, 0.48);
const SUNLIGHT: Vec3 = vec3(2.4, 2.0, 1.5);
const HORIZON: Vec3 = vec3(1.2, 0.85, 0.65);
const ZENITH: Vec3 = vec3(0.08, 0.25, 0.8);

/// What a surface sends back of its own, and how it passes the ray on.
struct Bounce {
    light: Vec3,
    direction: Vec3,
    filter: Vec3,
}

pub fn along(scene: &Scene, mut ray: Ray) -> Vec3 {
    let mut light = Vec3::ZERO;
    let mut filter = Vec3::ONE;
    for _ in 0..BOUNCES {
        let Some(hit) = scene.closest_hit(ray) else { break };
        let clearness = (-0.0006 * hit.distance * hit.distance).exp();
        let bounce = bounce(scene, ray.direction, &hit);
        light += filter * HORIZON.lerp(bounce.light, clearness);
        filter *= bounce.filter * clearness;
        ray = Ray { origin: hit.point, direction: bounce.direction };
    }
    light + filter * sky(ray.direction)
}

fn sky(direction: Vec3) -> Vec3 {
    let glare = direction.dot(TO_SUN).max(0.0).powi(400);
    HORIZON.lerp(ZENITH, direction.y.max(0.0).sqrt()) + 30.0 * glare * SUNLIGHT
}

fn bounce(scene: &Scene, direction: Vec3, hit: &Hit) -> Bounce {
    let is_entering = direction.dot(hit.normal) < 0.0;
    let normal = if is_entering { hit.normal } else { -hit.normal };
    let reflected = direction.reflect(normal);
    // Schlick's approximation.
    let gloss = 0.05 + 0.95 * (1.0 + direction.dot(normal)).powi(5);
    let colour = match *hit.material {
        Material::Paint { colour } => colour,
        Material::Tiles { colours } => colours[(hit.point.x.floor() + hit.point.z.floor()) as i32 as usize % 2],
        Material::Metal { tint } => {
            return Bounce { light: Vec3::ZERO, direction: reflected, filter: tint.lerp(Vec3::ONE, gloss) };
        }
        Material::Glass { tint, refractive_index } => {
            let ratio = if is_entering { refractive_index.recip() } else { refractive_index };
            return match direction.refract(normal, ratio).try_normalize() {
                Some(direction) => Bounce { light: gloss * sky(reflected), direction, filter: (1.0 - gloss) * tint },
                None => Bounce { light: Vec3::ZERO, direction: reflected, filter: tint },
            };
        }
    };
    let is_lit = !scene.blocks(Ray { origin: hit.point, direction: TO_SUN });
    let sun = if is_lit { normal.dot(TO_SUN).max(0.0) } else { 0.0 };
    let light = (1.0 - gloss) * colour * (sun * SUNLIGHT + 0.4 * sky(normal.with_y(normal.y.abs())).min(HORIZON));
    Bounce { light, direction: reflected, filter: Vec3::splat(gloss) }
}
