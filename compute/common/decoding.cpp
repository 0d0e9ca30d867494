// Turns the bytes of a file into text. zlib unpacks them, and UTF8-CPP decodes them.
#include <endian.h>
#include <utf8.h>
#include <zlib.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <utility>
#include <vector>

#include "compute/common/text.hpp"

namespace triptych {
namespace {

constexpr std::size_t max_unpacked_bytes = std::size_t{2} << 30;

using Block = std::array<char, 1 << 16>;

std::string gunzip(std::string& bytes, const SourceLocation& place) {
    z_stream stream{};
    if (inflateInit2(&stream, 16 + MAX_WBITS) != Z_OK) throw std::bad_alloc();
    const std::unique_ptr<z_stream, int (*)(z_stream*)> ending(&stream, inflateEnd);
    stream.next_in = reinterpret_cast<Bytef*>(bytes.data());
    stream.avail_in = static_cast<uInt>(bytes.size());
    std::string unpacked;
    // The last four bytes give the size, unless files were joined. Growing would need twice the memory.
    std::uint32_t size = 0;
    if (bytes.size() > sizeof size) std::memcpy(&size, &bytes[bytes.size() - sizeof size], sizeof size);
    if (le32toh(size) > sizeof(Block) && le32toh(size) <= std::min(max_unpacked_bytes, 100 * bytes.size()))
        unpacked.reserve(le32toh(size));
    for (Block block;;) {
        stream.next_out = reinterpret_cast<Bytef*>(block.data());
        stream.avail_out = block.size();
        const int status = inflate(&stream, Z_NO_FLUSH);
        if (status != Z_OK && status != Z_STREAM_END)
            throw InputError(place, "this gzip file is damaged or cut off; copy or download it again");
        const std::size_t count = block.size() - stream.avail_out;
        if (unpacked.size() + count > max_unpacked_bytes)
            throw InputError(place, "this gzip file unpacks to more than the limit of 2 GiB");
        if (unpacked.capacity() < block.size())
            unpacked.reserve(block.size());  // so that doubling ends at the limit
        unpacked.append(block.data(), count);
        if (status != Z_STREAM_END) continue;
        if (stream.avail_in == 0) return unpacked;
        inflateReset(&stream);  // gzip files may be joined end to end
    }
}

/// The length of a start of `bytes` that is all ASCII. This is many times quicker than decoding it.
std::ptrdiff_t ascii_prefix(std::string_view bytes) {
    std::size_t length = 0;
    for (std::uint64_t word = 0; length + sizeof word <= bytes.size(); length += sizeof word) {
        std::memcpy(&word, &bytes[length], sizeof word);
        if ((word & 0x8080'8080'8080'8080) != 0) break;
    }
    return static_cast<std::ptrdiff_t>(length);
}

/// Converts the bytes to UTF-8, up to the first invalid one. Returns whether all were valid.
bool decode(std::string& bytes) {
    const bool is_big_endian = bytes.starts_with("\xFE\xFF");
    if (!is_big_endian && !bytes.starts_with("\xFF\xFE")) {
        const auto fault = utf8::find_invalid(bytes.begin() + ascii_prefix(bytes), bytes.end());
        const bool is_valid = fault == bytes.end();
        bytes.erase(fault, bytes.end());
        return is_valid;
    }
    std::vector<std::uint16_t> units(bytes.size() / 2);
    std::memcpy(units.data(), bytes.data(), 2 * units.size());
    for (std::uint16_t& unit : units) unit = is_big_endian ? be16toh(unit) : le16toh(unit);
    const bool is_even = std::exchange(bytes, {}).size() % 2 == 0;
    try {
        utf8::utf16to8(units.begin(), units.end(), std::back_inserter(bytes));
        return is_even;
    } catch (const utf8::exception&) {
        return false;
    }
}

/// Drops the byte-order mark, and ends every line with LF.
void normalise(std::string& text) {
    if (text.starts_with("\uFEFF")) text.erase(0, 3);
    std::size_t kept = std::min(text.find('\r'), text.size());
    for (std::size_t at = kept; at < text.size(); ++at) {
        if (text[at] != '\r' || text[at + 1] != '\n') text[kept++] = text[at] == '\r' ? '\n' : text[at];
    }
    text.resize(kept);
}

}  // namespace

std::string decode_text(std::string bytes, const SourceLocation& place) {
    if (bytes.starts_with("\x1F\x8B")) bytes = gunzip(bytes, place);
    const auto line_at = [&](std::string_view before) {
        return place.at(1 + static_cast<std::size_t>(std::ranges::count(before, '\n')));
    };
    const bool is_valid = decode(bytes);
    std::string text = std::move(bytes);
    normalise(text);
    if (const std::size_t zero = text.find('\0'); zero != std::string::npos)
        throw InputError(line_at(std::string_view(text).substr(0, zero)),
                         "this is binary data, or UTF-16 without a byte-order mark; save text as UTF-8");
    if (!is_valid)
        throw InputError(line_at(text),
                         "this line is not valid UTF-8; save the file as UTF-8 (in a spreadsheet, as "
                         "'CSV UTF-8')");
    return text;
}

}  // namespace triptych
