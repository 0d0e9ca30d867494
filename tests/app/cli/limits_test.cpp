// What lies beyond a limit is refused by name, and what lies just below it is read.
#include <fmt/format.h>
#include <png.h>
#include <sys/resource.h>

#include "app/session/settings.hpp"
#include "compute/circuit/io/clip.hpp"
#include "compute/circuit/io/readers.hpp"
#include "compute/io/png.hpp"
#include "tests/compute/language/support.hpp"
#include "tests/support/circuit_run.hpp"
#include "tests/support/driven.hpp"

namespace triptych::test {
namespace {

std::string repeated(std::string_view text, std::size_t count) {
    std::string all;
    for (std::size_t i = 0; i < count; ++i) all += text;
    return all;
}

/// `pattern` with each number from 1 to `count`.
std::string numbered(std::string_view pattern, std::size_t count) {
    std::string all;
    for (std::size_t i = 1; i <= count; ++i) all += fmt::format(fmt::runtime(pattern), i, i - 1);
    return all;
}

using Limits = CircuitRun;

TEST_F(Limits, AliasesCannotMultiplyTextOrNesting) {
    const std::string text = "a: &a " + std::string(1 << 20, 'x') + "\nb: [";
    EXPECT_EQ(yaml::parse(source(text + repeated("*a,", 256) + "]"))->find("b")->items.size(), 256);
    EXPECT_THAT([&] { yaml::parse(source(text + repeated("*a,", 257) + "]")); },
                refuses("input:2", "256 MiB"));
    const auto chain = [](std::size_t links) {
        return source("k0: &k0 1\n" + numbered("k{0}: &k{0} [*k{1}]\n", links));
    };
    EXPECT_EQ(yaml::parse(chain(63))->entries.size(), 64);
    EXPECT_THAT([&] { yaml::parse(chain(64)); }, refuses("input:65", "nested deeper"));
}

TEST_F(Limits, ATableHasOnlySoManyColumns) {
    const std::array<std::string_view, 1> required{"x"};
    const SourceText wide = source("x" + repeated(",", 70'000) + "\n1\n");
    EXPECT_THAT([&] { CsvReader(wide, required); }, refuses("input:1", "limit of 65536"));
    const SourceText wide_row = source("x\n1" + repeated(",", 70'000) + "2\n");
    EXPECT_THAT([&] { CsvReader(wide_row, required).next_row(); },
                refuses("input:2", "fields and the header 1"));
}

TEST_F(Limits, APictureOfCellsHasOnlySoManyRows) {
    const auto rows_in = [](std::size_t rows) {
        return circuit::read_picture(*yaml::scalar(repeated("1/", rows), SourceLocation("input")), "it")
            .size();
    };
    EXPECT_EQ(rows_in(65'536), 65'536);
    EXPECT_THAT([&] { rows_in(65'537); }, refuses("input", "too large"));
}

TEST_F(Limits, AllEventsMayStopATrial) {
    write_scene("space: {picture: 211}\nsteps: 1\nevents:\n" +
                numbered("- [e{0}, [0, 0], 2, [0, 0], 2]\n", 5'000) + "stop_at: [" +
                numbered("e{0},", 5'000) + "]\n");
    ASSERT_TRUE(succeeds(command("out")));
    EXPECT_EQ(column("out/events.csv", "step").size(), 5'000);
}

TEST_F(Limits, AllRulesMayCompeteForOneToken) {
    write_scene("space: {picture: 21111}\nsteps: 1\ntrials: 1000\nrules:\n" +
                numbered("- {{id: {0}, rule: {{prev: .../211/..., next: .../121/...}}}}\n", 4'096));
    const auto peak_kilobytes = [] {
        rusage usage{};
        getrusage(RUSAGE_SELF, &usage);
        return usage.ru_maxrss;
    };
    const auto before = peak_kilobytes();
    ASSERT_TRUE(succeeds(command("out")));
    EXPECT_LT(peak_kilobytes() - before, 1'000'000);  // a table of all their pairs takes gigabytes
}

TEST_F(Limits, ALongJournalAnswersForEveryStep) {
    const Scene scene =
        scene_from("format: 1\nkind: asteroids\njournal:\n- {step: 1, key: restitution, value: 0.5}\n" +
                   numbered("- {{step: {0}, key: dt, value: {0}}}\n", 20'000));
    for (std::uint64_t step = 1; step <= 20'000; ++step) {
        const Scene then = scene.at(step);
        ASSERT_EQ(then.real("dt"), step);
        ASSERT_EQ(then.real("restitution"), 0.5);
    }
}

TEST_F(Limits, AFilmHasOnlySoManyFrames) {
    write_scene("space: {picture: 211}\nsteps: 1e12\n");
    expect_refusal({"render", folder_.path("scene.yaml"), "-o", folder_.path("%d.png")},
                   "scene.yaml:4:8: the film would have more frames");
}

TEST_F(Limits, AKernelsTextNamesAndParameters) {
    const auto with_name_of = [](std::size_t characters) {
        return fmt::format("fn f() -> i32 {{ let {0} = 7; {0} }}", std::string(characters, 'n'));
    };
    EXPECT_EQ(interpret(with_name_of(256)), "7");
    EXPECT_THAT([&] { interpret(with_name_of(257)); }, refuses("input:1", "256 characters"));
    EXPECT_THAT([&] { interpret(with_name_of(1) + std::string(4 << 20, ' ')); }, refuses("input", "4 MiB"));
    expect_refusal(
        {"kernel",
         folder_.write("wide.kernel", "fn main(" + numbered("a{0}: [f64; 4096], ", 5'000) + "z: i32) {}"),
         "--emit", "ssa"},
        "wide.kernel:1");
}

TEST_F(Limits, ThePackedTextsOfAPicture) {
    std::string bytes;
    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, nullptr, nullptr, nullptr);
    png_infop info = png_create_info_struct(png);
    png_set_write_fn(
        png, &bytes,
        [](png_structp to, png_bytep data, std::size_t size) {
            static_cast<std::string*>(png_get_io_ptr(to))->append(reinterpret_cast<const char*>(data), size);
        },
        nullptr);
    png_set_IHDR(png, info, 1, 1, 8, PNG_COLOR_TYPE_GRAY, 0, 0, 0);
    std::string key = "Note";
    std::string blanks(std::size_t{16} << 20, ' ');
    const png_text text{
        PNG_TEXT_COMPRESSION_zTXt, key.data(), blanks.data(), blanks.size(), 0, nullptr, nullptr};
    png_set_text(png, info, &text, 1);
    png_write_info(png, info);
    png_destroy_write_struct(&png, &info);

    constexpr std::size_t head = 33;  // the signature and IHDR
    bytes += repeated(bytes.substr(head), 60);
    EXPECT_THAT([&] { scene_in_png(bytes, SourceLocation("input")); },
                refuses("input", "texts are too large"));
}

TEST_F(Limits, TheRecentFilesOfTheSettings) {
    EXPECT_EQ(
        Settings::read(folder_.write("settings.yaml", "format: 1\nrecent:\n" + numbered("- /{0}.yaml\n", 20)))
            .recent.size(),
        12);
}

TEST_F(Limits, TheEventsOfAClip) {
    const auto clip = [](std::size_t events) {
        return source(numbered("#C triptych-event 1 [e{0}, [0, 0], 2, [0, 0], 1]\n", events) +
                      "x = 1, y = 1\nA!\n");
    };
    EXPECT_EQ(circuit::Clip::read(clip(65'536)).events.size(), 65'536);
    EXPECT_THAT([&] { circuit::Clip::read(clip(65'537)); }, refuses("input", "more events than the limit"));
}

}  // namespace
}  // namespace triptych::test
