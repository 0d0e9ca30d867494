// Getting about, apart from the panels that offer it. A place is a scene whose step 0 shows it.
#pragma once

#include "compute/fractal/sim/settings.hpp"

namespace triptych::fractal {

constexpr double zoom_per_notch = 1.3;

/// `factor`, or as much of it as keeps the span between the least and a wide view of the whole set.
double bounded_zoom(const Location& location, double factor);

/// Flies to a target: out until that is in view, then in.
class Autopilot {
public:
    Autopilot(const Location& from, Scene target);

    /// Where it is `seconds` after `now`; nothing once it has arrived.
    [[nodiscard]] std::optional<Location> advance(const Location& now, double seconds) const;
    [[nodiscard]] const Scene& target() const { return target_; }

private:
    Scene target_;
    Location end_;
    double bits_per_second_;
};

/// The places where the view has rested, for back and forward.
class PlaceHistory {
public:
    /// Forgets what lay ahead, unless it is the present place again.
    void note(const Scene& place);
    /// Each moves by one place, if there is one.
    std::optional<Scene> back();
    std::optional<Scene> forward();

private:
    std::vector<Scene> places_;
    std::size_t present_ = 0;
};

/// Each bookmark is a scene file in one folder.
class Bookmarks {
public:
    /// Leaves out files that do not open.
    explicit Bookmarks(std::filesystem::path folder);

    [[nodiscard]] const std::vector<Scene>& all() const { return places_; }
    void add(Scene place, const std::string& name);
    void remove(std::size_t index);

private:
    std::filesystem::path folder_;
    std::vector<Scene> places_;
};

/// The location and the iteration limit, as a scene file.
std::string place_text(const Scene& place);
/// Takes that, or the text of another program's location file. Throws InputError.
Scene parse_place(const std::string& text);

}  // namespace triptych::fractal
