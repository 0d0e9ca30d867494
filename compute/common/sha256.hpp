// SHA-256 digests, computed by Nettle.
#pragma once

#include <nettle/sha2.h>

#include <array>
#include <span>
#include <string>
#include <string_view>

namespace triptych {

class Sha256 {
public:
    Sha256() { sha256_init(&state_); }

    Sha256& add(std::span<const std::byte> bytes) {
        if (!bytes.empty())
            sha256_update(&state_, bytes.size(), reinterpret_cast<const std::uint8_t*>(bytes.data()));
        return *this;
    }
    Sha256& add(std::string_view text) { return add(std::as_bytes(std::span(text))); }

    /// The digest of all that was added so far, as 64 hexadecimal digits.
    [[nodiscard]] std::string text() const {
        sha256_ctx finished = state_;
        std::array<std::uint8_t, SHA256_DIGEST_SIZE> digest{};
        sha256_digest(&finished, digest.size(), digest.data());
        std::string digits;
        for (const std::uint8_t byte : digest)
            digits += {"0123456789abcdef"[byte >> 4], "0123456789abcdef"[byte & 15]};
        return digits;
    }

private:
    sha256_ctx state_{};
};

}  // namespace triptych
