#include "compute/io/sealed_file.hpp"

#include <fmt/core.h>

#include <bit>

#include "compute/common/text.hpp"

namespace triptych {
namespace {

static_assert(std::endian::native == std::endian::little);
constexpr std::size_t digest_length = 64;

}  // namespace

SealedWriter::SealedWriter(const std::filesystem::path& path, std::string_view kind) : file_(path) {
    const std::string line = fmt::format("triptych-{} {}\n", kind, checkpoint_format);
    write(std::span(line));
}

void SealedWriter::commit() {
    file_.write(digest_.text());
    file_.commit_durably();
}

SealedReader::SealedReader(const std::filesystem::path& path, std::string_view kind)
    : path_(path), file_(path, std::ios::binary) {
    std::error_code error;
    size_ = std::filesystem::file_size(path, error);
    if (error)
        throw InputError(SourceLocation(path.string()), "cannot read the checkpoint: " + error.message());
    std::array<char, 64> line{};
    file_.getline(line.data(), line.size());
    const std::string start = fmt::format("triptych-{} ", kind);
    if (!file_ || size_ < digest_length || !std::string_view(line.data()).starts_with(start)) refuse();
    const auto format = parse_integer(&line.at(start.size()));
    if (format > checkpoint_format)
        throw InputError(SourceLocation(path.string()),
                         fmt::format("the checkpoint has format {}, from a newer Triptych; this one reads {}",
                                     *format, checkpoint_format));
}

void SealedReader::verify() {
    const std::uint64_t here = position();
    go_to(0);
    Sha256 digest;
    std::vector<std::byte> block;
    for (std::uint64_t left = size_ - digest_length; left != 0; left -= block.size()) {
        block.resize(std::min<std::uint64_t>(left, 1 << 20));
        read(std::span(block));
        digest.add(block);
    }
    std::string recorded(digest_length, '\0');
    read(std::span(recorded));
    if (recorded != digest.text()) refuse();
    go_to(here);
}

std::uint64_t SealedReader::read_number() {
    std::uint64_t number = 0;
    read(std::span(&number, 1));
    return number;
}

bool SealedReader::is_at_end() {
    return position() + digest_length == size_;
}

void SealedReader::refuse() const {
    throw InputError(SourceLocation(path_.string()),
                     "this file of the checkpoint is damaged; put a copy of it back, or start afresh with "
                     "--replace instead of --resume");
}

}  // namespace triptych
