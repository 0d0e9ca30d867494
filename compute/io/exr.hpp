// Writes OpenEXR files.
#pragma once

#include <memory>
#include <vector>

#include "compute/common/file.hpp"
#include "compute/common/image.hpp"

namespace triptych {

/// An uncompressed OpenEXR file of 32-bit channels, written from its top row down. It appears on `commit`.
class ExrFile {
public:
    enum class Type : std::uint8_t { uint32, float32 };
    struct Channel {
        const char* name;
        Type type;
    };

    /// The channels are in alphabetical order, as the format stores them.
    ExrFile(const std::filesystem::path& path, Size size, const std::vector<Channel>& channels);
    ExrFile(const ExrFile&) = delete;
    ExrFile& operator=(const ExrFile&) = delete;
    ~ExrFile();

    /// Writes the next row, given its values for each channel.
    void write_row(std::initializer_list<std::span<const std::byte>> channels);
    void commit();

private:
    struct Context;

    void check(int result) const;

    PendingPath path_;
    std::unique_ptr<Context> context_;
    int row_ = 0;
};

}  // namespace triptych
