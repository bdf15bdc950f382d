// The body, its mesh, its sand and its air. The body is scaled to a radius of 1, and the lights move
// with the eye. Colours are linear until `encoded`.

struct Scene {
    clip_from_body: mat4x4<f32>,
    view_from_body: mat4x4<f32>,
    // Half a grain's size on the screen, in clip space.
    grain: vec2<f32>,
    // Whether nodal lines are inked, and whether they are dusted in place of grains.
    ink: f32,
    dust: f32,
    // The motion of the air's mode now, as a complex number; then the exposures of walls and field.
    air: vec4<f32>,
    // How much of the body's own colour shows.
    shade: vec4<f32>,
}

@group(0) @binding(0) var<uniform> scene: Scene;

// From the eye. It is near the body, so that light falls unevenly on a flat face.
const LAMP = vec3(-1.1, 1.9, -3.4);
const OUTWARD = vec3(1.0, 0.36, 0.04);
const INWARD = vec3(0.03, 0.38, 0.9);
const SAND = vec3(0.95, 0.86, 0.66);

fn encoded(colour: vec3<f32>, alpha: f32) -> vec4<f32> {
    return vec4(pow(saturate(colour), vec3(1.0 / 2.2)), alpha);
}

// In front of the surface that it lies on.
fn lifted(position: vec3<f32>) -> vec4<f32> {
    let clip = scene.clip_from_body * vec4(position, 1.0);
    return clip - vec4(0.0, 0.0, 0.004, 0.0);
}

struct Surface {
    @builtin(position) clip: vec4<f32>,
    @location(0) normal: vec3<f32>,
    @location(1) view: vec3<f32>,
    // The motion now, and the mode's own shape, each from -1 to 1.
    @location(2) motion: vec2<f32>,
    // The material's colour, and how metallic it is.
    @location(3) colour: vec4<f32>,
    // The place along the grain and across it, in metres, and 1 for wood.
    @location(4) grain: vec3<f32>,
}

@vertex
fn body_vertex(
    @location(0) position: vec3<f32>,
    @location(1) normal: vec3<f32>,
    @location(2) motion: vec2<f32>,
    @location(3) colour: vec4<f32>,
    @location(4) grain: vec3<f32>,
) -> Surface {
    let longest = max(max(abs(normal.x), abs(normal.y)), max(abs(normal.z), 1e-30));
    return Surface(
        scene.clip_from_body * vec4(position, 1.0),
        (scene.view_from_body * vec4(normalize(normal / longest + vec3(0.0, 0.0, 1e-6)), 0.0)).xyz,
        (scene.view_from_body * vec4(position, 1.0)).xyz,
        motion,
        colour,
        grain,
    );
}

// Stripes that fade to their mean once they are finer than a pixel.
fn stripes(phase: f32) -> f32 {
    return sin(phase) * saturate(1.5 - 0.6 * fwidth(phase));
}

// The factor on a surface's colour: growth rings that wander on wood, and faint brushing on metal.
fn figure(grain: vec3<f32>, metal: f32) -> f32 {
    let across = grain.y + 0.0016 * sin(21.0 * grain.x + 55.0 * grain.y) + 0.003 * sin(7.3 * grain.x - 31.0 * grain.y);
    let rings = 0.16 * stripes(310.0 * across) + 0.13 * stripes(1130.0 * across + 1.7 * sin(170.0 * across))
        + 0.1 * stripes(2900.0 * across);
    let brushing = stripes(2300.0 * grain.y + 9.0 * sin(410.0 * grain.y)) + stripes(5100.0 * grain.y)
        + 1.5 * stripes(520.0 * grain.y + 2.0 * sin(90.0 * grain.y));
    return 1.0 + mix(0.018 * metal * brushing, rings, grain.z);
}

// The light that a mirror would show from a direction: a dim floor, a pale ceiling and two soft lamps.
fn surroundings(way: vec3<f32>) -> f32 {
    let ceiling = smoothstep(-0.5, 0.7, way.y);
    let key = pow(saturate(dot(way, normalize(vec3(-0.42, 0.88, 0.2)))), 9.0);
    let fill = pow(saturate(dot(way, normalize(vec3(0.85, 0.1, 0.35)))), 7.0);
    return 0.1 + 0.26 * ceiling + 0.95 * key + 0.55 * fill;
}

@fragment
fn body_fragment(surface: Surface) -> @location(0) vec4<f32> {
    let eye = -normalize(surface.view);
    let facing = normalize(surface.normal);
    let normal = faceForward(facing, -eye, facing);
    let metal = surface.colour.a;
    let key = normalize(LAMP - surface.view);
    let diffuse = 0.14 + 0.78 * max(dot(normal, key), 0.0) + 0.2 * max(dot(normal, eye), 0.0);
    // The lamps are near, so that what a flat face mirrors changes across it.
    let mirrored = surroundings(normalize(reflect(-eye, normal) + 0.3 * (surface.view - vec3(0.0, 0.0, -5.0))));
    let gleam = pow(max(dot(normal, normalize(key + eye)), 0.0), 48.0);
    let rim = pow(1.0 - max(dot(normal, eye), 0.0), 4.0);
    let tint = select(INWARD, OUTWARD, surface.motion.x > 0.0);
    let material = surface.colour.rgb * figure(surface.grain, metal) * scene.shade.x;
    let lit = material * (mix(diffuse, 0.2 * diffuse + mirrored, metal) + 0.3 * rim);
    let tinted = mix(lit, 0.8 * tint * diffuse, 0.8 * smoothstep(0.02, 0.8, abs(surface.motion.x)));
    var colour = tinted + (0.015 + 0.12 * metal) * gleam * scene.shade.x;

    // A line of even width on the screen, where the shape passes through zero.
    let shape = abs(surface.motion.y);
    let line = 1.0 - smoothstep(0.7, 1.7, shape / (fwidth(surface.motion.y) + 1e-7));
    colour = mix(colour, vec3(0.004), line * scene.ink * step(1e-6, shape));
    let speck = fract(sin(dot(floor(surface.clip.xy), vec2(12.9898, 78.233))) * 43758.547);
    colour = mix(colour, SAND, scene.dust * step(speck, 0.9 / (1.0 + 900.0 * shape * shape)));
    return encoded(colour, 1.0);
}

@vertex
fn edge_vertex(@location(0) position: vec3<f32>) -> @builtin(position) vec4<f32> {
    return lifted(position);
}

@fragment
fn edge_fragment() -> @location(0) vec4<f32> {
    return encoded(vec3(1.0, 0.62, 0.16), 0.8);
}

// `grain.w` is 0 until it has landed on the body.
@vertex
fn grain_vertex(
    @builtin(vertex_index) corner: u32,
    @location(0) grain: vec4<f32>,
) -> @builtin(position) vec4<f32> {
    let clip = lifted(grain.xyz);
    let offset = vec2(f32(corner & 1u), f32(corner >> 1u)) * 2.0 - 1.0;
    return clip + vec4(offset * scene.grain * clip.w * grain.w, 0.0, 0.0);
}

@fragment
fn grain_fragment() -> @location(0) vec4<f32> {
    return encoded(SAND, 0.85);
}

struct Air {
    @builtin(position) clip: vec4<f32>,
    // The exposed pressure now, how much of it shows, and whether it is in the field.
    @location(0) glow: vec3<f32>,
}

@vertex
fn air_vertex(@location(0) position: vec4<f32>, @location(1) pressure: vec4<f32>) -> Air {
    let now = pressure.x * scene.air.x - pressure.y * scene.air.y;
    let exposed = 0.5 * now * mix(scene.air.z, scene.air.w, position.w);
    return Air(lifted(position.xyz), vec3(exposed, pressure.z, position.w));
}

// Near a body the pressure is many times that further off, so its scale levels out.
@fragment
fn air_fragment(air: Air) -> @location(0) vec4<f32> {
    let strength = abs(air.glow.x) / (1.0 + abs(air.glow.x));
    let tint = select(INWARD, OUTWARD, air.glow.x > 0.0);
    let wall = encoded(tint, 0.8 * strength);
    return mix(wall, encoded(tint, 0.75 * strength * air.glow.y), air.glow.z);
}
