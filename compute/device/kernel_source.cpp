#include "compute/device/kernel_source.hpp"

#include <set>

#include "compute/common/assets.hpp"
#include "compute/common/lines.hpp"

namespace triptych {
namespace {

void append_file(std::string_view path, std::set<std::string_view>& seen, std::string& out) {
    if (!seen.insert(path).second) return;
    constexpr std::string_view directive = "#include \"";
    for (std::string_view rest = asset(path); !rest.empty();) {
        const std::string_view line = take_line(rest);
        if (line.starts_with(directive)) {
            append_file(line.substr(directive.size(), line.rfind('"') - directive.size()), seen, out);
        } else {
            out.append(line) += '\n';
        }
    }
}

}  // namespace

std::string assemble_source(std::string_view path) {
    std::set<std::string_view> seen;
    const std::size_t mark = path.find('#');
    std::string source;
    if (mark != std::string_view::npos)
        source = "#define ONE_PART\n#define PART_" + std::string(path.substr(mark + 1)) + "\n";
    append_file(path.substr(0, mark), seen, source);
    return source;
}

}  // namespace triptych
