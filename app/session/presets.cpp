#include "app/session/presets.hpp"

#include <set>

#include "app/session/tweaks.hpp"
#include "compute/common/assets.hpp"
#include "compute/common/user_folders.hpp"
#include "compute/scene/scene_writer.hpp"
#include "compute/worlds.hpp"

namespace triptych {
namespace {

bool belongs_in_preset(const Parameter& parameter) {
    return is_tweakable(parameter) && parameter.effect != Parameter::Effect::restart &&
           parameter.type != Parameter::Type::structure && parameter.type != Parameter::Type::mapping;
}

}  // namespace

Presets::Presets(const Schema& schema, std::filesystem::path folder) : folder_(std::move(folder)) {
    const yaml::SharedNode built_in =
        yaml::parse({std::string(asset("assets/presets.yaml")), SourceLocation("presets")});
    if (const yaml::Node* of_world = built_in->find(schema.kind)) {
        for (const yaml::SharedNode& item : of_world->items) {
            Scene& preset = presets_.emplace_back(schema, "");
            for (const auto& [key, value] : item->entries) preset.set(key->text, value);
        }
    }
    built_in_ = presets_.size();
    std::error_code ignored;
    const std::set<std::filesystem::path> files(std::filesystem::directory_iterator(folder_, ignored), {});
    for (const std::filesystem::path& file : files) {
        try {
            if (Scene preset = open_scene(file).scene; &preset.schema() == &schema)
                presets_.push_back(std::move(preset));
        } catch (const InputError&) {
            continue;
        }
    }
}

void Presets::add(const Scene& present, const std::string& name) {
    std::filesystem::create_directories(folder_);
    Scene preset(present.schema(), unused_path(folder_, present.schema().kind, ".yaml"));
    for (const Parameter& parameter : present.schema().parameters) {
        if (belongs_in_preset(parameter)) preset.set(parameter.key, present.find(parameter.key));
    }
    preset.set("title", yaml::scalar(name));
    save_scene(preset, preset.file());
    presets_.push_back(std::move(preset));
}

void Presets::remove(std::size_t index) {
    std::filesystem::remove(presets_.at(index).file());
    presets_.erase(presets_.begin() + static_cast<std::ptrdiff_t>(index));
}

std::vector<Edit> Presets::edits_of(const Scene& preset) {
    std::vector<Edit> edits;
    for (const Parameter& parameter : preset.schema().parameters) {
        if (belongs_in_preset(parameter) && preset.is_given(parameter.key))
            edits.push_back({std::string(parameter.key), preset.find(parameter.key)});
    }
    return edits;
}

}  // namespace triptych
