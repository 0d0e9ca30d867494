// The surfaces of the built-in planets. Each function takes a point on the unit sphere, with z to the north and
// x to longitude 0, and gives a colour as a display shows it.
uniform vec4 globe;
uniform vec3 colour;
uniform float night_light;
uniform int surface;
uniform vec3 pole, meridian;
uniform float flattening;
uniform float globe_pixels;  // its radius on screen
uniform sampler2D land_map;
in vec3 outward;
out vec4 fragment;

// The values of Surface in draw_list.hpp.
const int mercury = 1, venus = 2, earth = 3, moon = 4, mars = 5, jupiter = 6, saturn = 7, uranus = 8, neptune = 9;

// Noise around 0, without the octaves that are finer than a pixel.
float fractal_noise(vec3 p, float frequency, int octaves) {
    float sum = 0.0;
    float weight = 0.5;
    p *= frequency;
    for (int i = 0; i < octaves && frequency < 0.7 * globe_pixels; ++i) {
        sum += weight * (2.0 * value_noise(p) - 1.0) * smoothstep(1.4, 2.8, globe_pixels / frequency);
        p = mat3(0.0, 1.6, 1.2, -1.6, 0.72, -0.96, -1.2, -0.96, 1.28) * p + 1.7;
        frequency *= 2.0;
        weight *= 0.56;
    }
    return sum;
}

// A soft oval around a longitude and a latitude, with these half widths. All are in degrees.
float spot(vec2 place, vec2 centre, vec2 size) {
    vec2 offset = vec2((mod(place.x - centre.x + 540.0, 360.0) - 180.0) * cos(radians(centre.y)), place.y - centre.y);
    return 1.0 - smoothstep(0.7, 1.2, length(offset / size));
}

float band(float latitude, float centre, float half_width) {
    return 1.0 - smoothstep(0.6, 1.3, abs(latitude - centre) / half_width);
}

// Returns the brightness that craters add, and tilts `slope` on their walls.
float craters(vec3 p, inout vec3 slope) {
    float brightness = 0.0;
    for (float frequency = 3.3; frequency < min(0.2 * globe_pixels, 70.0); frequency *= 1.63) {
        vec3 q = p * frequency + frequency;
        uvec3 cell = uvec3(ivec3(floor(q)) + 512);
        vec3 random = scatter(cell.x + 1031u * cell.y + 1062961u * cell.z);
        float radius = 0.14 + 0.16 * fract(41.0 * random.x);
        vec3 offset = (fract(q) - 0.4 - 0.2 * random) / radius;
        float r = length(offset);
        float wall = smoothstep(0.45, 0.85, r) * (1.0 - smoothstep(0.85, 1.0, r));
        float rim = smoothstep(0.9, 1.02, r) * (1.0 - smoothstep(1.02, 1.3, r));
        slope += offset * (0.42 * wall - 0.16 * rim);
        brightness += (0.07 * wall + 0.05 * rim) * fract(23.0 * random.y);
    }
    return brightness;
}

vec3 earth_colour(vec3 p, vec2 place, out float water) {
    float rough = fractal_noise(p, 14.0, 6);
    float broad = fractal_noise(p.yzx, 5.0, 4);
    vec2 map = textureLod(land_map, vec2(place.x / 360.0 + 0.5, 0.5 - place.y / 180.0), 0.0).rg;
    float height = map.r + 0.45 * rough;
    float land = smoothstep(0.46, 0.54, height);
    float cold = abs(place.y) + 9.0 * broad + 5.0 * rough;
    vec3 ground = mix(vec3(0.17, 0.31, 0.13), vec3(0.38, 0.42, 0.22), smoothstep(-0.3, 0.5, broad + rough + 0.4 * band(abs(place.y), 22.0, 14.0)));
    ground = mix(ground, vec3(0.42, 0.39, 0.3), smoothstep(56.0, 68.0, cold));
    ground = mix(ground, vec3(0.78, 0.64, 0.42) * (1.0 + 0.3 * rough), smoothstep(0.25, 0.8, map.g + 0.5 * broad));
    vec3 sea = mix(vec3(0.05, 0.15, 0.36), vec3(0.08, 0.3, 0.46), smoothstep(0.1, 0.5, map.r));
    float sheet = max(smoothstep(71.0, 75.0, cold), max(spot(place, vec2(-42.0, 72.0), vec2(8.0, 13.0)), step(place.y, -62.0)));
    float ice = max(land * sheet, smoothstep(76.0, 78.0, cold + (place.y < 0.0 ? 9.0 : 0.0)));

    // Clouds gather at the equator and in the storm tracks, and avoid the deserts.
    vec3 swirl = vec3(broad, fractal_noise(p.zxy, 4.0, 2), fractal_noise(p + 5.0, 4.0, 2));
    float cover = fractal_noise((p + 0.22 * swirl) * vec3(1.0, 1.0, 1.7), 4.5, 7) + 0.16 * band(abs(place.y), 55.0, 16.0) +
                  0.12 * band(place.y, 4.0, 7.0) - 0.3 * map.g;
    float cloud = 0.92 * smoothstep(0.08, 0.5, cover);
    water = (1.0 - land) * (1.0 - ice) * (1.0 - cloud);
    return mix(mix(mix(sea, ground, land), vec3(0.88, 0.92, 0.95), ice), vec3(0.95), cloud);
}

vec3 moon_colour(vec3 p, vec2 place, inout vec3 slope) {
    float rough = fractal_noise(p, 6.0, 6);
    vec2 at = place + 9.0 * vec2(rough, fractal_noise(p.yzx, 6.0, 3));
    // Procellarum, Imbrium, Serenitatis, Tranquillitatis, Crisium, Fecunditatis, Nectaris, Nubium, Humorum, Frigoris.
    float seas = spot(at, vec2(-54.0, 16.0), vec2(20.0, 30.0)) + spot(at, vec2(-16.0, 33.0), vec2(18.0)) +
                 spot(at, vec2(18.0, 28.0), vec2(11.0)) + spot(at, vec2(31.0, 8.0), vec2(13.0)) +
                 spot(at, vec2(59.0, 17.0), vec2(9.0, 7.0)) + spot(at, vec2(51.0, -8.0), vec2(8.0, 12.0)) +
                 spot(at, vec2(35.0, -15.0), vec2(5.5)) + spot(at, vec2(-19.0, -14.0), vec2(12.0, 17.0)) +
                 spot(at, vec2(-39.0, -24.0), vec2(6.5)) + 0.7 * spot(at, vec2(0.0, 57.0), vec2(24.0, 4.0));
    seas = min(seas, 1.0);
    // Tycho and Copernicus.
    float rays = spot(at, vec2(-11.0, -43.0), vec2(7.0)) + spot(place, vec2(-20.0, 10.0), vec2(3.0));
    float marks = craters(p, slope);
    slope *= 1.0 - 0.7 * seas;
    return vec3(1.0, 0.98, 0.95) * (mix(0.62, 0.38, seas) * (1.0 + 0.2 * rough) + marks + 0.14 * rays);
}

vec3 mars_colour(vec3 p, vec2 place, inout vec3 slope) {
    float rough = fractal_noise(p, 5.0, 7);
    vec2 at = place + 13.0 * vec2(rough, fractal_noise(p.yzx, 5.0, 4));
    // The southern highlands, Syrtis Major, Acidalia, Sinus Sabaeus and Valles Marineris are dark, and Hellas is bright.
    float dark = 0.75 * band(at.y, -24.0, 17.0) * (1.0 - spot(at, vec2(-115.0, -10.0), vec2(32.0, 26.0))) +
                 spot(at, vec2(69.0, 7.0), vec2(10.0, 17.0)) + 0.8 * spot(at, vec2(-30.0, 47.0), vec2(17.0, 14.0)) +
                 spot(at, vec2(12.0, -7.0), vec2(24.0, 5.0)) + spot(place + 3.0 * rough, vec2(-66.0, -10.0), vec2(24.0, 2.0));
    dark = min(dark, 1.0) * (1.0 - spot(at, vec2(70.0, -42.0), vec2(15.0)));
    vec3 ground = mix(vec3(0.72, 0.47, 0.33), vec3(0.36, 0.28, 0.25), dark * (0.85 + 0.4 * rough)) * (1.0 + 0.16 * rough);
    craters(p, slope);
    slope *= 0.3;
    return mix(ground, vec3(0.93, 0.91, 0.88), smoothstep(76.0, 79.0, abs(place.y) + 8.0 * rough));
}

vec3 jupiter_colour(vec3 p, vec2 place) {
    float eddies = fractal_noise(p * vec3(1.0, 1.0, 2.2), 9.0, 5);
    float y = place.y + 2.6 * eddies;
    float streaks = fractal_noise(vec3(0.07 * p.xy, radians(y)), 22.0, 4);
    float belts = band(y, 13.0, 6.0) + band(y, -14.0, 6.5) + 0.65 * band(y, 27.0, 3.0) + 0.55 * band(y, -31.0, 3.5) +
                  0.4 * band(y, 38.0, 2.5) + 0.35 * band(y, -42.0, 2.5) + 0.25 * band(y, 0.0, 3.0);
    vec3 clouds = mix(vec3(0.87, 0.82, 0.72), vec3(0.6, 0.44, 0.34), clamp(belts * (0.9 + 0.6 * eddies) + 0.4 * streaks, 0.0, 1.0));
    clouds = mix(clouds, vec3(0.55, 0.51, 0.46) * (1.0 + 0.25 * streaks), smoothstep(38.0, 66.0, abs(y)));
    clouds = mix(clouds, vec3(0.88, 0.83, 0.74), spot(place + eddies, vec2(60.0, -21.5), vec2(10.0, 7.0)));
    return mix(clouds, vec3(0.76, 0.42, 0.27) * (1.0 + 0.2 * eddies), spot(place + eddies, vec2(60.0, -22.0), vec2(7.5, 5.0)));
}

void main() {
    vec3 on_sphere = normalize(outward);
    mat3 axes = mat3(meridian, cross(pole, meridian), pole);
    vec3 p = on_sphere * axes;
    vec2 place = degrees(vec2(atan(p.y, p.x + 1e-9), asin(clamp(p.z, -1.0, 1.0))));
    float stripes = surface >= saturn ? fractal_noise(vec3(0.04 * p.xy, p.z), 9.0, 4) : 0.0;

    vec3 shade = colour;
    vec3 air = vec3(0.0);
    vec3 slope = vec3(0.0);
    float water = 0.0;
    if (surface == mercury) {
        shade = vec3(1.0, 0.95, 0.89) * (0.5 + 0.12 * fractal_noise(p, 4.0, 7) + 1.5 * craters(p, slope));
    } else if (surface == venus) {
        float swirl = fractal_noise(vec3(p.xy, 2.5 * p.z + 0.9 * p.x * abs(p.z)), 2.2, 5);
        shade = mix(vec3(0.8, 0.7, 0.5), vec3(0.93, 0.89, 0.77), smoothstep(-0.7, 0.5, swirl));
        air = vec3(0.5, 0.42, 0.26);
    } else if (surface == earth) {
        shade = earth_colour(p, place, water);
        air = vec3(0.14, 0.36, 0.95);
    } else if (surface == moon) {
        shade = moon_colour(p, place, slope);
    } else if (surface == mars) {
        shade = mars_colour(p, place, slope);
        air = vec3(0.24, 0.17, 0.14);
    } else if (surface == jupiter) {
        shade = jupiter_colour(p, place);
    } else if (surface == saturn) {
        shade = mix(vec3(0.74, 0.63, 0.44), vec3(0.88, 0.8, 0.61), 0.45 + 0.8 * stripes + 0.5 * band(place.y, 0.0, 14.0));
        shade = mix(shade, vec3(0.53, 0.54, 0.5), smoothstep(52.0, 84.0, abs(place.y)));
    } else if (surface == uranus) {
        shade = mix(vec3(0.56, 0.78, 0.82), vec3(0.74, 0.87, 0.87), smoothstep(25.0, 70.0, abs(place.y))) * (1.0 + 0.05 * stripes);
        air = vec3(0.1, 0.2, 0.25);
    } else if (surface == neptune) {
        float cirrus = smoothstep(0.25, 0.6, fractal_noise(p * vec3(1.0, 1.0, 9.0), 3.0, 4)) * band(abs(place.y), 30.0, 12.0);
        shade = vec3(0.3, 0.48, 0.82) * (1.0 + 0.2 * stripes - 0.25 * spot(place, vec2(20.0, -20.0), vec2(14.0, 7.0)));
        shade = mix(shade, vec3(0.9), 0.7 * cirrus);
        air = vec3(0.08, 0.18, 0.35);
    }
    // A planet of a few pixels shows its mean colour, so that it does not twinkle as it spins.
    shade = mix(colour, shade, smoothstep(6.0, 14.0, globe_pixels / supersampling));

    vec3 local = on_sphere - flattening * p.z * pole;
    vec3 position = globe.xyz + globe.w * local;
    vec3 level = normalize(on_sphere + flattening * p.z * pole);
    vec3 normal = normalize(level - axes * (slope - p * dot(slope, p)));
    vec3 to_sun = towards_sun(position);
    vec3 to_eye = -normalize(position);
    float sunward = dot(level, to_sun);
    float limb = 1.0 - max(dot(level, to_eye), 0.0);
    float lit = max(dot(normal, to_sun), 0.0);
    // Bare dust stays bright up to the limb, and an atmosphere darkens it.
    bool is_bare = surface == mercury || surface == moon;
    float day = is_bare ? lit * (0.45 + 0.75 / (lit + 1.25 - limb)) * smoothstep(-0.03, 0.06, sunward)
                        : max(dot(normal, to_sun) + 0.04, 0.0) * smoothstep(-0.06, 0.18, sunward) * (1.0 - 0.35 * limb * limb);
    if (surface == saturn) {
        float to_plane = -dot(local, pole) / (dot(to_sun, pole) + 1e-7);
        if (to_plane > 0.0) day *= 1.0 - 0.85 * ring_opacity(length(local + to_plane * to_sun), 1.0 / globe_pixels);
    }
    float glint = water * pow(max(dot(level, normalize(to_sun + to_eye)), 0.0), 90.0);
    vec3 haze = air * (0.035 + 0.7 * limb * limb * limb) * smoothstep(-0.2, 0.45, sunward);
    vec3 albedo = pow(max(shade, 0.0), vec3(2.2));
    fragment = vec4(display((albedo + 0.16 * glint) * day * vec3(1.0, 0.98, 0.95) + albedo * night_light * vec3(0.7, 0.8, 1.0) + haze), 1.0);
}
