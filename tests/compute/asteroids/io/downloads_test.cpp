// Each format must give the bodies of the same orbits in a CSV export of the Small-Body Database.
#include "compute/asteroids/io/calendar.hpp"
#include "tests/compute/asteroids/io/catalog_helpers.hpp"

namespace triptych::asteroids {
namespace {

using testing::ElementsAre;
using testing::FieldsAre;
using testing::HasSubstr;

const char* const two_comets =
    "full_name,q,e,w,om,i,epoch,tp\n"
    "901P/Round,1.5,0.6,10,20,30,2459000.5,2459000.75\n"
    "C/1066 A1,0.5,1,40,50,160,,2110492.5\n";

void expect_bodies_of(const std::string& csv, const Catalog& catalog) {
    const Catalog wanted = catalog_in(csv);
    EXPECT_EQ(numbers_in(catalog), numbers_in(wanted));
    EXPECT_EQ(names_in(catalog), names_in(wanted));
    EXPECT_EQ(catalog.yarkovsky, wanted.yarkovsky);
}

TEST(Calendar, IsJulianBeforeTheReform) {
    EXPECT_EQ(parse_historical_date("1582-10-15"), 2'299'160.5);
    EXPECT_EQ(parse_historical_date("15821004.5"), 2'299'160);
    EXPECT_EQ(parse_historical_date("1500-02-29"), 2'268'991.5);
    EXPECT_EQ(parse_historical_date("-47120101.5"), 0);
    EXPECT_EQ(parse_historical_date("-4712-01-01.5"), 0);
    EXPECT_EQ(parse_historical_date("8370410.25"), 2'026'871.75);
    for (const char* text : {"1900-02-29", "2459000.5", "59000", "", "2020-5-31", "20201301"})
        EXPECT_EQ(parse_historical_date(text), std::nullopt) << text;
}

TEST(MpcComets, ReadsAnyConicWithOrWithoutAnEpoch) {
    const std::string first =
        "0901P         2020 05 31.2500  1.500000  0.600000   10.0000   20.0000   30.0000  20200531   9.0  "
        "4.0  "
        "901P/Round\n";
    const Catalog catalog = catalog_in(first +
                                       "    CA66A010  1066 03 20.0000  0.500000  1.000000   40.0000   "
                                       "50.0000  160.0000             9.0  4.0  "
                                       "C/1066 A1\n" +
                                       replaced(first, "05 31", "02 31") + first.substr(0, 70));
    expect_bodies_of(two_comets, catalog);
    EXPECT_THAT(catalog.skipped,
                ElementsAre(FieldsAre(3, HasSubstr("not a date")), FieldsAre(4, HasSubstr("ends"))));
}

TEST(JplElements, TakesItsColumnsFromTheDashes) {
    const std::string comets =
        "Num  Name     Epoch      q           e        i         w        Node          Tp       Ref\n"
        "----------- ------- ----------- ---------- --------- --------- --------- -------------- -----\n"
        "901P/Round    59000  1.50000000 0.60000000  30.00000  10.00000  20.00000 20200531.25000 JPL 1\n"
        "  C/1066 A1 -289508  0.50000000 1.00000000 160.00000  40.00000  50.00000 10660320.00000 SAO\n";
    expect_bodies_of(two_comets, catalog_in(comets));
    EXPECT_THAT([&] { catalog_in(replaced(comets, " q ", " x ")); }, test::refuses("input:1", "'q'"));

    const Catalog numbered = catalog_in(
        " Num   Name  Epoch      a          e        i         w        Node        M         H     G   Ref\n"
        "------ ----- ----- ---------- ---------- --------- --------- --------- ----------- ----- ----- ---\n"
        "     9 Nine  59000  2.5000000 0.10000000  30.00000  10.00000  20.00000  40.0000000 15.50  0.15 JPL "
        "1\n"
        "    10 Slipped 59000  2.5000000 0.10000000  30.00000  10.00000  20.00000  40.0000000 15.50  0.15 "
        "JPL\n");
    expect_bodies_of("full_name,a,e,i,w,om,ma,epoch,H\n9 Nine,2.5,0.1,30,10,20,40,2459000.5,15.5\n",
                     numbered);
    EXPECT_THAT(numbered.skipped, ElementsAre(FieldsAre(4, HasSubstr("epoch"))));
    expect_bodies_of("full_name,a,e,i,w,om,ma,epoch\n2020 AB1,2.5,0.1,30,10,20,40,2459000.5\n",
                     catalog_in("Designation Epoch  a   e   i  w Node M  H     Ref\n"
                                "----------- ----- --- --- -- -- ---- -- ----- ---\n"
                                "2020 AB1    59000 2.5 0.1 30 10   20 40 99.00 MPC\n"));
}

TEST(MpcJson, ReadsAsteroidsAndComets) {
    const Catalog asteroids = catalog_in(R"json([
{"H": 15.5, "Number": "(9)", "Name": "Nine", "Principal_desig": "A900 AA", "Other_desigs": ["1950 XY"],
 "Epoch": 2459000.5, "M": 40, "Peri": 10, "Node": 20, "i": 30, "e": 0.1, "a": 2.5},
{"Principal_desig": "2020 AB", "Epoch": 2459000.5, "M": 4, "Peri": 1, "Node": 2, "i": 3, "a": 2},
{"Principal_desig": "2020 AC", "Epoch": 2459100.5, "M": 4, "Peri": 1, "Node": 2, "i": 3, "e": 0, "a": 2}])json");
    expect_bodies_of(
        "full_name,a,e,i,w,om,ma,epoch,H\n(9) Nine,2.5,0.1,30,10,20,40,2459000.5,15.5\n"
        "2020 AC,2,0,3,1,2,4,2459100.5,\n",
        asteroids);
    EXPECT_THAT(asteroids.skipped, ElementsAre(FieldsAre(4, "it has no value for e (record 2)")));
    expect_bodies_of(two_comets, catalog_in(R"([
{"Year_of_perihelion": 2020, "Month_of_perihelion": 5, "Day_of_perihelion": 31.25, "Perihelion_dist": 1.5,
 "e": 0.6, "Peri": 10, "Node": 20, "i": 30, "Epoch_year": 2020, "Epoch_month": 5, "Epoch_day": 31, "H": 9,
 "Designation_and_name": "901P/Round"},
{"Year_of_perihelion": 1066, "Month_of_perihelion": 3, "Day_of_perihelion": 20, "Perihelion_dist": 0.5,
 "e": 1, "Peri": 40, "Node": 50, "i": 160, "Designation_and_name": "C/1066 A1"}])"));
}

TEST(MpcJson, ALongListKeepsItsLines) {
    std::string text = "[";
    for (int row = 0; row < 17'000; ++row)
        text += R"({"Epoch":2459000,"M":4,"Peri":1,"Node":2,"i":3,"e":0,"a":2},)"
                "\n";
    const Catalog catalog = read_catalog(test::source(text + R"({"Peri": "x"}])"), {});
    EXPECT_EQ(catalog.population.bodies.size(), 17'000);
    EXPECT_THAT(catalog.skipped, ElementsAre(FieldsAre(17'001, testing::_)));
}

TEST(SbdbJson, ReadsOneObjectAndTheRowsOfAQuery) {
    const std::string csv =
        "full_name,a,e,i,w,om,ma,epoch,diameter,A2\n9 Nine,2.5,0.1,30,10,20,40,2459000.5,3,-2e-14\n";
    const std::string object = R"({"phys_par": [{"value": "3", "name": "diameter", "sigma": null}],
"orbit": {"epoch": "2459000.5", "equinox": "J2000", "model_pars": [{"name": "A2", "value": "-2E-14"}],
 "covariance": {"epoch": "2450000.5", "elements": [{"name": "e", "value": ".9"}]},
 "elements": [{"name": "e", "value": ".1"}, {"name": "a", "value": "2.5"}, {"name": "i", "value": "30"},
  {"name": "om", "value": "20"}, {"name": "w", "value": "10"}, {"name": "ma", "value": "40"}]},
"alt_orbits": [{"epoch": "2440000.5", "elements": [{"name": "e", "value": ".8"}]}],
"object": {"fullname": "9 Nine", "kind": "an", "prefix": null, "orbit_class": {"name": "Belt"}}})";
    expect_bodies_of(csv, catalog_in(object));
    EXPECT_THAT(catalog_in(replaced(object, R"("an")", R"("cn")")).yarkovsky, testing::IsEmpty());
    EXPECT_EQ(catalog_in("[" + object + "," + object + "]").population.bodies.size(), 2);

    const std::string fields =
        R"("fields": ["full_name", "a", "e", "i", "w", "om", "ma", "epoch", "H", "diameter", "A2"])";
    const std::string data =
        R"("data": [["   9 Nine", "2.5", ".1", 30, "10", "20", "40", "2459000.5", null, "3", "-2e-14"], ["Short"]])";
    expect_bodies_of(csv, catalog_in("{" + data + "," + fields + "}"));
    const Catalog query = catalog_in("{" + fields + "," + data + R"(, "count": 2})");
    expect_bodies_of(csv, query);
    EXPECT_THAT(query.skipped, ElementsAre(FieldsAre(1, HasSubstr("1 value for 11 fields"))));
}

TEST(JsonCatalog, SaysWhyItHasNoOrbits) {
    for (const auto& [text, place, cause] : std::vector<std::array<std::string, 3>>{
             {R"({"message": "specified object was not found"})", "input:1", "was not found"},
             {R"({"colour": "red"})", "input:1", "holds no orbits"},
             {"[{\n\"Peri\": 1,\n", "input:3", "ends too early"},
             {"[{\n\"Peri\": 1,,\n}]", "input:2", "not valid JSON"},
             {std::string(99, '['), "input:1", "nested deeper"}}) {
        const SourceText file = test::source(text);
        EXPECT_THAT([&] { read_catalog(file, {}); }, test::refuses(place, cause));
    }
}

}  // namespace
}  // namespace triptych::asteroids
