#include "fuzz_target.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) {
    playServer({reinterpret_cast<const char*>(bytes), size});
    return 0;
}
