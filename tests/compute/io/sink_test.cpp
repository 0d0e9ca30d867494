#include <gmock/gmock.h>

#include <cmath>

#include "compute/io/file_sink.hpp"
#include "compute/io/memory_sink.hpp"
#include "tests/support/input.hpp"
#include "tests/support/scratch.hpp"

namespace triptych::test {
namespace {

using testing::ElementsAre;

void add_two_rows(TableWriter& table) {
    table.add(-7, std::array{0.1, 1e300}, std::optional<double>(), "a,\"b\"").end_row();
    table.add(std::uint64_t{1} << 53, std::array{2.0, -0.0}, std::optional(0.5), std::string("=1+1"))
        .end_row();
}

const ColumnNames five_columns{"n", "x", "y", "maybe", "the, name"};

TEST(Sinks, AFileHasExactNumbersAndQuotedTextAndAppearsOnlyWhenCommitted) {
    const ScratchFolder folder;
    FileSink sink(folder.path());
    const auto table = sink.table("a.csv", five_columns);
    add_two_rows(*table);
    EXPECT_FALSE(std::filesystem::exists(folder.path("a.csv")));
    table->commit();
    EXPECT_EQ(folder.read("a.csv"),
              "n,x,y,maybe,\"the, name\"\n-7,0.1,1e+300,,\"a,\"\"b\"\"\"\n9007199254740992,2,-0,0.5,'=1+1\n");
}

TEST(Sinks, MemoryHasTypedColumnsAndTheTextAsItWasGiven) {
    MemorySink sink;
    const auto table = sink.table("a.csv", five_columns);
    add_two_rows(*table);
    EXPECT_TRUE(sink.results().tables.empty());
    table->commit();
    const MemorySink::Table& columns = sink.results().tables.at("a.csv");
    EXPECT_THAT(std::get<std::vector<std::int64_t>>(columns[0].cells),
                ElementsAre(-7, std::int64_t{1} << 53));
    EXPECT_THAT(std::get<std::vector<double>>(columns[3].cells), ElementsAre(testing::IsNan(), 0.5));
    EXPECT_THAT(std::get<std::vector<std::string>>(columns[4].cells), ElementsAre("a,\"b\"", "=1+1"));
}

TEST(Sinks, AGrowingTableGoesOnFromTheLengthThatWasNoted) {
    const ScratchFolder folder;
    FileSink sink(folder.path());
    auto table = sink.growing_table("log.csv", {"n"}, 0);
    table->add(1).end_row();
    table->commit();
    const std::uint64_t noted = table->length();
    table->add(2).end_row();
    table->commit();
    EXPECT_EQ(folder.read("log.csv"), "n\n1\n2\n");

    table = sink.growing_table("log.csv", {"n"}, noted);
    table->add(3).end_row();
    table->commit();
    EXPECT_EQ(folder.read("log.csv"), "n\n1\n3\n");
    EXPECT_THAT([&] { sink.growing_table("log.csv", {"n"}, 99); },
                refuses(folder.path("log.csv"), "shorter"));
}

}  // namespace
}  // namespace triptych::test
