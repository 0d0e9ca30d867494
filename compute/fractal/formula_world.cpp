#include "compute/fractal/formula_world.hpp"

#include "compute/common/file_type.hpp"
#include "compute/fractal/engine/formula/formula.hpp"
#include "compute/fractal/io/location_files.hpp"
#include "compute/language/executable.hpp"
#include "compute/language/front/lexer.hpp"

namespace triptych::fractal {
namespace {

std::vector<Parameter> formula_parameters() {
    using enum Parameter::Type;
    using enum Parameter::Effect;
    return {
        {.key = "kernel",
         .type = files,
         .effect = repaint,
         .help = "A formula in the [kernel language](language.md): a file's name, or `{source: TEXT}`. "
                 "Default: the built-in Mandelbrot engine."},
        {.key = "params",
         .type = mapping,
         .effect = repaint,
         .help = "Values for the fields of the formula's `Params`; a complex one is `[re, im]`. Default: the "
                 "fields' own."},
        {.key = "loop_limit",
         .type = integer,
         .effect = repaint,
         .help = "The most turns that a formula's loops may take for one sample. Default: 16 times "
                 "`max_iterations`, or 100 times an automatic limit, and at least 100000.",
         .unit = "turns",
         .range = {language::least_loop_limit, language::greatest_loop_limit}},
    };
}

bool names_kernel(const Scene& scene) {
    return scene.is_given("kernel");
}

/// The built-in engine would ignore these without a word.
bool takes_formula(const Scene& scene, const Device& device) {
    if (names_kernel(scene)) return true;
    for (const char* key : {"params", "loop_limit"}) {
        if (scene.is_given(key))
            throw InputError(scene.place_of(key),
                             std::string(key) + " is for a formula, and the scene names no 'kernel'");
    }
    return device.info().kind == DeviceKind::gl;
}

/// A kernel opens as a scene that shows it around the origin.
void read_kernel_or_location(const SourceText& source, Scene& scene) {
    if (file_type_of(scene.file()) != ".kernel") {
        read_location_file(source, scene);
        return;
    }
    scene.set("kernel",
              KernelText{source.text, std::filesystem::absolute(scene.file()).lexically_normal()}.as_value(
                  source.place));
    for (const auto& [key, value] : {std::pair{"center.re", "0"}, {"center.im", "0"}, {"span", "3"}})
        scene.set(key, yaml::scalar(value));
}

void name_kernel_file(Scene& scene) {
    if (!names_kernel(scene)) return;
    const KernelText kernel = kernel_of(scene);
    std::error_code ignored;
    if (std::filesystem::is_regular_file(kernel.file, ignored) &&
        read_text(kernel.file, {}).text == kernel.text)
        scene.set("kernel",
                  yaml::scalar(std::filesystem::proximate(kernel.file, scene.folder() / ".").string()));
}

/// Every token keeps its line.
std::string without_comments(const SourceText& source) {
    std::string text;
    const char* end_of_last = source.text.data();
    for (const language::Token& token : language::tokenize(source)) {
        if (token.kind == language::Token::Kind::end) break;
        const std::string_view gap(end_of_last, token.text.begin());
        if (gap.find('/') == std::string_view::npos) {
            text += gap;
        } else {
            text.append(static_cast<std::size_t>(std::ranges::count(gap, '\n')), '\n');
            text.append(gap.size() - 1 - gap.find_last_not_of(" \t"), ' ');
            if (gap.ends_with('/')) text += ' ';
        }
        text += token.text;
        end_of_last = token.text.end();
    }
    return text + '\n';
}

void make_kernel_anonymous(Scene& scene, bool is_for_picture) {
    if (!names_kernel(scene)) return;
    const KernelText kernel = kernel_of(scene);
    scene.set("kernel", KernelText{is_for_picture ? without_comments(kernel.source()) : kernel.text}.as_value(
                            scene.place_of("kernel")));
}

}  // namespace

World with_formulas(World world) {
    std::ranges::move(formula_parameters(), std::back_inserter(world.parameters));
    std::ranges::move(formula_benchmarks(), std::back_inserter(world.benchmarks));
    world.tools.insert(world.tools.begin(), make_formula_tools);
    world.has_formula = names_kernel;
    world.name_files = name_kernel_file;
    world.migrate_picture = [](Scene& scene) {
        if (names_kernel(scene) && !scene.is_given("max_iterations"))
            scene.set("max_iterations", yaml::scalar("1000"));
    };
    world.make_anonymous = make_kernel_anonymous;
    world.foreign_extensions.emplace_back(".kernel");
    world.read_foreign = read_kernel_or_location;
    world.embed_files = [embed_others = world.embed_files](Scene& scene) {
        if (embed_others) embed_others(scene);
        if (names_kernel(scene)) scene.set("kernel", kernel_of(scene).as_value(scene.place_of("kernel")));
    };
    world.load = [built_in = world.load](const Scene& scene, Device& device) {
        return takes_formula(scene, device) ? load_formula(scene, device) : built_in(scene, device);
    };
    world.run = [built_in = world.run](const Scene& scene, Device& device, RunOutput& output) {
        takes_formula(scene, device) ? run_formula(scene, device, output) : built_in(scene, device, output);
    };
    world.check_answers = [built_in = world.check_answers](Device& device) {
        if (device.info().kind != DeviceKind::gl) built_in(device);
        if (device.info().has_doubles) check_formula_answers(device);
    };
    return world;
}

}  // namespace triptych::fractal
