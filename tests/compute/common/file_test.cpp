#include "compute/common/file.hpp"

#include "tests/support/input.hpp"
#include "tests/support/scratch.hpp"

namespace triptych::test {
namespace {

TEST(OutputFile, ReplacesAFileOnlyOnceItIsComplete) {
    ScratchFolder folder;
    const std::string path = folder.write("data", "old");
    OutputFile(path).write("abandoned");
    EXPECT_EQ(folder.read("data"), "old");
    EXPECT_EQ(std::distance(std::filesystem::directory_iterator(folder.path()), {}), 1);

    OutputFile file(path);
    file.write("new");
    file.commit();
    EXPECT_EQ(folder.read("data"), "new");
}

TEST(OutputFile, LeavesNothingWhenTheProcessDies) {
    const ScratchFolder folder;
    const OutputFile file(folder.path("data"));
    EXPECT_TRUE(std::filesystem::is_empty(folder.path()));
}

TEST(ReadText, BlamesThePlaceThatNamedAMissingFile) {
    const ScratchFolder folder;
    EXPECT_THAT([&] { read_text(folder.path("absent"), Place("scene").at(4)); },
                refuses("scene:4", "absent"));
    EXPECT_THAT([&] { read_text(folder.path(), Place("scene")); }, refuses("scene", "directory"));
}

}  // namespace
}  // namespace triptych::test
