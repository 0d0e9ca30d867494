#pragma once

#include <string>
#include <vector>

namespace triptych {

/// The whole program. Returns its exit status: 0 done, 2 bad input or usage, 1 anything else.
int run_command_line(std::vector<std::string> arguments);

}  // namespace triptych
