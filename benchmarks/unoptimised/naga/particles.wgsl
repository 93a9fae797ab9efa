// Moves a flock one step: a hundred lines of ordinary compute code.

struct Particle {
    position: vec3<f32>,
    age: f32,
    velocity: vec3<f32>,
    mass: f32,
}

struct Settings {
    wind: vec3<f32>,
    step: f32,
    sight: f32,
    comfort: f32,
    top_speed: f32,
    lifetime: f32,
    count: u32,
    seed: u32,
}

@group(0) @binding(0) var<uniform> settings: Settings;
@group(0) @binding(1) var<storage, read> before: array<Particle>;
@group(0) @binding(2) var<storage, read_write> after: array<Particle>;

fn hash(input: u32) -> u32 {
    var state = input * 747796405u + 2891336453u;
    state = (state ^ (state >> 15u)) * 277803737u;
    return state ^ (state >> 13u);
}

fn random(seed: u32) -> f32 {
    return f32(hash(seed) >> 8u) / 16777216.0;
}

fn spawn(index: u32) -> Particle {
    let seed = index * 3u + settings.seed;
    let place = vec3(random(seed), random(seed + 1u), random(seed + 2u));
    var born: Particle;
    born.position = place * 2.0 - 1.0;
    born.velocity = normalize(born.position) * 0.1;
    born.mass = 1.0;
    return born;
}

fn limit(velocity: vec3<f32>) -> vec3<f32> {
    let speed = length(velocity);
    if speed > settings.top_speed {
        return velocity * (settings.top_speed / speed);
    }
    return velocity;
}

fn steer(index: u32, own: Particle) -> vec3<f32> {
    var centre = vec3(0.0);
    var heading = vec3(0.0);
    var escape = vec3(0.0);
    var seen = 0.0;
    for (var i = 0u; i < settings.count; i++) {
        if i == index {
            continue;
        }
        let other = before[i];
        let gap = distance(other.position, own.position);
        if gap < settings.sight {
            centre += other.position;
            heading += other.velocity;
            seen += 1.0;
        }
        if gap < settings.comfort {
            escape += own.position - other.position;
        }
    }
    if seen == 0.0 {
        return vec3(0.0);
    }
    let cohesion = centre / seen - own.position;
    return cohesion * 0.02 + heading / seen * 0.05 + escape;
}

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3<u32>) {
    let index = id.x;
    if index >= settings.count {
        return;
    }
    var own = before[index];
    own.age += settings.step;
    if own.age > settings.lifetime {
        after[index] = spawn(index);
        return;
    }
    let force = steer(index, own) + settings.wind;
    own.velocity = limit(own.velocity + force * (settings.step / own.mass));
    own.position += own.velocity * settings.step;

    // The walls reflect.
    let outside = abs(own.position) > vec3(1.0);
    own.velocity = select(own.velocity, -own.velocity, outside);
    after[index] = own;
}
