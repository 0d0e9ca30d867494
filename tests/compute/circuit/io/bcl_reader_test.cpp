#include "compute/circuit/io/readers.hpp"
#include "compute/circuit/io/writers.hpp"
#include "tests/compute/circuit/samples.hpp"
#include "tests/support/input.hpp"

namespace triptych::circuit {
namespace {

TEST(BclReader, PlacesCellsAndElements) {
    const CellSpace space = read_bcl(test::source(R"(# An element may be used before it is defined.
coord.define(home, -2, 5)
place.Pair(first, at[home.x, home.y])
place . Pair ( second , at [ home.x + 1 , first__end.y+1 ] )  # a comment

element Pair(at) {
    coord.define(end, at.x+2, at.y)
    place.signal_line(at.x, at.y)
    place.token(end.x, end.y)
}
place.recycle_bin(__second__at.x-1, 6)
place.cell(0, 5, 7))"));
    EXPECT_EQ(space.origin, (Point{-2, 5}));
    EXPECT_EQ(space.cells, samples::space_from("1.7./B1.2").cells);
}

TEST(BclReader, NamesFaults) {
    const std::string element = "element E(p) {\n  place.token(p.x, p.y)\n}\n";
    for (const auto& [text, place, cause] : std::vector<std::array<std::string, 3>>{
             {"# nothing", "input:1", "empty"},
             {"\nplace.token(a.x, 0)", "input:2:13", "not defined"},
             {"place.tokn(0, 0)", "input:1:1", "did you mean 'token'"},
             {"place.token(0, 0", "input:1:17", "expected ')'"},
             {"place.token(0, 0) x", "input:1:19", "end of the line"},
             {"place.cell(0, 0, 200)", "input:1", "127"},
             {"place.token(99999999999999999999, 0)", "input:1:13", "whole number"},
             {"for i in x:", "input:1:1", "expected coord.define"},
             {"element E(p) {\nplace.token(0, 0)", "input:1", "never closed"},
             {element + "place.E(a, q[0, 0])", "input:4", "is named 'p'"},
             {"element E(p) {\nplace.E(b, p[0, 0])\n}\nplace.E(a, p[0, 0])", "input:2", "another element"}}) {
        EXPECT_THAT([&file = text] { read_bcl(test::source(file)); }, test::refuses(place, cause)) << text;
    }
}

TEST(SpaceWriter, KeepsTheOriginAndTheBoundingBox) {
    for (u64 seed = 0; seed < 50; ++seed) {
        const CellSpace space = samples::random_anything(seed).space;
        const CellSpace read = read_space(test::source(space_text(space)));
        EXPECT_EQ(std::tie(read.origin, read.width, read.cells),
                  std::tie(space.origin, space.width, space.cells));
    }
}

}  // namespace
}  // namespace triptych::circuit
