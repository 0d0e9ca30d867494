// The fractal's palette editor.

#include <fmt/core.h>

#include <algorithm>

#include "app/panels/fractal/panels.hpp"
#include "app/window/panels.hpp"
#include "app/window/theme.hpp"
#include "app/window/tools.hpp"
#include "compute/common/file_type.hpp"
#include "compute/fractal/io/location_files.hpp"
#include "compute/fractal/sim/snapshot.hpp"

namespace triptych::fractal {
namespace {

/// The loop of colours as a bar. A click picks a stop, and the picker below changes it.
class PaletteTools final : public Tools {
public:
    void draw_sections(UiState& ui) override {
        if (!section("Palette editor", false)) return;
        const Colours before = colouring_of(ui.player()->present()).colours;
        Colours colours = before;
        chosen_ = std::min(chosen_, colours.size() - 1);
        draw_bar(colours);
        glm::vec3 colour = unpack_colour(colours[chosen_]);
        begin_row(fmt::format("Colour {} of {}", chosen_ + 1, colours.size()),
                  "Click the bar to choose a colour, and the square to change it.");
        if (ImGui::ColorEdit3("##colour", &colour.x, ImGuiColorEditFlags_DisplayHex))
            colours[chosen_] = pack_colour(colour);
        draw_buttons(ui, colours);
        if (colours != before) ui.workbench.edit({{"view.colours", colours_node(colours)}});
        paragraph("Open or drop a .kfp file to take its colours.", quiet_colour);
    }

    bool take_file(UiState& ui, const std::filesystem::path& file) override {
        if (file_type_of(file) != ".kfp") return false;
        try {
            ui.workbench.edit(read_kfr_palette(read_text(file, SourceLocation(file.string()))));
            return true;
        } catch (const InputError&) {
            return false;  // opening it as a scene reports the fault
        }
    }

private:
    void draw_bar(const Colours& colours) {
        const ImVec2 corner = ImGui::GetCursorScreenPos();
        const ImVec2 size{ImGui::GetContentRegionAvail().x, em(2)};
        const auto stops = static_cast<float>(colours.size());
        ImGui::InvisibleButton("bar", size);
        if (ImGui::IsItemActive())
            chosen_ = static_cast<std::size_t>(
                std::clamp((ImGui::GetIO().MousePos.x - corner.x) / size.x * stops, 0.0F, stops - 1));

        ImDrawList& list = *ImGui::GetWindowDrawList();
        const auto shown = [](glm::vec3 colour) { return ImColor(colour.x, colour.y, colour.z); };
        // Each stop is in the middle of its part of the bar.
        for (int x = 0; x < static_cast<int>(size.x); x += 2) {
            const float left = corner.x + static_cast<float>(x);
            const float turn = std::fmod(1 + static_cast<float>(x) / size.x - 0.5F / stops, 1.0F);
            list.AddRectFilled({left, corner.y}, {left + 2, corner.y + size.y},
                               shown(colour_at(colours, turn)));
        }
        for (std::size_t i = 0; i < colours.size(); ++i) {
            if (i != chosen_ && colours.size() > 32) continue;
            const ImVec2 centre{corner.x + (static_cast<float>(i) + 0.5F) / stops * size.x,
                                corner.y + size.y / 2};
            const float radius = em(i == chosen_ ? 0.5F : 0.22F);
            list.AddCircle(centre, radius + 1, IM_COL32_BLACK, 0, 2);
            list.AddCircle(centre, radius, IM_COL32_WHITE, 0, 1.5F);
        }
    }

    void draw_buttons(UiState& ui, Colours& colours) {
        const ImVec2 size{item_width_for(4), 0};
        const auto chosen = colours.begin() + static_cast<std::ptrdiff_t>(chosen_);
        const auto tool_button = [&](const char* label, const char* help, bool starts_row = false) {
            if (!starts_row) ImGui::SameLine();
            const bool is_pressed = button(label, size);
            tooltip(help);
            return is_pressed;
        };
        const bool adds = tool_button("Add", "Adds a colour after the chosen one.", true);
        const bool removes = tool_button("Remove", "Removes the chosen colour.");
        if (tool_button("Reverse", "Reverses the order of the colours.")) std::ranges::reverse(colours);
        if (tool_button("Fit", "Sets the period so that the loop turns once over most of this view."))
            fit(ui);
        if (adds && colours.size() < max_colours) {
            const float turn = (static_cast<float>(chosen_++) + 0.5F) / static_cast<float>(colours.size());
            colours.insert(chosen + 1, pack_colour(colour_at(colours, turn)));
        } else if (removes && colours.size() > 1) {
            colours.erase(chosen);
        }
    }

    static void fit(UiState& ui) {
        const auto& tile_update = snapshot_of(ui.player()->draw_context({}).frame).tile_update;
        if (!tile_update) return;
        const auto [low, high] = tile_update->usual_counts;
        const auto period = static_cast<double>(std::max<u64>(high - low, 16));
        ui.workbench.edit(
            {{"view.period", yaml::number(period)},
             {"view.density", yaml::number(1)},
             {"view.offset",
              yaml::number(std::round(1000 * (1 - std::fmod(static_cast<double>(low) / period, 1))) /
                           1000)}});
    }

    std::size_t chosen_ = 0;
};

}  // namespace

std::shared_ptr<Tools> make_palette_tools() {
    return std::make_shared<PaletteTools>();
}

}  // namespace triptych::fractal
