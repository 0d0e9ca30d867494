#include "tests/stand_ins/referee.hpp"

#include <array>

#pragma GCC visibility push(default)
#include "tests/stand_ins/control.hpp"
#pragma GCC visibility pop

namespace triptych::stand_in {

Referee& Referee::instance() {
    static Referee* const referee = [] {
        std::atexit([] {
            require(instance().live_objects == 0,
                    std::to_string(instance().live_objects) + " objects were leaked");
        });
        auto* made = new Referee;
        // FUNCTION:SKIP:CODE does for a whole program what stand_in_fail does for a test.
        std::array<char, 100> function{};
        int skip = 0;
        int code = 0;
        if (std::sscanf(setting("STAND_IN_FAIL", "").c_str(), "%99[^:]:%d:%d", function.data(), &skip,
                        &code) == 3)
            made->plan(function.data(), skip, code);
        return made;
    }();
    return *referee;
}

std::optional<int> Referee::interfere(std::string_view function) {
    ++calls_[std::string(function)];
    if (function != function_ || skip_-- > 0 || (has_failed_ && code_ != 0)) return std::nullopt;
    has_failed_ = true;
    return code_;
}

void Referee::plan(std::string function, int skip, int code) {
    function_ = std::move(function);
    skip_ = skip;
    code_ = code;
    has_failed_ = false;
}

}  // namespace triptych::stand_in

using triptych::stand_in::Referee;

void stand_in_fail(const char* function, int skip, int code) {
    const std::scoped_lock lock(Referee::instance().mutex);
    Referee::instance().plan(function, skip, code);
}

bool stand_in_has_failed() {
    const std::scoped_lock lock(Referee::instance().mutex);
    return Referee::instance().has_failed();
}

int stand_in_live_objects() {
    const std::scoped_lock lock(Referee::instance().mutex);
    return Referee::instance().live_objects;
}

int stand_in_calls(const char* function) {
    const std::scoped_lock lock(Referee::instance().mutex);
    return Referee::instance().calls(function);
}
