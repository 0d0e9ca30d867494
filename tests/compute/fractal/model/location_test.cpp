#include "compute/fractal/model/location.hpp"

#include <gtest/gtest.h>

namespace triptych::fractal {
namespace {

BigReal big(const std::string& text) {
    return BigReal::parse(text).value();
}

TEST(BigReal, KeepsEveryDigit) {
    std::string text = "-0.";
    for (int i = 0; i < 300; ++i) text += "1234567891";
    EXPECT_EQ(big(text).to_text(3000), text);
    EXPECT_NEAR(big("2e-9000").log10(), -8999.699, 1e-3);
}

TEST(BigReal, RefusesWhatIsNoDecimal) {
    for (const char* text : {"", "nan", "inf", "1,5,1", "1,500.5", "1e", "0x1p3", "1e99999999999999999999"})
        EXPECT_FALSE(BigReal::parse(text)) << text;
}

TEST(BigReal, ReadsADecimalComma) {
    EXPECT_EQ(big("-1,5e-400").to_text(20), big("-1.5e-400").to_text(20));
}

TEST(Location, ZoomingKeepsThePointUnderTheCursorAtAnyDepth) {
    for (const char* span : {"2", "1e-12", "1e-500"}) {
        const Location before{big("-0.75"), big("0.1"), big(span)};
        const Location old_point = before.panned(0.3, -0.2);
        const Location new_point = before.zoomed(0.25, 0.3, -0.2).panned(0.3, -0.2);
        EXPECT_NEAR(old_point.re.offset_from(before.re, before.span), 0.3, 1e-12);
        EXPECT_NEAR(new_point.re.offset_from(old_point.re, before.span), 0, 1e-12);
        EXPECT_NEAR(new_point.im.offset_from(old_point.im, before.span), 0, 1e-12);
    }
}

}  // namespace
}  // namespace triptych::fractal
