#include "app/export/run_output.hpp"

#include "compute/common/error.hpp"

namespace triptych {

std::filesystem::path RunOutput::file(std::string_view name) const {
    std::error_code error;
    std::filesystem::create_directories(folder, error);
    if (error)
        throw InputError(Place("--out"),
                         "cannot make the folder '" + folder.string() + "': " + error.message());
    return folder / name;
}

}  // namespace triptych
