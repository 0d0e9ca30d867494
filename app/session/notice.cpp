#include "app/session/notice.hpp"

#include "app/session/console.hpp"

namespace triptych {

void NoticeBoard::warn(const std::string& message) {
    warn_on_stderr(message);
    tell({shows(Notice::Kind::warning) ? notice_->text + "\n" + message : message, Notice::Kind::warning});
}

void NoticeBoard::warn_once(const std::string& message) {
    if (given_once_.insert(message).second) warn(message);
}

void NoticeBoard::attempt(const std::function<void()>& action) {
    try {
        action();
    } catch (const std::bad_alloc&) {
        tell({"Out of memory; use a smaller scene.", Notice::Kind::error});
    } catch (const std::exception& error) {
        tell({error.what(), Notice::Kind::error});
    }
}

}  // namespace triptych
