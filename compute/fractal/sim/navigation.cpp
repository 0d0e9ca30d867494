#include "compute/fractal/sim/navigation.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numbers>

#include "compute/common/text.hpp"
#include "compute/fractal/io/location_files.hpp"
#include "compute/fractal/model/float_exp.hpp"
#include "compute/fractal/sim/schema.hpp"
#include "compute/scene/scene_file.hpp"
#include "compute/scene/scene_writer.hpp"

namespace triptych::fractal {
namespace {

constexpr double widest_span = 16;
constexpr double least_bits_per_second = 3;
constexpr double longest_flight_seconds = 60;
constexpr std::size_t max_history = 1000;

std::array<const Schema*, 1> own_kind() {
    return {&schema()};
}

bool is_same_place(const Scene& first, const Scene& second) {
    const Location one = location_at(first, 0);
    const Location other = location_at(second, 0);
    return one.distance_to(other) < 1e-6 && fabs(one.span_log2() - other.span_log2()) < 1e-3 &&
           one.degrees == other.degrees && one.is_mirrored == other.is_mirrored;
}

}  // namespace

double bounded_zoom(const Location& location, double factor) {
    const double least = 1.001 * std::pow(10, least_span_log10 - location.span.log10());
    return std::clamp(factor, std::min(1.0, least), std::max(1.0, widest_span / location.span.to_double()));
}

Autopilot::Autopilot(const Location& from, Scene target)
    : target_(std::move(target)), end_(location_at(target_, 0)) {
    const double apart = ComplexFloatExp(end_.re.minus(from.re), end_.im.minus(from.im)).rough_log2();
    const double widest = std::max({apart + 1, from.span_log2(), end_.span_log2()});
    bits_per_second_ = std::max(least_bits_per_second,
                                (2 * widest - from.span_log2() - end_.span_log2()) / longest_flight_seconds);
}

std::optional<Location> Autopilot::advance(const Location& now, double seconds) const {
    const double stride = bits_per_second_ * seconds;
    const double distance = now.distance_to(end_);
    if (distance > 0.5) return now.zoomed(std::exp2(stride), 0, 0);
    const double bits = end_.span_log2() - now.span_log2();
    const double turn = std::remainder(now.degrees - end_.degrees, 360);
    if (fabs(bits) <= stride && distance < 2e-3 && fabs(turn) < 0.2) return std::nullopt;

    // The target's offset shrinks on the screen, however the span changes.
    const double easing = std::exp(-3 * seconds);
    Location next = end_;
    next.span = now.span.times(std::exp2(std::clamp(bits, -stride, stride)));
    next.degrees = 0;
    next.is_mirrored = false;
    next = next.panned(easing * now.re.offset_from(end_.re, now.span),
                       easing * now.im.offset_from(end_.im, now.span));
    next.degrees = end_.degrees + easing * turn;
    next.is_mirrored = end_.is_mirrored;
    return next;
}

void PlaceHistory::note(const Scene& place) {
    if (!places_.empty()) {
        if (is_same_place(places_[present_], place)) return;
        places_.erase(places_.begin() + static_cast<std::ptrdiff_t>(present_) + 1, places_.end());
    }
    if (places_.size() == max_history) places_.erase(places_.begin());
    present_ = places_.size();
    places_.push_back(place);
}

std::optional<Scene> PlaceHistory::back() {
    return present_ > 0 ? std::optional(places_[--present_]) : std::nullopt;
}

std::optional<Scene> PlaceHistory::forward() {
    return present_ + 1 < places_.size() ? std::optional(places_[++present_]) : std::nullopt;
}

Bookmarks::Bookmarks(std::filesystem::path folder) : folder_(std::move(folder)) {
    std::error_code ignored;
    for (const auto& entry : std::filesystem::directory_iterator(folder_, ignored)) {
        try {
            Scene place = open_scene(entry.path(), own_kind()).scene;
            check_scene(place);
            places_.push_back(std::move(place));
        } catch (const InputError&) {
            continue;  // it stays on the disk, for its owner to mend
        }
    }
    std::ranges::sort(places_, {}, &Scene::file);
}

void Bookmarks::add(Scene place, const std::string& name) {
    place.set("title", yaml::scalar(name));
    place.set("description", nullptr);
    place.set("play", nullptr);
    std::filesystem::create_directories(folder_);
    std::filesystem::path path;
    for (std::size_t number = places_.size() + 1; path.empty() || std::filesystem::exists(path); ++number)
        path = folder_ / fmt::format("{:04}.yaml", number);
    write_file(path, scene_text(place, 0));
    places_.push_back(open_scene(path, own_kind()).scene);
}

void Bookmarks::remove(std::size_t index) {
    std::filesystem::remove(places_.at(index).file());
    places_.erase(places_.begin() + static_cast<std::ptrdiff_t>(index));
}

std::string place_text(const Scene& place) {
    std::vector<yaml::Entry> entries = heading_entries(place.schema());
    for (const Edit& edit : edits_to_visit(place, place, 0)) {
        if (edit.value) entries.push_back(yaml::entry(edit.key, edit.value));
    }
    return yaml::to_block_text(entries);
}

Scene parse_place(const std::string& text) {
    const SourceLocation clipboard("the clipboard");
    const SourceText source{decode_text(text, clipboard), clipboard};
    Scene place(schema(), *clipboard.file);
    if (source.text.find("kind:") != std::string::npos) {
        const Scene pasted = parse_scene(source, own_kind());
        place = starting_at(pasted, pasted.integer("steps"));
    } else if (lower_case(source.text).find("zoom:") != std::string::npos) {
        read_kfr(source, place);
    } else if (source.text.find('=') != std::string::npos) {
        read_toml_location(source, place);
    } else {
        throw InputError(clipboard,
                         "there is no location here; copy a scene, or the text of a .kfr or .toml file");
    }
    check_scene(place);
    return place;
}

}  // namespace triptych::fractal
