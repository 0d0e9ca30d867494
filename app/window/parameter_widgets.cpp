// The row that edits one of a scene's parameters.

#include <fmt/core.h>

#include <algorithm>

#include "app/window/export_panels.hpp"
#include "app/window/theme.hpp"

namespace triptych {
namespace {

/// What a parameter's widget returns: the new value, if the user gave one.
using Entered = std::optional<yaml::SharedNode>;

/// A field that takes the same text as a scene file, once the user leaves it. An empty text restores the
/// default.
Entered text_field(const Parameter& parameter, const yaml::SharedNode& value, std::string_view unit) {
    std::string shown;
    if (value) shown = value->is_list() ? yaml::to_flow_text(*value) : value->text;
    if (value && value->is_list()) shown = shown.substr(1, shown.size() - 2);
    std::string text = shown;
    text.resize(text.size() + 4096);
    const char* hint = parameter.default_value.empty() ? "automatic" : "";
    const bool is_entered =
        ImGui::InputTextWithHint("##value", hint, text.data(), text.size(),
                                 ImGuiInputTextFlags_AutoSelectAll | ImGuiInputTextFlags_EnterReturnsTrue);
    text.resize(text.find('\0'));
    const float needed =
        ImGui::CalcTextSize(text.c_str()).x + ImGui::CalcTextSize(unit.begin(), unit.end()).x + em(1.5F);
    if (!text.empty() && needed < ImGui::GetItemRectSize().x) draw_unit(unit);
    if (!(is_entered || ImGui::IsItemDeactivatedAfterEdit()) || text == shown) return std::nullopt;

    const SourceLocation place{std::string(parameter.label)};
    if (text.empty()) return yaml::SharedNode();
    if (parameter.type != Parameter::Type::numbers) return yaml::scalar(text, place);
    std::vector<yaml::SharedNode> items;
    for (std::size_t end = 0, start = 0;
         (start = text.find_first_not_of(" ,[]", end)) != std::string::npos;) {
        end = text.find_first_of(" ,[]", start);
        items.push_back(yaml::scalar(text.substr(start, end - start), place));
    }
    return yaml::list(std::move(items), place);
}

Entered slider(const Parameter& parameter, double value, Parameter::Range ends, std::string_view unit) {
    const std::optional<double> entered =
        number_slider(value, ends, parameter.type == Parameter::Type::integer, unit);
    return entered ? Entered(yaml::number(std::clamp(*entered, parameter.range.min, parameter.range.max)))
                   : std::nullopt;
}

Entered chooser(const Parameter& parameter, const Parameter::Choice& chosen) {
    Entered entered;
    if (!ImGui::BeginCombo("##value", chosen.name.c_str())) return entered;
    for (const Parameter::Choice& choice : parameter.choices) {
        if (selectable(choice.name.c_str(), &choice == &chosen)) entered = yaml::scalar(choice.name);
    }
    ImGui::EndCombo();
    return entered;
}

Entered widget(const Player& player, const Parameter& parameter) {
    const Scene& scene = player.present();
    const std::string_view unit = player.view().unit_name(scene, parameter.unit);
    if (parameter.type == Parameter::Type::choice) return chooser(parameter, scene.chosen(parameter.key));
    if (parameter.type == Parameter::Type::flag) {
        bool is_on = scene.flag(parameter.key);
        return checkbox("##value", &is_on) ? Entered(yaml::scalar(is_on ? "true" : "false")) : std::nullopt;
    }
    if (const auto end = player.view().slider_end(scene, parameter.key))
        return slider(parameter, std::min(scene.real(parameter.key), *end), {0, *end}, unit);
    if (parameter.slider.max > parameter.slider.min)
        return slider(parameter, scene.real(parameter.key), parameter.slider, unit);
    return text_field(parameter, scene.find(parameter.key), unit);
}

std::string shown_text(const yaml::SharedNode& value) {
    return value ? fmt::format("{:.24}", value->is_scalar() ? value->text : yaml::to_flow_text(*value))
                 : "automatic";
}

void draw_row_menu(UiState& ui, const Parameter& parameter, const yaml::SharedNode& opened) {
    if (!ImGui::BeginPopup("row")) return;
    const std::string key(parameter.key);
    const Scene& present = ui.player()->present();
    if (menu_item("Reset to the scene's value", shown_text(opened).c_str()))
        ui.workbench.edit({{key, opened}});
    if (menu_item("Reset to the default", shown_text(Scene(present.schema(), {}).find(key)).c_str()))
        ui.workbench.edit({{key, nullptr}});
    const bool may_be_keyed =
        parameter.effect < Parameter::Effect::live && !parameter.is_camera && present.find(key);
    if (may_be_keyed && menu_item("Set a keyframe at this step"))
        set_keyframe(ui, {{key, present.find(key)}});
    ImGui::EndPopup();
}

}  // namespace

void draw_parameter(UiState& ui, const Parameter& parameter) {
    const std::string key(parameter.key);
    const Scene& present = ui.player()->present();
    const Scene& as_opened = ui.workbench.source().opened().scene;
    const yaml::SharedNode opened = &as_opened.schema() == &present.schema() ? as_opened.find(key) : nullptr;
    const bool is_keyed = present.is_keyed(key);
    const std::string_view unit = ui.player()->view().unit_name(present, parameter.unit);
    const std::string help = fmt::format(
        "{}{}{}{}\nScene key: {}\nRight-click the name to reset it.", parameter.help,
        parameter.effect == Parameter::Effect::restart ? " Changing it starts the run again." : "",
        is_keyed ? " It follows keyframes." : "", unit.empty() ? "" : "\nUnit: " + std::string(unit), key);
    ImGui::PushID(key.c_str());
    const bool has_changed = !is_keyed && parameter.type != Parameter::Type::decimal &&
                             !yaml::have_same_text(present.find(key), opened);
    const bool resets =
        begin_resettable_row(std::string(parameter.label) + (is_keyed ? " ◆" : ""), help, has_changed);
    const Entered entered = widget(*ui.player(), parameter);
    if (resets || entered) ui.workbench.edit({{key, resets ? opened : *entered}});
    draw_row_menu(ui, parameter, opened);
    ImGui::PopID();
}

}  // namespace triptych
