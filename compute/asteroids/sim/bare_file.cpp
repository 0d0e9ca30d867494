#include "compute/asteroids/sim/bare_file.hpp"

#include "compute/asteroids/io/body_reader.hpp"
#include "compute/asteroids/io/catalog.hpp"

namespace triptych::asteroids {

std::vector<std::string_view> bare_file_types() {
    return {".dat", ".csv", ".tsv", ".txt", ".json", ".comet", ".numbr", ".unnum", ".api"};
}

void open_bare_file(const SourceText& source, Scene& scene) {
    const bool is_table = !is_surely_catalog(source.text) && has_velocity_columns(source.text);
    scene.set(is_table ? "bodies" : "catalog", yaml::scalar(scene.file().filename().string(), source.place));
    if (is_table) return;
    const yaml::SharedNode keys =
        yaml::parse({"{planets: [mercury, venus, earth, moon, mars, jupiter, saturn, uranus, neptune], "
                     "epoch: common, dt: 2, view: {distance: 14, target: [0, 0, 0]}}",
                     source.place});
    for (const yaml::Entry& entry : keys->entries) scene.set(entry.key->text, entry.value);
}

std::optional<Scene> with_first_implied_keys(Scene scene) {
    const SourceLocation place(scene.file().string());
    const auto is_implied = [&](std::string_view key) {
        return scene.place_of(key).file && *scene.place_of(key).file == *place.file;
    };
    if (!scene.find("catalog") || scene.text("catalog") != scene.file().filename().string())
        return std::nullopt;
    const yaml::SharedNode keys =
        yaml::parse({"{planets: [earth, mars, jupiter, saturn], epoch: null, collisions: off}", place});
    for (const yaml::Entry& entry : keys->entries) {
        if (is_implied(entry.key->text) || !scene.is_given(entry.key->text))
            scene.set(entry.key->text, entry.value);
    }
    return scene;
}

}  // namespace triptych::asteroids
