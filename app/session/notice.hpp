// The messages that the window shows over the world.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <set>
#include <string>

#include "compute/common/stopwatch.hpp"

namespace triptych {

struct Notice {
    enum class Kind : std::uint8_t { success, warning, error };
    std::string text;
    Kind kind = Kind::success;
    std::string offered_device{};  ///< the id of a device to go on with, after another has failed
    Stopwatch age{};
};

/// Holds the one notice that is shown. A new notice replaces it, except that warnings add up.
class NoticeBoard {
public:
    [[nodiscard]] const std::optional<Notice>& shown() const { return notice_; }
    [[nodiscard]] bool shows(Notice::Kind kind) const { return notice_ && notice_->kind == kind; }

    void tell(Notice notice) { notice_ = std::move(notice); }
    void dismiss() { notice_.reset(); }
    /// Shows the warning, and writes it to stderr too.
    void warn(const std::string& message);
    /// Warns, unless this function has been given the same message before.
    void warn_once(const std::string& message);
    /// Calls `action`, and shows what it throws as an error.
    void attempt(const std::function<void()>& action);

private:
    std::optional<Notice> notice_;
    std::set<std::string> given_once_;
};

}  // namespace triptych
