#pragma once

#include <fontconfig/fontconfig.h>

#include <memory>
#include <optional>
#include <string>

namespace triptych {

struct FontFile {
    std::string path;
    int index = 0;  ///< of the face in a collection

    auto operator<=>(const FontFile&) const = default;
};

/// The system's fonts, in the order in which it prefers them for sans-serif text in the user's language.
class SystemFonts {
public:
    SystemFonts();

    /// The first with plain outlines that has the letter.
    [[nodiscard]] std::optional<FontFile> find(char32_t letter) const;

private:
    std::unique_ptr<FcFontSet, void (*)(FcFontSet*)> fonts_;
};

}  // namespace triptych
