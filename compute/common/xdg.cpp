#include "compute/common/xdg.hpp"

#include <pwd.h>
#include <unistd.h>

#include <cstdlib>

namespace triptych {

namespace fs = std::filesystem;

fs::path home_folder() {
    if (const char* home = std::getenv("HOME"); home != nullptr && home[0] == '/') return home;
    const passwd* user = getpwuid(getuid());
    return user != nullptr ? fs::path(user->pw_dir) : fs::temp_directory_path();
}

fs::path base_folder(const char* variable, const char* below_home) {
    const char* named = std::getenv(variable);
    return named != nullptr && named[0] == '/' ? fs::path(named) : home_folder() / below_home;
}

fs::path config_folder() {
    return base_folder("XDG_CONFIG_HOME", ".config") / "triptych";
}

fs::path data_folder() {
    return base_folder("XDG_DATA_HOME", ".local/share") / "triptych";
}

fs::path state_folder() {
    return base_folder("XDG_STATE_HOME", ".local/state") / "triptych";
}

fs::path cache_folder() {
    return base_folder("XDG_CACHE_HOME", ".cache") / "triptych";
}

}  // namespace triptych
