#include "compute/asteroids/io/catalog.hpp"

#include <fmt/core.h>

#include "compute/asteroids/io/packed_forms.hpp"
#include "tests/compute/asteroids/io/catalog_helpers.hpp"

namespace triptych::asteroids {
namespace {

using testing::DoubleNear;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Pointwise;

TEST(PackedForms, UnpackDatesAndDesignations) {
    EXPECT_EQ(unpack_date("K205V"), 2'459'000.5);
    EXPECT_EQ(unpack_date("J99CV"), 2'451'543.5);
    EXPECT_EQ(unpack_date("K232T"), std::nullopt);
    for (const auto& [packed, plain] : std::vector<std::array<std::string, 2>>{{"00042", "(42)"},
                                                                               {"D6199", "(136199)"},
                                                                               {"~0K8Q", "(697402)"},
                                                                               {"K14F72E", "2014 FE72"},
                                                                               {"J95X00A", "1995 XA"},
                                                                               {"K07Tf8A", "2007 TA418"},
                                                                               {"PLS2040", "2040 P-L"},
                                                                               {"_QC0000", "2026 CA620"},
                                                                               {"?", "?"}})
        EXPECT_EQ(unpack_designation(packed), plain);
}

/// A circle of 4 au in the ecliptic, at x = 4 on 2020 May 31.
std::string mpcorb_line(std::string_view designation, std::string_view magnitudes = " 3.40  0.15",
                        std::string_view e = "0.0000000") {
    return fmt::format(
        "{:7} {:11} K205V   0.00000    0.00000    0.00000    0.00000  {:9}  0.12320096   4.0000000\n",
        designation, magnitudes, e);
}

TEST(Mpcorb, PassesOverTheHeaderTakesBlankFieldsAndReportsTheRowsThatItSkips) {
    std::string named = mpcorb_line("00001");
    named.replace(103, 1, std::string(63, ' ') + "    (1) Šteins              20190915\n");
    const std::string text = "PROSE, with commas\n\n" + std::string(160, '-') + "\n" + named + "\n" +
                             mpcorb_line("~0K8Q", "") + mpcorb_line("00003", "", "often") +
                             mpcorb_line("00004", "", "1.5000000") + " " + mpcorb_line("00005") +
                             mpcorb_line("00006").substr(0, 60);
    const Catalog catalog = read_catalog(test::source(text), {2'459'000.5 + 90 / 0.12320096});
    EXPECT_THAT(names_in(catalog), ElementsAre("(1) Šteins", "(697402)"));
    EXPECT_THAT(catalog.population.bodies[1].position, Pointwise(DoubleNear(1e-6), Triple{0, 4, 0}));
    EXPECT_NEAR(2 * catalog.population.bodies[0].radius / kilometre, 742, 1);
    EXPECT_NEAR(2 * catalog.population.bodies[1].radius / kilometre, 1, 1e-9);
    const auto skips = [](u32 line, const char* cause) { return testing::FieldsAre(line, HasSubstr(cause)); };
    EXPECT_THAT(catalog.skipped, ElementsAre(skips(7, "eccentricity"), skips(8, "perihelion"),
                                             skips(9, "epoch"), skips(10, "ends")));
}

TEST(Mpcorb, AnExtractNeedsNoHeaderAndALongOneReportsProgress) {
    std::string text;
    for (int row = 0; row < 40'000; ++row) text += mpcorb_line("K14F72E");
    std::vector<double> fractions;
    const Catalog catalog = read_catalog(
        test::source(text), {.progress = [&](double fraction) { fractions.push_back(fraction); }});
    EXPECT_EQ(catalog.population.bodies.size(), 40'000);
    EXPECT_THAT(catalog.skipped, testing::IsEmpty());
    EXPECT_EQ(catalog.epoch, 2'459'000.5);
    EXPECT_GT(fractions.size(), 2);
    EXPECT_TRUE(std::ranges::is_sorted(fractions));
}

TEST(Sbdb, ReadsAsteroidsAndCometsInAnyOrderOfColumns) {
    const Catalog catalog =
        read_catalog(test::source("\"full_name\",w,om,i,e,a,q,ma,epoch.mjd,tp,tp_cal,diameter,GM\n"
                                  "\"  4 Ring, a\",0,0,0,.0,4,,90,59000,,,10,\n"
                                  "C/Parabola,0,0,90,1,,2,,59000,2459000.5,,,\n"
                                  "C/Hyperbola,0,0,0,3,-1,2,,,,2020-05-31.0,,1.32712440041\n"
                                  "Broken,0,0,0,x,4,,0,59000,,,,\n"
                                  "Undated,0,0,0,0.5,4,,0,,,,,\n"),
                     {});
    const std::vector<Body>& bodies = catalog.population.bodies;
    EXPECT_THAT(names_in(catalog), ElementsAre("4 Ring, a", "C/Parabola", "C/Hyperbola"));
    EXPECT_THAT(bodies[0].position, Pointwise(DoubleNear(1e-12), Triple{0, 4, 0}));
    EXPECT_THAT(bodies[1].velocity, Pointwise(DoubleNear(1e-12), Triple{0, 0, sqrt(gm_of_sun)}));
    EXPECT_THAT(bodies[2].velocity, Pointwise(DoubleNear(1e-12), Triple{0, sqrt(2 * gm_of_sun), 0}));
    EXPECT_DOUBLE_EQ(bodies[0].radius, 5 * kilometre);
    EXPECT_DOUBLE_EQ(bodies[2].mass, 1e-11);
    EXPECT_THAT(catalog.skipped, ElementsAre(testing::FieldsAre(5, testing::StartsWith("e is 'x'")),
                                             testing::FieldsAre(6, HasSubstr("epoch"))));
}

TEST(Sbdb, ConvertsTheUnitsOfTheHeadings) {
    const Body body = read_catalog(test::source("a [km],e,i (deg),om,w,ma [rad],epoch (JD),diameter [m]\n"
                                                "299195741.4,0,0,0,0,1.5707963267948966,2459000.5,500\n"),
                                   {})
                          .population.bodies[0];
    EXPECT_THAT(body.position, Pointwise(DoubleNear(1e-12), Triple{0, 2, 0}));
    EXPECT_DOUBLE_EQ(body.radius, 0.25 * kilometre);
}

TEST(Sbdb, NamesWhatAWholeFileLacks) {
    for (const auto& [text, cause] : std::vector<std::array<std::string, 2>>{
             {"a,e,i\n1,0,0\n", "lacks om, w"},
             {"e,i,om,w,ma\n", "'a' or 'q'"},
             {"a,e,i,om,w\n", "'ma' or 'tp'"},
             {"a,e,i,om,w,ma\n1,0,0,0,0,0\n", "'epoch'"},
             {"a,e,i,om,w,ma,epoch\n1,0,0,0,0,0,59000\n", "epoch_mjd"},
             {"a,e,i,om,w,ma,epoch\n", "no bodies"},
             {"e;a;i;om;w;ma;epoch_mjd\n.0;2,5;0;0;0;0;58.600\n", "thousands"},
             {"a,e,i,om,w,ma,epoch_jd\n", "name it 'epoch'"},
             {"a,e,i,om,w,tp,radius\n", "name it 'diameter'"},
             {"a,e,i,om,w,tp,mass_kg\n", "name it 'gm'"},
             {"a,e,i,om,w,tp,GM [km^3/days^2]\n", "unknown unit"},
             {"a,e,i,om,w,tp,equinox\n1,0,0,0,0,2459000.5,B1950\n", "J2000"},
             {"a;e;i;om;w;ma;epoch_mjd\n1;0.1;0;0;0;0;58.600\n", "1859"},
             {"a [ft],e,i,om,w,tp\n", "'ft'"},
             {"a,e,i,om,w,tp,diameter\n1,0,0,0,0,2459000.5\n", "cut off"},
             {"a,e,i,om,w,tp,diameter\n1,0,0,0,0,2459000.5,-3\n", "below 0"},
             {"a,e,i,om,w,tp\n\"1\n2\n3\n", "quote"}}) {
        const SourceText file = test::source(text);
        EXPECT_THAT([&] { read_catalog(file, {}); }, test::refuses("input", cause));
    }
    EXPECT_EQ(
        read_catalog(test::source("a,e,i,om,w,ma\n1,0,0,0,0,0\n"), {2'459'000.5}).population.warnings.size(),
        1);
}

/// Bodies on one circle, each at x = 4 on its own date.
std::string circles_at(std::initializer_list<double> dates) {
    std::string text = "a,e,i,om,w,ma,epoch\n";
    for (const double date : dates) text += fmt::format("4,0,0,0,0,0,{}\n", date);
    return text;
}

Triple circle_after(double days) {
    const double angle = days * sqrt(gm_of_sun / 64);
    return {4 * std::cos(angle), 4 * std::sin(angle), 0};
}

TEST(CatalogEpochs, TheCommonOneIsThatOfMostRowsAndOfTheEarlierRowInATie) {
    const std::string text = circles_at({2'459'100, 2'459'300, 2'459'200, 2'459'200, 2'459'300});
    EXPECT_EQ(catalog_in(text).epoch, 2'459'100);
    EXPECT_EQ(catalog_in(text, {.epoch = 2'459'000, .takes_common_epoch = true}).epoch, 2'459'000);
    const Catalog catalog = catalog_in(text, {.takes_common_epoch = true});
    EXPECT_EQ(catalog.epoch, 2'459'300);
    EXPECT_THAT(catalog.population.bodies[0].position, Pointwise(DoubleNear(1e-12), circle_after(200)));
    EXPECT_THAT(catalog.epochs, testing::IsEmpty());
}

TEST(CatalogEpochs, RowsKeepTheirsWithinTheSpanOfThePlanets) {
    const auto [first, last] = span_of_planets;
    const std::string text = circles_at({first - 500, first - 500, 2'459'100, last + 70});
    const Catalog catalog = catalog_in(text, {.takes_common_epoch = true, .keeps_epochs = true});
    EXPECT_EQ(catalog.epoch, 2'459'100);
    EXPECT_THAT(catalog.epochs, ElementsAre(first, first, 2'459'100, last));
    for (std::size_t id = 0; const double days : {500, 500, 0, -70})
        EXPECT_THAT(catalog.population.bodies[id++].position,
                    Pointwise(DoubleNear(1e-12), circle_after(days)));
    EXPECT_EQ(catalog.rows_outside_span, 3);
    EXPECT_THAT(catalog.population.warnings, ElementsAre(HasSubstr("3 rows")));
    EXPECT_THAT(catalog_in(text, {.epoch = last + 80, .keeps_epochs = true}).epochs,
                ElementsAre(first, first, 2'459'100, last + 80));
    EXPECT_EQ(catalog_in(circles_at({first - 9}), {.takes_common_epoch = true, .keeps_epochs = true}).epoch,
              first);
    EXPECT_THAT(
        catalog_in("q,e,i,om,w,tp\n1,1,0,0,0,2459007\n", {.epoch = 2'459'000, .keeps_epochs = true}).epochs,
        ElementsAre(2'459'007));
}

TEST(Sbdb, TakesTheA2OfAsteroidsOnly) {
    std::string text = "full_name,kind,A2,q,e,i,om,w,tp\n";
    for (const char* start : {"1 Plain,,", "2 Drifter,,-3e-14", "67P/Comet,,1e-9", "C/2020 A1,,1e-9",
                              "Halley,cn,1e-9", "3 Last,an,"})
        text += fmt::format("{},1,0.5,0,0,0,2459000.5\n", start);
    EXPECT_THAT(catalog_in(text).yarkovsky, ElementsAre(0, -3e-14F, 0, 0, 0, 0));
    EXPECT_THAT(catalog_in(circles_at({2'459'000})).yarkovsky, testing::IsEmpty());
}

}  // namespace
}  // namespace triptych::asteroids
