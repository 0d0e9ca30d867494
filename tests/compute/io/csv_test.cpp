#include "compute/io/csv.hpp"

#include "tests/support/dice.hpp"
#include "tests/support/input.hpp"

namespace triptych::test {
namespace {

constexpr std::array<std::string_view, 2> x_and_y{"x", "y"};

std::vector<double> numbers_in_table(const std::string& text) {
    const SourceText file = source(text);
    CsvReader table(file, x_and_y);
    std::vector<double> numbers;
    while (table.next_row()) {
        for (const std::string_view name : x_and_y)
            numbers.push_back(table.number(table.column(name).value()));
    }
    table.refuse_digit_groups();
    return numbers;
}

TEST(Csv, EverySpellingOfATableGivesTheSameNumbers) {
    for (const char* text :
         {"x,y\n1.5,2\n-3,4e0\n", "Y;X\n2;1,5\n4;-3", "x\ty\n1.5\t2\n\n-3\t4\n\t\n",
          "My bodies\n\nx , y,note\n\"1.5\", 2,\"a,\nb\"\n# a comment\n\u22123,4,\n,,\n",
          "# x  y\n 1.5   2\n-3 4\n", "x [km] y (km s-1) \n1.5 2\n-3 4\n", "x;y\n1,500;2,0\n-3;4\n",
          "x\u00A0;y\n\u00A01,5;2\n-3;4\n", "x(m s-1) y\n1.5 2\n-3 4\n",
          "name,x,y\na,1.5,2\n# b,9,9\n#c,-3,4\n", "x [km]|y (km)\n1.5|2\n-3|4\n"}) {
        EXPECT_THAT(numbers_in_table(text), testing::ElementsAre(1.5, 2, -3, 4)) << text;
    }
}

TEST(Csv, FaultsAreNamedWithTheirPlace) {
    for (const auto& [text, place, cause] : std::vector<std::array<std::string, 3>>{
             {"", "input:1", "empty"},
             {"x,z\n1,2\n", "input:1", "lacks y"},
             {"x,y\n1,2\n3,four\n", "input:3:3", "'four'"},
             {"x,y\n1,nan\n", "input:2:3", "finite"},
             {"x,y\n#N/A,2\n", "input:2:1", "finite"},
             {"x,y\n#DIV/0!,2\n", "input:2:1", "finite"},
             {"x,y\n1\n", "input:2", "no value for y"},
             {"x,y\n1,5,2,5\n", "input:2", "decimal commas"},
             {"x;y\n1,5;1.234\n", "input:2:5", "thousands"},
             {"x\ty\n12,000\t950\n", "input:2:1", "thousands"},
             {"x\ty\n12.000\t950\n", "input:2:1", "thousands"},
             {"x;y\n.5;58.600\n1,5;2\n", "input:2:4", "thousands"},
             {"x;y\n1.234,5;2\n", "input:2:1", "thousands"},
             {"x;y\n.5;1,125\n0,5;58.600\n0,25;1\n", "input:3:5", "thousands"},
             {"x,y,x\n1,2,3\n", "input:", "two columns"},
             {"x,y\n\"1,2\n3,4\n", "input:2", "never closed"}}) {
        EXPECT_THAT([&table = text] { numbers_in_table(table); }, refuses(place, cause)) << text;
    }
}

TEST(Csv, AnyNameSurvivesWritingAndReading) {
    Dice dice(1);
    for (int round = 0; round < 500; ++round) {
        std::string name;
        for (unsigned i = dice.below(6); i != 0; --i)
            name += dice.one_of({'a', ',', '"', '\n', ' ', '=', '@', '-', ';', '#'});
        const SourceText file = source("x,y\n1," + csv_field(name) + "\n");
        CsvReader table(file, x_and_y);
        ASSERT_TRUE(table.next_row());
        EXPECT_EQ(table.text(1), name);
    }
}

TEST(Csv, ANameIsNeverAFormula) {
    EXPECT_EQ(csv_field("=1+1"), "'=1+1");
    EXPECT_EQ(csv_field("-1"), "-1");
}

}  // namespace
}  // namespace triptych::test
