#include "app/panels/circuit/studio.hpp"

#include "compute/common/text.hpp"

namespace triptych::circuit {

namespace {

i64 tokens_gained(const Change& change, Circuit circuit) {
    const i64 before = std::ranges::count(circuit.space.cells, token);
    change.apply_to(circuit);
    return std::ranges::count(circuit.space.cells, token) - before;
}

}  // namespace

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
        if (ui.workbench.loading() != nullptr)
            throw std::runtime_error("A scene is loading; edit once it is there.");
        // A view that fits the space would jump when that grows.
        if (const Box box = circuit()->space.box(); change->grown(box) != box)
            ui.workbench.edit(player().view().camera(draw_context()));
        // Tokens have wandered off their initial cells, so an edit may do something else to those than is
        // seen.
        const i64 unseen =
            change->cells.empty() || document.step(player()) == 0
                ? 0
                : tokens_gained(change->at_start(), *circuit()) - tokens_gained(*change, as_seen());
        if (unseen != 0) {
            say("Reset, Save and Measure make this edit on the initial cells, where it leaves " +
                    counted(static_cast<u64>(std::abs(unseen)), "token") + (unseen > 0 ? " more" : " fewer") +
                    " than here. To change where tokens start, undo it and press Reset first.",
                Notice::Kind::warning);
        }
        const std::size_t overruled = document.commit(player(), *change, continues);
        pending_strokes = std::move(change->cells);
        if (overruled != 0)
            say("This overrules " + counted(overruled, "later change") +
                    " to the rules or events. Undo goes back on that.",
                Notice::Kind::warning);
    });
}

void Studio::select_brush(i8 state) {
    drawing.brush = state;
    if (drawing.tool() != Tool::line && drawing.tool() != Tool::rectangle) drawing.select_tool(Tool::pencil);
}

void Studio::show(Point cell) const {
    ui.workbench.edit({{"view.center", yaml::list({yaml::number(cell.x), yaml::number(cell.y)})},
                       {"view.height", yaml::number(std::min(camera_of(draw_context()).height, 60.0))}});
}

Projection::Projection(const DrawContext& context, const Area& area)
    : centre_(camera_of(context).centre),
      middle_of_area_(area.position.x + area.size.x / 2, area.position.y + area.size.y / 2),
      scale_(area.size.y / camera_of(context).height) {}

ImVec2 Projection::at(double x, double y) const {
    const glm::dvec2 position = middle_of_area_ + (glm::dvec2(x, y) - centre_) * scale_;
    return {static_cast<float>(position.x), static_cast<float>(position.y)};
}

}  // namespace triptych::circuit
