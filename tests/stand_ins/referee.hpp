#pragma once

#include <cstdio>
#include <cstdlib>
#include <map>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>

namespace triptych::stand_in {

/// A breach of the API's contract ends the process, because a caller might swallow an error code.
[[noreturn]] inline void stop(std::string_view breach) {
    std::fprintf(stderr, "simulated driver: %.*s\n", static_cast<int>(breach.size()), breach.data());
    std::abort();
}

inline void require(bool holds, std::string_view breach) {
    if (!holds) stop(breach);
}

inline std::string setting(const char* name, const char* default_value) {
    const char* value = std::getenv(name);
    return value != nullptr ? value : default_value;
}

/// Counts a stand-in's calls and objects, and makes calls fail on request.
class Referee {
public:
    /// The library's one. It is never destroyed, since calls may come until the process ends.
    static Referee& instance();

    std::recursive_mutex mutex;  ///< guards all of the stand-in
    int live_objects = 0;

    /// The code that this call must return instead of doing its work.
    std::optional<int> interfere(std::string_view function);
    void plan(std::string function, int skip, int code);
    [[nodiscard]] bool has_failed() const { return has_failed_; }
    /// A program whose call to give a buffer back was refused can only destroy the buffer as it is.
    [[nodiscard]] bool has_refused(std::string_view function) const {
        return has_failed_ && code_ != 0 && function == function_;
    }
    [[nodiscard]] int calls(const char* function) { return calls_[function]; }

private:
    std::map<std::string, int, std::less<>> calls_;
    std::string function_;
    int skip_ = 0;
    int code_ = 0;
    bool has_failed_ = false;
};

}  // namespace triptych::stand_in
