// Batch runs of every world, with no command line: their sinks, their context and their resume logic.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include <set>

#include "compute/io/memory_sink.hpp"
#include "tests/support/batch_run.hpp"
#include "tests/support/input.hpp"
#include "tests/support/scratch.hpp"

namespace triptych::test {
namespace {

using testing::HasSubstr;

struct BatchCase {
    std::string name;
    std::string scene;
    OptionWords options;
};

const BatchCase gas_case{"asteroids",
                         "{format: 1, kind: asteroids, dt: 0.5, steps: 24, box: {min: [0, 0, 0], max: [20, "
                         "20, 20]}, generator: {count: 150}}",
                         {"--pairs", "--collision-log", "--totals-every=4", "--snapshot-every=12"}};
const BatchCase wire_case{
    "circuit",
    "{format: 1, kind: circuit, steps: 60, trials: 70, first_trial: 5, record_rules: all, sweep: {feed: "
    "[0.05, 0.5]}, "
    "space: {picture: '....../111111/......'}, events: [{name: 'in, \"left\"', cell: [0, 1], state: 1, "
    "write_state: 2, probability: feed}, "
    "{name: out, cell: [4, 1], state: 2, write_state: 1}, {name: never, cell: [0, 0], state: 2}]}",
    {"--final-states", "--final-space=7", "--history=stream"}};
const BatchCase zoom_case{"fractal",
                          "{format: 1, kind: fractal, max_iterations: 300}",
                          {"--size=37x21", "--smooth", "--distances"}};
const BatchCase formula_case{
    "formula", "{format: 1, kind: fractal, max_iterations: 30, kernel: {}}", {"--size=9x5"}};

std::string name_of_case(const testing::TestParamInfo<BatchCase>& info) {
    return info.param.name;
}

/// The results in a folder, without what differs from run to run.
std::map<std::string, std::string> results_in(const std::string& folder) {
    std::map<std::string, std::string> found;
    for (const auto& entry : std::filesystem::recursive_directory_iterator(folder)) {
        const std::string name = entry.path().lexically_relative(folder);
        if (entry.is_regular_file() && !name.starts_with('.') && !name.starts_with("checkpoint/") &&
            name != "summary.json")
            found[name] = read_bytes(entry.path(), {});
    }
    return found;
}

void copy_table(const std::string& name, const MemorySink::Table& columns, ResultSink& sink) {
    ColumnNames names;
    for (const MemorySink::Column& column : columns) names.push_back(column.name);
    const auto table = sink.table(name, names);
    const std::size_t rows = std::visit([](const auto& cells) { return cells.size(); }, columns.at(0).cells);
    for (std::size_t row = 0; row < rows; ++row) {
        for (const MemorySink::Column& column : columns) {
            const auto* reals = std::get_if<std::vector<double>>(&column.cells);
            if (reals != nullptr && std::isnan(reals->at(row))) {
                table->add(std::optional<double>());
            } else {
                std::visit([&](const auto& cells) { table->add(cells.at(row)); }, column.cells);
            }
        }
        table->end_row();
    }
    table->commit();
}

/// Notes what it is told, and asks to stop once it has had so many reports of progress.
class RecordingContext final : public RunContext {
public:
    explicit RecordingContext(std::size_t reports_until_stop = SIZE_MAX)
        : reports_until_stop_(reports_until_stop) {}

    bool stop_requested() override { return fractions.size() >= reports_until_stop_; }
    void progress(std::string_view /*stage*/, double fraction) override { fractions.push_back(fraction); }
    void warn(const std::string& message) override { warnings.push_back(message); }

    std::vector<double> fractions;
    std::vector<std::string> warnings;

private:
    std::size_t reports_until_stop_;
};

class EveryWorld : public testing::TestWithParam<BatchCase> {
protected:
    Scene scene_ = scene_from(GetParam().scene);
    const OptionWords& options_ = GetParam().options;
    ScratchFolder folder_;
};
INSTANTIATE_TEST_SUITE_P(Batch, EveryWorld, testing::Values(gas_case, wire_case, zoom_case, formula_case),
                         name_of_case);

TEST_P(EveryWorld, GivesMemoryTheResultsThatAFolderGets) {
    const BatchReport on_disk = run_into_folder(scene_, options_, folder_.path("direct"));
    MemorySink memory;
    BatchReport in_memory = run_into(memory, scene_, options_);
    in_memory.summary.back() = on_disk.summary.back();  // the seconds
    EXPECT_EQ(to_json(in_memory.summary), folder_.read("direct/summary.json"));

    {
        FolderSink copy(folder_.path("copied"), {});
        copy.folder()->lock({});
        for (const auto& [name, table] : memory.results().tables) copy_table(name, table, copy);
        for (const auto& [name, text] : memory.results().documents) copy.write_document(name, text);
        for (const auto& [name, array] : memory.results().arrays) {
            const auto file = copy.array(name, array.format);
            file->write_text(array.bytes);
            file->commit();
        }
    }
    EXPECT_FALSE(memory.results().tables.empty() && memory.results().arrays.empty());
    EXPECT_EQ(results_in(folder_.path("copied")), results_in(folder_.path("direct")));
}

TEST_P(EveryWorld, ReportsProgressToItsContextAndPrintsNothing) {
    RecordingContext context;
    MemorySink memory;
    testing::internal::CaptureStderr();
    run_into(memory, scene_, options_, context);
    EXPECT_EQ(testing::internal::GetCapturedStderr(), "");
    ASSERT_FALSE(context.fractions.empty());
    EXPECT_THAT(context.fractions, testing::Each(testing::AllOf(testing::Ge(0), testing::Le(1 + 1e-9))));
    EXPECT_NEAR(context.fractions.back(), 1, 1e-9);
}

TEST_P(EveryWorld, StopsWhenItsContextAsksAndLeavesNoSummary) {
    RecordingContext context(1);
    MemorySink memory;
    EXPECT_THROW(run_into(memory, scene_, options_, context), Stopped);
    EXPECT_FALSE(memory.results().documents.contains("summary.json"));
}

using LongWorld = EveryWorld;
INSTANTIATE_TEST_SUITE_P(Batch, LongWorld, testing::Values(gas_case, wire_case), name_of_case);

TEST_P(LongWorld, StoppedAgainAndAgainEndsAsAnUnbrokenRunDoes) {
    run_into_folder(scene_, options_, folder_.path("unbroken"));
    OptionWords resuming = options_;
    resuming.insert(resuming.end(), {"--resume", "--checkpoint-every=7"});
    for (int stop = 0; stop < 3; ++stop) {
        RecordingContext context(2);
        EXPECT_THAT([&] { run_into_folder(scene_, resuming, folder_.path("broken"), context); },
                    testing::ThrowsMessage<Stopped>(HasSubstr("the same command with --resume goes on")));
    }
    run_into_folder(scene_, resuming, folder_.path("broken"));
    EXPECT_EQ(results_in(folder_.path("broken")), results_in(folder_.path("unbroken")));
}

TEST_P(LongWorld, HasTheSameRulesForAnEarlierCheckpoint) {
    const std::string out = folder_.path("out");
    run_into_folder(scene_, {"--checkpoint-every=7"}, out);
    EXPECT_THAT([&] { run_into_folder(scene_, {}, out); }, refuses(out, "add --resume to go on"));
    scene_.set("steps", yaml::scalar("3"));
    EXPECT_THAT([&] { run_into_folder(scene_, {"--resume"}, out); },
                refuses("", "beyond the 3 that are asked for"));
    run_into_folder(scene_, {"--replace"}, out);
    EXPECT_THAT(folder_.read("out/summary.json"), HasSubstr("\"steps\": 3"));
}

TEST(BatchOptions, ThoseOfAnotherWorldOrForAFolderAreRefusedByName) {
    MemorySink memory;
    const Scene scene = scene_from(gas_case.scene);
    EXPECT_THAT([&] { run_into(memory, scene, {"--smooth"}); },
                refuses("--smooth", "kind asteroids has no use"));
    EXPECT_THAT([&] { run_into(memory, scene, {"--resume"}); }, refuses("--resume", "needs a folder"));
    EXPECT_THAT([] { request_with({"--totals-every=0"}); }, refuses("--totals-every", "1"));
    EXPECT_THAT([] { request_with({"--history=steam"}); }, refuses("--history", "did you mean 'stream'"));
}

TEST(BatchContext, GetsTheWarnings) {
    RecordingContext context;
    MemorySink memory;
    run_into(memory, scene_from(wire_case.scene), {}, context);
    EXPECT_THAT(context.warnings, testing::Contains(HasSubstr("never")));
}

}  // namespace
}  // namespace triptych::test
