// Reads JSON of any size, one object or list at a time.
#pragma once

#include <functional>
#include <vector>

#include "compute/common/file.hpp"

namespace triptych {

/// An object or a list, with its values as text. The text of null is empty, and so is that of an object or a
/// list within an object. One within a list is left out.
struct JsonRecord {
    std::string path{};  ///< empty for the root, and like `/orbit/elements/*` for an item of a list below it
    std::vector<std::string> keys{};  ///< empty for a list
    std::vector<std::string> values{};
    std::size_t line = 0;    ///< where it starts
    std::size_t unread = 0;  ///< the bytes of the text after it

    /// The trimmed value of a key; empty if there is none.
    [[nodiscard]] std::string_view text(std::string_view key) const;
};

/// Whether the text starts like an object, or like a list of objects.
bool looks_like_json(std::string_view text);

/// Calls `visit` at the end of each object and list. The text before that point is not read again. Throws
/// InputError if the text is not JSON.
void for_each_json_record(const SourceText& source, const std::function<void(const JsonRecord&)>& visit);

}  // namespace triptych
