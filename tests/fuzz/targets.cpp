#include "tests/fuzz/targets.hpp"

#include "app/scene/scene_file.hpp"
#include "app/scene/scene_writer.hpp"
#include "app/worlds/circuit/editing/clip.hpp"
#include "app/worlds/fractal/location_files.hpp"
#include "app/worlds/world.hpp"
#include "compute/asteroids/body_reader.hpp"
#include "compute/asteroids/catalog.hpp"
#include "compute/circuit/readers.hpp"
#include "compute/common/text.hpp"
#include "compute/language/c_writer.hpp"
#include "compute/language/entry.hpp"
#include "compute/language/invocation.hpp"
#include "compute/language/spirv_tools.hpp"
#include "compute/language/spirv_writer.hpp"

namespace triptych::test {
namespace {

/// Through the whole compiler. The last comment is read as a call.
void read_kernel(const SourceText& source) {
    using namespace language;
    const CheckedProgram program(source);
    for (const std::string_view name : program.function_names()) {
        const bool is_hosted = source.text.size() % 2 == 0;
        const Module module = compile_entry(program, *program.find(name), {{2, 1, 1}, is_hosted, is_hosted});
        validate_spirv(write_spirv(
            module, is_hosted ? std::optional<std::uint32_t>(module.inputs.size() - 1) : std::nullopt));
        write_c(module, Dialect::opencl);
        to_text(module);
    }
    if (const std::size_t comment = source.text.rfind("//"); comment != std::string::npos)
        parse_invocation(program, {source.text.substr(comment + 2), {}});
}

/// What a picture carries of a good scene must open again.
void read_scene(const SourceText& source) {
    const Scene scene = parse_scene(source);
    for (const std::uint64_t step : {0U, 1U, 7U}) {
        if (const Scene then = scene.at(step); then.world().check != nullptr) then.world().check(then);
    }
    try {
        parse_scene({scene_text(scene, 0), source.place});
    } catch (const InputError& error) {
        throw std::logic_error(std::string("a scene does not open from its picture: ") + error.what());
    }
}

template <void (*reader)(const SourceText&, Scene&)>
void read_location(const SourceText& source) {
    Scene scene = open_scene("fractal").scene;
    reader(source, scene);
    fractal::check_scene(scene);
}

void read_rule_file(const SourceText& source) {
    circuit::RuleSet rule_set;
    circuit::read_rules(*yaml::parse(source), rule_set);
}

constexpr auto targets = std::to_array<FuzzTarget>({
    {"kernel", read_kernel},
    {"scene", read_scene},
    {"space", [](const SourceText& source) { circuit::read_space(source); }},
    {"bcl", [](const SourceText& source) { circuit::read_bcl(source); }},
    {"rules", read_rule_file},
    {"events",
     [](const SourceText& source) { circuit::read_events(source, circuit::vacant_space({-9, -9}, 19, 19)); }},
    {"rle", [](const SourceText& source) { circuit::Clip::read(source); }},
    {"bodies", [](const SourceText& source) { asteroids::read_bodies(source, std::nullopt); }},
    {"catalog", [](const SourceText& source) { asteroids::read_catalog(source, {.dt = 2}); }},
    {"kfr", read_location<fractal::read_kfr>},
    {"toml", read_location<fractal::read_toml_location>},
});

}  // namespace

bool FuzzTarget::take(std::string bytes) const {
    try {
        const Place place("/nowhere/input");
        read({decode_text(std::move(bytes), place), place});
        return true;
    } catch (const InputError&) {
        return false;
    }
}

std::span<const FuzzTarget> fuzz_targets() {
    return targets;
}

}  // namespace triptych::test
