#include <fmt/core.h>

#include <algorithm>

#include "app/worlds/fractal/settings.hpp"
#include "app/worlds/fractal/world.hpp"
#include "render/fractal/renderer.hpp"

namespace triptych::fractal {
namespace {

class FractalView final : public View {
public:
    void draw(const Sight& sight, unsigned buffer) override {
        const auto& snapshot = std::any_cast<const Snapshot&>(sight.frame.details);
        const Location& old = snapshot.location;
        const Location now = location_at(sight.scene, sight.frame.step);
        const Placement placement{
            snapshot.samples,
            {now.re.offset_from(old.re, old.span), now.im.offset_from(old.im, old.span)},
            now.span.offset_from({}, old.span)};
        const Scene& scene = sight.scene;
        renderer_.draw(buffer, placement,
                       {scene.parameter("view.palette").choices[scene.choice("view.palette")],
                        scene.real("view.density"), scene.real("view.offset"), scene.real("view.relief")},
                       sight.size);
    }

    [[nodiscard]] std::vector<Edit> navigate(const Sight& sight, const Gesture& gesture) const override {
        const Location start =
            location_at(sight.scene, sight.frame.step).panned(-gesture.drag.right, -gesture.drag.up);
        const double span = start.span.to_double();
        const double least = start.least_span(static_cast<u32>(sight.size.height));
        const double factor =
            std::clamp(std::pow(1.3, -gesture.wheel), std::min(1.0, least / span), std::max(1.0, 16 / span));
        return edits_to_show(start.zoomed(factor, gesture.cursor.right, gesture.cursor.up), sight.scene,
                             sight.frame.step);
    }

    [[nodiscard]] std::vector<Edit> companions(const Sight& sight, const Edit& edit) const override {
        if (edit.key != "zoom_per_step" || sight.frame.step == 0) return {};
        Scene changed = sight.scene;
        changed.set(edit.key, edit.value);
        return {edits_to_show(location_at(sight.scene, sight.frame.step), changed, sight.frame.step).back()};
    }

    [[nodiscard]] std::vector<Fact> facts(const Sight& sight,
                                          std::optional<ViewOffset> cursor) const override {
        const auto& snapshot = std::any_cast<const Snapshot&>(sight.frame.details);
        const Location now = location_at(sight.scene, sight.frame.step);
        std::vector<Fact> facts{{"Span", now.span.to_text(4)},
                                {"Magnification", BigReal(4, 64).times(1 / now.span.to_double()).to_text(3)},
                                {sight.frame.is_coarse ? "Samples, a draft" : "Samples",
                                 fmt::format("{} x {} in {:.0f} ms", snapshot.samples.width,
                                             snapshot.samples.height, 1000 * snapshot.seconds)}};
        if (cursor) {
            const Location point = now.panned(cursor->right, cursor->up);
            facts.push_back({"Cursor, real", point.re.to_text(now.centre_digits() - 3)});
            facts.push_back({"Cursor, imaginary", point.im.to_text(now.centre_digits() - 3)});
        }
        return facts;
    }

private:
    Renderer renderer_;
};

}  // namespace

std::unique_ptr<View> make_view() {
    return std::make_unique<FractalView>();
}

}  // namespace triptych::fractal
