// What formulas add to the window: sliders, the editor's panel, and the note on precision.

#include <fmt/core.h>

#include <cmath>

#include "app/panels/fractal/code_view.hpp"
#include "app/panels/fractal/formula_editor.hpp"
#include "app/panels/fractal/formula_sliders.hpp"
#include "app/panels/fractal/panels.hpp"
#include "app/window/theme.hpp"
#include "app/window/tools.hpp"
#include "compute/fractal/io/kernel_files.hpp"
#include "compute/fractal/sim/simulation.hpp"

namespace triptych::fractal {
namespace {

constexpr const char* edit_action = "Show or hide the editor";

class FormulaTools final : public Tools {
public:
    [[nodiscard]] std::span<const Action> actions() const override {
        static constexpr auto table = std::to_array<Action>({
            {"Formula", edit_action, "F2", SDLK_F2, 0, true,
             [](UiState& ui) { tools_of<FormulaTools>(ui).toggle(ui); }},
        });
        return table;
    }

    void draw_sections(UiState& ui) override {
        if (!follow(ui) || !section("Formula")) return;
        draw_formula_sliders(ui, editor_->formula());
        Parameter limit = ui.player()->present().parameter("loop_limit");
        limit.label = "Loop limit";
        draw_parameter(ui, limit);
        action_button(ui, is_shown_ ? "Hide the editor###editor" : "Edit the formula###editor", edit_action,
                      -1);
    }

    void draw_beside(UiState& ui, Area& area) override {
        if (!follow(ui) || !is_shown_) return;
        const float height = std::round(height_fraction_ * area.size.y);
        const float total_height = area.size.y;
        area.size.y -= height;
        begin_fixed("formula", {area.position.x, area.position.y + area.size.y}, {area.size.x, height},
                    ImGuiWindowFlags_NoScrollbar | ImGuiWindowFlags_NoScrollWithMouse);
        draw_splitter(total_height);
        const float width = ImGui::GetContentRegionAvail().x;
        ImGui::BeginChild("left", {std::round(0.6F * width), 0});
        draw_source();
        ImGui::EndChild();
        ImGui::SameLine();
        ImGui::BeginChild("right");
        draw_listings();
        ImGui::EndChild();
        ImGui::End();
    }

    void update(UiState& ui, const Area& area, Gesture& /*gesture*/) override {
        const Player& player = *ui.player();
        if (!follow(ui) && player.buffer().device().info().kind != DeviceKind::gl) return;
        std::string note;
        const auto step = static_cast<std::int64_t>(player.draw_context(ui.view_size).frame.step);
        const std::shared_ptr<const StepFormula> steps = editor_ ? editor_->step_formula() : nullptr;
        const bool is_in_doubles = steps ? !steps->obstacle().empty() : !takes_step_formula(player.present());
        if (is_in_doubles && step >= formula_depth_limit(player.present(), ui.view_size).last_step) {
            note = (steps ? steps->obstacle() + ". " : "") +
                   "This formula runs in double precision, and the zoom is past what that resolves.";
        }
        if (editor_ && editor_->awaits_picture())
            note = "Compiling and drawing on " + player.device().id + "...";
        if (editor_ && editor_->error() != nullptr && (!is_shown_ || !ui.shows_panels))
            note = fmt::format("The formula has an error on line {}; this is its last good picture.",
                               editor_->error()->position.line);
        if (!note.empty()) draw_note(note, area);
    }

    [[nodiscard]] std::optional<double> wake_after_seconds() const override {
        return editor_ ? editor_->wake_after_seconds() : std::nullopt;
    }

    [[nodiscard]] bool follows(const std::filesystem::path& file) const override {
        std::error_code ignored;
        return editor_ && equivalent(file, editor_->document().kernel().file, ignored);
    }

    [[nodiscard]] bool has_unsaved_work() const override {
        return editor_ && editor_->document().is_modified();
    }

    /// If saving fails, or needs a decision, the user stays and the editor says why.
    void save_work(UiState& ui) override {
        if (!has_unsaved_work()) return;
        editor_->save();
        if (!has_unsaved_work()) return;
        ui.pending_leave = nullptr;
        is_shown_ = ui.shows_panels = true;
    }

    void discard_work() override {
        if (has_unsaved_work()) editor_->perform(&KernelDocument::revert);
    }

private:
    /// Keeps the editor in step with the scene. Returns whether the scene has a formula, and so an editor.
    bool follow(UiState& ui) {
        if (!names_kernel(ui.player()->present())) {
            editor_.reset();
            return false;
        }
        if (!editor_) editor_.emplace(ui.workbench);
        if (editor_->update()) view_.reset();
        return true;
    }

    /// A scene of the built-in engine starts from the Mandelbrot formula, at the same view.
    void toggle(UiState& ui) {
        const Player& player = *ui.player();
        is_shown_ = !is_shown_ || !editor_;
        if (editor_) return;
        Scene scene = player.present();
        const std::uint64_t step = player.shown_step();
        const bool is_unsaved = ui.workbench.source().has_unsaved_tweaks(scene);
        scene.set("kernel", KernelText{mandelbrot_step}.as_value());
        scene.set("steps", yaml::scalar(std::to_string(step)));
        ui.workbench.open(
            OpenedScene{.scene = std::move(scene), .is_picture = true, .is_unsaved = is_unsaved});
    }

    void draw_splitter(float total_height) {
        const ImVec2 start = ImGui::GetCursorPos();
        ImGui::SetCursorPos({0, 0});
        ImGui::InvisibleButton("splitter", {ImGui::GetWindowWidth(), start.y});
        if (ImGui::IsItemHovered() || ImGui::IsItemActive()) ImGui::SetMouseCursor(ImGuiMouseCursor_ResizeNS);
        if (ImGui::IsItemActive())
            height_fraction_ =
                std::clamp(height_fraction_ - ImGui::GetIO().MouseDelta.y / total_height, 0.2F, 0.85F);
        ImGui::SetCursorPos(start);
    }

    /// A question, and a button for each of two answers.
    static void offer(std::string_view question, const char* first, const std::function<void()>& take_first,
                      const char* second, const std::function<void()>& take_second) {
        paragraph(question, accent_colour);
        if (small_button(first)) take_first();
        ImGui::SameLine();
        if (small_button(second)) take_second();
    }

    void draw_file_row() {
        FormulaEditor& editor = *editor_;
        const KernelDocument& document = editor.document();
        if (button("Save")) editor.save();
        tooltip("Save the formula (Ctrl+S)");
        ImGui::SameLine();
        const std::filesystem::path& file = document.kernel().file;
        ImGui::AlignTextToFramePadding();
        paragraph((file.empty() ? "A formula with no file" : file.filename().string()) +
                  (document.is_modified() ? ", not saved" : ""));
        if (!file.empty()) tooltip(file.string());
        if (document.is_in_conflict()) {
            offer(
                file.string() + " has another text.", "Take the file's",
                [&] { editor.perform(&KernelDocument::revert); }, "Overwrite it with this",
                [&] { editor.save(true); });
        }
        if (document.has_old_draft()) {
            offer(
                "There are unsaved edits from an earlier time.", "Restore them",
                [&] { editor.perform(&KernelDocument::restore_old_draft); }, "Discard them",
                [&] { editor.perform(&KernelDocument::discard_old_draft); });
        }
    }

    void draw_source() {
        draw_file_row();
        const language::CompileError* error = editor_->error();
        std::string text = editor_->document().kernel().text;
        const float room = ImGui::GetContentRegionAvail().y - em(2.5F);
        if (view_.draw(text, error, {0, std::max(room, em(2))})) editor_->type(std::move(text));
        if (!editor_->message().empty()) paragraph(editor_->message(), accent_colour);
        if (error != nullptr) {
            paragraph(fmt::format("{}:{}: {}. Hint: {}", error->position.line, error->position.column,
                                  error->cause, error->hint),
                      error_colour);
            if (ImGui::IsItemClicked()) view_.scroll_to(error->position.line);
        } else if (const auto steps = editor_->step_formula(); steps && !steps->obstacle().empty()) {
            paragraph(steps->obstacle() + ", so the formula runs in double precision.", accent_colour);
        } else if (editor_->message().empty()) {
            paragraph("No errors. The picture follows as you type.", quiet_colour);
        }
    }

    void draw_listings() {
        if (!ImGui::BeginTabBar("listings")) return;
        if (begin_tab("SSA")) {
            draw_listing("ssa", editor_->ssa_listing());
            ImGui::EndTabItem();
        }
        if (begin_tab("SPIR-V")) {
            draw_listing("spirv", editor_->spirv_listing());
            ImGui::EndTabItem();
        }
        ImGui::EndTabBar();
    }

    std::optional<FormulaEditor> editor_;
    CodeView view_;
    bool is_shown_ = true;
    float height_fraction_ = 0.42F;
};

}  // namespace

std::shared_ptr<Tools> make_formula_tools() {
    return std::make_shared<FormulaTools>();
}

}  // namespace triptych::fractal
