#include <fmt/core.h>

#include "app/cli/commands.hpp"
#include "compute/worlds.hpp"

namespace triptych {

std::string key_reference() {
    std::string text;
    for (const World& world : worlds()) {
        text += fmt::format("{}## kind: {}\n\n| Key | Values | Default | Meaning |\n|---|---|---|---|\n",
                            text.empty() ? "" : "\n", world.schema.kind);
        for (const Parameter& parameter : world.schema.parameters) {
            text += fmt::format("| `{}` | {}{} | {} | {}{} |\n", parameter.key, parameter.accepted(),
                                parameter.unit.empty() ? "" : fmt::format(" ({})", parameter.unit),
                                parameter.default_value, parameter.help,
                                parameter.effect == Parameter::Effect::live ? " Live." : "");
        }
    }
    return text;
}

bool keys_command(const Options& /*options*/) {
    fmt::print("{}", key_reference());
    return true;
}

}  // namespace triptych
