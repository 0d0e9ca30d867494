#pragma once

#include "compute/io/yaml.hpp"

namespace triptych::yaml {

/// Throws InputError if nothing follows the key's colon. A written `null` passes, and asks for the default.
void refuse_blank(const Entry& entry);

}  // namespace triptych::yaml
