#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "app/window/panels.hpp"
#include "app/window/theme.hpp"

namespace triptych {
namespace {

/// Each widget returns the new value, if the user gave one.
using Entered = std::optional<yaml::SharedNode>;

/// Takes what a scene file takes, once the user leaves the field. Empty restores the default.
Entered text_field(const Parameter& parameter, const yaml::SharedNode& value) {
    std::string shown;
    if (value) shown = value->is_list() ? yaml::to_flow_text(*value) : value->text;
    if (value && value->is_list()) shown = shown.substr(1, shown.size() - 2);
    std::string text = shown;
    text.resize(text.size() + 4096);
    const char* hint = parameter.type == Parameter::Type::numbers ? "automatic, or x, y, z" : "";
    const bool is_entered =
        ImGui::InputTextWithHint("##value", hint, text.data(), text.size(),
                                 ImGuiInputTextFlags_AutoSelectAll | ImGuiInputTextFlags_EnterReturnsTrue);
    text.resize(text.find('\0'));
    if (!(is_entered || ImGui::IsItemDeactivatedAfterEdit()) || text == shown) return std::nullopt;

    const Place place{std::string(parameter.label)};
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

Entered slider(const Parameter& parameter, double value, Parameter::Range ends) {
    const std::optional<double> entered =
        number_slider(value, ends, parameter.type == Parameter::Type::integer);
    return entered ? Entered(yaml::number(std::clamp(*entered, parameter.range.min, parameter.range.max)))
                   : std::nullopt;
}

Entered chooser(const Parameter& parameter, std::size_t chosen) {
    Entered entered;
    if (!ImGui::BeginCombo("##value", parameter.choices[chosen].c_str())) return entered;
    for (std::size_t i = 0; i < parameter.choices.size(); ++i) {
        if (ImGui::Selectable(parameter.choices[i].c_str(), i == chosen))
            entered = yaml::scalar(parameter.choices[i]);
    }
    ImGui::EndCombo();
    return entered;
}

Entered widget(const Player& player, const Parameter& parameter) {
    const Scene& scene = player.present();
    if (parameter.type == Parameter::Type::choice) return chooser(parameter, scene.choice(parameter.key));
    if (parameter.type == Parameter::Type::flag) {
        bool is_on = scene.flag(parameter.key);
        return ImGui::Checkbox("##value", &is_on) ? Entered(yaml::scalar(is_on ? "true" : "false"))
                                                  : std::nullopt;
    }
    if (const auto end = player.view().slider_end(scene, parameter.key))
        return slider(parameter, std::min(scene.real(parameter.key), *end), {0, *end});
    if (parameter.slider.max > parameter.slider.min)
        return slider(parameter, scene.real(parameter.key), parameter.slider);
    return text_field(parameter, scene.find(parameter.key));
}

}  // namespace

std::optional<double> number_slider(double value, Parameter::Range ends, bool is_whole) {
    const bool is_logarithmic = ends.min > 0 && ends.max >= 100 * ends.min;
    const char* format = is_whole ? "%.0f" : (value != 0 && std::abs(value) < 1e-3 ? "%.3e" : "%.4g");
    if (!ImGui::SliderScalar("##value", ImGuiDataType_Double, &value, &ends.min, &ends.max, format,
                             is_logarithmic ? ImGuiSliderFlags_Logarithmic : 0)) {
        return std::nullopt;
    }
    return is_whole ? std::round(value) : value;
}

void begin_row(std::string_view label, std::string_view help) {
    ImGui::AlignTextToFramePadding();
    ImGui::TextUnformatted(label.begin(), label.end());
    tooltip(help);
    ImGui::SameLine(em(10.5F));
    ImGui::SetNextItemWidth(-1);
}

void draw_parameter(Desk& desk, const Parameter& parameter) {
    const char* note =
        parameter.effect == Parameter::Effect::restart ? " Changing it starts the run again." : "";
    ImGui::PushID(parameter.key.begin(), parameter.key.end());
    begin_row(parameter.label, fmt::format("{}{}\nScene key: {}", parameter.help, note, parameter.key));
    if (const Entered entered = widget(*desk.player(), parameter))
        desk.workbench.edit({{std::string(parameter.key), *entered}});
    ImGui::PopID();
}

}  // namespace triptych
