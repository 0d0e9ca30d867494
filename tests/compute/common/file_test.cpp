#include "compute/common/file.hpp"

#include <sys/stat.h>
#include <unistd.h>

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

TEST(OutputFile, KeepsALinkAndThePermissions) {
    using std::filesystem::perms;
    ScratchFolder folder;
    const perms private_mode = perms::owner_read | perms::owner_write;
    std::filesystem::permissions(folder.write("data", "old"), private_mode);
    std::filesystem::create_symlink("data", folder.path("link"));
    const std::filesystem::path kept = keep_earlier_file(folder.path("link"));
    write_file(folder.path("link"), "new");
    EXPECT_TRUE(std::filesystem::is_symlink(folder.path("link")));
    EXPECT_EQ(folder.read("data"), "new");
    EXPECT_EQ(read_bytes(kept, {}), "old");
    EXPECT_EQ(std::filesystem::status(folder.path("data")).permissions(), private_mode);
}

TEST(OutputFile, DoesNotReplaceAPipe) {
    const ScratchFolder folder;
    ASSERT_EQ(mkfifo(folder.path("pipe").c_str(), 0600), 0);
    EXPECT_THROW(write_file(folder.path("pipe"), "new"), std::runtime_error);
    EXPECT_TRUE(std::filesystem::is_fifo(folder.path("pipe")));
}

TEST(OutputFile, RemovesThePartialFilesOfWritersThatHaveEnded) {
    ScratchFolder folder;
    const std::string start = "triptych-partial-";
    const std::string abandoned = folder.write(start + "99999999-5", "");
    const std::array others{folder.write(start + std::to_string(getpid()) + "-5", ""),
                            folder.write(start + "99999999-5@1", ""),
                            folder.write(start + "99999999-notes", "")};
    write_file(folder.path("data"), "new");
    EXPECT_FALSE(std::filesystem::exists(abandoned));
    for (const std::string& other : others) EXPECT_TRUE(std::filesystem::exists(other)) << other;
}

TEST(ReadText, BlamesThePlaceThatNamedAMissingFile) {
    const ScratchFolder folder;
    EXPECT_THAT([&] { read_text(folder.path("absent"), SourceLocation("scene").at(4)); },
                refuses("scene:4", "absent"));
    EXPECT_THAT([&] { read_text(folder.path(), SourceLocation("scene")); }, refuses("scene", "directory"));
}

}  // namespace
}  // namespace triptych::test
