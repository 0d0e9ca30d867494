// Finds a font of the system for a character, through fontconfig.
#pragma once

#include <fontconfig/fontconfig.h>

#include <memory>
#include <optional>
#include <string>

namespace triptych {

struct FontFile {
    std::string path;
    int index = 0;  ///< the face's index in a font collection

    auto operator<=>(const FontFile&) const = default;
};

/// The system's fonts, in the order in which it prefers them for sans-serif text in the user's language.
class SystemFonts {
public:
    SystemFonts();

    /// The first font with plain outlines that has the character.
    [[nodiscard]] std::optional<FontFile> find(char32_t character) const;

private:
    std::unique_ptr<FcFontSet, void (*)(FcFontSet*)> fonts_;
};

}  // namespace triptych
