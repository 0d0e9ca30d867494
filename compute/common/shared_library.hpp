// Loads driver libraries at run time, so that the program starts without them.
#pragma once

#include <dlfcn.h>

#include <string>

#include "compute/common/error.hpp"

namespace triptych {

/// A driver library that is opened at run time. It is never closed: drivers leave threads and exit
/// handlers behind that point into it.
class SharedLibrary {
public:
    /// Throws DeviceError if the library exists but cannot be loaded. `scope` is RTLD_GLOBAL for a library
    /// whose plug-ins look for its symbols.
    explicit SharedLibrary(const char* name, int scope = RTLD_LOCAL)
        : name_(name), handle_(dlopen(name, RTLD_NOW | scope)) {
        const std::string cause = handle_ == nullptr ? dlerror() : "";
        if (handle_ == nullptr && !cause.starts_with(name_ + ": cannot open"))
            throw DeviceError(name_ + " is there, but does not load: " + cause);
    }

    [[nodiscard]] bool is_open() const { return handle_ != nullptr; }

    template <typename Function>
    void bind(Function& function, const char* symbol) const {
        function = reinterpret_cast<Function>(dlsym(handle_, symbol));
        if (function == nullptr) throw DeviceError(name_ + " is too old: it lacks " + symbol);
    }

private:
    std::string name_;
    void* handle_;
};

}  // namespace triptych
