#include <fmt/core.h>

#include <algorithm>

#include "app/export/user_folders.hpp"
#include "app/window/panels.hpp"
#include "app/window/theme.hpp"
#include "app/window/tools.hpp"
#include "app/worlds/fractal/location_files.hpp"
#include "app/worlds/fractal/minibrot_search.hpp"
#include "app/worlds/fractal/navigation.hpp"
#include "app/worlds/fractal/snapshot.hpp"
#include "app/worlds/fractal/world.hpp"

namespace triptych::fractal {
namespace {

/// A button that is held this long without a drag starts to zoom.
constexpr float hold_seconds = 0.2F;
constexpr double hold_bits_per_second = 2.5;
/// The view enters the history when it has rested this long.
constexpr double rest_seconds = 0.5;
/// Around the cursor, in view heights.
constexpr double search_span = 0.08;

u64 step_of(const Desk& desk) {
    return desk.player()->sight({}).frame.step;
}

Scene place_of(const Desk& desk) {
    return starting_at(desk.player()->present(), step_of(desk));
}

u64 limit_of(const Desk& desk) {
    const Snapshot& snapshot = snapshot_of(desk.player()->sight({}).frame);
    const u64 shown = snapshot.delivery ? snapshot.delivery->limit : snapshot.formula_limit;
    return iteration_limit(desk.player()->present()).value_or(shown != 0 ? shown : 1000);
}

class NavigationTools final : public Tools {
public:
    [[nodiscard]] std::span<const Action> actions() const override {
        constexpr const char* menu = "Mandelbrot";
        static constexpr auto table = std::to_array<Action>({
            {menu, "Back", "Backspace", SDLK_BACKSPACE, 0, true, perform<&NavigationTools::go_back>},
            {menu, "Forward", "Shift+Backspace", SDLK_BACKSPACE, KMOD_SHIFT, true,
             perform<&NavigationTools::go_forward>},
            {menu, "Copy the location", "Ctrl+C", SDLK_c, KMOD_CTRL, true, perform<&NavigationTools::copy>},
            {menu, "Paste a location", "Ctrl+V", SDLK_v, KMOD_CTRL, true, perform<&NavigationTools::paste>},
            {menu, "Bookmark this place", "B", SDLK_b, 0, true, perform<&NavigationTools::bookmark>},
            {menu, "Save as .kfr", "Ctrl+K", SDLK_k, KMOD_CTRL, true, perform<&NavigationTools::save_kfr>},
            {menu, "Find the nearby minibrot", "M", SDLK_m, 0, true, perform<&NavigationTools::search>},
            {menu, "Fly to the target, or stop", "A", SDLK_a, 0, true,
             perform<&NavigationTools::toggle_flight>},
        });
        return table;
    }

    void draw_sections(Desk& desk) override {
        draw_limit(desk);
        if (!section("Places")) return;
        const float half = 2 * share_of_row(4) + ImGui::GetStyle().ItemSpacing.x;
        action_row(desk, {{"Back", "Back"},
                          {"Forward", "Forward"},
                          {"Copy", "Copy the location"},
                          {"Paste", "Paste a location"}});
        if (!runs_formula(desk.player()->present())) {
            action_button(desk, search_ ? "Cancel the search###find" : "Find a minibrot###find",
                          "Find the nearby minibrot", half);
            ImGui::SameLine();
            action_button(desk, "Save as .kfr", "Save as .kfr", half);
        }
        if (search_) ImGui::ProgressBar(static_cast<float>(search_->share_done()), {-1, 0});
        if (!message_.empty()) paragraph(message_, is_trouble_ ? error_colour : accent_colour);
        if (target_) {
            action_button(desk, flight_ ? "Stop###fly" : "Fly there###fly", "Fly to the target, or stop",
                          half);
            ImGui::SameLine();
            if (ImGui::Button("Jump there", {half, 0})) visit(desk, *target_);
        }
        ImGui::SetNextItemWidth(half);
        const bool is_named = ImGui::InputTextWithHint("##name", "Name", name_.data(), name_.size(),
                                                       ImGuiInputTextFlags_EnterReturnsTrue);
        ImGui::SameLine();
        action_button(desk, "Bookmark", "Bookmark this place", half);
        attempt([&] {
            if (is_named) bookmark(desk);
            draw_bookmarks(desk);
        });
    }

    void update(Desk& desk, const Area& area, Gesture& gesture) override {
        const double seconds = desk.film_seconds.value_or(std::min(frame_watch_.seconds(), 0.25));
        frame_watch_.restart();
        zoom_while_held(gesture, seconds);
        if (gesture.wheel != 0 || ImGui::IsItemActive()) flight_.reset();
        if (search_ && search_->is_done()) attempt([&] { collect_search(desk); });
        if (flight_ && seconds > 0) fly(desk, seconds);
        note_rest(desk);
        draw_waiting(desk, area);
    }

    [[nodiscard]] std::optional<double> patience_seconds() const override {
        if (flight_) return 0;
        return search_ || !is_noted_ ? std::optional(0.1) : std::nullopt;
    }

private:
    template <void (NavigationTools::*method)(Desk&)>
    static void perform(Desk& desk) {
        auto& tools = tools_of<NavigationTools>(desk);
        tools.attempt([&] { (tools.*method)(desk); });
    }

    void say(std::string message, bool is_trouble = false) {
        message_ = std::move(message);
        is_trouble_ = is_trouble;
    }

    void attempt(const std::function<void()>& action) {
        try {
            action();
        } catch (const std::runtime_error& error) {
            say(error.what(), true);
        }
    }

    void zoom_while_held(Gesture& gesture, double seconds) {
        const ImGuiIO& io = ImGui::GetIO();
        const ImGuiMouseButton button =
            ImGui::IsMouseDown(ImGuiMouseButton_Left) ? ImGuiMouseButton_Left : ImGuiMouseButton_Right;
        const bool is_held = ImGui::IsItemActive() && ImGui::IsMouseDown(button);
        // Where frames are slow, the start of a drag takes a few of them to show.
        held_frames_ = is_held ? held_frames_ + 1 : 0;
        const bool has_waited = io.MouseDownDuration[button] > hold_seconds && held_frames_ > 3 &&
                                !ImGui::IsMouseDragging(button) && !io.KeyShift;
        is_zooming_ = is_held && (is_zooming_ || has_waited || button == ImGuiMouseButton_Right);
        gesture.is_secondary = io.KeyShift;
        if (!is_zooming_) return;
        gesture.drag = {};
        gesture.wheel += (button == ImGuiMouseButton_Left ? seconds : -seconds) * hold_bits_per_second *
                         (io.KeyCtrl ? 8 : 1) / std::log2(zoom_per_notch);
    }

    void note_rest(const Desk& desk) {
        const Scene& scene = desk.player()->present();
        if (!watched_ || !scene.computes_same_as(*watched_) || step_of(desk) != watched_step_) {
            if (!watched_) history_.note(place_of(desk));
            watched_ = scene;
            watched_step_ = step_of(desk);
            resting_.restart();
            is_noted_ = false;
        } else if (!is_noted_ && resting_.seconds() > rest_seconds) {
            history_.note(place_of(desk));
            is_noted_ = true;
        }
    }

    void visit(Desk& desk, const Scene& place) {
        flight_.reset();
        desk.player()->pause();
        desk.workbench.edit(edits_to_visit(place, desk.player()->present(), step_of(desk)));
    }

    void go_back(Desk& desk) {
        history_.note(place_of(desk));
        if (const std::optional<Scene> place = history_.back()) visit(desk, *place);
    }

    void go_forward(Desk& desk) {
        history_.note(place_of(desk));
        if (const std::optional<Scene> place = history_.forward()) visit(desk, *place);
    }

    void copy(Desk& desk) {
        ImGui::SetClipboardText(place_text(place_of(desk)).c_str());
        say("Copied.");
    }

    void paste(Desk& desk) {
        const char* text = ImGui::GetClipboardText();
        const Scene place = parse_place(desk.player()->present().world(), text != nullptr ? text : "");
        history_.note(place_of(desk));
        visit(desk, place);
        say("");
    }

    void bookmark(Desk& desk) {
        const Scene place = place_of(desk);
        bookmarks_.add(place, name_[0] != '\0' ? name_.data() : "Span " + span_at(place, 0).to_text(3));
        name_ = {};
    }

    void save_kfr(Desk& desk) {
        if (runs_formula(desk.player()->present()))
            throw std::runtime_error("A .kfr file cannot hold this scene's formula.");
        const std::filesystem::path path = unused_path(pictures_folder(), "location", ".kfr");
        write_file(path, kfr_text(place_of(desk), limit_of(desk)));
        say("Saved " + path.string());
    }

    /// Near the cursor, or from the button near the centre.
    void search(Desk& desk) {
        if (runs_formula(desk.player()->present()))
            throw std::runtime_error("Minibrots are found only in the Mandelbrot set.");
        say(search_ ? "Cancelled." : "");
        if (search_) {
            search_.reset();
            return;
        }
        const ViewOffset at = desk.cursor.value_or(ViewOffset());
        target_.reset();
        search_.emplace(location_at(desk.player()->present(), step_of(desk))
                            .panned(at.right, at.up)
                            .zoomed(search_span, 0, 0));
    }

    void collect_search(const Desk& desk) {
        const std::optional<Minibrot> found = search_->take();
        search_.reset();
        if (!found)
            throw std::runtime_error("There is no minibrot here. Point at a knot of detail and press M.");
        if (found->location.span.log10() < least_span_log10)
            throw std::runtime_error("The minibrot here is smaller than 1e-100000.");
        target_ = place_of(desk);
        for (const Edit& edit : edits_to_show(found->location, *target_, 0))
            target_->set(edit.key, edit.value);
        const bool needs_more = iteration_limit(*target_).value_or(NO_COUNT) / 100 < found->period;
        say(fmt::format("A minibrot of period {},\nat a span of {}.{}", found->period,
                        found->location.span.to_text(3),
                        needs_more ? "\nIt needs a higher iteration limit." : ""));
    }

    void toggle_flight(Desk& desk) {
        if (std::exchange(flight_, std::nullopt)) return;
        if (!target_) throw std::runtime_error("There is no target: find a minibrot, or fly to a bookmark.");
        history_.note(place_of(desk));
        desk.player()->pause();

        flight_.emplace(location_at(desk.player()->present(), step_of(desk)), *target_);
    }

    void fly(Desk& desk, double seconds) {
        const Scene& scene = desk.player()->present();
        if (const std::optional<Location> next =
                flight_->advance(location_at(scene, step_of(desk)), seconds)) {
            desk.workbench.edit(edits_to_show(*next, scene, step_of(desk)));
        } else {
            visit(desk, Scene(flight_->target()));
        }
    }

    static void draw_limit(Desk& desk) {
        const Scene& scene = desk.player()->present();
        Parameter limit = scene.parameter("max_iterations");
        limit.label = "Iteration limit";
        bool is_automatic = !iteration_limit(scene);
        begin_row("Automatic limit", "The iteration limit follows the view.");
        if (ImGui::Checkbox("##automatic", &is_automatic))
            desk.workbench.edit(
                {{"max_iterations", is_automatic ? nullptr : yaml::scalar(std::to_string(limit_of(desk)))}});
        if (iteration_limit(scene)) {
            draw_parameter(desk, limit);
        } else {
            ImGui::SameLine();
            paragraph(std::to_string(limit_of(desk)), quiet_colour);
        }
    }

    void draw_bookmarks(Desk& desk) {
        std::optional<std::size_t> removed;
        std::optional<Scene> flown_to;
        for (std::size_t i = 0; const Scene& place : bookmarks_.all()) {
            ImGui::PushID(static_cast<int>(i++));
            if (ImGui::SmallButton("Go")) visit(desk, place);
            ImGui::SameLine();
            if (ImGui::SmallButton("Fly")) flown_to = place;
            ImGui::SameLine();
            if (ImGui::SmallButton("x")) ImGui::OpenPopup("remove");
            if (ImGui::BeginPopup("remove")) {
                if (ImGui::MenuItem("Delete this bookmark")) removed = i - 1;
                ImGui::EndPopup();
            }
            ImGui::SameLine();
            paragraph(place.title());
            ImGui::PopID();
        }
        if (removed) bookmarks_.remove(*removed);
        if (!flown_to) return;
        target_ = flown_to;
        flight_.reset();
        say("The target is " + target_->title() + ".");
        toggle_flight(desk);
    }

    /// The panel's statistics may be out of sight.
    void draw_waiting(const Desk& desk, const Area& area) {
        const auto& delivery = snapshot_of(desk.player()->sight({}).frame).delivery;
        if (!delivery || !delivery->awaits_reference) waiting_.restart();
        if (waiting_.seconds() < 0.3) return;
        draw_note(fmt::format("Computing the reference orbit: {:.0f} %", 100 * delivery->share_done), area);
    }

    Stopwatch frame_watch_;
    Stopwatch waiting_;
    int held_frames_ = 0;
    bool is_zooming_ = false;

    PlaceHistory history_;
    std::optional<Scene> watched_;
    u64 watched_step_ = 0;
    Stopwatch resting_;
    bool is_noted_ = true;

    Bookmarks bookmarks_{data_folder() / "bookmarks"};
    std::array<char, 200> name_{};
    std::optional<MinibrotSearch> search_;
    std::optional<Scene> target_;
    std::optional<Autopilot> flight_;
    std::string message_;
    bool is_trouble_ = false;
};

}  // namespace

std::shared_ptr<Tools> make_navigation_tools() {
    return std::make_shared<NavigationTools>();
}

}  // namespace triptych::fractal
