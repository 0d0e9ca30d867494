// The one fuzz target that is not in the core.
#pragma once

#include "app/session/settings.hpp"
#include "tests/fuzz/targets.hpp"
#include "tests/support/scratch.hpp"

namespace triptych::test {

inline void read_settings(const SourceText& source) {
    ScratchFolder folder;
    const Settings settings = Settings::read(folder.write("settings.yaml", source.text));

    settings.write(folder.path("again.yaml"));
    if (Settings::read(folder.path("again.yaml")).recent != settings.recent)
        throw std::logic_error("the settings do not read back");
}

inline constexpr FuzzTarget settings_target{"settings", read_settings};

}  // namespace triptych::test
