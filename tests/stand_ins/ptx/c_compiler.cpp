#include "tests/stand_ins/ptx/c_compiler.hpp"

#include <dlfcn.h>
#include <fcntl.h>
#include <spawn.h>
#include <sys/file.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <filesystem>
#include <fstream>
#include <sstream>
#include <vector>

#include "compute/common/sha256.hpp"
#include "tests/stand_ins/referee.hpp"

namespace triptych::stand_in::ptx {
namespace {

std::string prelude() {
    std::ostringstream text;
    for (const char* name : {"thread.h", "runtime.h"})
        text << std::ifstream(std::filesystem::path(TRIPTYCH_PTX_SOURCE) / name).rdbuf();
    return text.str();
}

bool run_command(std::vector<std::string> words) {
    std::vector<char*> arguments(words.size() + 1);
    for (std::size_t i = 0; i < words.size(); ++i) arguments[i] = words[i].data();
    pid_t child = 0;
    if (posix_spawn(&child, arguments[0], nullptr, nullptr, arguments.data(), environ) != 0) return false;
    int status = -1;
    while (waitpid(child, &status, 0) < 0 && errno == EINTR) {
    }
    return status == 0;
}

}  // namespace

Entry compile_c(const std::string& translation) {
    static const std::string head = prelude();
    // Higher levels take much longer over a large kernel, and gain little.
    std::vector<std::string> command{TRIPTYCH_C_COMPILER,
                                     "-O1",
                                     "-ffp-contract=off",
                                     "-fno-math-errno",
                                     "-fwrapv",
                                     "-fno-strict-aliasing",
                                     "-w",
                                     "-pipe",
                                     "-fPIC",
                                     "-shared"};
    Sha256 hash;
    for (const std::string& part : command) hash.add(part);
    std::filesystem::create_directories(TRIPTYCH_PTX_CACHE);
    const std::string stem = TRIPTYCH_PTX_CACHE "/" + hash.add(head).add(translation).text();

    // The lock makes a second process wait for the first one's result.
    const int lock = open((stem + ".c").c_str(), O_CREAT | O_RDWR | O_CLOEXEC, 0644);
    require(lock >= 0 && flock(lock, LOCK_EX) == 0, "cannot lock " + stem + ".c");
    if (!std::filesystem::exists(stem + ".so")) {
        std::ofstream(stem + ".c") << head << translation;
        command.insert(command.end(), {stem + ".c", "-o", stem + ".part", "-lm"});
        require(run_command(command), "the C compiler failed on " + stem + ".c");
        std::filesystem::rename(stem + ".part", stem + ".so");
    }
    close(lock);

    void* library = dlopen((stem + ".so").c_str(), RTLD_NOW);
    if (library == nullptr) stop(dlerror());
    return reinterpret_cast<Entry>(dlsym(library, "run"));
}

}  // namespace triptych::stand_in::ptx
