#include "compute/scene/saved_inputs.hpp"

#include <regex>

#include "compute/common/file_type.hpp"
#include "compute/scene/inputs.hpp"

namespace triptych {

Strictness strictness_of(const Scene& scene, const yaml::Node& value) {
    bool is_in_picture = value.place.file && file_type_of(*value.place.file) == ".png";
    if (value.is_scalar()) {
        const auto files = scene.inputs().files();
        const auto file = files.find(value.text);
        if (file != files.end()) is_in_picture = file->second.path.empty();
    }
    return is_in_picture ? Strictness::lenient : Strictness::strict;
}

yaml::SharedNode parse_input(const SourceText& source, Strictness strictness) {
    try {
        return yaml::parse(source);
    } catch (const InputError&) {
        if (strictness == Strictness::strict) throw;
    }
    const std::regex decimal_comma(R"((: {1,40}(?:&\S{1,80} )?\d{1,3}),(\d[\deE+-]{0,40}\s{0,40}[,}]))");
    return yaml::parse({std::regex_replace(source.text, decimal_comma, "$1.$2"), source.place});
}

}  // namespace triptych
