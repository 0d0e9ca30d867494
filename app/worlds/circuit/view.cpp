#include <fmt/core.h>

#include <algorithm>
#include <glm/common.hpp>

#include "app/worlds/circuit/settings.hpp"
#include "app/worlds/circuit/world.hpp"
#include "render/circuit/renderer.hpp"

namespace triptych::circuit {
namespace {

const Snapshot& snapshot_of(const Sight& sight) {
    return std::any_cast<const Snapshot&>(sight.frame.details);
}

/// The top left corner, in the space's coordinates. A cell's coordinates are those of its middle.
glm::dvec2 corner_of(const CellSpace& space) {
    return {space.origin.x - 0.5, space.origin.y - 0.5};
}

double fitting_height(const CellSpace& space, Size size) {
    return 1.04 * std::max(space.height + 2.0, (space.width + 2.0) / size.aspect());
}

Window window_of(const Sight& sight) {
    const CellSpace& space = snapshot_of(sight).net->circuit.space;
    const auto centre = sight.scene.numbers("view.center");
    return {centre ? glm::dvec2((*centre)[0], (*centre)[1]) - corner_of(space)
                   : 0.5 * glm::dvec2(space.width, space.height),
            sight.scene.find("view.height") ? sight.scene.real("view.height")
                                            : fitting_height(space, sight.size)};
}

glm::dvec2 downwards(ViewOffset offset) {
    return {offset.right, -offset.up};
}

Fact legend(const char* name, int state, std::string value) {
    const glm::vec3 colour = colour_of(state);
    return {name, std::move(value), {{colour.x, colour.y, colour.z}}};
}

class CircuitView final : public View {
public:
    void draw(const Sight& sight, unsigned buffer) override {
        const CellSpace& space = snapshot_of(sight).net->circuit.space;
        renderer_.draw(buffer, {static_cast<int>(space.width), static_cast<int>(space.height)},
                       window_of(sight), sight.scene.choice("view.style") == 0, sight.size);
    }

    [[nodiscard]] std::vector<Edit> navigate(const Sight& sight, const Gesture& gesture) const override {
        const CellSpace& space = snapshot_of(sight).net->circuit.space;
        const Window old = window_of(sight);
        const double height = std::clamp(old.height * std::pow(1.25, -gesture.wheel), 3.0,
                                         std::min(1e6, 8 * fitting_height(space, sight.size)));
        const glm::dvec2 moved = old.centre - downwards(gesture.drag) * old.height +
                                 downwards(gesture.cursor) * (old.height - height);
        // Some of the space always stays in view.
        const glm::dvec2 margin = 0.45 * height * glm::dvec2(sight.size.aspect(), 1);
        const glm::dvec2 centre =
            corner_of(space) + glm::clamp(moved, -margin, glm::dvec2(space.width, space.height) + margin);
        return {{"view.center", yaml::list({yaml::number(centre.x), yaml::number(centre.y)})},
                {"view.height", yaml::number(height)}};
    }

    [[nodiscard]] std::vector<Fact> facts(const Sight& sight,
                                          std::optional<ViewOffset> cursor) const override {
        const Snapshot& snapshot = snapshot_of(sight);
        const Circuit& circuit = snapshot.net->circuit;
        std::string pointed = "-";
        if (cursor) {
            const Window window = window_of(sight);
            const glm::dvec2 cell =
                glm::round(corner_of(circuit.space) + window.centre + downwards(*cursor) * window.height) +
                0.0;
            pointed = fmt::format("{}, {}", cell.x, cell.y);
        }
        std::vector<Fact> facts{
            {"Space", fmt::format("{} x {}, {} rules", circuit.space.width, circuit.space.height,
                                  circuit.rule_set.rules.size())},
            {"Shown", fmt::format("trial {} ({} running)", snapshot.trials.first + snapshot.shown_trial,
                                  snapshot.trials.count)},
            {"Cursor", pointed},
            legend("Tokens", token, std::to_string(snapshot.tokens)),
            legend("Wire", wire, ""),
            legend("Recycle bin", recycle_bin, "")};
        std::map<std::string, u64> totals;
        for (std::size_t event = 0; event < snapshot.event_totals.size(); ++event)
            totals[circuit.events[event].name] += snapshot.event_totals[event];
        for (const auto& [name, total] : totals)
            facts.push_back({name, fmt::format("fired {} times", total)});
        return facts;
    }

    [[nodiscard]] std::optional<double> slider_end(const Scene& scene, std::string_view key) const override {
        return key == "view.trial" ? std::optional(static_cast<double>(scene.whole("trials") - 1))
                                   : std::nullopt;
    }

private:
    Renderer renderer_;
};

}  // namespace

std::unique_ptr<View> make_view() {
    return std::make_unique<CircuitView>();
}

}  // namespace triptych::circuit
