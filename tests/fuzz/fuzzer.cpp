// The entry for libFuzzer. fuzz.sh builds and runs it.
#include "tests/fuzz/compile_anything.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) {
    triptych::test::compile_anything({reinterpret_cast<const char*>(bytes), size});
    return 0;
}
