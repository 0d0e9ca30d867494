// The bar with the date, and all that steers time: its direction, its speed, and going to a date.
#include <fmt/core.h>

#include <algorithm>

#include "app/panels/asteroids/panels.hpp"
#include "app/panels/asteroids/time_travel.hpp"
#include "app/window/imgui_backend.hpp"
#include "app/window/theme.hpp"
#include "compute/common/text.hpp"
#include "render/asteroids/view.hpp"

namespace triptych::asteroids {
namespace {

class TimeBar final : public Tools {
public:
    [[nodiscard]] std::span<const Action> actions() const override {
        static constexpr std::array table{
            Action{"Asteroids", "Play backwards, or forwards again", "B", SDLK_b, 0, true,
                   [](UiState& ui) {
                       tools_of<TimeBar>(ui).scale_dt(ui, -1);
                       ui.player()->play();
                   }},
            Action{"Asteroids", "Slow time down", ",", SDLK_COMMA, 0, true,
                   [](UiState& ui) { tools_of<TimeBar>(ui).scale_dt(ui, 0.5); }},
            Action{"Asteroids", "Speed time up", ".", SDLK_PERIOD, 0, true,
                   [](UiState& ui) { tools_of<TimeBar>(ui).scale_dt(ui, 2); }},
            Action{"Asteroids", "Go to a date", "Ctrl+G", SDLK_g, KMOD_CTRL, true,
                   [](UiState& ui) { tools_of<TimeBar>(ui).ask_for_date(ui); }}};
        return table;
    }

    [[nodiscard]] bool is_travelling() const { return travel_.has_value(); }

    void travel_to(UiState& ui, double time, std::optional<u64> from_step,
                   std::function<void(UiState&)> on_arrival) {
        cancel(ui);
        on_arrival_ = std::move(on_arrival);
        ui.workbench.attempt([&] { travel_.emplace(*ui.player(), time, from_step); });
    }

    void draw_beside(UiState& ui, Area& area) override {
        const DrawContext context = ui.player()->draw_context(ui.view_size);
        const Measures& measures = snapshot_of(context).measures;
        if (!measures.epoch) return;
        // In a narrow window the controls take a row of their own.
        const bool has_two_rows = area.size.x < em(44);
        const float height = std::round(em(has_two_rows ? 4.3F : 2.4F));
        ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {em(0.8F), em(0.45F)});
        begin_fixed("time", area.position, {area.size.x, height},
                    ImGuiWindowFlags_NoScrollbar | ImGuiWindowFlags_NoScrollWithMouse);
        ImGui::PopStyleVar();
        area.position.y += height;
        area.size.y -= height;

        draw_date(context, ImGui::GetCursorScreenPos());
        ImGui::Dummy({em(13.5F), ImGui::GetFrameHeight()});
        if (!has_two_rows) ImGui::SameLine();
        travel_ ? draw_progress(ui, *travel_, measures) : draw_controls(ui, measures);
        ImGui::End();
    }

    void update(UiState& ui, const Area& area, Gesture& /*gesture*/) override {
        const DrawContext context = ui.player()->draw_context(ui.view_size);
        if (snapshot_of(context).measures.epoch) {
            report_state("date", moment_of(context));
            if (!ui.shows_panels && !context.scene.flag("view.date"))
                draw_date(context, {area.position.x + em(1), area.position.y + em(0.8F)});
        }
        report_state("travelling", travel_ ? "yes" : "no");
        if (!travel_) return;
        auto status = TimeTravel::Status::interrupted;
        ui.workbench.attempt([&] { status = travel_->update(*ui.player()); });
        if (status == TimeTravel::Status::under_way) return;
        travel_.reset();
        if (status == TimeTravel::Status::arrived && on_arrival_) on_arrival_(ui);
    }

    [[nodiscard]] std::optional<double> wake_after_seconds() const override {
        return travel_ ? std::optional(0.05) : std::nullopt;
    }

    bool cancel(UiState& ui) override {
        if (!travel_) return false;
        ui.workbench.attempt([&] { travel_->stop(*ui.player()); });
        travel_.reset();
        return true;
    }

    void before_reset(UiState& ui) override { cancel(ui); }

private:
    void scale_dt(UiState& ui, double factor) {
        cancel(ui);
        ui.workbench.edit({{"dt", yaml::number(factor * ui.player()->present().real("dt"))}});
    }

    void ask_for_date(UiState& ui) {
        if (!snapshot_of(ui.player()->draw_context(ui.view_size)).measures.epoch) {
            ui.workbench.tell({"This scene has no epoch, so it has no dates."});
            return;
        }
        cancel(ui);
        ui.shows_panels = wants_focus_ = true;
    }

    static void draw_date(const DrawContext& context, ImVec2 corner) {
        ImGui::PushFont(heading_font());
        ImGui::GetWindowDrawList()->AddText(corner, text_colour, moment_of(context).c_str());
        ImGui::PopFont();
    }

    void draw_progress(UiState& ui, const TimeTravel& travel, const Measures& measures) {
        ImGui::ProgressBar(static_cast<float>(travel.fraction_done(*ui.player())), {-em(5), 0},
                           ("Going to " + measures.moment(travel.goal(), 1)).c_str());
        ImGui::SameLine();
        if (button("Stop", {-1, 0})) cancel(ui);
    }

    void draw_controls(UiState& ui, const Measures& measures) {
        const Scene& scene = ui.player()->present();
        const double pace = scene.real("dt") * scene.real("steps_per_frame");
        action_button(ui, pace < 0 ? "Forwards###direction" : "Backwards###direction",
                      "Play backwards, or forwards again", em(5.6F));
        ImGui::SameLine();
        action_button(ui, "Slower", "Slow time down", 0);
        ImGui::SameLine();
        action_button(ui, "Faster", "Speed time up", 0);
        ImGui::SameLine();

        if (std::exchange(wants_focus_, false)) ImGui::SetKeyboardFocusHere();
        ImGui::SetNextItemWidth(std::clamp(ImGui::GetContentRegionAvail().x, em(3), em(9)));
        const bool is_entered = ImGui::InputTextWithHint(
            "##date", "Go to a date", typed_.data(), typed_.size(),
            ImGuiInputTextFlags_EnterReturnsTrue | ImGuiInputTextFlags_AutoSelectAll);
        report_item("Go to a date");
        tooltip(
            "Type a date such as 2029-04-13 or 2029-04-13 21:46, a year, or a Julian day, and press Enter. "
            "(Ctrl+G)");
        if (is_entered) go_to_typed(ui, measures.epoch.value_or(0));

        const std::string speed = measures.duration(pace) + " a frame";
        ImGui::SameLine(0, em(0.8F));
        if (ImGui::CalcTextSize(speed.c_str()).x < ImGui::GetContentRegionAvail().x)
            ImGui::TextDisabled("%s", speed.c_str());
    }

    void go_to_typed(UiState& ui, double epoch) {
        if (const std::optional<double> day = parse_moment(typed_.data())) {
            travel_to(ui, *day - epoch, {}, {});
            typed_ = {};
        } else {
            ui.workbench.tell({fmt::format("{} is not a date. Write one like 2029-04-13 or 2029-04-13 21:46.",
                                           quote(typed_.data())),
                               Notice::Kind::warning});
        }
    }

    std::optional<TimeTravel> travel_;
    std::function<void(UiState&)> on_arrival_;
    std::array<char, 48> typed_{};
    bool wants_focus_ = false;
};

}  // namespace

std::shared_ptr<Tools> make_time_bar() {
    return std::make_shared<TimeBar>();
}

void travel_to(UiState& ui, double time, std::optional<u64> from_step,
               std::function<void(UiState&)> on_arrival) {
    tools_of<TimeBar>(ui).travel_to(ui, time, from_step, std::move(on_arrival));
}

bool is_travelling(const UiState& ui) {
    return tools_of<TimeBar>(ui).is_travelling();
}

}  // namespace triptych::asteroids
