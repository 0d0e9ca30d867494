#include "render/asteroids/labels.hpp"

#include <algorithm>
#include <glm/gtc/type_ptr.hpp>

#include "render/asteroids/globes.hpp"

namespace triptych::asteroids {
namespace {

/// A field of up to this many named bodies has all its labels.
constexpr std::size_t few_names = 40;
/// A close view names the bodies nearest to its target, in a field that is small enough to search each frame.
constexpr std::size_t near_names = 12, most_searched_names = 100'000;
constexpr std::size_t longest_label = 60;
/// In a picture of fewer rows, labels would cover the field.
constexpr double least_rows_for_labels = 200;

struct Subject {
    u32 id;
    glm::dvec3 position;
    double radius;
    glm::vec4 colour;
};

double label_size(const PassContext& pass) {
    return std::round(std::max(14 * pass.supersampling(), pass.size.height / 54.0));
}

std::vector<Subject> named_bodies(const PassContext& pass, GLuint sprites) {
    const DrawList& draw_list = pass.draw_list;
    const OrbitCamera& camera = pass.settings.camera;
    const std::size_t count = draw_list.names->names.size();
    const bool are_few = count <= few_names;
    if (count == 0 || (!are_few && (count > most_searched_names || camera.distance > 0.1 * draw_list.extent)))
        return {};
    std::vector<Sprite> all(count);
    glBindBuffer(GL_ARRAY_BUFFER, sprites);
    glGetBufferSubData(GL_ARRAY_BUFFER, 0, static_cast<GLsizeiptr>(count * sizeof(Sprite)), all.data());
    const auto from_target = [&](const Subject& subject) {
        return glm::distance(subject.position, camera.target);
    };
    std::vector<Subject> found;
    for (const Sprite& sprite : all) {
        const Subject subject{sprite.id,
                              draw_list.anchor + glm::dvec3(glm::make_vec3(sprite.position)),
                              sprite.radius * pass.settings.magnification,
                              {0.72, 0.76, 0.84, 0.9}};
        if (sprite.radius >= 0 && (are_few || from_target(subject) < camera.distance))
            found.push_back(subject);
    }
    std::ranges::sort(found, {}, from_target);
    if (!are_few && found.size() > near_names) found.resize(near_names);
    return found;
}

std::vector<Subject> subjects_of(const PassContext& pass, GLuint sprites) {
    const DrawList& draw_list = pass.draw_list;
    std::vector<Subject> subjects;
    for (const Globe& globe : draw_list.globes) {
        if (globe.id == NOBODY || is_lost_in_primary(pass, globe)) continue;
        subjects.push_back({globe.id,
                            globe.position,
                            drawn_radius(pass, globe) * (globe.surface == Surface::saturn ? 2 : 1),
                            {glm::mix(globe.colour, glm::vec3(1), 0.45F), 1}});
    }
    // The planets that are nearest to the camera's target come first.
    std::ranges::sort(subjects, {}, [&](const Subject& subject) {
        return glm::distance(subject.position, pass.settings.camera.target);
    });
    if (const std::optional<Highlight>& body = draw_list.selected) {
        std::erase_if(subjects, [&](const Subject& subject) { return subject.id == body->id; });
        subjects.insert(subjects.begin(),
                        {body->id, body->position, pass.reticle_radius(), {1, 0.8, 0.42, 1}});
    }
    for (const Subject& subject : named_bodies(pass, sprites)) {
        if (!draw_list.selected || subject.id != draw_list.selected->id) subjects.push_back(subject);
    }
    return subjects;
}

bool is_behind_globe(const PassContext& pass, const Subject& subject) {
    const glm::dvec3 eye = pass.settings.camera.eye();
    const glm::dvec3 ray = glm::normalize(subject.position - eye);
    return std::ranges::any_of(pass.draw_list.globes, [&](const Globe& globe) {
        const double ahead = glm::dot(globe.position - eye, ray);
        return globe.id != subject.id && ahead > 0 && ahead < glm::distance(subject.position, eye) &&
               glm::distance(eye + ahead * ray, globe.position) < globe.radius;
    });
}

}  // namespace

std::vector<Label> place_labels(const PassContext& pass, GLuint sprites) {
    if (!pass.draw_list.names || pass.size.height < least_rows_for_labels * pass.supersampling()) return {};
    const OrbitCamera& camera = pass.settings.camera;
    const glm::dvec2 picture(pass.size.width, pass.size.height);
    const double size = label_size(pass);
    std::vector<Label> labels;
    std::vector<double> widths;
    for (const Subject& subject : subjects_of(pass, sprites)) {
        std::string text(pass.draw_list.names->name_of(subject.id));
        const glm::dvec3 offset = subject.position - camera.eye();
        const double pixel = -glm::dot(offset, camera.back()) * pass.pixel();  // its width at that depth
        if (text.empty() || !(pixel > 0) || is_behind_globe(pass, subject)) continue;
        const glm::dvec2 centre =
            0.5 * picture +
            glm::dvec2(glm::dot(offset, camera.right()), -glm::dot(offset, camera.up())) / pixel;
        const bool is_in_view =
            centre.x >= 0 && centre.x <= picture.x && centre.y >= 0 && centre.y <= picture.y;
        if (!is_in_view) continue;
        if (text.size() > longest_label) text.replace(longest_label, std::string::npos, "...");
        const double width = Lettering::width_of(text, size);
        const double reach = 0.75 * subject.radius / pixel + 0.25 * size;
        // It tries above the body on the right, and then below it on the left.
        for (const glm::dvec2 corner : {centre + glm::dvec2(reach, -reach - 0.8 * size),
                                        centre + glm::dvec2(-reach - width, reach - 0.2 * size)}) {
            bool is_free = corner.x >= 0 && corner.y >= 0 && corner.x + width <= picture.x &&
                           corner.y + size <= picture.y;
            for (std::size_t i = 0; i < labels.size() && is_free; ++i) {
                const glm::dvec2 other = labels[i].corner;
                is_free = fabs(corner.y - other.y) > size || corner.x > other.x + widths[i] + 0.3 * size ||
                          other.x > corner.x + width + 0.3 * size;
            }
            if (!is_free) continue;
            labels.push_back({text, corner, subject.colour});
            widths.push_back(width);
            break;
        }
    }
    return labels;
}

void draw_labels(const PassContext& pass, GLuint sprites, Lettering& lettering) {
    if (pass.settings.shows_labels) {
        for (const Label& label : place_labels(pass, sprites))
            lettering.draw(label.text, label.corner, label_size(pass), label.colour, pass.region);
    }
    if (pass.settings.caption.empty()) return;
    const double size = std::round(std::max(12 * pass.supersampling(), pass.size.height / 28.0));
    lettering.draw(pass.settings.caption, {size, pass.size.height - 1.8 * size}, size, {0.92, 0.94, 1, 1},
                   pass.region);
}

}  // namespace triptych::asteroids
