// The body, its mesh, its sand and its air. The body is scaled to a radius of 1, and the lights move
// with the eye. Colours are linear until `encoded`.

struct Scene {
    clip_from_body: mat4x4<f32>,
    view_from_body: mat4x4<f32>,
    // The material's colour, and how metallic it looks.
    colour: vec4<f32>,
    // Half a grain's size on the screen, in clip space.
    grain: vec2<f32>,
    // Whether nodal lines are inked, and whether they are dusted in place of grains.
    ink: f32,
    dust: f32,
    // The motion of the air's mode now, as a complex number; then the exposures of walls and field.
    air: vec4<f32>,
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
}

@vertex
fn body_vertex(
    @location(0) position: vec3<f32>,
    @location(1) normal: vec3<f32>,
    @location(2) motion: vec2<f32>,
) -> Surface {
    return Surface(
        scene.clip_from_body * vec4(position, 1.0),
        (scene.view_from_body * vec4(normal, 0.0)).xyz,
        (scene.view_from_body * vec4(position, 1.0)).xyz,
        motion,
    );
}

@fragment
fn body_fragment(surface: Surface) -> @location(0) vec4<f32> {
    let eye = -normalize(surface.view);
    let facing = normalize(surface.normal);
    let normal = faceForward(facing, -eye, facing);
    let key = normalize(LAMP - surface.view);
    let diffuse = 0.16 + 0.72 * max(dot(normal, key), 0.0) + 0.2 * max(dot(normal, eye), 0.0);
    let gleam = pow(max(dot(normal, normalize(key + eye)), 0.0), 36.0);
    let rim = pow(1.0 - max(dot(normal, eye), 0.0), 4.0);

    let tint = select(INWARD, OUTWARD, surface.motion.x > 0.0);
    let paint = mix(scene.colour.rgb, tint, saturate(1.3 * abs(surface.motion.x)) * 0.9);
    var colour = paint * (diffuse + 0.3 * rim) + (0.03 + 0.12 * scene.colour.a) * gleam;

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
    return Air(scene.clip_from_body * vec4(position.xyz, 1.0), vec3(exposed, pressure.z, position.w));
}

// Near a body the pressure is many times that further off, so its scale levels out.
@fragment
fn air_fragment(air: Air) -> @location(0) vec4<f32> {
    let strength = abs(air.glow.x) / (1.0 + abs(air.glow.x));
    let tint = select(INWARD, OUTWARD, air.glow.x > 0.0);
    let wall = encoded(mix(vec3(0.2), tint, saturate(2.0 * strength)), 0.22 + 0.5 * strength);
    return mix(wall, encoded(tint, 0.75 * strength * air.glow.y), air.glow.z);
}
