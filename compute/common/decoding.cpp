// Turns the bytes of a file into text. zlib unpacks them, and ICU decodes them.
#include <unicode/ucnv.h>
#include <unicode/unistr.h>
#include <zlib.h>

#include <algorithm>
#include <array>

#include "compute/common/text.hpp"

namespace triptych {
namespace {

constexpr std::size_t max_unpacked_bytes = std::size_t{2} << 30;

using Block = std::array<char, 1 << 16>;

std::string gunzip(std::string& bytes, const Place& place) {
    z_stream stream{};
    if (inflateInit2(&stream, 16 + MAX_WBITS) != Z_OK) throw std::bad_alloc();
    const std::unique_ptr<z_stream, int (*)(z_stream*)> ending(&stream, inflateEnd);
    stream.next_in = reinterpret_cast<Bytef*>(bytes.data());
    stream.avail_in = static_cast<uInt>(bytes.size());
    std::string unpacked;
    for (Block block;;) {
        stream.next_out = reinterpret_cast<Bytef*>(block.data());
        stream.avail_out = block.size();
        const int status = inflate(&stream, Z_NO_FLUSH);
        if (status != Z_OK && status != Z_STREAM_END)
            throw InputError(place, "this gzip file is damaged or cut off; copy or download it again");
        const std::size_t count = block.size() - stream.avail_out;
        if (unpacked.size() + count > max_unpacked_bytes)
            throw InputError(place, "this gzip file unpacks to more than the limit of 2 GiB");
        if (unpacked.empty()) unpacked.reserve(block.size());  // so that doubling ends at the limit
        unpacked.append(block.data(), count);
        if (status != Z_STREAM_END) continue;
        if (stream.avail_in == 0) return unpacked;
        inflateReset(&stream);  // gzip files may be joined end to end
    }
}

icu::LocalUConverterPointer open_converter(const char* encoding) {
    UErrorCode status = U_ZERO_ERROR;
    icu::LocalUConverterPointer converter(ucnv_open(encoding, &status));
    ucnv_setToUCallBack(converter.getAlias(), UCNV_TO_U_CALLBACK_STOP, nullptr, nullptr, nullptr, &status);
    if (U_FAILURE(status) != 0) throw std::runtime_error(std::string("ICU fails: ") + u_errorName(status));
    return converter;
}

/// Appends to `text` up to the first byte that cannot be decoded, and returns whether there was none.
bool append_as_utf8(std::string_view bytes, std::string& text) {
    UErrorCode status = U_ZERO_ERROR;
    const std::string_view start = bytes.substr(0, 8);
    const char* marked =
        ucnv_detectUnicodeSignature(start.data(), static_cast<int>(start.size()), nullptr, &status);
    const icu::LocalUConverterPointer from = open_converter(marked != nullptr ? marked : "UTF-8");
    const icu::LocalUConverterPointer to = open_converter("UTF-8");
    std::array<UChar, 1024> pivot{};
    UChar* pivot_read = pivot.data();
    UChar* pivot_written = pivot.data();
    const char* read = bytes.data();
    Block block;
    do {
        status = U_ZERO_ERROR;
        char* written = block.data();
        ucnv_convertEx(to.getAlias(), from.getAlias(), &written, block.end(), &read, bytes.end(),
                       pivot.data(), &pivot_read, &pivot_written, pivot.end(), 0, 1, &status);
        text.append(block.data(), written);
    } while (status == U_BUFFER_OVERFLOW_ERROR);
    // What was decoded just before a fault is still in the pivot.
    icu::UnicodeString(pivot_read, static_cast<int>(pivot_written - pivot_read)).toUTF8String(text);
    return U_SUCCESS(status) != 0;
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

std::string decode_text(std::string bytes, const Place& place) {
    if (bytes.starts_with("\x1F\x8B")) bytes = gunzip(bytes, place);
    const auto line_at = [&](std::string_view before) {
        return place.at(1 + static_cast<std::size_t>(std::ranges::count(before, '\n')));
    };
    std::string text;
    text.reserve(bytes.size());
    const bool is_whole = append_as_utf8(bytes, text);
    normalise(text);
    if (const std::size_t zero = text.find('\0'); zero != std::string::npos)
        throw InputError(line_at(std::string_view(text).substr(0, zero)),
                         "this is binary data, or UTF-16 without a byte-order mark; save text as UTF-8");
    if (!is_whole)
        throw InputError(line_at(text),
                         "this line is not valid UTF-8; save the file as UTF-8 (in a spreadsheet, as "
                         "'CSV UTF-8')");
    return text;
}

}  // namespace triptych
