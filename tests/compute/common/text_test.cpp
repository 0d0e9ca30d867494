#include "compute/common/text.hpp"

#include "tests/support/gzip.hpp"
#include "tests/support/input.hpp"

namespace triptych::test {
namespace {

using namespace std::string_literals;

TEST(Text, Utf8AndMarkedUtf16GiveTheSameText) {
    for (const std::string& bytes : {"a\xC3\xA9\nb"s, "\xEF\xBB\xBF\x61\xC3\xA9\r\nb"s, "a\xC3\xA9\rb"s,
                                     "\xFF\xFE\x61\0\xE9\0\r\0\n\0b\0"s, "\xFE\xFF\0a\0\xE9\0\n\0b"s}) {
        EXPECT_EQ(decode_text(bytes, {}), "a\xC3\xA9\nb");
    }
    EXPECT_EQ(decode_text("\xFF\xFE\x3D\xD8\x00\xDE"s, {}), "\xF0\x9F\x98\x80");
    EXPECT_EQ(decode_text("", {}), "");
    std::string lines;
    for (int line = 0; line < 50'000; ++line) lines += "出力\n";
    EXPECT_EQ(decode_text(lines, {}), lines);
}

TEST(Text, OtherEncodingsAreRefusedWithTheirLine) {
    // Latin-1, Shift-JIS, a character that is cut off, and half a surrogate pair.
    for (const std::string& bytes :
         {"a\r\nb\xE9 c"s, "a\r\x8F\x6F\x97\xCD"s, "a\n\xE5\x87"s, "\xFF\xFE\n\0\x3D\xD8 \0"s})
        EXPECT_THAT([&] { decode_text(bytes, SourceLocation("input")); }, refuses("input:2:", "as UTF-8"));
    EXPECT_THAT([] { decode_text("a\0b\0"s, SourceLocation("input")); },
                refuses("input:1:", "byte-order mark"));
}

TEST(Text, GzippedBytesAreUnpackedWholeOrRefused) {
    const std::string packed = gzipped("a\r\n" + std::string(200'000, 'b'));
    EXPECT_EQ(decode_text(packed + gzipped("c"), {}), "a\n" + std::string(200'000, 'b') + "c");
    for (const std::string& bytes : {packed.substr(0, packed.size() - 1), packed + "more"})
        EXPECT_THAT([&] { decode_text(bytes, SourceLocation("input")); },
                    refuses("input", "damaged or cut off"));
}

TEST(Text, QuotesShowWhatCannotBeSeen) {
    EXPECT_EQ(quote("a\tb\u00A0c"), "'a<tab>b<no-break space>c'");
}

TEST(Text, BinaryDataIsRefusedWithItsLine) {
    EXPECT_THAT([] { decode_text("ab\ncd\0"s, SourceLocation("input")); }, refuses("input:2", "binary"));
}

TEST(Text, NumbersTakeTheUsualSpellings) {
    for (const char* half : {".5", "+0.5", "5e-1", " 0.50 ", "5.E-1", "0,5", "0,500", "5,0e-1"})
        EXPECT_EQ(parse_real(half), 0.5) << half;
    for (const char* many : {"20000", "20_000", "2e4", "20000.0"})
        EXPECT_EQ(parse_integer(many), 20'000) << many;
    EXPECT_EQ(parse_integer("9223372036854775807"), INT64_MAX);
}

TEST(Text, WhatIsNoFiniteNumberIsNotReadAsOne) {
    for (const char* text :
         {"", "nan", "inf", "1e999", "1x", "+-1", "_1", "1 2", "0x10", "1,500", "-12,000", "1,2,3", "1.2,3"})
        EXPECT_FALSE(parse_real(text)) << text;
    for (const char* text : {"1.5", "1,0", "1e30", "9223372036854775808"})
        EXPECT_FALSE(parse_integer(text)) << text;
}

TEST(Text, SuggestsTheNearestWordOrListsAll) {
    const std::array<std::string_view, 2> known{"trials", "view.palette"};
    EXPECT_EQ(suggest("trails", known), "did you mean 'trials'?");
    EXPECT_EQ(suggest("palette", known), "did you mean 'view.palette'?");
    EXPECT_EQ(suggest("zzz", known), "expected one of: trials, view.palette");
}

}  // namespace
}  // namespace triptych::test
