#include "tests/support/devices.hpp"

#include <cstdlib>
#include <sstream>

namespace triptych::test {

std::vector<std::string> device_ids(bool for_formulas) {
    prepare_drivers(0);  // the first call comes before main, and so before any thread
    std::vector<std::string> ids;
    if (const char* listed = std::getenv("TRIPTYCH_TEST_DEVICES")) {
        std::istringstream list(listed);
        for (std::string id; std::getline(list, id, ',');) {
            if (for_formulas || id != "gl") ids.push_back(id);
        }
        return ids;
    }
    for (const DeviceInfo& info : list_devices()) {
        if (info.available) ids.push_back(info.id);
    }
    // Asking for it would cost the start of every test a context. The tests need Mesa anyway.
    if (for_formulas) ids.emplace_back("gl");
    return ids;
}

std::uint64_t seeds(std::uint64_t usual) {
    const char* asked = std::getenv("TRIPTYCH_TEST_SEEDS");
    return asked != nullptr ? std::stoull(asked) : usual;
}

std::string name_of_device(const testing::TestParamInfo<std::string>& info) {
    std::string name = info.param;
    std::erase(name, ':');
    return name;
}

}  // namespace triptych::test
