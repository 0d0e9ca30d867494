#include "app/worlds/circuit/studio/studio.hpp"

#include "compute/common/text.hpp"

namespace triptych::circuit {

void Studio::attempt(const std::function<void()>& action) {
    try {
        action();
    } catch (const std::exception& error) {
        say(error.what(), Notice::Kind::error);
    }
}

void Studio::edit(const std::function<std::optional<Change>()>& make, bool continues) {
    attempt([&] {
        std::optional<Change> change = make();
        if (!change) return;
        if (desk.workbench.loading() != nullptr)
            throw std::runtime_error("A scene is loading; edit once it is there.");
        // A view that fits the space would jump when that grows.
        if (const Box box = circuit()->space.box(); change->grown(box) != box) {
            const Window camera = camera_of(sight());
            desk.workbench.edit(
                {{"view.center", yaml::list({yaml::number(camera.centre.x), yaml::number(camera.centre.y)})},
                 {"view.height", yaml::number(camera.height)}});
        }
        const std::size_t dropped = document.commit(player(), *change, continues);
        settling = std::move(change->cells);
        if (dropped != 0)
            say("This replaces " + counted(dropped, "edit") +
                    " that you made at later steps. Undo goes back on that.",
                Notice::Kind::warning);
    });
}

void Studio::take_brush(i8 state) {
    drawing.brush = state;
    if (drawing.tool() != Tool::line && drawing.tool() != Tool::rectangle) drawing.take_up(Tool::pencil);
}

void Studio::show(Point cell) const {
    desk.workbench.edit({{"view.center", yaml::list({yaml::number(cell.x), yaml::number(cell.y)})},
                         {"view.height", yaml::number(std::min(camera_of(sight()).height, 60.0))}});
}

Projection::Projection(const Sight& sight, const Area& area)
    : centre_(camera_of(sight).centre),
      middle_of_area_(area.position.x + area.size.x / 2, area.position.y + area.size.y / 2),
      scale_(area.size.y / camera_of(sight).height) {}

ImVec2 Projection::at(double x, double y) const {
    const glm::dvec2 place = middle_of_area_ + (glm::dvec2(x, y) - centre_) * scale_;
    return {static_cast<float>(place.x), static_cast<float>(place.y)};
}

}  // namespace triptych::circuit
